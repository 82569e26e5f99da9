#include "net/server/replication/assemblies.h"

namespace stillpoint::engine::server {
namespace {

constexpr double touching_gap = 0.5;
/// This many neighbors are enough to join a heap, and bound the cost of doing so.
constexpr std::size_t max_neighbors = 32;

}  // namespace

void Assemblies::on_object_changed(const Object& object, Objects::Change change) {
  if (object.mobility != Mobility::fixed || change == Objects::Change::changed) return;
  if (change != Objects::Change::added) leave(object.id);
  if (change != Objects::Change::removed) join(object, {});
}

double Assemblies::radius_of(const Object& object) const {
  const auto found = numbers_.find(object.id);
  return std::max(object.bounding_radius(), found == numbers_.end() ? 0.0 : assemblies_.at(found->second)->radius());
}

void Assemblies::add_part(std::uint64_t number, const Object& object) {
  Assembly& assembly = *assemblies_.at(number);
  numbers_[object.id] = number;
  assembly.parts.insert(object.id);
  assembly.low = glm::min(assembly.low, object.motion.position - Position{});
  assembly.high = glm::max(assembly.high, object.motion.position - Position{});
}

void Assemblies::unindex(Assembly& assembly) {
  if (const auto entry = std::exchange(assembly.indexed, std::nullopt)) indexes_[assembly.frame].erase(*entry);
}

void Assemblies::join(const Object& object, const ObjectId& leaving) {
  // A huge object, such as a platform, would make one assembly of everything on it.
  const auto can_join = [](double radius) { return radius <= max_radius; };
  if (!can_join(object.bounding_radius())) return;
  std::vector<ObjectId> touched;
  objects_.indexes()
      .at(object.frame)
      .for_each_overlapping(
          object.motion.position, object.bounding_radius() + touching_gap,
          [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
            if (entry.id != object.id && entry.id != leaving && can_join(entry.reach)) touched.push_back(entry.id);
            return touched.size() < max_neighbors;
          },
          ObjectIndex::Kind::fixed);
  if (touched.empty()) return;
  touched.push_back(object.id);

  // The others are merged into the largest.
  std::uint64_t number = 0;
  for (const ObjectId& id : touched) {
    const auto found = numbers_.find(id);
    if (found != numbers_.end() &&
        (number == 0 || assemblies_.at(found->second)->parts.size() > assemblies_.at(number)->parts.size()))
      number = found->second;
  }
  if (number == 0) assemblies_[number = ++last_number_] = std::make_unique<Assembly>(Assembly{object.frame});
  for (const ObjectId& id : touched) {
    const auto found = numbers_.find(id);
    if (found == numbers_.end()) {
      add_part(number, objects_.at(id));
    } else if (found->second != number) {
      const std::unique_ptr<Assembly> merged = std::move(assemblies_.extract(found->second).mapped());
      unindex(*merged);
      for (const ObjectId& part : merged->parts) add_part(number, objects_.at(part));
    }
  }
  Assembly& assembly = *assemblies_.at(number);
  unindex(assembly);
  assembly.indexed = {
      {0, number}, Position{} + (assembly.low + assembly.high) / 2.0, glm::distance(assembly.low, assembly.high) / 2};
  indexes_[assembly.frame].insert(*assembly.indexed);
}

void Assemblies::leave(const ObjectId& id) {
  const auto entry = numbers_.extract(id);
  if (!entry) return;
  Assembly& assembly = *assemblies_.at(entry.mapped());
  assembly.parts.erase(id);
  // Finding out whether it has fallen apart takes a pass over it, so that is done only after many removals.
  if (4 * ++assembly.removals < assembly.parts.size()) return;
  unindex(assembly);
  const std::set<ObjectId> parts = std::move(assemblies_.extract(entry.mapped()).mapped()->parts);
  for (const ObjectId& part : parts) numbers_.erase(part);
  for (const ObjectId& part : parts) join(objects_.at(part), id);
}

}  // namespace stillpoint::engine::server
