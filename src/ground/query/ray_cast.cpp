#include "ground/query/ray_cast.h"

#include <bit>

#include "base/checks.h"
#include "ground/query/ray_march.h"
#include "ground/query/tile_walk.h"

namespace stillpoint::engine {
namespace {

constexpr double min_tolerance = 1e-4;
/// The share of a ray's tolerance that its chords may use.
constexpr double chord_share = 0.2;

/// Finds the first triangle that a ray with a tolerance meets. See `TileWalk`.
class TriangleFinder {
 public:
  static constexpr bool makes_nodes = true;

  TriangleFinder(const Ground& ground, std::span<const Ray> rays)
      // A tile costs as much as six nodes, and a ray crosses about two in each tile.
      : threshold(is_dense(rays) ? 1 : 3),
        ground_(ground),
        tiles_(ground, rays.size()),
        cutter_(ground.shape()),
        root_quad_(ground.shape().cell_width(0) / HeightTile::quads) {}

  std::optional<GroundHit> cast(const Ray& ray) {
    const std::optional<Range> span = shell_span(ground_, ray, 0.0);
    if (!span) return std::nullopt;
    Ray inner = ray.from(span->low);
    inner.range = span->span();
    spread_ = ray.spread;
    for (double start = 0.0;;) {
      tolerance_ = std::max(inner.tolerance_at(start), min_tolerance);
      const Chord chord = cutter_.cut(inner, start, chord_share * tolerance_, chord_share * spread_);
      finest_root = level_with_quads(4.0 * tolerance_);
      if (TileWalk(tiles_, chord, *this).run()) {
        if (start + touch_.distance == 0.0 && !ground_.shape().contains({ray.origin}))
          return rim_hit(ground_.shape(), inner.origin, span->low);
        const Location location = cutter_.locate(inner.at(start + touch_.distance));
        return GroundHit{span->low + start + touch_.distance, location,
                         cutter_.normal(chord.face, location, touch_.slope)};
      }
      if (chord.length >= inner.range - start) return std::nullopt;
      start += chord.length;
    }
  }

  static double margin(const HeightNode& node, int /*level*/) { return node.likely_margin; }

  /// The walk keeps to the even levels except for its last step, so that rays share their coarser tiles.
  [[nodiscard]] int descent(const HeightNode& node, int level, double distance) const {
    const double error = node.error;
    const double tolerance = tolerance_ + spread_ * distance;
    return error <= tolerance ? 0 : level % 2 == 1 || error <= 2.0 * tolerance ? 1 : 2;
  }

  bool leaf(const NodeCrossing& crossing, const Range& span) {
    const std::optional<NodeCrossing::Touch> touch = crossing.first_touch(span, 0.0);
    if (touch)
      touch_ = {touch->distance, touch->slope * (HeightTile::quads * static_cast<double>(1 << crossing.level))};
    return touch.has_value();
  }

  int threshold;
  int finest_root = 0;

 private:
  /// Returns the finest level whose quads are at least this wide.
  [[nodiscard]] int level_with_quads(double width) const {
    return std::bit_width(static_cast<std::uint32_t>(std::clamp(root_quad_ / width, 1.0, 0x1p30))) - 1;
  }

  const Ground& ground_;
  HeightTiles tiles_;
  ChordCutter cutter_;
  double root_quad_;
  double tolerance_ = 0.0;  ///< The tolerance at the start of the current chord.
  double spread_ = 0.0;
  NodeCrossing::Touch touch_{};  ///< The hit, with the slope over a whole face.
};

/// Finds the spans of an exact ray that the tiles cannot prove to be clear of the ground. See `TileWalk`.
class SpanFinder {
 public:
  static constexpr bool makes_nodes = false;
  /// A tile saves each ray about five heights, and costs about as much as three hundred.
  static constexpr int threshold = 48;
  static constexpr int finest_root = 24;

  SpanFinder(const Ground& ground, std::size_t rays)
      : tiles_(ground, rays), cutter_(ground.shape()), root_quad_(ground.shape().cell_width(0) / HeightTile::quads) {}

  std::optional<Range> next_span(const Ray& ray, double start) {
    if (ray.range - start < shortest_walk) return Range{start, ray.range};
    span_.reset();
    range_ = ray.range;
    for (;; start += chord_.length) {
      chord_ = cutter_.cut(ray, start, chord_error + chord_spread * start, chord_spread);
      if (TileWalk(tiles_, chord_, *this).run() || span_ || chord_.length >= ray.range - start) return span_;
    }
  }

  /// The chord is not exactly on the ray, and a sideways error counts for more on a steep node.
  [[nodiscard]] double margin(const HeightNode& node, int level) const {
    const double rise = std::abs(node.slope.x) + std::abs(node.slope.y) + 2.0F * (node.thickness + node.margin);
    return node.margin + std::min<double>(node.margin, rounding_allowance) +
           chord_.error * (1.0 + rise * (1 << level) / root_quad_);
  }

  [[nodiscard]] int descent(const HeightNode& node, int level, double /*distance*/) const {
    const double finer_quad = root_quad_ / (1 << level) / 4;
    return node.margin > 2.0 * graze_depth && finer_quad > std::max(8.0 * chord_.error, smallest_quad) ? 2 : 0;
  }

  bool leaf(const NodeCrossing& crossing, const Range& span) {
    const double reach = margin(crossing.node, crossing.level);
    const std::optional<NodeCrossing::Touch> entry = crossing.first_touch(span, reach);
    if (!entry) return false;
    const double node_width = HeightNode::quads * root_quad_ / (1 << crossing.level);
    if (span_ && chord_.start + entry->distance > span_->high + 2.0 * node_width) return true;
    const std::optional<NodeCrossing::Touch> buried = crossing.first_touch({entry->distance, span.high}, -reach);
    span_ = {span_ ? span_->low : chord_.start + entry->distance,
             chord_.start + (buried ? buried->distance : span.high)};
    return buried.has_value();
  }

  bool absent(const Range& span) {
    if (!span_) span_ = {chord_.start + span.low, range_};
    return true;
  }

 private:
  static constexpr double shortest_walk = 0.5;
  static constexpr double smallest_quad = 0.02;
  static constexpr double chord_error = 1e-3;
  static constexpr double chord_spread = 2e-5;

  HeightTiles tiles_;
  ChordCutter cutter_;
  double root_quad_;
  Chord chord_;
  double range_ = 0.0;
  std::optional<Range> span_;
};

}  // namespace

void check_tolerance(double tolerance, double spread) {
  check_range("the tolerance", tolerance, 0.0, 1e5);
  check_range("the spread", spread, 0.0, 1.0);
}

bool is_dense(std::span<const Ray> rays) {
  return rays.size() >= 256 && glm::distance(rays.front().origin, rays[rays.size() / 2].origin) < 100.0;
}

std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits) {
  std::optional<TriangleFinder> triangles;
  bool any_exact = false;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    any_exact |= rays[k].is_exact();
    if (!rays[k].is_exact()) hits[k] = (triangles ? *triangles : triangles.emplace(ground, rays)).cast(rays[k]);
  }
  if (!any_exact) return 0;
  SpanFinder spans(ground, rays.size());
  return march_rays(ground, rays, hits, [&](const Ray& ray, double start) { return spans.next_span(ray, start); });
}

std::pair<Coordinates, double> coordinates_of(const Ground& ground, const GroundHit& hit) {
  const Shape& shape = ground.shape();
  const Coordinates where = shape.coordinates(hit.location.site);
  if (!hit.on_cliff || !shape.contains(hit.location.site)) return {where, hit.location.height};
  // A large coordinate of a plane has no twelfth decimal.
  const auto rounded = [](double value) { return std::abs(value) < 9000.0 ? std::round(value * 1e12) / 1e12 : value; };
  const Coordinates printed{rounded(where.lat), rounded(where.lon)};
  return {printed, ground.height(shape.site(printed))};
}

}  // namespace stillpoint::engine
