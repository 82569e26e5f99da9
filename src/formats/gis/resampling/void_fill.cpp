#include "formats/gis/resampling/void_fill.h"

#include <algorithm>
#include <cmath>

namespace stillpoint::engine::gis {
namespace {

/// Distances are capped at this value, because larger ones make no difference.
constexpr float max_distance = 2.0F * max_void_radius;
constexpr int relaxation_steps = 6;

/// Computes the Euclidean distance transform in place. On entry, the source pixels are zero and all others are
/// `max_distance`. See Meijster, Roerdink and Hesselink, "A General Algorithm for Computing Distance Transforms in
/// Linear Time".
void distance_transform(std::vector<float>& distances, int side) {
  for (int k = side; k < side * side; ++k) distances[k] = std::min(distances[k], distances[k - side] + 1.0F);
  for (int k = side * (side - 1) - 1; k >= 0; --k) distances[k] = std::min(distances[k], distances[k + side] + 1.0F);
  std::vector<int> squares(side);
  std::vector<int> nearest(side);
  std::vector<int> from(side);
  for (int y = 0; y < side; ++y) {
    float* const row = &distances[y * side];
    if (std::all_of(row, row + side, [&](float distance) { return distance == row[0]; })) continue;
    for (int x = 0; x < side; ++x) squares[x] = static_cast<int>(row[x] * row[x]);
    const auto squared = [&](int x, int column) { return (x - column) * (x - column) + squares[column]; };
    int last = -1;
    for (int x = 0; x < side; ++x) {
      while (last >= 0 && squared(from[last], nearest[last]) > squared(from[last], x)) --last;
      const int start = last < 0 ? 0 : 1 + (squared(0, x) - squared(0, nearest[last])) / (2 * (x - nearest[last]));
      if (start >= side) continue;
      nearest[++last] = x;
      from[last] = start;
    }
    for (int x = side - 1; x >= 0; --x) {
      row[x] = std::sqrt(static_cast<float>(squared(x, nearest[last])));
      if (x == from[last]) --last;
    }
  }
}

/// Fills voids by the pull-push algorithm of Gortler, Grzeszczuk, Szeliski and Cohen, "The Lumigraph". The known pixels
/// are averaged into ever coarser levels, and each level then takes what it lacks from the next coarser one. `heights`
/// are premultiplied by `weights`, and `width` is the size of this level's pixels in original pixels.
void pull_push(std::vector<float>& heights, std::vector<float>& weights, int side, int width) {
  if (width == fill_margin) return;
  const int half = side / 2;
  std::vector<float> coarse_heights(static_cast<std::size_t>(half) * half);
  std::vector<float> coarse_weights(coarse_heights.size());
  for (int y = 0; y < half; ++y) {
    for (int x = 0; x < half; ++x) {
      const auto sum = [k = 2 * (y * side + x), side](const std::vector<float>& of) {
        return of[k] + of[k + 1] + of[k + side] + of[k + side + 1];
      };
      // Two known pixels out of four are enough for full weight.
      const float share = 1.0F / std::max(sum(weights), 2.0F);
      coarse_heights[y * half + x] = sum(heights) * share;
      coarse_weights[y * half + x] = sum(weights) * share;
    }
  }
  pull_push(coarse_heights, coarse_weights, half, 2 * width);

  std::vector<int> unknown;
  const auto beside = [half](int fine) { return std::clamp(fine / 2 + fine % 2 * 2 - 1, 0, half - 1); };
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float rest = 1.0F - weights[y * side + x];
      if (rest <= 0.0F) continue;
      const auto between = [&](const std::vector<float>& of) {
        const auto row = [&](int coarse_row) {
          return 3.0F * of[coarse_row * half + x / 2] + of[coarse_row * half + beside(x)];
        };
        return (3.0F * row(y / 2) + row(beside(y))) * (rest / 16.0F);
      };
      heights[y * side + x] += between(coarse_heights);
      weights[y * side + x] += between(coarse_weights);
      if (rest == 1.0F && weights[y * side + x] > 0.0F && std::min(x, y) > 0 && std::max(x, y) < side - 1)
        unknown.push_back(y * side + x);
    }
  }
  // Laplacian relaxation removes the step at a void's edge, and the blockiness of the coarser level.
  for (int round = 0; round < (width <= 8 ? relaxation_steps : 0); ++round) {
    for (std::vector<float>* values : {&heights, &weights}) {
      float* const pixels = values->data();
      for (const int k : unknown)
        pixels[k] = 0.25F * (pixels[k + 1] + pixels[k - side] + pixels[k + side] + pixels[k - 1]);
    }
  }
}

}  // namespace

VoidDistances fill_voids(std::vector<float>& heights, int side) {
  VoidDistances distances{std::vector<float>(heights.size()), std::vector<float>(heights.size())};
  std::vector<float> weights(heights.size());
  // The fill is computed relative to one of the heights, so that flat ground is filled exactly flat.
  const auto known = std::ranges::find_if(heights, [](float height) { return !std::isnan(height); });
  const float base = known == heights.end() ? 0.0F : *known;
  std::vector<float> filled(heights.size());
  for (std::size_t k = 0; k < heights.size(); ++k) {
    const bool is_void = std::isnan(heights[k]);
    distances.to_data[k] = is_void ? max_distance : 0.0F;
    weights[k] = is_void ? 0.0F : 1.0F;
    filled[k] = is_void ? 0.0F : heights[k] - base;
  }
  pull_push(filled, weights, side, 1);
  distance_transform(distances.to_data, side);
  for (std::size_t k = 0; k < heights.size(); ++k) {
    if (std::isnan(heights[k])) heights[k] = weights[k] > 1e-20F ? base + filled[k] / weights[k] : 0.0F;
    distances.to_border[k] = distances.to_data[k] > max_void_radius ? 0.0F : max_distance;
  }
  distance_transform(distances.to_border, side);
  for (std::size_t k = 0; k < heights.size(); ++k) {
    distances.to_border[k] = distances.to_data[k] > max_void_radius
                                 ? distances.to_data[k]
                                 : std::max(max_void_radius - distances.to_border[k], 0.0F);
  }
  return distances;
}

}  // namespace stillpoint::engine::gis
