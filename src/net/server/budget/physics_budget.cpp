#include "net/server/budget/physics_budget.h"

#include "base/errors.h"
#include "net/protocol/codec.h"
#include "net/server/budget/time_budgets.h"

namespace stillpoint::engine::server {
namespace {

/// The steps may take this share of the server's thread, and may run this many seconds over that before anything is
/// done.
constexpr double physics_share = 0.4;
constexpr double max_debt = 0.04;
/// A group that has less than this share of the cost is not worth a thread.
constexpr double min_cost_share = 0.04;
/// A group comes back after it has been cheap for this many ticks.
constexpr int calm_ticks = 60;
/// Objects that have no owner are grouped by cubes of this many meters.
constexpr double group_meters = 1000.0;
/// An owner's objects are risky if their weights add up to more than this. A crate has a weight of about 1.
constexpr double max_weight = 100.0;

/// Estimates the most that a step could cost for an object. That grows with the area of ground under each piece, and
/// with the number of pairs of pieces that can meet.
double weight_of(const Object& object) {
  const auto area_weight = [](double radius) { return 1.0 + radius * radius / 4; };
  const Geometry* const geometry = object.shape.geometry.get();
  if (geometry == nullptr) return area_weight(object.bounding_radius());
  double weight =
      static_cast<double>(geometry->points.size()) / 16 + object.bounding_radius() * object.bounding_radius() / 8;
  for (const Convex& piece : geometry->pieces)
    weight += area_weight(piece.outer_radius()) + static_cast<double>(geometry->pieces.size()) / 8;
  return weight;
}

std::string group_of(const Object& object) {
  if (!object.network.owner.empty()) return object.network.owner;
  const glm::dvec3 cube = glm::floor((object.motion.position - Position{}) / group_meters);
  // No owner begins with a slash.
  return fmt::format("/{}/{}/{}/{}", object.frame.body, cube.x, cube.y, cube.z);
}

}  // namespace

PhysicsBudget::PhysicsBudget(World& world, Simulation& simulation, const Ownership& ownership, Telemetry& telemetry)
    : world_(world), simulation_(simulation), ownership_(ownership), telemetry_(telemetry) {
  simulation.set_clock([] { return std::chrono::duration<double>(net::Clock::now().time_since_epoch()).count(); });
}

PhysicsBudget::~PhysicsBudget() {
  simulation_.set_clock(nullptr);
  for (const auto& [name, group] : groups_) group->release();
}

void PhysicsBudget::on_object_changed(const Object& object, Objects::Change change) {
  if (change == Objects::Change::moved) return;
  for (const auto& [name, group] : groups_) group->on_object_changed(object.id);
  if (change != Objects::Change::added) return;
  if (object.has_mass() && !object.network.owner.empty()) changed_owners_.insert(object.network.owner);
  if (object.network.deferred) readded_.insert(object.id);
}

std::vector<ObjectId> PhysicsBudget::risky_objects(const std::string& owner) const {
  std::vector<ObjectId> ids;
  double weight = 0.0;
  for (const ObjectId& id : ownership_.holdings_of(owner).movable) {
    const Object& object = world_.objects.at(id);
    // A player cannot make these, so they are trusted until they are measured.
    if (!object.has_mass() || object.vehicle || object.interior || object.parent.id || !object.joints.empty()) continue;
    weight += weight_of(object);
    ids.push_back(id);
  }
  // An admin, or a team, can have more objects. Their number alone shows in the measurements soon enough.
  const double allowed = std::max(max_weight, 1.5 * static_cast<double>(ids.size()));
  return weight > allowed ? ids : std::vector<ObjectId>();
}

void PhysicsBudget::defer(const std::string& group, std::span<const ObjectId> ids) {
  if (ids.empty()) return;
  std::unique_ptr<BackgroundPhysics>& background = groups_[group];
  if (!background) {
    background = std::make_unique<BackgroundPhysics>(world_, simulation_);
    telemetry_.log(Telemetry::Level::warning, "physics_deferred",
                   {{"owner", group.starts_with('/') ? "" : group}, {"object", text_of(ids.front())}});
  }
  for (const ObjectId& id : ids) background->add(id);
}

void PhysicsBudget::review_arrivals() {
  for (const ObjectId& id : std::exchange(readded_, {})) {
    const auto has_it = [&](const auto& group) { return group.second->members().contains(id); };
    if (world_.objects.find(id) != nullptr && std::ranges::none_of(groups_, has_it))
      simulation_.set_deferred(id, false);
  }
  for (const std::string& owner : std::exchange(changed_owners_, {})) defer(owner, risky_objects(owner));
}

void PhysicsBudget::account_for_step(double seconds) {
  telemetry_.physics_seconds += seconds;
  debt_ = std::max(debt_ + seconds - physics_share / Simulation::default_rate, 0.0);
  const auto latest = std::span(simulation_.costs()).subspan(std::exchange(costs_read_, simulation_.costs().size()));
  if (debt_ == 0.0) return costs_.clear();
  for (const auto& [id, cost] : latest) costs_[id] += cost;
  if (debt_ < max_debt) return;

  std::map<std::string, std::pair<double, std::vector<ObjectId>>> by_group;
  double total = 0.0;
  for (const auto& [id, cost] : std::exchange(costs_, {})) {
    const Object* const object = world_.objects.find(id);
    if (object == nullptr) continue;
    auto& [sum, ids] = by_group[group_of(*object)];
    sum += cost;
    total += cost;
    ids.push_back(id);
  }
  // The debt is the part of the total that was too much.
  for (double excess = std::exchange(debt_, 0.0); excess > 0.0 && !by_group.empty();) {
    const auto costliest = std::ranges::max_element(by_group, {}, [](const auto& entry) { return entry.second.first; });
    const auto& [sum, ids] = costliest->second;
    if (sum < min_cost_share * total) break;
    defer(costliest->first, ids);
    excess -= sum;
    by_group.erase(costliest);
  }
}

std::vector<ContactEvent> PhysicsBudget::advance(const std::function<void()>& before_step) {
  std::vector<ContactEvent> events;
  std::erase_if(groups_, [&](const auto& entry) {
    BackgroundPhysics& group = *entry.second;
    group.finish(events);
    const bool is_done = group.is_idle() && (group.members().empty() ||
                                             (group.cheap_ticks() >= calm_ticks && risky_objects(entry.first).empty()));
    if (is_done) group.release();
    return is_done;
  });
  review_arrivals();

  costs_read_ = 0;
  std::optional<double> start;
  const auto end_step = [&] {
    if (start) account_for_step(thread_seconds() - *start);
  };
  simulation_.advance(protocol::tick_seconds, [&](double /*seconds*/) {
    end_step();
    before_step();
    start = thread_seconds();
  });
  end_step();
  events.insert(events.end(), simulation_.events().begin(), simulation_.events().end());
  for (const auto& [name, group] : groups_) group->start();
  return events;
}

std::size_t PhysicsBudget::background_count() const {
  std::size_t count = 0;
  for (const auto& [name, group] : groups_) count += group->members().size();
  return count;
}

std::size_t PhysicsBudget::slowed_count() const {
  std::size_t count = 0;
  for (const auto& [name, group] : groups_) count += group->is_slowed() ? group->members().size() : 0;
  return count;
}

}  // namespace stillpoint::engine::server
