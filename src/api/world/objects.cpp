// A world's objects, and their physics.

#include "api/world/state.h"
#include "base/checks.h"

namespace stillpoint {

namespace {

const Object default_object;

engine::Mobility mobility_of(const Object& object) {
  if (object.mobility != Mobility::automatic) return choice("the mobility", object.mobility, engine::Mobility::flyer);
  return object.mass != 0.0 ? engine::Mobility::dynamic : engine::Mobility::fixed;
}

engine::Form form_of(const Object& object) {
  if (object.form != Form::automatic) return choice("the form", object.form, engine::Form::capsule);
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

engine::Object in(const Object& object) {
  const auto given_or = [](double value, double unset, double otherwise) { return value == unset ? otherwise : value; };
  const auto side = [&](double value) { return given_or(value, default_object.size.x, 1.0); };
  const bool capsule = form_of(object) == engine::Form::capsule || object.mobility == Mobility::walker;
  engine::Object own{.name = object.name,
                     .data = object.data,
                     .tag = object.tag,
                     .frame = in(object.motion.frame),
                     .motion = in(object.motion),
                     .shape = {.form = form_of(object),
                               .radius = given_or(object.radius, default_object.radius, capsule ? 0.3 : 0.5),
                               .height = given_or(object.height, default_object.height, 1.8),
                               .size = {side(object.size.x), side(object.size.y), side(object.size.z)}},
                     .material = {object.friction, object.restitution, object.rolling_resistance},
                     .mobility = mobility_of(object),
                     .mass = object.mass,
                     .walker_settings = {object.max_slope, object.step_height, object.acceleration}};
  own.look = {
      .scale = object.scale,
      .origin = engine::check_length("the model's origin", in(object.model_origin), engine::ColliderShape::max_size),
      .color = in(object.color)};
  return own;
}

std::vector<ContactEvent> out(const std::vector<engine::ContactEvent>& own) {
  std::vector<ContactEvent> events;
  events.reserve(own.size());
  for (const engine::ContactEvent& event : own) {
    const bool scatter = event.second.is_scatter();
    events.push_back({event.began, engine::seconds_of(event.time), out(event.first),
                      scatter ? ObjectId{} : out(event.second), out(event.frame), out(event.position),
                      out(event.normal), event.impulse, scatter});
  }
  return events;
}

ObjectId World::add(const Object& object) {
  engine::Object own = in(object);
  const auto lock = state_->write();
  if (!object.model.empty()) {
    own.look.path = object.model;
    own.look.model = state_->world.models.appearance_of(object.model, object.scale).model;
    if (takes_shape_of_model(object)) {
      engine::check_rotation("the rotation", own.motion.rotation);
      engine::fit_to_model(own);
    }
  }
  return out(state_->simulation.add(std::move(own)));
}

void World::remove(ObjectId id) {
  const auto lock = state_->write();
  state_->simulation.remove(in(id));
}

bool World::contains(ObjectId id) const {
  const auto lock = state_->read();
  return state_->world.objects.find(in(id)) != nullptr;
}

Object World::object(ObjectId id) const {
  const auto lock = state_->read();
  const engine::Object& own = state_->world.objects.at(in(id));
  const std::optional<glm::vec3>& color = own.look.color;
  return {out(own.frame, own.motion),
          static_cast<Mobility>(own.mobility),
          own.mass,
          static_cast<Form>(own.shape.form),
          own.shape.radius,
          own.shape.height,
          out(own.shape.size),
          own.material.friction,
          own.material.restitution,
          own.material.rolling_resistance,
          own.walker_settings.max_slope,
          own.walker_settings.step_height,
          own.walker_settings.acceleration,
          own.tag,
          own.name,
          own.data,
          own.look.path,
          own.look.scale,
          out(own.look.origin),
          color ? std::optional(std::array{color->r, color->g, color->b}) : std::nullopt,
          own.network.owner,
          own.network.player};
}

ObjectState World::state(ObjectId id) const {
  const auto lock = state_->read();
  const engine::Object& own = state_->world.objects.at(in(id));
  return {out(own.frame, own.motion), static_cast<Footing>(state_->simulation.footing(own.id)),
          state_->simulation.is_asleep(own.id)};
}

void World::set_data(ObjectId id, std::string_view data) {
  const auto lock = state_->write();
  state_->world.objects.set_data(in(id), data);
}

std::vector<ObjectId> World::objects() const {
  const auto lock = state_->read();
  std::vector<ObjectId> ids;
  for (const auto& [id, object] : state_->world.objects.all()) ids.push_back(out(id));
  return ids;
}

ObjectId World::find_object(std::string_view name) const {
  const auto lock = state_->read();
  for (const auto& [id, object] : state_->world.objects.all()) {
    if (object.name == name) return out(id);
  }
  throw NotFound(fmt::format("the world has no object named '{}'", name));
}

std::vector<Neighbor> World::nearest(const Position& center, std::size_t count, double radius, Frame frame) const {
  engine::check_range("the radius", radius, 0.0, unlimited);
  const auto lock = state_->read();
  const engine::World& world = state_->world;
  std::vector<Neighbor> found;
  for (const auto& [distance, id] :
       world.objects.nearest(world.ephemeris(), state_->checked(frame), in(center), radius, count)) {
    found.push_back({out(id), distance});
  }
  return found;
}

void World::set_motion(ObjectId id, const Motion& motion) {
  const auto lock = state_->write();
  state_->simulation.place(in(id), in(motion.frame), in(motion));
}

void World::move_to(ObjectId id, const Position& position, const Quat& rotation, double seconds) {
  const auto lock = state_->write();
  state_->simulation.move_to(in(id), in(position), in(rotation), seconds);
}

void World::set_control(ObjectId id, const Control& control) {
  const auto lock = state_->write();
  state_->simulation.set_control(in(id),
                                 {in(control.velocity), control.turn * engine::radians_per_degree, control.jump});
}

void World::set_thrust(ObjectId id, const Thrust& thrust) {
  const auto lock = state_->write();
  state_->simulation.set_thrust(in(id), {in(thrust.force), in(thrust.torque), thrust.own_axes});
}

void World::apply_impulse(ObjectId id, const Impulse& impulse) {
  const auto lock = state_->write();
  state_->simulation.apply_impulse(in(id), in(impulse.linear), in(impulse.offset), in(impulse.angular));
}

std::vector<ContactEvent> World::advance(double seconds) {
  const auto lock = state_->write();
  state_->simulation.advance(seconds);
  return out(state_->simulation.events());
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
