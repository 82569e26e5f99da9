#include "graphics/scene/camera_controller.h"

#include "base/space/trigonometry.h"
#include "graphics/scene/display.h"
#include "world/query/casts.h"

namespace stillpoint::engine {
namespace {

/// The eye stays at least this many meters above the ground.
constexpr double min_clearance = 0.3;
/// The flight speed is proportional to the altitude, but at least `min_speed` meters per second.
constexpr double altitudes_per_second = 0.8;
constexpr double min_speed = 3.0;
constexpr double sprint_factor = 4.0;
/// A flight step is at most this fraction of the clearance, so it cannot pass through a mountain or a moon.
constexpr double max_step_fraction = 0.5;
constexpr int max_steps = 16;
constexpr double walking_speed = 1.6;
constexpr double jump_speed = 4.0;
/// From higher than this many meters, walk mode teleports the eye to the ground instead of letting it fall.
constexpr double max_fall = 4.0;
constexpr double max_pitch = 89.0;
/// The eye stays within this many meters of its frame's origin, a little inside the range of a `Position`.
constexpr double edge_of_space = 1e14;

/// Returns the fraction of the remaining distance that exponential smoothing covers in `seconds`.
double smoothing_factor(double seconds, double time_constant) { return 1.0 - std::exp(-seconds / time_constant); }

double degrees_above(const glm::dvec3& direction, const glm::dvec3& up) {
  return std::asin(glm::clamp(glm::dot(direction, up), -1.0, 1.0)) / radians_per_degree;
}

/// Limits a change of pitch so that the view stops short of the vertical. A pitch beyond the limit can only come back.
double limit_pitch_change(double pitch, double change) {
  return glm::clamp(change, std::min(-max_pitch - pitch, 0.0), std::max(max_pitch - pitch, 0.0));
}

glm::dquat by_degrees(const glm::dvec3& axis, double degrees) {
  return rotation_by(axis * (degrees * radians_per_degree));
}

}  // namespace

CameraController::CameraController(const World& world, Simulation& simulation, WorldTransform& transform)
    : world_(world), simulation_(simulation), transform_(transform) {}

CameraController::Surroundings CameraController::surroundings() const {
  const int index = nearest_body(world_.ephemeris(), transform_);
  const Body& body = world_.bodies[index];
  const Shape& shape = body.ground.shape();
  const Eye eye = transform_.eye_in(world_.ephemeris(), {index, true}).value_or(transform_.eye());
  const Location location = shape.locate(eye.position);
  const double ground = shape.contains(location.site)
                            ? body.ground.height(location.site)
                            : body.ground.definition().sea_level.value_or(body.ground.height_bounds().low);
  const double clearance = location.height - ground;
  const double altitude = location.height - body.base_height({location.site, ground}, Above::surface);
  const glm::dvec3 up = transform_.eye().body_from_eye * (shape.up(location.site) * eye.body_from_eye);
  const double proximity = glm::smoothstep(0.2, 0.02, clearance * shape.curvature());
  return {index, eye, location, clearance, altitude, up, proximity};
}

CameraController::Status CameraController::status() const {
  const Surroundings now = surroundings();
  const Body& body = world_.bodies[now.body];
  const Place place = body.place(now.eye.position);
  const glm::dmat3 local = glm::transpose(body.ground.shape().body_from_local(place.where)) * now.eye.body_from_eye;
  const Attitude attitude = attitude_of({local[0], -local[2], local[1]});
  return {{.body = static_cast<std::size_t>(now.body), .place = place, .attitude = attitude}, now.altitude, speed_};
}

void CameraController::release_object() {
  if (walker_) simulation_.remove(walker_);
  if (const Object* const left = world_.objects.find(vehicle_); left != nullptr && left->vehicle)
    simulation_.set_control(vehicle_, {.brake = 1.0});
  walker_ = vehicle_ = {};
}

void CameraController::drive(const ObjectId& vehicle) {
  release_object();
  mode_ = Mode::drive;
  vehicle_ = vehicle;
  chase_ = {};
  follow(0.0);
}

bool CameraController::set_mode(Mode mode) {
  release_object();
  mode_ = mode;
  thrust_ = glm::dvec3(0.0);
  if (mode == Mode::fly) return false;
  const Surroundings now = surroundings();
  const Frame frame{now.body, true};
  const Shape& shape = world_.bodies[now.body].ground.shape();
  transform_.center_on(frame, now.eye.position, now.eye.body_from_eye);
  if (mode == Mode::orbit) {
    const Cast cast{.frame = frame,
                    .origin = now.eye.position,
                    .direction = -now.eye.body_from_eye[2],
                    .sea = true,
                    .scatter = false};
    CastHit hit;
    cast_at_ground(world_.ephemeris(), {&cast, 1}, {&hit, 1});
    const Position ahead = cast.origin + cast.direction * std::min(std::max(3.0 * now.altitude, 10.0), 1e9);
    pivot_ = now.proximity == 0.0 ? Position{} : hit.body == now.body ? hit.position : ahead;
    return false;
  }

  Site site = now.location.site;
  if (shape.flat()) site.at = glm::clamp(site.at, -0.999 * shape.radius(), 0.999 * shape.radius());
  const double ground = world_.bodies[now.body].ground.height(site);
  const double afloat = std::max(world_.bodies[now.body].ground.water(site).level - 0.8 * eye_height, ground);
  const bool teleports = now.altitude > max_fall || !shape.contains(now.location.site);
  const Position feet = shape.position({site, teleports ? afloat : std::max(now.location.height - eye_height, ground)});
  walker_ = simulation_.add({.network = {.player = true},
                             .frame = frame,
                             .motion = {feet},
                             .shape = {.radius = Object::player_radius},
                             .mobility = Mobility::walker,
                             .walker_settings = {.max_slope = 50.0, .step_height = 0.5}});
  if (!teleports) return false;
  const glm::dmat3 level =
      shape.body_from_local(shape.coordinates(site)) * local_from_eye({status().viewpoint.attitude.heading});
  transform_.center_on(frame, feet + shape.up(site) * eye_height, level);
  return true;
}

void CameraController::go_to(const Viewpoint& viewpoint) {
  transform_.center_on(world_.bodies[viewpoint.body].ground.shape(), viewpoint);
  set_mode(mode_ == Mode::drive || (mode_ == Mode::walk && surroundings().altitude > max_fall) ? Mode::fly : mode_);
}

void CameraController::orbit_around(Frame frame, const Position& pivot) {
  const std::optional<Eye> eye = transform_.eye_in(world_.ephemeris(), frame);
  if (!eye) return;
  release_object();
  mode_ = Mode::orbit;
  transform_.center_on(frame, eye->position, eye->body_from_eye);
  pivot_ = pivot;
}

void CameraController::face(int body) {
  const std::optional<Eye> seen = transform_.eye_in(world_.ephemeris(), {body, true});
  if (!seen || seen->position == Position{}) return;
  if (mode_ == Mode::orbit || mode_ == Mode::drive) set_mode(Mode::fly);
  const glm::dmat3 axes = transform_.eye().body_from_eye;
  const glm::dvec3 back = axes * (glm::normalize(seen->position - Position{}) * seen->body_from_eye);
  const Surroundings now = surroundings();
  const glm::dvec3 right = glm::cross(now.proximity > 0.0 ? now.up : axes[1], back);
  transform_.turn(rotation_between(axes[2], back));
  if (glm::length(right) > 1e-3) {
    const glm::dvec3 own = transform_.eye().body_from_eye[0];
    transform_.turn(by_degrees(back, atan2_degrees(glm::dot(glm::cross(own, right), back), glm::dot(own, right))));
  }
}

/// Near a body, the eye turns about the vertical, has a limited pitch, and levels its roll. In space it turns freely.
void CameraController::look(const Surroundings& now, const CameraInput& input, double seconds) {
  const glm::dmat3 axes = transform_.eye().body_from_eye;
  const bool upright = now.proximity > 0.5 && glm::dot(axes[1], now.up) > -0.01;
  const double pitch = degrees_above(-axes[2], now.up);
  const double pitch_change = upright ? limit_pitch_change(pitch, input.look.y) : input.look.y;
  const double bank = atan2_degrees(-glm::dot(axes[0], now.up), glm::dot(axes[1], now.up));
  const double leveling = now.proximity * glm::smoothstep(89.5, 70.0, std::abs(pitch));
  const double roll = input.roll != 0.0 ? input.roll : -bank * leveling * smoothing_factor(seconds, 0.7);
  transform_.turn(by_degrees(upright ? now.up : axes[1], -input.look.x) * by_degrees(axes[0], pitch_change) *
                  by_degrees(-axes[2], roll));
}

void CameraController::keep_above_ground() {
  const Surroundings now = surroundings();
  if (now.clearance < min_clearance) transform_.shift(now.up * (min_clearance - now.clearance));
}

void CameraController::change_frame() {
  const Ephemeris ephemeris = world_.ephemeris();
  const Frame next = ephemeris.next_frame({transform_.eye().position}, transform_.frame(), 0.0);
  if (next == transform_.frame()) return;
  if (const auto eye = transform_.eye_in(ephemeris, next))
    transform_.center_on(next, eye->position, eye->body_from_eye);
}

void CameraController::fly(const CameraInput& input, double seconds) {
  speed_factor_ = glm::clamp(speed_factor_ * std::pow(1.25, input.zoom), 1.0 / 64, 64.0);
  thrust_ += (input.move / std::max(glm::length(input.move), 1.0) - thrust_) * smoothing_factor(seconds, 0.12);
  if (glm::length(thrust_) < 1e-3) thrust_ = glm::dvec3(0.0);
  Surroundings now = surroundings();
  look(now, input, seconds);
  speed_ = 0.0;
  double remaining = thrust_ == glm::dvec3(0.0) ? 0.0 : seconds;
  for (int step = 0; step < max_steps && remaining > 0.0; ++step) {
    const glm::dmat3 axes = transform_.eye().body_from_eye;
    const glm::dvec3 lift = now.proximity > 0.5 ? now.up : axes[1];
    double full_speed = std::max(std::abs(now.altitude) * altitudes_per_second, min_speed) * speed_factor_ *
                        (input.sprint ? sprint_factor : 1.0);
    if (obeys_speed_limit)
      full_speed = std::min(full_speed, 0.7 * speed_limit_at(world_.rules.abilities, now.location.height));
    const double time = std::min(remaining, std::max(now.clearance * max_step_fraction, 2.0) / full_speed);
    const glm::dvec3 displacement =
        (axes[0] * thrust_.x - axes[2] * thrust_.y + lift * thrust_.z) * (full_speed * time);
    if (glm::length((transform_.eye().position - Position{}) + displacement) > edge_of_space) break;
    transform_.shift(displacement);
    speed_ += glm::length(displacement) / seconds;
    remaining -= time;
    const Surroundings before = std::exchange(now, surroundings());
    // Level flight follows the curve of the globe.
    if (now.body == before.body)
      transform_.turn(rotation_by(rotation_vector(rotation_between(before.up, now.up)) * now.proximity));
  }
  keep_above_ground();
  change_frame();
}

void CameraController::orbit(const CameraInput& input, double seconds) {
  const Eye eye = transform_.eye();
  const Surroundings now = surroundings();
  const Shape& shape = world_.bodies[now.body].ground.shape();
  const glm::dvec2 drag = input.look - glm::dvec2(input.move.x, input.move.z) * (60.0 * seconds);
  const double shrink = std::pow(0.85, input.zoom + 6.0 * input.move.y * seconds);
  glm::dvec3 arm = eye.position - pivot_;
  const double length = glm::length(arm);
  glm::dquat turn;
  double wanted = std::max(length * shrink, 0.1);
  if (pivot_ == Position{} && !shape.flat()) {
    // The globe turns under the pointer, and zooming scales the altitude.
    const double gearing = std::min(now.altitude / shape.radius(), 1.5);
    turn = by_degrees(eye.body_from_eye[1], -drag.x * gearing) * by_degrees(eye.body_from_eye[0], drag.y * gearing);
    wanted = length + std::max(now.altitude, 1.0) * (shrink - 1.0);
  } else {
    const double pitch_change = limit_pitch_change(degrees_above(-eye.body_from_eye[2], now.up), drag.y);
    turn = by_degrees(shape.up(shape.locate(pivot_).site), -drag.x) * by_degrees(eye.body_from_eye[0], pitch_change);
  }
  const glm::dvec3 displacement = turn * arm * (std::min(wanted, edge_of_space / 2) / std::max(length, 1e-9)) - arm;
  transform_.shift(displacement);
  transform_.turn(turn);
  speed_ = seconds > 0.0 ? glm::length(displacement) / seconds : 0.0;
  keep_above_ground();
}

void CameraController::walk(const CameraInput& input) {
  const Motion& motion = world_.objects.at(walker_).motion;
  const glm::dvec3 up = motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  const glm::dvec3 forward = glm::normalize(glm::cross(up, transform_.eye().body_from_eye[0]) + 1e-9);
  const glm::dvec2 move = glm::dvec2(input.move) / std::max(glm::length(glm::dvec2(input.move)), 1.0);
  // A swimmer dives with the input for going down.
  const glm::dvec3 velocity = (glm::cross(forward, up) * move.x + forward * move.y + up * std::min(input.move.z, 0.0)) *
                              (walking_speed * (input.sprint ? sprint_factor : 1.0));
  simulation_.set_control(walker_, {glm::conjugate(motion.rotation) * velocity, 0.0, input.jump ? jump_speed : 0.0});
}

void CameraController::steer(const CameraInput& input, double seconds) {
  if (mode_ == Mode::fly) fly(input, seconds);
  if (mode_ == Mode::orbit) orbit(input, seconds);
  if (mode_ == Mode::drive) chase_.adjust(input.look, input.zoom);
  if (mode_ != Mode::walk) return;
  look(surroundings(), {.look = input.look}, 4.0 * seconds);
  walk(input);
}

void CameraController::follow(double seconds) {
  if (vehicle_) {
    const Object& vehicle = world_.objects.at(vehicle_);
    chase_.follow(world_, vehicle, simulation_.interpolated(vehicle_), seconds, transform_);
    speed_ = glm::length(vehicle.motion.velocity);
  }
  if (!walker_) return;
  const Object& walker = world_.objects.at(walker_);
  // The walker has jumped off a small moon, or walked off the edge of a plane.
  if (walker.frame != transform_.frame() || surroundings().clearance < -100.0) {
    set_mode(Mode::fly);
    return;
  }
  // Physics steps are not aligned with frames, and the feet follow every pebble, so the eye's movement is smoothed.
  const Position head = walker.motion.position + walker.motion.rotation * glm::dvec3(0.0, 0.0, eye_height);
  transform_.shift((head - transform_.eye().position) * smoothing_factor(seconds, 0.08));
  speed_ = glm::length(walker.motion.velocity);
}

}  // namespace stillpoint::engine
