#include "ground/drawing/cloud_maps.h"

#include "base/random.h"
#include "base/space/rotation.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

std::size_t index_of(int x, int y, int z) {
  return (((z & (cloud_noise_side - 1)) * cloud_noise_side) + (y & (cloud_noise_side - 1))) * cloud_noise_side +
         (x & (cloud_noise_side - 1));
}

/// Adds one octave of inverted Worley noise, which peaks at random points and falls with the distance to the nearest.
void add_worley_noise(Random& random, int cells, float weight, std::vector<float>& density) {
  const float spacing = static_cast<float>(cloud_noise_side) / static_cast<float>(cells);
  const auto extent = static_cast<int>(spacing);
  std::vector<float> nearest(density.size(), spacing * spacing);
  for (int k = 0; k < cells * cells * cells; ++k) {
    const glm::vec3 center{random.between(0, cloud_noise_side), random.between(0, cloud_noise_side),
                           random.between(0, cloud_noise_side)};
    const glm::ivec3 middle(center);
    for (int z = middle.z - extent; z <= middle.z + extent + 1; ++z) {
      for (int y = middle.y - extent; y <= middle.y + extent + 1; ++y) {
        for (int x = middle.x - extent; x <= middle.x + extent + 1; ++x) {
          const glm::vec3 offset = glm::vec3(x, y, z) - center;
          float& least = nearest[index_of(x, y, z)];
          least = std::min(least, glm::dot(offset, offset));
        }
      }
    }
  }
  for (std::size_t k = 0; k < density.size(); ++k) density[k] -= weight * std::sqrt(nearest[k]) / spacing;
}

/// Shifts and scales the values to a mean of 0 and a standard deviation of 1.
template <class T>
void standardize(std::vector<T>& values) {
  glm::dvec2 sums(0.0);
  for (const double value : values) sums += glm::dvec2(value, value * value) / static_cast<double>(values.size());
  const double deviation = std::sqrt(sums.y - sums.x * sums.x);
  for (T& value : values) value = static_cast<T>((value - sums.x) / deviation);
}

glm::dvec3 cube_map_direction(int face, double s, double t) {
  const std::array<glm::dvec3, 6> directions{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return glm::normalize(directions.at(face));
}

}  // namespace

std::vector<Texel> make_cloud_noise() {
  Random random(7);
  std::vector<float> density(std::size_t{cloud_noise_side} * cloud_noise_side * cloud_noise_side);
  add_worley_noise(random, 4, 1.0F, density);
  add_worley_noise(random, 9, 0.6F, density);
  add_worley_noise(random, 19, 0.32F, density);
  standardize(density);
  std::vector<Texel> texels(density.size());
  for (int k = 0; k < cloud_noise_side * cloud_noise_side * cloud_noise_side; ++k) {
    const auto at = [&](int x, int y, int z) {
      return density[index_of(k + x, k / cloud_noise_side + y, k / (cloud_noise_side * cloud_noise_side) + z)];
    };
    const glm::vec4 value(at(0, 0, 0), at(2, 0, 0) - at(-2, 0, 0), at(0, 2, 0) - at(0, -2, 0),
                          at(0, 0, 2) - at(0, 0, -2));
    texels[k] = glm::clamp(value * 40.0F + 128.0F, 0.0F, 255.0F);
  }
  return texels;
}

std::vector<std::uint8_t> make_weather_map(std::int64_t seed) {
  constexpr double radius = 1e6;
  const Layer fronts{.wavelength = 3.4e5, .amplitude = 1.0, .octaves = 7, .gain = 0.68, .warp = Warp{2.4e5, 9e4, 3}};
  const Ground noise({.shape = Shape::sphere(radius), .seed = seed, .layers = {fronts}});

  Random random(static_cast<std::uint64_t>(seed));
  std::array<glm::dvec3, 14> cyclones{};
  for (std::size_t k = 0; k < cyclones.size(); ++k) {
    const double lat = random.between(28.0, 62.0) * (k % 2 == 0 ? 1.0 : -1.0);
    const double lon = 360.0 * (static_cast<double>(k) + random.between(0.0, 1.0)) / cyclones.size();
    cyclones[k] = Shape::sphere(1.0).site({lat, lon}).at;
  }

  constexpr int count = 6 * weather_side * weather_side;
  std::vector<Site> sites(count);
  std::vector<double> climate(count);
  for (int k = 0; k < count; ++k) {
    const glm::dvec2 at =
        (glm::dvec2(k % weather_side, k / weather_side % weather_side) + 0.5) * (2.0 / weather_side) - 1.0;
    glm::dvec3 direction = cube_map_direction(k / (weather_side * weather_side), at.x, at.y);
    // The equator and the storm tracks are cloudy, and the desert belts between them are clear.
    const double sine = std::abs(direction.z);
    climate[k] = 0.3 - 0.9 * glm::smoothstep(0.08, 0.3, sine) * glm::smoothstep(0.72, 0.42, sine);
    for (const glm::dvec3& eye : cyclones) {
      const double closeness = 1.0 - glm::dot(direction - eye, direction - eye) / 0.09;
      if (closeness <= 0.0) continue;
      const double strength = closeness * closeness * closeness * closeness;
      direction = rotation_by(eye * std::copysign(3.2 * strength, -eye.z)) * direction;
      climate[k] += 0.7 * strength;
    }
    // Winds stretch the clouds from west to east.
    sites[k] = {direction * glm::dvec3(0.62, 0.62, 1.0) * radius};
  }
  std::vector<double> values = noise.heights(sites);
  standardize(values);
  std::vector<std::uint8_t> bytes(count);
  for (int k = 0; k < count; ++k)
    bytes[k] = static_cast<std::uint8_t>(glm::clamp(128.0 + 40.0 * (values[k] + climate[k]), 0.0, 255.0));
  return bytes;
}

}  // namespace stillpoint::engine
