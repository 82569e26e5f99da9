#include "graphics/scene/display.h"

#include <algorithm>

#include "graphics/scene/lamps.h"
#include "ground/lod/frustum.h"

namespace stillpoint::engine {
namespace {

/// A body whose radius is under this many pixels is drawn only as a point light.
constexpr double point_light_pixels = 0.8;
/// The size of the `point_lights` array in `stars.glsl`.
constexpr std::size_t max_point_lights = 8;
constexpr std::size_t max_prepared = 32;

/// Returns the radius of a sphere around a body's terrain and atmosphere.
double outer_radius(const Body& body) {
  const Appearance& appearance = body.appearance;
  const double atmosphere_height = appearance.atmosphere ? 12.0 * appearance.atmosphere->scale_height : 0.0;
  return body.ground.shape().radius() + std::max(body.ground.height_bounds().high, atmosphere_height);
}

/// Returns the squared distance from the eye to a body's horizon. Of two spheres that do not intersect, the sphere with
/// the smaller value is in front.
double tangent_distance_squared(const Body& body, const Eye& eye) {
  const double radius = body.ground.shape().radius() + body.ground.height_bounds().high;
  const double distance = glm::length(eye.position - Position{});
  return (distance - radius) * (distance + radius);
}

}  // namespace

Position lift_for_exaggeration(const Ground& ground, const Position& eye, double exaggeration) {
  if (exaggeration == 1.0) return eye;
  const Location location = ground.shape().locate(eye);
  if (!ground.shape().contains(location.site)) return eye;
  const double surface = ground.water(location.site).surface();
  const double highest = ground.height_bounds().high * exaggeration;
  const double weight = 1.0 - glm::smoothstep(0.0, 4.0 * std::abs(highest) + 1.0, location.height - surface);
  return eye + ground.shape().up(location.site) * (surface * (exaggeration - 1.0) * weight);
}

int nearest_body(const Ephemeris& ephemeris, const WorldTransform& transform) {
  int nearest = std::max(transform.frame().body, 0);
  double least = HUGE_VAL;
  for (int body = 0; body < std::ssize(ephemeris.bodies) && ephemeris.bodies.size() > 1; ++body) {
    const std::optional<Eye> eye = transform.eye_in(ephemeris, {body, true});
    if (!eye || tangent_distance_squared(ephemeris.bodies[body], *eye) >= least) continue;
    least = tangent_distance_squared(ephemeris.bodies[body], *eye);
    nearest = body;
  }
  return nearest;
}

Display::BodyState::BodyState(const Body& body, Executor& executor, const LodOptions& options)
    : parameters(body_parameters(body)), streamer(body.ground, executor, options) {
  if (options.exaggeration == 1.0) return;
  parameters.appearance.clouds.reset();
  parameters.floor *= options.exaggeration;
  if (parameters.sea_level) *parameters.sea_level *= options.exaggeration;
}

Display::Display(const World& world, Executor& executor, const LodOptions& options)
    : world_(world), executor_(executor), options_(options) {}

Display::BodyState& Display::state_of(int body) {
  return body_states_.try_emplace(body, world_.bodies[body], executor_, options_).first->second;
}

void Display::prepare() {
  for (std::size_t body = 0; body < std::min(world_.bodies.size(), max_prepared); ++body)
    state_of(static_cast<int>(body)).streamer.prepare(world_.bodies[body].ground);
}

void Display::wait() const {
  for (const auto& [body, state] : body_states_) state.streamer.wait();
}

glm::dvec3 Display::sun_at(int body, const Position& position) const {
  const Ephemeris ephemeris = world_.ephemeris();
  return sun_ ? *sun_ * ephemeris.stars_from({body, true}) : ephemeris.sun({body, true}, position);
}

DrawList Display::draw_body(int body, const Eye& eye, std::optional<double> seconds, bool nearest) {
  BodyState& state = state_of(body);
  const Ground& ground = world_.bodies[body].ground;
  DrawList list{.body = seen_from(state.parameters, ground, eye.position, options_.exaggeration),
                .eye = eye,
                .sun = sun_at(body, {}),
                .body_index = body,
                .time = world_.time,
                .realtime = seconds.has_value()};
  state.streamer.update({ground, eye, seconds, nearest, frozen_, cutting_, for_sensors_ && !seconds}, list);
  return list;
}

void Display::add_other_bodies(int nearest, std::optional<double> seconds, DrawList& list) {
  const Ephemeris ephemeris = world_.ephemeris();
  const double focal_length = list.eye.lens.focal_length();
  Background background{ephemeris.stars_from({nearest, true})};
  std::vector<std::pair<double, DrawList>> distant_bodies;
  for (int index = 0; index < std::ssize(world_.bodies); ++index) {
    const Body& body = world_.bodies[index];
    const std::optional<Eye> eye =
        index == nearest ? list.eye : transform_.eye_in(ephemeris, {index, true}, list.eye.lens);
    if (!eye || body.ground.shape().flat()) continue;
    const glm::dvec3 center = -(eye->position - Position{});
    const double pixels = body.ground.shape().radius() * focal_length / glm::length(center);
    const bool in_view = !Frustum(*eye).excludes(center, outer_radius(body));
    if (in_view && pixels < 2.0 * point_light_pixels) {
      // The picture has far less dynamic range than the sky, so faint bodies are brightened, as the stars are.
      const glm::dvec3 direction = glm::normalize(center);
      const double lit = 0.5 - 0.5 * glm::dot(direction, sun_at(index, {}));
      const double radiance =
          0.5 * lit * std::pow(pixels, 0.2) * glm::smoothstep(2.0, 1.0, pixels / point_light_pixels);
      background.point_lights.push_back(
          {list.eye.body_from_eye * (direction * eye->body_from_eye), static_cast<float>(radiance)});
    }
    // In real time, a body out of view is still streamed, because the eye may turn toward it.
    if (index == nearest || pixels < point_light_pixels || !(in_view || seconds)) continue;
    DrawList other = draw_body(index, *eye, seconds, false);
    list.settled &= other.settled;
    if (in_view) distant_bodies.emplace_back(tangent_distance_squared(body, *eye), std::move(other));
  }
  std::ranges::sort(distant_bodies, std::greater(), &decltype(distant_bodies)::value_type::first);
  for (auto& [power, other] : distant_bodies) list.distant_bodies.push_back(std::move(other));
  std::ranges::sort(background.point_lights, std::greater(), &PointLight::radiance);
  background.point_lights.resize(std::min(background.point_lights.size(), max_point_lights));
  list.background = std::move(background);
}

DrawList Display::compose(const Lens& lens, std::optional<double> seconds) {
  const Ephemeris ephemeris = world_.ephemeris();
  const int nearest = nearest_body(ephemeris, transform_);
  const Body& body = world_.bodies[nearest];
  Eye eye = transform_.eye_in(ephemeris, {nearest, true}, lens).value_or(transform_.eye(lens));
  eye.position = lift_for_exaggeration(body.ground, eye.position, options_.exaggeration);
  DrawList list = draw_body(nearest, eye, seconds, true);
  list.sun = sun_at(nearest, eye.position);
  list.sun_radius = ephemeris.sun_radius({nearest, true}, eye.position);
  add_other_bodies(nearest, seconds, list);
  placement_.place(world_, transform_, hidden_, list);
  list.lamps = gather_lamps(world_, transform_, list.eye, placement_.shown_motion);
  if (origin_ == OriginKind::stepped) stepped_.follow(eye.position);
  if (origin_ != OriginKind::floating)
    list.eye_from_origin = eye.position - (origin_ == OriginKind::stepped ? stepped_.position() : Position{});
  cutting_ &= !list.settled;
  std::ranges::stable_sort(list.batches, {}, &InstanceBatch::nearest);
  return list;
}

}  // namespace stillpoint::engine
