#include "world/scene/orbits.h"

#include "base/checks.h"
#include "base/errors.h"
#include "base/interrupts.h"

namespace stillpoint::engine {
namespace {

constexpr double max_prediction_seconds = 1e10;
constexpr double max_prediction_points = 1e6;
constexpr int max_prediction_steps = 4'000'000;

double attraction_in(const Ephemeris& ephemeris, Frame frame) {
  const double attraction = ephemeris.attraction(frame).value_or(0.0);
  if (!(attraction > 0.0)) throw Error("there is no orbit here: it needs a globe that has gravity, or the sun");
  return attraction;
}

/// Returns the rotation from the axes of a body's equator to the inertial axes.
glm::dmat3 inertial_from_equator(const Ephemeris& ephemeris, int body) {
  return about_x(body == Frame::no_body ? 0.0 : ephemeris.bodies[body].frame.tilt);
}

/// Returns the height above the surface, or a lower bound on it for a point that is above all of the ground.
double altitude_of(const Ephemeris& ephemeris, int index, const Motion& motion) {
  const double distance = glm::length(motion.position - Position{});
  if (index == Frame::no_body) return distance - ephemeris.bodies.front().sun.value_or(Sun{0.0}).radius;
  const Body& body = ephemeris.bodies[index];
  const double highest =
      std::max({body.ground.height_bounds().high, body.ground.definition().sea_level.value_or(0.0), 0.0});
  if (const double above = distance - body.ground.shape().radius() - highest; above > highest / 8 + 100.0) return above;
  return body.altitude(body.frame.to_spinning(motion, ephemeris.time).position);
}

/// Returns a time in which a coasting point can neither reach the surface nor go far past the edge of its frame.
double safe_seconds(const Ephemeris& ephemeris, int index, const Motion& motion, double altitude) {
  const glm::dvec3 point = motion.position - Position{};
  const double gravity = glm::length(ephemeris.acceleration({index, false}, point, {})) + 1e-12;
  const auto time_for = [&](double meters, const glm::dvec3& velocity) {
    return std::min(meters / (2.0 * glm::length(velocity) + 1e-9), std::sqrt(meters / gravity));
  };
  double seconds = time_for(altitude, motion.velocity);
  if (index != Frame::no_body) {
    const Body& body = ephemeris.bodies[index];
    seconds = std::min(
        seconds,
        time_for(altitude,
                 motion.velocity - glm::cross(inertial_from_equator(ephemeris, index) * body.frame.spin(), point)));
    const double edge = influence_radius(body) * frame_hysteresis;
    if (edge < HUGE_VAL)
      seconds = std::min(seconds, time_for(std::abs(edge - glm::length(point)) + 1e-7 * edge, motion.velocity));
  }
  for (const Body& child : ephemeris.bodies) {
    if (parent_of(child) != index || child.ground.shape().flat()) continue;
    const Motion center = child.frame.center(ephemeris.time);
    const double gap = std::abs(glm::distance(point, center.position - Position{}) - influence_radius(child));
    seconds = std::min(seconds, time_for(gap + 1e-7 * influence_radius(child), motion.velocity - center.velocity));
  }
  return std::max(seconds, 1e-4);
}

}  // namespace

void settle_frame(const Ephemeris& ephemeris, Frame& frame, Motion& motion) {
  // The limit allows for leaving one body's frames and entering another's.
  for (int hop = 0; hop < 6; ++hop) {
    const Frame next = ephemeris.next_frame(motion, frame, 0.0);
    const std::optional<Motion> converted = next == frame ? std::nullopt : ephemeris.try_convert(motion, frame, next);
    if (!converted) return;
    frame = next;
    motion = *converted;
  }
}

stillpoint::Orbit orbit_of(const Ephemeris& ephemeris, Frame frame, const Motion& motion) {
  const double attraction = attraction_in(ephemeris, frame);
  const Motion inertial = ephemeris.convert(motion, frame, {frame.body, false});
  const glm::dmat3 axes = inertial_from_equator(ephemeris, frame.body);
  const double radius = frame.body == Frame::no_body ? ephemeris.bodies.front().sun.value_or(Sun{}).radius
                                                     : ephemeris.bodies[frame.body].ground.shape().radius();
  stillpoint::Orbit orbit =
      elements_of(attraction, radius, (inertial.position - Position{}) * axes, inertial.velocity * axes);
  orbit.body = frame.body;
  return orbit;
}

std::pair<Frame, Motion> motion_on_orbit(const Ephemeris& ephemeris, const stillpoint::Orbit& orbit) {
  Frame frame{orbit.body, false};
  if (orbit.body != Frame::no_body) check_body(orbit.body, ephemeris.bodies.size());
  const auto [point, velocity] = state_on(attraction_in(ephemeris, frame), orbit);
  if (orbit.body != Frame::no_body) {
    const double radius = ephemeris.bodies[orbit.body].ground.shape().radius();
    if (glm::length(point) < radius - std::min(2.0 * max_height, radius / 2))
      throw_error(
          "that place on the orbit is inside the body: the semi-major axis is in meters, and includes the "
          "radius of {:.0f} m",
          radius);
  }
  const glm::dmat3 axes = inertial_from_equator(ephemeris, orbit.body);
  const glm::dvec3 up = axes * glm::normalize(point);
  const glm::dvec3 right = glm::normalize(glm::cross(axes * velocity, up));
  Motion motion{Position{} + axes * point, glm::quat_cast(glm::dmat3(right, glm::cross(up, right), up)),
                axes * velocity};
  settle_frame(ephemeris, frame, motion);
  return {frame, motion};
}

std::vector<PredictedPoint> predict_path(const Ephemeris& ephemeris, Frame frame, const Motion& motion, double seconds,
                                         std::size_t count) {
  check_range("the time to predict", seconds, 0.0, max_prediction_seconds);
  check_range("the number of points", static_cast<double>(count), 2.0, max_prediction_points);
  attraction_in(ephemeris, frame);
  Ephemeris now = ephemeris;
  // Every point of one conic is computed from its start, so errors do not add up.
  Motion start = ephemeris.convert(motion, frame, {frame.body, false});
  WorldTime start_time = now.time;
  frame.spinning = false;
  std::vector<PredictedPoint> path;
  for (int step = 0; step < max_prediction_steps; ++step) {
    if (step % 1024 == 0) check_interrupt();
    Motion here = along_conic(now.attraction(frame).value_or(0.0), start, seconds_of(now.time - start_time));
    Frame next = frame;
    Motion settled = here;
    settle_frame(now, next, settled);
    if (next.body != frame.body) {
      frame = {next.body, false};
      start = here = now.convert(settled, next, frame);
      start_time = now.time;
    }
    const auto time_of = [&](std::size_t index) {
      return ephemeris.time + world_time(seconds * static_cast<double>(index) / static_cast<double>(count - 1));
    };
    const double altitude = altitude_of(now, frame.body, here);
    const bool has_landed = altitude <= 0.0 && step > 0;
    if (has_landed || now.time == time_of(path.size())) path.push_back({seconds_of(now.time), frame, here});
    if (has_landed || path.size() == count) return path;
    const double safe = safe_seconds(now, frame.body, here, std::max(altitude, 0.01));
    now.time = std::min(now.time + world_time(std::min(safe, seconds)), time_of(path.size()));
  }
  throw_error("the path takes more than {} steps to predict: ask for a shorter time", max_prediction_steps);
}

}  // namespace stillpoint::engine
