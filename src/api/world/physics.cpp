// The functions of `World` that move objects, and those for parents and orbits.

#include "api/world/state.h"
#include "world/scene/orbits.h"

namespace stillpoint {

std::vector<ContactEvent> to_public(const std::vector<engine::ContactEvent>& contacts) {
  std::vector<ContactEvent> events;
  events.reserve(contacts.size());
  for (const engine::ContactEvent& event : contacts) {
    const bool scatter = event.second.is_scatter();
    events.push_back({event.began, engine::seconds_of(event.time), to_public(event.first),
                      scatter ? ObjectId{} : to_public(event.second), to_public(event.frame), to_public(event.position),
                      to_public(event.normal), event.impulse, scatter, event.trigger});
  }
  return events;
}

ObjectState World::state(ObjectId id) const {
  const auto lock = state_->read();
  const engine::Object& stored = state_->world.objects.at(to_engine(id));
  const engine::Simulation& simulation = state_->simulation;
  return {to_public(stored.frame, stored.motion),
          simulation.ground_state(stored.id),
          simulation.is_asleep(stored.id),
          simulation.is_on_rails(stored.id),
          to_public(stored.parent.id),
          stored.mass,
          stored.fuel,
          simulation.submerged(stored.id)};
}

Motion World::interpolated(ObjectId id) const {
  const auto lock = state_->read();
  return to_public(state_->world.objects.at(to_engine(id)).frame, state_->simulation.interpolated(to_engine(id)));
}

std::vector<WheelState> World::wheels(ObjectId id) const {
  const auto lock = state_->read();
  return state_->world.objects.at(to_engine(id)).wheels;
}

double World::air_density(const Position& position, Frame frame) const {
  const engine::Frame own = state_->checked(frame);
  if (own.body == engine::Frame::no_body) return 0.0;
  const auto lock = state_->read();
  const engine::Body& body = state_->world.bodies[own.body];
  const engine::Position spinning =
      state_->world.ephemeris().convert({to_engine(position)}, own, {own.body, true}).position;
  return engine::air_density(body, body.ground.shape().locate(spinning).height);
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
  const bool walks = control.velocity != Vec3{} || control.turn != 0.0 || control.jump != 0.0 || control.jet != Vec3{};
  if (walks && state_->world.objects.at(to_engine(id)).vehicle)
    throw Error("a vehicle takes no velocity, turn, jump or jet: give it throttle, brake, steer, pitch or roll");
  state_->simulation.set_control(to_engine(id), {to_engine(control.velocity), control.turn * engine::radians_per_degree,
                                                 control.jump, to_engine(control.jet), control.throttle, control.brake,
                                                 control.steer, control.pitch, control.roll});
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

void World::apply_force(ObjectId id, const Force& force) {
  const auto lock = state_->write();
  state_->simulation.apply_force(to_engine(id), to_engine(force.linear), to_engine(force.offset),
                                 to_engine(force.torque));
}

std::vector<ContactEvent> World::advance(double seconds) { return advance(seconds, {}); }

std::vector<ContactEvent> World::advance(double seconds, const std::function<void(double)>& before_step) {
  auto lock = state_->write();
  // The world is unlocked during the callback, so that it can use the world as any other code does.
  const auto unlocked = [&](double step) {
    lock.unlock();
    try {
      before_step(step);
    } catch (...) {
      lock.lock();
      throw;
    }
    lock.lock();
  };
  state_->simulation.advance(seconds, before_step ? unlocked : std::function<void(double)>());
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

void World::set_parent(ObjectId id, ObjectId parent) {
  const auto lock = state_->write();
  state_->simulation.set_parent(to_engine(id), to_engine(parent));
}

Motion World::motion_on(ObjectId id, const Motion& relative) const {
  const auto lock = state_->read();
  const engine::Object& carrier = state_->world.objects.at(to_engine(id));
  return to_public(carrier.frame, engine::motion_on(carrier.motion, state_->simulation.center_of(carrier.id),
                                                    checked_motion(relative)));
}

Motion World::relative_to(ObjectId id, const Motion& motion) const {
  const auto lock = state_->read();
  const engine::Object& carrier = state_->world.objects.at(to_engine(id));
  const engine::Motion seen =
      state_->world.ephemeris().convert(checked_motion(motion), state_->checked(motion.frame), carrier.frame);
  return to_public(carrier.frame, engine::relative_to(carrier.motion, state_->simulation.center_of(carrier.id), seen));
}

Orbit World::orbit(const Motion& motion) const {
  const auto lock = state_->read();
  return engine::orbit_of(state_->world.ephemeris(), state_->checked(motion.frame), checked_motion(motion));
}

Motion World::orbit_motion(const Orbit& orbit) const {
  const auto lock = state_->read();
  const auto [frame, motion] = engine::motion_on_orbit(state_->world.ephemeris(), orbit);
  return to_public(frame, motion);
}

std::vector<PathPoint> World::predict(const Motion& motion, double seconds, std::size_t count) const {
  const std::shared_ptr<const WorldState::Snapshot> snapshot = state_->snapshot();
  auto lock = state_->read();
  const engine::Ephemeris ephemeris{snapshot->bodies, state_->world.time};
  lock.unlock();
  std::vector<PathPoint> path;
  for (const engine::PredictedPoint& point :
       engine::predict_path(ephemeris, state_->checked(motion.frame), checked_motion(motion), seconds, count))
    path.push_back({point.time, to_public(point.frame, point.motion)});
  return path;
}

}  // namespace stillpoint
