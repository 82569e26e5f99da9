#include "jitter/jitter.h"

#include <algorithm>
#include <chrono>

#include "base/random.h"
#include "base/space/rotation.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {
namespace {

constexpr Lens lens;
/// The camera has flown this many meters since a viewpoint was chosen, or all the way from the origin if that is
/// nearer.
constexpr double free_flight = 1e5;

template <class Vector>
glm::dvec2 pixel_of(const Vector& seen) {
  using Number = typename Vector::value_type;
  return glm::vec<2, Number>(seen) * static_cast<Number>(lens.focal_length()) / -seen.z;
}

glm::dvec3 random_direction(Random& random) {
  const double z = random.between(-1.0, 1.0);
  const SinCos turn = sin_cos(random.between(0.0, 360.0));
  return {glm::dvec2(turn.cos, turn.sin) * std::sqrt(1.0 - z * z), z};
}

ExactPosition exact_position(const glm::dvec3& meters) {
  return {Position{} + glm::round(meters), meters - glm::round(meters)};
}

/// Makes a strategy whose viewpoint was chosen on the way from the origin to the camera.
std::unique_ptr<OriginStrategy> make_at_camera(std::size_t strategy, const ExactPosition& camera) {
  std::unique_ptr<OriginStrategy> tested = make_origin_strategy(strategy);
  tested->choose_viewpoint(
      exact_position(camera.meters() * std::max(1.0 - free_flight / glm::length(camera.meters()), 0.0)));
  return tested;
}

}  // namespace

std::vector<double> jitter_distances() {
  std::vector<double> distances{1.0};
  while (distances.back() < 1e12) distances.push_back(10.0 * distances.back());
  distances.push_back(50.0 * astronomical_unit);
  return distances;
}

double worst_jitter(std::size_t strategy, double distance) {
  constexpr int visits = 64;
  constexpr int frames = 32;
  Random random(1);
  std::array<ExactPosition, 16> dots;
  std::array<glm::vec3, dots.size()> seen{};
  double worst = 0.0;
  for (int visit = 0; visit < visits; ++visit) {
    ExactPosition camera = exact_position(random_direction(random) * distance);
    const std::unique_ptr<OriginStrategy> tested = make_at_camera(strategy, camera);
    const glm::dmat3 axes = glm::mat3_cast(rotation_by(random_direction(random) * random.between(0.0, pi)));
    for (int frame = 0; frame < frames; ++frame) {
      camera.offset += random_direction(random) * 0.02;
      for (ExactPosition& dot : dots) {
        const glm::dvec3 aim(random.between(-1.0, 1.0), random.between(-0.57, 0.57), -1.0);
        dot = {camera.base, camera.offset + axes * aim * (2.0 * std::pow(10.0, random.between(0.0, 1.0)))};
      }
      tested->store(dots);
      tested->draw(camera, glm::transpose(axes), seen);
      for (std::size_t k = 0; k < dots.size(); ++k) {
        // The base cancels exactly, and the offsets are accurate to 10^-15 m.
        const glm::dvec2 truth = pixel_of((dots[k].offset - camera.offset) * axes);
        worst = std::max(worst, seen[k].z < 0.0F ? glm::distance(pixel_of(seen[k]), truth) : HUGE_VAL);
      }
    }
  }
  return std::min<double>(worst, lens.width);
}

FrameCost frame_cost(std::size_t strategy, int objects) {
  using Clock = std::chrono::steady_clock;
  Random random(2);
  ExactPosition camera = exact_position({4e6, 3e6, 4e6});
  std::vector<ExactPosition> places(objects);
  for (ExactPosition& place : places) place = {camera.base, random_direction(random) * random.between(0.0, 1.5e4)};
  const std::unique_ptr<OriginStrategy> tested = make_at_camera(strategy, camera);
  tested->store(places);
  std::vector<glm::vec3> seen(objects);
  const glm::mat3 rotation = axes_around(random_direction(random));
  tested->draw(camera, rotation, seen);

  // The camera moves far enough to leave a region of `Local`, and to shift a stepped origin several times.
  std::array<double, 25> seconds{};
  for (double& lap : seconds) {
    camera.offset.x += 200.0;
    const Clock::time_point start = Clock::now();
    tested->draw(camera, rotation, seen);
    lap = std::chrono::duration<double>(Clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return {seconds[seconds.size() / 2], seconds.back()};
}

std::vector<glm::dvec2> dot_trace(std::size_t strategy) {
  constexpr int frames = 60;
  const ExactPosition camera = exact_position(glm::dvec3(1e6));
  const std::unique_ptr<OriginStrategy> tested = make_at_camera(strategy, camera);
  const glm::dmat3 axes = axes_around(glm::normalize(glm::dvec3(1.0, 2.0, 3.0)));
  std::vector<glm::dvec2> trace;
  for (int frame = 0; frame <= frames; ++frame) {
    const glm::dvec3 seen = glm::mix(glm::dvec3(3.2, 1.6, -4.5), glm::dvec3(-1.4, -0.7, -1.8), 1.0 * frame / frames);
    const ExactPosition dot{camera.base, axes * seen};
    glm::vec3 drawn;
    tested->store({&dot, 1});
    tested->draw(camera, glm::transpose(axes), {&drawn, 1});
    trace.push_back(pixel_of(drawn));
  }
  return trace;
}

}  // namespace stillpoint::engine
