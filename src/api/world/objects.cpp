// The functions of `World` that add, change and find objects.

#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "base/space/attitude.h"
#include "world/scene/mass_properties.h"

namespace stillpoint {
namespace {

std::vector<Neighbor> neighbors_of(const std::vector<engine::Objects::Neighbor>& neighbors) {
  std::vector<Neighbor> found;
  found.reserve(neighbors.size());
  for (const auto& [distance, id] : neighbors) found.push_back({to_public(id), distance});
  return found;
}

}  // namespace

ObjectId World::add(const Object& object) {
  const auto lock = state_->write();
  engine::World& world = state_->world;
  engine::Object result = with_model(object, world);
  if (object.parent) {
    engine::check_object(result, world.bodies.size());
    state_->simulation.check_room_on(to_engine(object.parent));
    engine::put_on_parent(world.ephemeris(), world.objects.at(to_engine(object.parent)), result);
  }
  return to_public(state_->simulation.add(std::move(result)));
}

void World::remove(ObjectId id) {
  const auto lock = state_->write();
  state_->simulation.destroy(to_engine(id));
}

void World::change(ObjectId id, const Object& object) {
  const auto lock = state_->write();
  engine::Simulation& simulation = state_->simulation;
  const engine::Object& old = state_->world.objects.at(to_engine(id));
  Object placed = object;
  placed.motion = to_public(old.frame, old.motion);
  // A shape is fitted around the model, whose own origin must stay where it is.
  if (takes_shape_of_model(object))
    placed.motion.position = to_public(old.motion.position + old.motion.rotation * old.appearance.origin);
  engine::Object next = with_model(placed, state_->world, old.shape.geometry.get());
  next.motion.spin = old.motion.spin;
  if (next.mobility == engine::Mobility::fixed) next.motion = {next.motion.position, next.motion.rotation};
  carry_state_over(old, next);
  if (object.parent) {
    simulation.check_parent(old.id, to_engine(object.parent));
    engine::put_on_parent(state_->world.ephemeris(), state_->world.objects.at(to_engine(object.parent)), next);
  }
  const glm::dvec3 shift =
      takes_shape_of_model(object) ? next.appearance.origin - old.appearance.origin : glm::dvec3(0.0);
  simulation.change(std::move(next), shift);
}

void World::set_mass(ObjectId id, double mass, double fuel) {
  const auto lock = state_->write();
  state_->simulation.set_mass(to_engine(id), mass, fuel);
}

std::size_t World::add_part(ObjectId id, const Part& part) {
  const auto lock = state_->write();
  engine::Object object = state_->world.objects.at(to_engine(id));
  const engine::Geometry* const known = object.shape.geometry.get();
  std::vector<Part> parts = object.shape.form == Form::compound ? known->parts : std::vector{object.shape.as_part()};
  parts.push_back(part);
  const std::size_t index = parts.size() - 1;
  object.shape = engine::ColliderShape::compound(std::move(parts), known);
  if (object.has_mass()) {
    object.mass += part.mass;
    object.fuel += part.fuel;
  }
  state_->simulation.change(std::move(object));
  return index;
}

Object World::remove_part(ObjectId id, std::size_t index) {
  const auto lock = state_->write();
  engine::Object object = state_->world.objects.at(to_engine(id));
  if (object.shape.form != Form::compound) throw Error("the object is no compound, so it has no part to remove");
  const std::shared_ptr<const engine::Geometry> geometry = object.shape.geometry;
  std::vector<Part> parts = geometry->parts;
  if (index >= parts.size())
    engine::throw_error<NotFound>("the object has no part {}: it has {}, counted from 0", index, parts.size());
  if (parts.size() == 1) throw Error("that is the object's last part: remove the object instead");
  const Part part = parts[index];
  parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(index));

  const engine::Motion on_object{engine::Position{} + to_engine(part.position),
                                 glm::quat_cast(engine::local_from_object(part.attitude))};
  engine::Object piece{.name = part.name,
                       .frame = object.frame,
                       .motion = engine::motion_on(object.motion, state_->simulation.center_of(object.id), on_object),
                       .shape = {part.form, part.radius, part.height, to_engine(part.size), geometry->hulls[index]},
                       .material = object.material,
                       .mobility = object.mobility,
                       .appearance = {.color = part.color ? to_engine(part.color) : object.appearance.color},
                       .filter = object.filter};
  if (object.has_mass()) {
    const double share = engine::part_masses(object)[index];
    piece.fuel = engine::part_fuels(object)[index];
    piece.mass = std::max(share, 1e-6);
    object.mass = std::max(object.mass - share, 1e-6);
    object.fuel = std::clamp(object.fuel - piece.fuel, 0.0, object.mass - 1e-6);
    piece.motion.velocity +=
        glm::cross(piece.motion.spin, piece.motion.rotation * engine::mass_properties(piece).center);
  }
  object.shape = engine::ColliderShape::compound(std::move(parts), geometry.get());
  state_->simulation.change(std::move(object));
  return to_public(piece);
}

bool World::contains(ObjectId id) const {
  const auto lock = state_->read();
  return state_->world.objects.find(to_engine(id)) != nullptr;
}

Object World::object(ObjectId id) const {
  const auto lock = state_->read();
  return to_public(state_->world.objects.at(to_engine(id)));
}

void World::set_data(ObjectId id, std::string_view data) {
  const auto lock = state_->write();
  state_->world.objects.set_data(to_engine(id), data);
}

void World::set_secret(ObjectId id, std::string_view secret) {
  const auto lock = state_->write();
  state_->world.objects.set_secret(to_engine(id), secret);
}

std::vector<ObjectId> World::objects() const {
  const auto lock = state_->read();
  std::vector<ObjectId> ids;
  for (const auto& [id, object] : state_->world.objects.all()) ids.push_back(to_public(id));
  return ids;
}

ObjectId World::find_object(std::string_view name) const {
  const auto lock = state_->read();
  for (const auto& [id, object] : state_->world.objects.all()) {
    if (object.name == name) return to_public(id);
  }
  engine::throw_error<NotFound>("the world has no object named '{}'", name);
}

std::vector<Neighbor> World::nearest(const Position& center, std::size_t count, double radius, Frame frame) const {
  engine::check_range("the radius", radius, 0.0, unlimited);
  const auto lock = state_->read();
  const engine::World& world = state_->world;
  return neighbors_of(
      world.objects.nearest(world.ephemeris(), state_->checked(frame), to_engine(center), radius, count));
}

std::vector<Neighbor> World::within(const Position& center, double radius, Frame frame) const {
  engine::check_range("the radius", radius, 0.0, unlimited);
  const auto lock = state_->read();
  const engine::World& world = state_->world;
  return neighbors_of(world.objects.within(world.ephemeris(), state_->checked(frame), to_engine(center), radius));
}

std::vector<ObjectId> World::overlapping(const Object& probe) const {
  if (takes_shape_of_model(probe))
    throw Error("a probe cannot take its shape from a model: give its dimensions or its points");
  engine::Object converted = to_engine(probe);
  if (converted.shape.form == Form::mesh) throw Error("a probe cannot be a mesh: make it a hull or a compound");
  if (converted.mobility == engine::Mobility::fixed) converted.mobility = engine::Mobility::kinematic;
  const auto lock = state_->read();
  const engine::World& world = state_->world;
  engine::check_object(converted, world.bodies.size());
  std::vector<ObjectId> ids;
  for (const engine::ObjectId& id : world.objects.overlapping(world.ephemeris(), std::move(converted)))
    ids.push_back(to_public(id));
  return ids;
}

}  // namespace stillpoint
