#include "graphics/scene/navigator.h"

#include "base/space/trigonometry.h"
#include "graphics/scene/display.h"
#include "world/query/casts.h"

namespace stillpoint::engine {
namespace {

/// The eye keeps this far above the ground.
constexpr double least_clearance = 0.3;
/// Flight covers this many altitudes a second, and on the ground the least speed.
constexpr double altitudes_a_second = 0.8;
constexpr double least_speed = 3.0;
constexpr double hurry = 4.0;
/// No step of flight is more of the clearance than this, so none passes through a mountain or a moon.
constexpr double longest_step = 0.5;
constexpr int max_steps = 16;
constexpr double walking_speed = 1.6;
constexpr double jump_speed = 4.0;
/// From higher than this, walking begins with a jump of the picture.
constexpr double longest_fall = 4.0;
constexpr double steepest_look = 89.0;
/// Positions end a little farther out.
constexpr double edge_of_space = 1e14;

/// The share of the way to its goal that something with this time constant goes.
double eased(double seconds, double time_constant) { return 1.0 - std::exp(-seconds / time_constant); }

double degrees_above(const glm::dvec3& direction, const glm::dvec3& up) {
  return std::asin(glm::clamp(glm::dot(direction, up), -1.0, 1.0)) / radians_per_degree;
}

glm::dquat by_degrees(const glm::dvec3& axis, double degrees) {
  return rotation_by(axis * (degrees * radians_per_degree));
}

}  // namespace

Navigator::Navigator(const World& world, Simulation& simulation, WorldTransform& transform)
    : world_(world), simulation_(simulation), transform_(transform) {}

Navigator::Stand Navigator::stand() const {
  const int index = home_of(world_.ephemeris(), transform_);
  const Body& body = world_.bodies[index];
  const Shape& shape = body.ground.shape();
  const Eye eye = transform_.eye_in(world_.ephemeris(), {index, true}).value_or(transform_.eye());
  const Location location = shape.locate(eye.position);
  const double ground = shape.holds(location.site)
                            ? body.ground.height(location.site)
                            : body.ground.definition().sea_level.value_or(body.ground.height_bounds().low);
  return {index,
          eye,
          location,
          ground,
          location.height - ground,
          location.height - body.base_height({location.site, ground}, Above::surface),
          transform_.eye().body_from_eye * (shape.up(location.site) * eye.body_from_eye),
          glm::smoothstep(0.2, 0.02, (location.height - ground) * shape.curvature())};
}

Navigator::Status Navigator::status() const {
  const Stand now = stand();
  const Body& body = world_.bodies[now.body];
  const Place place = body.place(now.eye.position);
  const glm::dmat3 local = glm::transpose(body.ground.shape().body_from_local(place.where)) * now.eye.body_from_eye;
  return {{.body = static_cast<std::size_t>(now.body),
           .place = place,
           .attitude = attitude_of({local[0], -local[2], local[1]})},
          now.altitude,
          speed_};
}

void Navigator::drop_walker() {
  if (walker_) simulation_.remove(walker_);
  walker_ = {};
}

bool Navigator::set_mode(Mode mode) {
  drop_walker();
  mode_ = mode;
  thrust_ = glm::dvec3(0.0);
  if (mode == Mode::fly) return false;
  const Stand now = stand();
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
    pivot_ = now.nearness == 0.0 ? Position{} : hit.body == now.body ? hit.position : ahead;
    return false;
  }

  Site site = now.location.site;
  if (shape.flat()) site.at = glm::clamp(site.at, -0.999 * shape.radius(), 0.999 * shape.radius());
  const double ground = world_.bodies[now.body].ground.height(site);
  const bool jumps = now.clearance > longest_fall || !shape.holds(now.location.site);
  const Position feet = shape.position({site, jumps ? ground : std::max(now.location.height - eye_height, ground)});
  walker_ = simulation_.add({.network = {.player = true},
                             .frame = frame,
                             .motion = {feet},
                             .shape = {.radius = Object::player_radius},
                             .mobility = Mobility::walker,
                             .walker_settings = {.max_slope = 50.0, .step_height = 0.5}});
  if (!jumps) return false;
  const glm::dmat3 level =
      shape.body_from_local(shape.coordinates(site)) * local_from_eye({status().viewpoint.attitude.heading});
  transform_.center_on(frame, feet + shape.up(site) * eye_height, level);
  return true;
}

void Navigator::go_to(const Viewpoint& viewpoint) {
  transform_.center_on(world_.bodies[viewpoint.body].ground.shape(), viewpoint);
  set_mode(mode_ == Mode::walk && stand().clearance > longest_fall ? Mode::fly : mode_);
}

void Navigator::orbit_around(Frame frame, const Position& pivot) {
  const std::optional<Eye> eye = transform_.eye_in(world_.ephemeris(), frame);
  if (!eye) return;
  drop_walker();
  mode_ = Mode::orbit;
  transform_.center_on(frame, eye->position, eye->body_from_eye);
  pivot_ = pivot;
}

void Navigator::face(int body) {
  const std::optional<Eye> seen = transform_.eye_in(world_.ephemeris(), {body, true});
  if (!seen || seen->position == Position{}) return;
  if (mode_ == Mode::orbit) set_mode(Mode::fly);
  const glm::dmat3 axes = transform_.eye().body_from_eye;
  const glm::dvec3 back = axes * (glm::normalize(seen->position - Position{}) * seen->body_from_eye);
  const Stand now = stand();
  const glm::dvec3 right = glm::cross(now.nearness > 0.0 ? now.up : axes[1], back);
  transform_.turn(rotation_between(axes[2], back));
  if (glm::length(right) > 1e-3) {
    const glm::dvec3 own = transform_.eye().body_from_eye[0];
    transform_.turn(by_degrees(back, atan2_degrees(glm::dot(glm::cross(own, right), back), glm::dot(own, right))));
  }
}

/// Near a body the eye turns about the vertical, stops short of it, and comes level. In space it turns freely.
void Navigator::look(const Stand& stand, const Steering& steering, double seconds) {
  const glm::dmat3 axes = transform_.eye().body_from_eye;
  const bool upright = stand.nearness > 0.5 && glm::dot(axes[1], stand.up) > -0.01;
  const double pitch = degrees_above(-axes[2], stand.up);
  const double rise =
      upright ? glm::clamp(steering.look.y, std::min(-steepest_look - pitch, 0.0), std::max(steepest_look - pitch, 0.0))
              : steering.look.y;
  const double bank = atan2_degrees(-glm::dot(axes[0], stand.up), glm::dot(axes[1], stand.up));
  const double steadiness = stand.nearness * glm::smoothstep(89.5, 70.0, std::abs(pitch));
  const double roll = steering.roll != 0.0 ? steering.roll : -bank * steadiness * eased(seconds, 0.7);
  transform_.turn(by_degrees(upright ? stand.up : axes[1], -steering.look.x) * by_degrees(axes[0], rise) *
                  by_degrees(-axes[2], roll));
}

void Navigator::keep_clear() {
  const Stand now = stand();
  if (now.clearance < least_clearance) transform_.shift(now.up * (least_clearance - now.clearance));
}

void Navigator::change_frame() {
  const Ephemeris ephemeris = world_.ephemeris();
  const Frame next = ephemeris.next_frame({transform_.eye().position}, transform_.frame(), 0.0);
  if (next == transform_.frame()) return;
  if (const auto eye = transform_.eye_in(ephemeris, next))
    transform_.center_on(next, eye->position, eye->body_from_eye);
}

void Navigator::fly(const Steering& steering, double seconds) {
  pace_ = glm::clamp(pace_ * std::pow(1.25, steering.zoom), 1.0 / 64, 64.0);
  thrust_ += (steering.move / std::max(glm::length(steering.move), 1.0) - thrust_) * eased(seconds, 0.12);
  if (glm::length(thrust_) < 1e-3) thrust_ = glm::dvec3(0.0);
  Stand now = stand();
  look(now, steering, seconds);
  speed_ = 0.0;
  double left = thrust_ == glm::dvec3(0.0) ? 0.0 : seconds;
  for (int step = 0; step < max_steps && left > 0.0; ++step) {
    const glm::dmat3 axes = transform_.eye().body_from_eye;
    const glm::dvec3 lift = now.nearness > 0.5 ? now.up : axes[1];
    double full =
        std::max(std::abs(now.altitude) * altitudes_a_second, least_speed) * pace_ * (steering.hurry ? hurry : 1.0);
    if (keeps_to_limit) full = std::min(full, 0.7 * world_.rules.speed_limit_at(now.location.height));
    const double time = std::min(left, std::max(now.clearance * longest_step, 2.0) / full);
    const glm::dvec3 way = (axes[0] * thrust_.x - axes[2] * thrust_.y + lift * thrust_.z) * (full * time);
    if (glm::length((transform_.eye().position - Position{}) + way) > edge_of_space) break;
    transform_.shift(way);
    speed_ += glm::length(way) / seconds;
    left -= time;
    const Stand before = std::exchange(now, stand());
    // Level flight follows the curve of the globe.
    if (now.body == before.body)
      transform_.turn(rotation_by(turn_of(rotation_between(before.up, now.up)) * now.nearness));
  }
  keep_clear();
  change_frame();
}

void Navigator::orbit(const Steering& steering, double seconds) {
  const Eye eye = transform_.eye();
  const Stand now = stand();
  const Shape& shape = world_.bodies[now.body].ground.shape();
  const glm::dvec2 drag = steering.look - glm::dvec2(steering.move.x, steering.move.z) * (60.0 * seconds);
  const double shrink = std::pow(0.85, steering.zoom + 6.0 * steering.move.y * seconds);
  glm::dvec3 arm = eye.position - pivot_;
  const double length = glm::length(arm);
  glm::dquat turn;
  double wanted = std::max(length * shrink, 0.1);
  if (pivot_ == Position{} && !shape.flat()) {
    // The globe turns under the pointer, and zooming is by altitude.
    const double gearing = std::min(now.altitude / shape.radius(), 1.5);
    turn = by_degrees(eye.body_from_eye[1], -drag.x * gearing) * by_degrees(eye.body_from_eye[0], drag.y * gearing);
    wanted = length + std::max(now.altitude, 1.0) * (shrink - 1.0);
  } else {
    const double pitch = degrees_above(-eye.body_from_eye[2], now.up);
    const double rise = glm::clamp(drag.y, std::min(-steepest_look - pitch, 0.0), std::max(steepest_look - pitch, 0.0));
    turn = by_degrees(shape.up(shape.locate(pivot_).site), -drag.x) * by_degrees(eye.body_from_eye[0], rise);
  }
  const glm::dvec3 way = turn * arm * (std::min(wanted, edge_of_space / 2) / std::max(length, 1e-9)) - arm;
  transform_.shift(way);
  transform_.turn(turn);
  speed_ = seconds > 0.0 ? glm::length(way) / seconds : 0.0;
  keep_clear();
}

void Navigator::walk(const Steering& steering) {
  const Motion& motion = world_.objects.at(walker_).motion;
  const glm::dvec3 up = motion.rotation * glm::dvec3(0.0, 0.0, 1.0);
  const glm::dvec3 forward = glm::normalize(glm::cross(up, transform_.eye().body_from_eye[0]) + 1e-9);
  const glm::dvec2 move = glm::dvec2(steering.move) / std::max(glm::length(glm::dvec2(steering.move)), 1.0);
  const glm::dvec3 velocity =
      (glm::cross(forward, up) * move.x + forward * move.y) * (walking_speed * (steering.hurry ? hurry : 1.0));
  simulation_.set_control(walker_, {glm::conjugate(motion.rotation) * velocity, 0.0, steering.jump ? jump_speed : 0.0});
}

void Navigator::steer(const Steering& steering, double seconds) {
  if (mode_ == Mode::fly) fly(steering, seconds);
  if (mode_ == Mode::orbit) orbit(steering, seconds);
  if (mode_ != Mode::walk) return;
  look(stand(), {.look = steering.look}, 4.0 * seconds);
  walk(steering);
}

void Navigator::follow(double seconds) {
  if (!walker_) return;
  const Object& walker = world_.objects.at(walker_);
  // It has jumped off a small moon, or walked off a plane.
  if (walker.frame != transform_.frame() || stand().clearance < -100.0) {
    set_mode(Mode::fly);
    return;
  }
  // Steps of physics do not keep time with frames, and feet go over every pebble: the eye eases after them.
  const Position head = walker.motion.position + walker.motion.rotation * glm::dvec3(0.0, 0.0, eye_height);
  transform_.shift((head - transform_.eye().position) * eased(seconds, 0.08));
  speed_ = glm::length(walker.motion.velocity);
}

}  // namespace stillpoint::engine
