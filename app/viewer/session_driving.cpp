// The methods of `Session` for vehicles.

#include <chrono>

#include "base/errors.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {
namespace {

/// A frame is simulated in pieces of at most this many seconds, on rails and off them, so that the pilot steers often.
/// Fast time goes on until the frame has spent its budget.
constexpr double rails_piece = 10.0;
constexpr double stepped_piece = 0.05;
constexpr std::chrono::milliseconds fast_time_budget(40);
/// Time that runs faster than this drops to real time when the craft comes off its rails.
constexpr double max_stepped_rate = 10.0;

/// A client's copy of a server's vehicle is kinematic.
bool is_drivable(const Object& object, bool online) {
  return object.vehicle && (online || object.mobility == Mobility::dynamic);
}

}  // namespace

const Object* Session::vehicle() const { return world().objects.find(scene_->camera_controller.vehicle()); }

std::vector<const Object*> Session::vehicles() const {
  std::vector<const Object*> found;
  for (const auto& [id, object] : world().objects.all()) {
    if (is_drivable(object, server_ != nullptr)) found.push_back(&object);
  }
  return found;
}

void Session::drive(const Object& vehicle) {
  if (!is_drivable(vehicle, server_ != nullptr))
    throw_error("'{}' is no vehicle: give it a mass, and wheels, wings or engines", vehicle.name);
  if (server_) return server_->take_seat(vehicle.id);
  const std::optional<Eye> eye = display().transform().eye_in(world().ephemeris(), vehicle.frame);
  const bool is_far = !eye || glm::distance(eye->position - Position{}, vehicle.motion.position - Position{}) > 300.0;
  pilot_ = Pilot(vehicle.control);
  time_rate = 1.0;
  camera_controller().drive(vehicle.id);
  if (!is_far) return;
  // The clock moves the bodies, so it is left alone for a craft that is away from them.
  if (vehicle.frame.spinning) set_daylight();
  mark_teleport();
}

bool Session::has_picked_vehicle() const {
  const Object* const object = picked_ ? world().objects.find(picked_->hit.object) : nullptr;
  return object != nullptr && is_drivable(*object, server_ != nullptr);
}

void Session::toggle_driving() {
  if (vehicle() != nullptr && server_) return server_->alight();
  if (vehicle() != nullptr) {
    const Object& left = *vehicle();
    const bool is_down = left.frame.spinning &&
                         world().bodies[left.frame.body].altitude(left.motion.position) < 2.0 * left.bounding_radius();
    if (is_down) {
      const WorldTransform& transform = display().transform();
      const glm::dvec3 beside = transform.eye().body_from_eye[0] * -(left.bounding_radius() + 0.5);
      display().transform().center_on(left.frame, left.motion.position + beside, transform.eye().body_from_eye);
    }
    return set_mode(is_down ? CameraController::Mode::walk : CameraController::Mode::fly);
  }
  if (const std::optional<Pick>& pick = picked_; pick && has_picked_vehicle()) {
    drive(world().objects.at(pick->hit.object));
    return picked_.reset();
  }
  const std::vector<const Object*> all = vehicles();
  if (all.empty()) throw Error("the world has no vehicle: examples/vehicles.toml has four");
  const auto distance = [&](const Object* object) {
    const std::optional<Eye> eye = display().transform().eye_in(world().ephemeris(), object->frame);
    return eye ? glm::distance(eye->position - Position{}, object->motion.position - Position{}) : HUGE_VAL;
  };
  drive(**std::ranges::min_element(all, {}, distance));
}

void Session::right_vehicle() {
  const Object* const own = vehicle();
  if (own == nullptr) throw Error("get into a vehicle first");
  if (server_) throw Error("only the server's game can set a vehicle upright");
  if (!own->frame.spinning || world().bodies[own->frame.body].altitude(own->motion.position) > 100.0)
    throw Error("the vehicle is too high to be set down");
  scene_->simulation.place(own->id, own->frame, righted(world(), *own));
  pilot_ = Pilot();
}

void Session::toggle_retrograde() {
  const Object* const own = vehicle();
  if (own == nullptr || own->vehicle->torque == 0.0 || own->vehicle->engines.empty())
    throw Error("only a vehicle that has engines and a torque can hold retrograde");
  pilot_.holds_retrograde = !pilot_.holds_retrograde;
}

void Session::advance_driving(const CameraInput& steering, double seconds) {
  Simulation& simulation = scene_->simulation;
  const ObjectId id = camera_controller().vehicle();
  time_rate = std::max(time_rate, 0.0);
  const double rate = time_rate;
  // A craft that turns cannot go on rails.
  if (rate > max_stepped_rate) pilot_.holds_retrograde = false;
  const auto deadline = std::chrono::steady_clock::now() + fast_time_budget;
  for (double left = seconds * rate; left > 0.0;) {
    const bool was_on_rails = simulation.is_on_rails(id);
    const double piece = std::min(left, was_on_rails ? rails_piece : stepped_piece);
    simulation.set_control(id, pilot_.steer(world(), world().objects.at(id), steering, piece));
    simulation.advance(piece);
    left -= piece;
    if (rate > max_stepped_rate && was_on_rails && !simulation.is_on_rails(id)) time_rate = 1.0;
    if (rate > 1.0 && (time_rate != rate || std::chrono::steady_clock::now() > deadline)) return;
  }
}

}  // namespace stillpoint::engine::viewer
