#include "world/scene/frames.h"

#include <algorithm>

#include "ground/gravity.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

/// The air ends this many scale heights above the datum, where it has a ten-millionth of its density.
constexpr double air_scale_heights = 16.0;

bool is_flat(const Body& body) { return body.ground.shape().flat(); }

/// Returns the height up to which gravity is along the datum's normal. From three times that height upward it points to
/// the center.
double level_height(const Body& body) {
  return std::max(body.ground.height_bounds().high, std::min(0.005 * body.ground.shape().radius(), max_height));
}

double spinning_radius(const Body& body) {
  const double radius = body.ground.shape().radius();
  return radius + std::max(0.25 * radius, 4.0 * level_height(body));
}

/// Subtracts in doubles, because bodies may be far enough apart to overflow a difference of positions.
double distance_between(const Position& a, const Position& b) { return glm::distance(a - Position{}, b - Position{}); }

/// Returns the least distance between two straight-line motions within the next `seconds`.
double closest_approach(const Motion& motion, const Motion& center, double seconds) {
  const glm::dvec3 offset = (motion.position - Position{}) - (center.position - Position{});
  const glm::dvec3 travel = (motion.velocity - center.velocity) * seconds;
  return glm::length(offset +
                     travel * glm::clamp(-glm::dot(offset, travel) / (glm::dot(travel, travel) + 1e-30), 0.0, 1.0));
}

bool overlap(const Body& a, const Body& b, double distance) {
  return distance < a.ground.shape().radius() + b.ground.shape().radius();
}

glm::dvec3 point_mass_gravity(double attraction, double radius, const glm::dvec3& point) {
  const double distance = std::max(glm::length(point), 0.05 * radius);
  return point * (-attraction / (distance * distance * distance));
}

glm::dvec3 point_mass_gravity(const Body& body, const glm::dvec3& point) {
  return point_mass_gravity(body.attraction(), body.ground.shape().radius(), point);
}

/// A real planet bulges until gravity and the centrifugal force together point along its normal. A datum may have any
/// shape and spin at any rate, so near the ground the component along the datum is discarded. Higher up, the field
/// blends into that of a point mass, so orbits are Keplerian.
glm::dvec3 spinning_acceleration(const Body& body, const glm::dvec3& point, const glm::dvec3& velocity) {
  const Shape& shape = body.ground.shape();
  const glm::dvec3 spin = body.frame.spin();
  const glm::dvec3 centrifugal = -glm::cross(spin, glm::cross(spin, point));
  const Location location = shape.locate(point);
  const glm::dvec3 up = shape.up(location.site);
  const double radii = std::max(1.0 + location.height / shape.radius(), 0.05);
  const double pull = body.normal_gravity ? -glm::dot(wgs84::gravitation(point), up) : body.gravity / (radii * radii);
  // A day of 24 hours stands for the Earth's own rotation, which is 0.3% faster.
  const double to_earth = body.normal_gravity ? wgs84::angular_velocity / glm::length(spin) : 0.0;
  const double spin_factor = std::abs(to_earth - 1.0) < 0.01 ? to_earth * to_earth : 1.0;
  const glm::dvec3 level = up * (glm::dot(centrifugal, up) * spin_factor - pull);
  const double blend = glm::smoothstep(1.0, 3.0, location.height / level_height(body));
  return glm::mix(level, point_mass_gravity(body, point) + centrifugal, blend) - 2.0 * glm::cross(spin, velocity);
}

}  // namespace

double influence_radius(const Body& body) { return std::max(body.influence, 1.25 * spinning_radius(body)); }

double coasting_radius(const Body& body) {
  const std::optional<Atmosphere>& air = body.appearance.atmosphere;
  const double air_height = air && air->density > 0.0 ? air_scale_heights * air->scale_height : 0.0;
  return body.ground.shape().radius() + std::max(3.0 * level_height(body), air_height);
}

double air_density(const Body& body, double height) {
  const std::optional<Atmosphere>& air = body.appearance.atmosphere;
  if (!air || height > air_scale_heights * air->scale_height) return 0.0;
  // The limit is for what falls past the rim of a plane.
  return air->density * std::exp(std::min(-height / air->scale_height, 4.0));
}

Motion Ephemeris::convert(Motion motion, Frame from, Frame to) const {
  if (from == to) return motion;
  if (from.spinning) return convert(bodies[from.body].frame.to_inertial(motion, time), {from.body, false}, to);
  if (to.spinning) return bodies[to.body].frame.to_spinning(convert(motion, from, {to.body, false}), time);
  // A parent precedes its children, so the body with the greater index is never an ancestor of the other.
  const Body& child = bodies[std::max(from.body, to.body)];
  const Frame parent{parent_of(child), false};
  if (from.body > to.body) return convert(child.frame.to_parent(motion, time), parent, to);
  return child.frame.from_parent(convert(motion, from, parent), time);
}

std::optional<Motion> Ephemeris::try_convert(const Motion& motion, Frame from, Frame to) const {
  try {
    return convert(motion, from, to);
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool Ephemeris::is_low(const Motion& motion, Frame frame, double seconds) const {
  if (frame.body == Frame::no_body) return false;
  const Body& body = bodies[frame.body];
  return is_flat(body) ||
         closest_approach(motion, {}, seconds) < body.ground.shape().radius() + 2.0 * level_height(body);
}

Frame Ephemeris::next_frame(const Motion& motion, Frame frame, double seconds) const {
  if (is_low(motion, frame, seconds)) return {frame.body, true};
  // Moons are tested first, because a close moon may be inside its planet's spinning frame.
  const Motion inertial = try_convert(motion, frame, {frame.body, false}).value_or(motion);
  for (int index = frame.body + 1; index < std::ssize(bodies); ++index) {
    const Body& child = bodies[index];
    if (parent_of(child) != frame.body || is_flat(child)) continue;
    if (closest_approach(inertial, child.frame.center(time), seconds) < influence_radius(child)) return {index, false};
  }
  if (frame.body == Frame::no_body) return frame;
  const Body& body = bodies[frame.body];
  const double distance = closest_approach(inertial, {}, seconds);
  if (distance < spinning_radius(body) * (frame.spinning ? frame_hysteresis : 1.0)) return {frame.body, true};
  return {distance > influence_radius(body) * frame_hysteresis ? parent_of(body) : frame.body, false};
}

bool Ephemeris::share_space(Frame a, Frame b) const {
  if (a.body == b.body) return true;
  for (const int body : {a.body, b.body}) {
    if (body != Frame::no_body && is_flat(bodies[body])) return false;
  }
  if (a.body == Frame::no_body || b.body == Frame::no_body) return true;
  const std::optional<Motion> center = try_convert({}, {b.body, false}, {a.body, false});
  return center && !overlap(bodies[a.body], bodies[b.body], distance_between(center->position, {}));
}

glm::dmat3 Ephemeris::stars_from(Frame frame) const {
  if (!frame.spinning) return glm::dmat3(1.0);
  const Body& body = bodies[frame.body];
  const glm::dmat3 turn = BodyFrame{.day = body.day, .tilt = body.frame.tilt}.inertial_from_spinning(time);
  return is_flat(body) ? glm::dmat3(turn[1], turn[2], turn[0]) : turn;
}

glm::dvec3 Ephemeris::to_sun(Frame frame, const Position& position) const {
  constexpr glm::dvec3 default_sun{1.496e11, 0.0, 0.0};
  if (!bodies.front().sun || !share_space(frame, Frame::system())) return default_sun;
  const std::optional<Motion> seen = try_convert({position}, frame, Frame::system());
  return seen && seen->position != Position{} ? -(seen->position - Position{}) : default_sun;
}

double Ephemeris::sun_radius(Frame frame, const Position& position) const {
  const Body& body = bodies[frame.body];
  if (!body.sun || body.ground.shape().flat()) return default_sun_radius;
  return std::min(body.sun->radius / glm::length(to_sun(frame, position)), 1.0);
}

std::optional<double> Ephemeris::attraction(Frame frame) const {
  if (frame.body != Frame::no_body)
    return is_flat(bodies[frame.body]) ? std::nullopt : std::optional(bodies[frame.body].attraction());
  const std::optional<Sun>& sun = bodies.front().sun;
  return sun ? std::optional(sun->attraction()) : std::nullopt;
}

glm::dvec3 Ephemeris::acceleration(Frame frame, const glm::dvec3& point, const glm::dvec3& velocity) const {
  if (frame.body != Frame::no_body) {
    const Body& body = bodies[frame.body];
    if (is_flat(body)) return {0.0, 0.0, -body.gravity};
    return frame.spinning ? spinning_acceleration(body, point, velocity) : point_mass_gravity(body, point);
  }
  if (const std::optional<Sun>& sun = bodies.front().sun)
    return point_mass_gravity(sun->attraction(), sun->radius, point);
  glm::dvec3 total(0.0);
  for (const Body& body : bodies) {
    if (!body.parent && !is_flat(body)) total += point_mass_gravity(body, point - (body.frame.origin - Position{}));
  }
  return total;
}

void compute_spheres_of_influence(std::span<Body> bodies) {
  for (Body& body : bodies) {
    if (body.parent || body.sun) {
      // This is Laplace's sphere of influence, limited to half the distance.
      const double distance =
          body.frame.orbit ? body.frame.orbit->semi_major_axis : distance_between(body.frame.origin, {});
      const double greater = body.parent ? bodies[*body.parent].attraction() : body.sun.value_or(Sun{}).attraction();
      body.influence = distance * std::min(std::pow(body.attraction() / (greater + 1e-9), 0.4), 0.5);
      continue;
    }
    for (const Body& other : bodies) {
      const double distance = distance_between(body.frame.origin, other.frame.origin);
      if (!other.parent && !is_flat(other) && !overlap(body, other, distance))
        body.influence = std::min(body.influence, 0.45 * distance);
    }
  }
  // A moon's frame is entered only from its parent's, so the parent's sphere must contain the moon's.
  for (auto body = bodies.rbegin(); body != bodies.rend(); ++body) {
    const auto& orbit = body->frame.orbit;
    const double farthest =
        orbit ? orbit->semi_major_axis * (1.0 + orbit->eccentricity) : distance_between(body->frame.origin, {});
    if (const auto& parent = body->parent)
      bodies[*parent].influence = std::max(bodies[*parent].influence, farthest + 1.1 * influence_radius(*body));
  }
}

}  // namespace stillpoint::engine
