#include "graphics/scene/display.h"

#include <algorithm>

#include "ground/lod/frustum.h"

namespace stillpoint::engine {
namespace {

/// A body with a smaller radius than this, in pixels, is a point of light.
constexpr double spark_pixels = 0.8;
constexpr std::size_t max_sparks = 8;
constexpr std::size_t max_prepared = 32;

double outer_radius(const Body& body) {
  const Appearance& appearance = body.appearance;
  const double air = appearance.atmosphere ? 12.0 * appearance.atmosphere->scale_height : 0.0;
  return body.ground.shape().radius() + std::max(body.ground.height_bounds().high, air);
}

/// The square of the distance to a body's limb. Of two balls that do not meet, the one with less is in front.
double power_of(const Body& body, const Eye& eye) {
  const double radius = body.ground.shape().radius() + body.ground.height_bounds().high;
  const double distance = glm::length(eye.position - Position{});
  return (distance - radius) * (distance + radius);
}

}  // namespace

BodyParameters setting_of(const Body& body) {
  const GroundDefinition& definition = body.ground.definition();
  return {definition.shape, definition.sea_level,
          definition.sea_level ? *definition.sea_level - body.ground.geoid_reach() : body.ground.sampled_range(32).low,
          body.appearance, definition.seed};
}

Position over_exaggerated(const Ground& ground, const Position& eye, double exaggeration) {
  if (exaggeration == 1.0) return eye;
  const Location location = ground.shape().locate(eye);
  if (!ground.shape().holds(location.site)) return eye;
  const double surface = std::max(ground.height(location.site), ground.sea_at(location.site));
  const double highest = ground.height_bounds().high * exaggeration;
  const double share = 1.0 - glm::smoothstep(0.0, 4.0 * std::abs(highest) + 1.0, location.height - surface);
  return eye + ground.shape().up(location.site) * (surface * (exaggeration - 1.0) * share);
}

int home_of(const Ephemeris& ephemeris, const WorldTransform& transform) {
  int home = std::max(transform.frame().body, 0);
  double least = HUGE_VAL;
  for (int body = 0; body < std::ssize(ephemeris.bodies) && ephemeris.bodies.size() > 1; ++body) {
    const std::optional<Eye> eye = transform.eye_in(ephemeris, {body, true});
    if (!eye || power_of(ephemeris.bodies[body], *eye) >= least) continue;
    least = power_of(ephemeris.bodies[body], *eye);
    home = body;
  }
  return home;
}

Display::Globe::Globe(const Body& body, Executor& executor, const LodOptions& options)
    : setting(setting_of(body)), landscape(body.ground, executor, options) {
  if (options.exaggeration == 1.0) return;
  setting.appearance.clouds.reset();
  setting.floor *= options.exaggeration;
  if (setting.sea_level) *setting.sea_level *= options.exaggeration;
}

Display::Display(const World& world, Executor& executor, const LodOptions& options)
    : world_(world), executor_(executor), options_(options) {}

Display::Globe& Display::globe(int body) {
  return globes_.try_emplace(body, world_.bodies[body], executor_, options_).first->second;
}

void Display::prepare() {
  for (std::size_t body = 0; body < std::min(world_.bodies.size(), max_prepared); ++body)
    globe(static_cast<int>(body)).landscape.prepare(world_.bodies[body].ground);
}

void Display::wait() const {
  for (const auto& [body, own] : globes_) own.landscape.wait();
}

glm::dvec3 Display::sun_at(int body, const Position& position) const {
  const Ephemeris ephemeris = world_.ephemeris();
  return sun_ ? *sun_ * ephemeris.stars_from({body, true}) : ephemeris.sun({body, true}, position);
}

DrawList Display::draw_body(int body, const Eye& eye, std::optional<double> seconds, bool home) {
  Globe& own = globe(body);
  DrawList list{
      .setting = own.setting, .eye = eye, .sun = sun_at(body, {}), .time = world_.time, .moving = seconds.has_value()};
  const Ground& ground = world_.bodies[body].ground;
  list.setting.geoid = ground.geoid_at(ground.shape().locate(eye.position).site) * options_.exaggeration;
  if (list.setting.sea_level) *list.setting.sea_level += list.setting.geoid;
  own.landscape.fill({ground, eye, seconds, home, frozen_, cutting_}, list);
  return list;
}

void Display::add_other_bodies(int home, std::optional<double> seconds, DrawList& list) {
  const Ephemeris ephemeris = world_.ephemeris();
  const double focal_length = list.eye.lens.focal_length();
  Background firmament{ephemeris.stars_from({home, true})};
  std::vector<std::pair<double, DrawList>> beyond;
  for (int index = 0; index < std::ssize(world_.bodies); ++index) {
    const Body& body = world_.bodies[index];
    const std::optional<Eye> eye =
        index == home ? list.eye : transform_.eye_in(ephemeris, {index, true}, list.eye.lens);
    if (!eye || body.ground.shape().flat()) continue;
    const glm::dvec3 center = -(eye->position - Position{});
    const double pixels = body.ground.shape().radius() * focal_length / glm::length(center);
    const bool in_view = !Frustum(*eye).excludes(center, outer_radius(body));
    if (in_view && pixels < 2.0 * spark_pixels) {
      // The picture's range is far less than the sky's, so the faintest are lifted to show, as the stars are.
      const glm::dvec3 direction = glm::normalize(center);
      const double lit = 0.5 - 0.5 * glm::dot(direction, sun_at(index, {}));
      const double light = 0.5 * lit * std::pow(pixels, 0.2) * glm::smoothstep(2.0, 1.0, pixels / spark_pixels);
      firmament.sparks.push_back(
          {list.eye.body_from_eye * (direction * eye->body_from_eye), static_cast<float>(light)});
    }
    // A moving eye keeps a body ready that it may turn to.
    if (index == home || pixels < spark_pixels || !(in_view || seconds)) continue;
    DrawList other = draw_body(index, *eye, seconds, false);
    list.settled &= other.settled;
    if (in_view) beyond.emplace_back(power_of(body, *eye), std::move(other));
  }
  std::ranges::sort(beyond, std::greater(), &decltype(beyond)::value_type::first);
  for (auto& [power, other] : beyond) list.beyond.push_back(std::move(other));
  std::ranges::sort(firmament.sparks, std::greater(), &PointLight::light);
  firmament.sparks.resize(std::min(firmament.sparks.size(), max_sparks));
  list.firmament = std::move(firmament);
}

DrawList Display::compose(const Lens& lens, std::optional<double> seconds) {
  const Ephemeris ephemeris = world_.ephemeris();
  const int home = home_of(ephemeris, transform_);
  const Body& body = world_.bodies[home];
  Eye eye = transform_.eye_in(ephemeris, {home, true}, lens).value_or(transform_.eye(lens));
  eye.position = over_exaggerated(body.ground, eye.position, options_.exaggeration);
  DrawList list = draw_body(home, eye, seconds, true);
  list.sun = sun_at(home, eye.position);
  if (body.sun && !body.ground.shape().flat())
    list.sun_radius = std::min(body.sun->radius / glm::length(ephemeris.to_sun({home, true}, eye.position)), 1.0);
  add_other_bodies(home, seconds, list);
  placement_.place(world_, transform_, unseen_, list);
  if (origin_ == OriginKind::stepped) stepped_.follow(eye.position);
  if (origin_ != OriginKind::floating)
    list.eye_from_origin = eye.position - (origin_ == OriginKind::stepped ? stepped_.position() : Position{});
  cutting_ &= !list.settled;
  std::ranges::stable_sort(list.batches, {}, &Batch::nearest);
  return list;
}

}  // namespace stillpoint::engine
