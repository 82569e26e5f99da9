#include "world/query/lidar.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"
#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/query/ray_cast.h"

namespace stillpoint::engine {

Lidar spinning_lidar(int channels, int columns, double lowest, double highest) {
  check_range("the number of channels", channels, 1, 4096);
  const int max_columns = static_cast<int>(max_beams) / channels;
  check_range("the number of columns", columns, 1, max_columns);
  check_range("the lowest elevation", lowest, -90.0, 90.0);
  check_range("the highest elevation", highest, lowest, 90.0);
  std::vector<SinCos> elevations;
  elevations.reserve(channels);
  for (int channel = 0; channel < channels; ++channel)
    elevations.push_back(sin_cos(glm::mix(lowest, highest, channels == 1 ? 0.5 : channel / (channels - 1.0))));
  Lidar lidar;
  for (int column = 0; column < columns; ++column) {
    const double time = static_cast<double>(column) / columns;
    const SinCos turn = sin_cos(360.0 * time);
    for (const SinCos& up : elevations) lidar.directions.push_back({turn.cos * up.cos, turn.sin * up.cos, up.sin});
    lidar.times.resize(lidar.directions.size(), time);
  }
  return lidar;
}

Lidar named_lidar(std::string_view name) {
  struct Product {
    std::string_view name;
    int channels;
    int columns;
    Range elevations;
    Range distances;
    double noise;
  };
  // The figures are the makers' nominal ones, at ten sweeps a second.
  static const std::vector<Product> products{{"vlp-16", 16, 1800, {-15.0, 15.0}, {0.5, 100.0}, 0.03},
                                             {"hdl-32e", 32, 2170, {-30.67, 10.67}, {1.0, 100.0}, 0.02},
                                             {"os1-64", 64, 1024, {-22.5, 22.5}, {0.3, 120.0}, 0.02},
                                             {"os1-128", 128, 1024, {-22.5, 22.5}, {0.3, 120.0}, 0.02}};
  const auto found = std::ranges::find(products, name, &Product::name);
  if (found == products.end())
    throw_error<NotFound>("there is no lidar '{}': choose from vlp-16, hdl-32e, os1-64 and os1-128", name);
  const Product& product = *found;
  Lidar lidar = spinning_lidar(product.channels, product.columns, product.elevations.low, product.elevations.high);
  lidar.min_range = product.distances.low;
  lidar.range = product.distances.high;
  lidar.noise = product.noise;
  return lidar;
}

LidarSweep::LidarSweep(const Lidar& lidar, const SensorPose& start, const SensorPose& end, std::uint64_t seed)
    : lidar_(lidar),
      start_(start),
      start_axes_(glm::mat3_cast(start.rotation)),
      travel_(end.position - start.position),
      turn_(end.rotation == start.rotation ? glm::dvec3(0.0)
                                           : rotation_vector(end.rotation * glm::conjugate(start.rotation))),
      seed_(seed) {
  check_range("the number of beams", static_cast<double>(lidar.directions.size()), 1.0, max_beams);
  if (!lidar.times.empty() && lidar.times.size() != lidar.directions.size())
    throw_error("the lidar has {} beams and {} times: give as many, or none", lidar.directions.size(),
                lidar.times.size());
  check_range("the range", lidar.range, 0.0, HUGE_VAL);
  check_range("min_range", lidar.min_range, 0.0, lidar.range);
  check_tolerance(lidar.tolerance, lidar.spread);
  check_range("the noise", lidar.noise, 0.0, 1e6);
  check_range("the dropout", lidar.dropout, 0.0, 1.0);
}

Ray LidarSweep::ray(std::size_t beam) const {
  try {
    const Vec3& own = lidar_.directions[beam];
    const double time = lidar_.times.empty() ? 0.0 : check_range("the time", lidar_.times[beam], 0.0, 1.0);
    glm::dvec3 direction = start_axes_ * check_direction("the direction", {own.x, own.y, own.z});
    if (turn_ != glm::dvec3(0.0)) direction = rotation_by(turn_ * time) * direction;
    return {start_.position + travel_ * time, direction, lidar_.range, lidar_.tolerance, lidar_.spread};
  } catch (const Error& error) {
    throw_error("beam {}: {}", beam, error.what());
  }
}

void LidarSweep::measure(std::size_t beam, SensorHit& hit) const {
  if (hit.distance < lidar_.min_range) hit = {};
  if (hit.what == CastHit::What::nothing || (lidar_.noise == 0.0 && lidar_.dropout == 0.0)) return;
  Random random(Hasher().add_bits(seed_).add_bits(beam).value());
  // The sum of twelve uniform numbers is close to a normal one, and needs no logarithm, which differs between machines.
  double normal = -6.0;
  for (int k = 0; k < 12; ++k) normal += random.between(0.0, 1.0);
  hit.distance = std::max(hit.distance + lidar_.noise * normal, 0.0);
  if (random.between(0.0, 1.0) < lidar_.dropout) hit = {};
}

}  // namespace stillpoint::engine
