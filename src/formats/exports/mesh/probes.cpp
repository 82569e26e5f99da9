#include "formats/exports/mesh/probes.h"

#include <algorithm>
#include <array>

namespace stillpoint::engine::tiles {
namespace {

constexpr int probe_side = TileMesh::steps * probe_steps;
// These are fractions of the error limit. A probe's tolerance leaves the rest of the limit for the ground between the
// probes. They were chosen on the steepest mountains of `earthlike`, where looser values are faster but let a few
// places exceed the limit.
constexpr double probe_tolerance = 0.5;
constexpr double suspect_bend = 0.8;
constexpr double suspect_error = 0.3;
/// This bounds the time that one tile takes, on ground that is all cliffs.
constexpr std::size_t max_probes = 300000;

/// Caches the heights of the samples and of the probes so far. `request` queues a point, and `fetch` evaluates all
/// queued points in one batch.
class HeightCache {
 public:
  HeightCache(std::span<const double> samples, const ProbeHeights& heights_at)
      : samples_(samples), heights_at_(heights_at) {}

  void request(const glm::ivec2& at) {
    if (is_sample(at)) return;
    indices_.resize(std::size_t{probe_side + 1} * (probe_side + 1), -1);
    if (indices_[key(at)] >= 0) return;
    indices_[key(at)] = static_cast<int>(places.size());
    places.push_back(at);
  }
  void fetch() {
    const std::vector<double> more = heights_at_(std::span(places).subspan(heights.size()));
    heights.insert(heights.end(), more.begin(), more.end());
  }
  [[nodiscard]] double operator()(const glm::ivec2& at) const {
    if (!is_sample(at)) return heights[indices_[key(at)]];
    return samples_[(at.y / probe_steps + 1) * TileMesh::side + at.x / probe_steps + 1];
  }
  /// Returns the magnitude of the second difference over `step` in both directions.
  [[nodiscard]] double bend(const glm::ivec2& at, const glm::ivec2& step) const {
    return std::abs((*this)(at - step) + (*this)(at + step) - 2.0 * (*this)(at));
  }

  std::vector<glm::ivec2> places;
  std::vector<double> heights;

 private:
  static bool is_sample(const glm::ivec2& at) { return at.x % probe_steps == 0 && at.y % probe_steps == 0; }
  static int key(const glm::ivec2& at) { return at.y * (probe_side + 1) + at.x; }

  std::span<const double> samples_;
  const ProbeHeights& heights_at_;
  /// For each point of the grid, its index in `places`, or -1. It stays empty for the many tiles that need no probe.
  std::vector<int> indices_;
};

/// Simplifies a line of probes by the Douglas-Peucker algorithm. It keeps the probe that is farthest outside its
/// tolerance of the chord, and recurses on both sides of that probe.
void douglas_peucker(std::span<const Probe> line, std::vector<Probe>& kept) {
  std::pair<double, std::size_t> worst{0.0, 0};
  for (std::size_t k = 1; k + 1 < line.size(); ++k) {
    const double fraction = static_cast<double>(k) / static_cast<double>(line.size() - 1);
    const double error = std::abs(glm::mix(line.front().height, line.back().height, fraction) - line[k].height);
    worst = std::max(worst, {error - line[k].tolerance, k});
  }
  if (worst.first <= 0.0) return;
  kept.push_back(line[worst.second]);
  douglas_peucker(line.first(worst.second + 1), kept);
  douglas_peucker(line.subspan(worst.second), kept);
}

/// Probes each segment of the tile's outline at whose ends the samples bend, and returns the probes that must become
/// vertices.
std::vector<Probe> probe_border(HeightCache& known, double limit) {
  std::vector<std::pair<glm::ivec2, glm::ivec2>> segments;
  for (int k = 0; k < 4 * TileMesh::steps; ++k) {
    const glm::ivec2 along = k % 2 == 0 ? glm::ivec2(1, 0) : glm::ivec2(0, 1);
    const glm::ivec2 step = along * probe_steps;
    const glm::ivec2 start = step * (k / 4) + (1 - along) * (k / 2 % 2 * probe_side);
    if (std::max(known.bend(start, step), known.bend(start + step, step)) <= suspect_bend * limit) continue;
    segments.emplace_back(start, along);
    for (int n = 1; n < probe_steps; ++n) known.request(start + along * n);
  }
  known.fetch();
  std::vector<Probe> kept;
  for (const auto& [start, along] : segments) {
    std::array<Probe, probe_steps + 1> line;
    for (int n = 0; n <= probe_steps; ++n)
      line[n] = {start + along * n, known(start + along * n), probe_tolerance * limit};
    douglas_peucker(line, kept);
  }
  return kept;
}

/// Returns the low corner of each square of the tile that has a large second difference at any of its corners.
std::vector<glm::ivec2> suspect_squares(const HeightCache& known, double limit) {
  const auto bends = [&](const glm::ivec2& at) {
    return std::max(known.bend(at, {probe_steps, 0}), known.bend(at, {0, probe_steps})) > suspect_bend * limit;
  };
  std::vector<glm::ivec2> squares;
  for (int k = 0; k < TileMesh::steps * TileMesh::steps; ++k) {
    const glm::ivec2 low = glm::ivec2(k % TileMesh::steps, k / TileMesh::steps) * probe_steps;
    const glm::ivec2 high = low + probe_steps;
    if (bends(low) || bends(high) || bends({low.x, high.y}) || bends({high.x, low.y})) squares.push_back(low);
  }
  return squares;
}

}  // namespace

Probes find_probes(std::span<const double> samples, double limit, const ProbeHeights& heights_at) {
  HeightCache known(samples, heights_at);
  Probes probes{.border = probe_border(known, limit)};
  std::vector<glm::ivec2> squares = suspect_squares(known, limit);
  for (int half = probe_steps / 2; half > 0 && known.places.size() + 3 * squares.size() < max_probes; half /= 2) {
    for (const glm::ivec2& low : squares) {
      for (int k = 0; k < 9; ++k) known.request(low + glm::ivec2(k % 3, k / 3) * half);
    }
    known.fetch();
    std::vector<glm::ivec2> finer;
    for (const glm::ivec2& low : squares) {
      double bend = 0.0;
      for (int k = 0; k < 3; ++k) {
        bend = std::max({bend, known.bend(low + glm::ivec2(1, k) * half, {half, 0}),
                         known.bend(low + glm::ivec2(k, 1) * half, {0, half})});
      }
      for (int k = 0; k < 4 && bend / 2 > suspect_error * limit; ++k)
        finer.push_back(low + glm::ivec2(k % 2, k / 2) * half);
    }
    squares = std::move(finer);
  }
  for (std::size_t k = 0; k < known.places.size(); ++k) {
    const glm::ivec2 at = known.places[k];
    if (at.x % probe_side != 0 && at.y % probe_side != 0)
      probes.inner.push_back({at, known.heights[k], probe_tolerance * limit});
  }
  return probes;
}

}  // namespace stillpoint::engine::tiles
