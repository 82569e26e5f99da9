// The functions of `World` for objects and physics.

#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint {

namespace {

const Object default_object;

engine::Mobility mobility_of(const Object& object) {
  if (object.mobility != Mobility::automatic)
    return checked_enum("the mobility", object.mobility, engine::Mobility::flyer);
  return object.mass != 0.0 ? engine::Mobility::dynamic : engine::Mobility::fixed;
}

engine::Form form_of(const Object& object) {
  if (object.form != Form::automatic) return checked_enum("the form", object.form, engine::Form::capsule);
  if (object.mobility == Mobility::walker) return engine::Form::capsule;
  if (object.size != default_object.size) return engine::Form::box;
  return object.height != default_object.height ? engine::Form::capsule : engine::Form::sphere;
}

}  // namespace

bool takes_shape_of_model(const Object& object) {
  return !object.model.empty() && object.form == Form::automatic && object.radius == default_object.radius &&
         object.height == default_object.height && object.size == default_object.size &&
         object.model_origin == Vec3{} && mobility_of(object) <= engine::Mobility::dynamic;
}

engine::Object to_engine(const Object& object) {
  const auto given_or = [](double value, double unset, double otherwise) { return value == unset ? otherwise : value; };
  const auto side = [&](double value) { return given_or(value, default_object.size.x, 1.0); };
  const bool capsule = form_of(object) == engine::Form::capsule || object.mobility == Mobility::walker;
  engine::Object result{.name = object.name,
                        .data = object.data,
                        .tag = object.tag,
                        .frame = to_engine(object.motion.frame),
                        .motion = to_engine(object.motion),
                        .shape = {.form = form_of(object),
                                  .radius = given_or(object.radius, default_object.radius, capsule ? 0.3 : 0.5),
                                  .height = given_or(object.height, default_object.height, 1.8),
                                  .size = {side(object.size.x), side(object.size.y), side(object.size.z)}},
                        .material = {object.friction, object.restitution, object.rolling_resistance},
                        .mobility = mobility_of(object),
                        .mass = object.mass,
                        .walker_settings = {object.max_slope, object.step_height, object.acceleration}};
  result.appearance = {.scale = object.scale,
                       .origin = engine::check_length("the model's origin", to_engine(object.model_origin),
                                                      engine::ColliderShape::max_size),
                       .color = to_engine(object.color)};
  return result;
}

std::vector<ContactEvent> to_public(const std::vector<engine::ContactEvent>& contacts) {
  std::vector<ContactEvent> events;
  events.reserve(contacts.size());
  for (const engine::ContactEvent& event : contacts) {
    const bool scatter = event.second.is_scatter();
    events.push_back({event.began, engine::seconds_of(event.time), to_public(event.first),
                      scatter ? ObjectId{} : to_public(event.second), to_public(event.frame), to_public(event.position),
                      to_public(event.normal), event.impulse, scatter});
  }
  return events;
}

ObjectId World::add(const Object& object) {
  engine::Object result = to_engine(object);
  const auto lock = state_->write();
  if (!object.model.empty()) {
    result.appearance.path = object.model;
    result.appearance.model = state_->world.models.appearance_of(object.model, object.scale).model;
    if (takes_shape_of_model(object)) {
      engine::check_rotation("the rotation", result.motion.rotation);
      engine::fit_to_model(result);
    }
  }
  return to_public(state_->simulation.add(std::move(result)));
}

void World::remove(ObjectId id) {
  const auto lock = state_->write();
  state_->simulation.remove(to_engine(id));
}

bool World::contains(ObjectId id) const {
  const auto lock = state_->read();
  return state_->world.objects.find(to_engine(id)) != nullptr;
}

Object World::object(ObjectId id) const {
  const auto lock = state_->read();
  const engine::Object& stored = state_->world.objects.at(to_engine(id));
  const std::optional<glm::vec3>& color = stored.appearance.color;
  return {to_public(stored.frame, stored.motion),
          static_cast<Mobility>(stored.mobility),
          stored.mass,
          static_cast<Form>(stored.shape.form),
          stored.shape.radius,
          stored.shape.height,
          to_public(stored.shape.size),
          stored.material.friction,
          stored.material.restitution,
          stored.material.rolling_resistance,
          stored.walker_settings.max_slope,
          stored.walker_settings.step_height,
          stored.walker_settings.acceleration,
          stored.tag,
          stored.name,
          stored.data,
          stored.appearance.path,
          stored.appearance.scale,
          to_public(stored.appearance.origin),
          color ? std::optional(std::array{color->r, color->g, color->b}) : std::nullopt,
          stored.network.owner,
          stored.network.player};
}

ObjectState World::state(ObjectId id) const {
  const auto lock = state_->read();
  const engine::Object& stored = state_->world.objects.at(to_engine(id));
  return {to_public(stored.frame, stored.motion), state_->simulation.ground_state(stored.id),
          state_->simulation.is_asleep(stored.id)};
}

void World::set_data(ObjectId id, std::string_view data) {
  const auto lock = state_->write();
  state_->world.objects.set_data(to_engine(id), data);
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
  std::vector<Neighbor> found;
  for (const auto& [distance, id] :
       world.objects.nearest(world.ephemeris(), state_->checked(frame), to_engine(center), radius, count)) {
    found.push_back({to_public(id), distance});
  }
  return found;
}

void World::set_motion(ObjectId id, const Motion& motion) {
  const auto lock = state_->write();
  state_->simulation.place(to_engine(id), to_engine(motion.frame), to_engine(motion));
}

void World::move_to(ObjectId id, const Position& position, const Quat& rotation, double seconds) {
  const auto lock = state_->write();
  state_->simulation.move_to(to_engine(id), to_engine(position), to_engine(rotation), seconds);
}

void World::set_control(ObjectId id, const Control& control) {
  const auto lock = state_->write();
  state_->simulation.set_control(
      to_engine(id), {to_engine(control.velocity), control.turn * engine::radians_per_degree, control.jump});
}

void World::set_thrust(ObjectId id, const Thrust& thrust) {
  const auto lock = state_->write();
  state_->simulation.set_thrust(to_engine(id), {to_engine(thrust.force), to_engine(thrust.torque), thrust.own_axes});
}

void World::apply_impulse(ObjectId id, const Impulse& impulse) {
  const auto lock = state_->write();
  state_->simulation.apply_impulse(to_engine(id), to_engine(impulse.linear), to_engine(impulse.offset),
                                   to_engine(impulse.angular));
}

std::vector<ContactEvent> World::advance(double seconds) {
  const auto lock = state_->write();
  state_->simulation.advance(seconds);
  return to_public(state_->simulation.events());
}

void World::set_time(double seconds) {
  const auto lock = state_->write();
  state_->simulation.set_time(engine::world_time(seconds));
}

double World::time() const {
  const auto lock = state_->read();
  return engine::seconds_of(state_->world.time);
}

}  // namespace stillpoint
