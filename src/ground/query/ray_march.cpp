// A ray is bisected, nearest segment first, until each segment either is certainly clear of the ground or contains the
// crossing. Many rays advance together, so that each round's heights fill the vector lanes. With few rays, the spare
// lanes bisect the segments that come next.
//
// The result must not depend on which spans the height tiles ruled out. So a ray is divided into fixed *steps*, a few
// centimeters long, and its hit is defined as that of the first step that has one. A step is searched from its own two
// ends, in the same way however it was reached. Longer segments are split only between steps, and are dropped only if
// they stay strictly above the ground, in which case none of their steps has a hit.

#include "ground/query/ray_march.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/space/rotation.h"
#include "ground/batches.h"
#include "ground/layers/segment_bounds.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {
namespace {

constexpr double hit_tolerance = 1e-4;
/// A ray that starts less than this far underground is treated as starting on the ground.
constexpr double start_tolerance = 1e-3;
/// Sites closer together than this are treated as the same site.
constexpr double same_site = 2e-5;
/// The depth that a ray may graze doubles after each this many segments, which bounds the cost of any ray.
constexpr int segments_per_doubling = 100000;

/// The search for a crossing ends when it is bracketed this closely, which happens only on a wall.
constexpr double narrowest_bracket = 1e-7;
/// Ground that is steeper than this, as rise over run, is a cliff.
constexpr double cliff_slope = 50.0;

/// Returns the length of the step at a distance. It is 1/16 m for the first 2 km, and then doubles with the distance,
/// so that a ray of any length has few enough steps.
double step_at(double distance) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::max(distance, 1024.0)) & exponent) * 0x1p-14;
}
double start_of_step(double distance) {
  const double step = step_at(distance);
  return static_cast<double>(static_cast<std::int64_t>(distance / step)) * step;
}

/// A sample on a ray, and the segment that ends at it.
struct Point {
  double distance = 0.0;
  Site site;
  double ground = 0.0;     ///< The ground's height at the site.
  double clearance = 0.0;  ///< The ray's height above the ground.
  /// A bound on how far the clearance dips, within the segment, below the lesser of its two end values.
  double margin = HUGE_VAL;
  int readings = 0;      ///< The offset of this sample's readings in the pool.
  bool in_step = false;  ///< Whether the segment is part of a step that is being searched.
};

/// The state of one ray that is being marched.
struct MarchedRay {
  std::size_t ray = 0;
  /// The ray, restarted where it enters the ground's shell. From 50 AU away, the original ray's distances would resolve
  /// only a millimeter.
  Ray inner;
  double skipped = 0.0;       ///< The distance from the original origin to that of `inner`.
  std::vector<Point> points;  ///< The samples, nearest last. The ray is clear up to the nearest.
  double resumed = 0.0;       ///< Where the previous span ended.
  int cleared = 0;            ///< The number of segments found to be clear.
  int refinements = 0;        ///< The number of rounds spent converging on the crossing.
  bool fresh = false;         ///< Whether the points are only the two ends of a span.
  bool sampled = false;       ///< Whether those ends have been requested.
};

/// A hit whose normal has not been computed yet.
struct PendingHit {
  std::size_t ray = 0;
  /// A vertical ray stays over one site, and needs no marching. For such a ray, this is the distance at which it ends,
  /// and its hit holds only its start until `finish_hits` has the height.
  std::optional<double> vertical_end;
};

/// Marches a batch of rays. Each round advances the active rays, collects the points that they need, and samples those
/// together.
class March {
 public:
  March(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits,
        const NextSpan& next_span)
      : ground_(ground),
        shape_(ground.shape()),
        rays_(rays),
        hits_(hits),
        next_span_(next_span),
        sampler_(ground),
        stride_(ground.program().readings) {}

  std::size_t run() {
    marched_.resize(std::min<std::size_t>(rays_.size(), noise::block_size));
    for (;;) {
      for (std::size_t k = 0; k < active_;) {
        if (advance(marched_[k])) {
          ++k;
        } else {
          drop_points(marched_[k]);
          std::swap(marched_[k], marched_[--active_]);
        }
      }
      const std::size_t quota = std::max<std::size_t>(noise::lane_multiple / std::max<std::size_t>(active_, 1), 1);
      for (std::size_t k = 0; k < active_; ++k) request(marched_[k], quota);
      while (active_ < marched_.size() && requests_.size() + 2 <= noise::block_size && next_ < rays_.size()) {
        if (start(marched_[active_], next_++)) request(marched_[active_++], quota);
      }
      if (requests_.empty()) break;
      sample();
    }
    for (std::size_t start = 0; start < pending_hits_.size(); start += noise::block_size) {
      finish_hits(std::span(pending_hits_)
                      .subspan(start, std::min<std::size_t>(noise::block_size, pending_hits_.size() - start)));
    }
    return samples_;
  }

 private:
  /// A point whose height is to be sampled in this round.
  struct Request {
    MarchedRay* marched;
    std::size_t back;  ///< The number of nearer points, which later insertions do not change.

    [[nodiscard]] Point* point() const { return &marched->points[marched->points.size() - 1 - back]; }
  };

  /// Makes a point. Until it is sampled, its `clearance` is its height above the datum.
  Point point_at(const MarchedRay& marched, double distance) {
    const Location location = shape_.locate(marched.inner.at(distance));
    const int readings = allocate_slots(pool_, free_readings_, static_cast<int>(stride_));
    return {.distance = distance, .site = location.site, .clearance = location.height, .readings = readings};
  }

  /// Begins a ray, and returns whether it needs marching.
  bool start(MarchedRay& marched, std::size_t ray) {
    if (!rays_[ray].is_exact()) return false;
    hits_[ray].reset();
    const std::optional<Range> span = shell_span(ground_, rays_[ray], 0.0);
    if (!span) return false;
    marched.ray = ray;
    const Location top = shape_.locate(rays_[ray].at(span->low));
    if (is_vertical(rays_[ray], *span, top.site)) {
      hits_[ray] = {span->low, top};
      pending_hits_.push_back({ray, span->high});
      return false;
    }
    marched.inner = {rays_[ray].at(span->low), rays_[ray].direction, span->span()};
    marched.skipped = span->low;
    marched.cleared = marched.refinements = 0;
    return resume(marched, 0.0);
  }

  [[nodiscard]] bool is_vertical(const Ray& ray, const Range& span, const Site& top) const {
    return shape_.contains({ray.origin}) && glm::distance(top.at, shape_.locate(ray.at(span.high)).site.at) < same_site;
  }

  /// Moves a ray on to its next span after `distance`, and returns whether it has one.
  bool resume(MarchedRay& marched, double distance) {
    const std::optional<Range> span = next_span_(marched.inner, distance);
    if (!span) return false;
    marched.resumed = distance;
    set_span(marched, start_of_step(span->low), start_of_step(span->high) + step_at(span->high));
    return true;
  }

  void set_span(MarchedRay& marched, double from, double to) {
    drop_points(marched);
    marched.points.push_back(point_at(marched, to));
    marched.points.push_back(point_at(marched, from));
    marched.fresh = true;
    marched.sampled = false;
  }

  void drop_points(MarchedRay& marched) {
    for (const Point& point : marched.points) free_readings_.push_back(point.readings);
    marched.points.clear();
  }

  static bool is_clear(const MarchedRay& marched, const Point& from, const Point& to) {
    const double allowance = to.in_step || marched.cleared >= segments_per_doubling
                                 ? graze(marched)
                                 : -std::min(to.margin, rounding_allowance);
    return to.clearance > 0.0 && std::min(from.clearance, to.clearance) + allowance > to.margin;
  }
  static double graze(const MarchedRay& marched) {
    return marched.cleared < segments_per_doubling ? graze_depth
                                                   : std::ldexp(graze_depth, marched.cleared / segments_per_doubling);
  }
  static bool is_smooth(const MarchedRay& marched, const Point& to) {
    return to.in_step && to.margin <= graze(marched);
  }

  void hit(const MarchedRay& marched, const Point& point, bool on_cliff) {
    // The last step may reach past the ray's end.
    if (point.distance > marched.inner.range) return;
    hits_[marched.ray] = {
        .distance = marched.skipped + point.distance, .location = {point.site, point.ground}, .on_cliff = on_cliff};
    pending_hits_.push_back({marched.ray});
  }

  /// Drops the segments that are clear. Returns false once the ray has hit or missed.
  bool advance(MarchedRay& marched) {
    std::vector<Point>& points = marched.points;
    if (std::exchange(marched.fresh, false)) {
      Point& first = points.back();
      if (first.distance == 0.0 && first.clearance < -start_tolerance) {
        if (shape_.contains({rays_[marched.ray].origin})) {
          hit(marched, first, false);
        } else {
          hits_[marched.ray] = rim_hit(shape_, marched.inner.origin, marched.skipped);
        }
        return false;
      }
      if (first.distance == 0.0) first.clearance = std::max(first.clearance, 1e-9);
      // A chord that is a hair beside its ray may pass a wall that the ray enters.
      if (first.clearance <= 0.0) {
        set_span(marched, marched.resumed, first.distance);
        return true;
      }
    }
    while (points.size() > 1 && is_clear(marched, points.back(), points[points.size() - 2])) {
      free_readings_.push_back(points.back().readings);
      points.pop_back();
      ++marched.cleared;
    }
    const Point& from = points.back();
    if (points.size() == 1) return from.distance < marched.inner.range && resume(marched, from.distance);
    const Point& to = points[points.size() - 2];
    if (!is_smooth(marched, to)) return true;
    const Point& nearer = from.clearance < -to.clearance ? from : to;
    const double length = to.distance - from.distance;
    if (std::abs(nearer.clearance) > hit_tolerance && length > narrowest_bracket && ++marched.refinements < 100)
      return true;
    hit(marched, nearer, std::abs(to.ground - from.ground) > cliff_slope * length + 10.0 * hit_tolerance);
    return false;
  }

  /// Requests the points that a ray needs in this round.
  void request(MarchedRay& marched, std::size_t quota) {
    if (std::exchange(marched.sampled, true)) return subdivide(marched, quota);
    requests_.insert(requests_.end(), {{&marched, 0}, {&marched, 1}});
  }

  /// Splits up to `quota` of the nearest segments that are not clear, and requests the new points.
  void subdivide(MarchedRay& marched, std::size_t quota) {
    std::vector<Point>& points = marched.points;
    for (std::size_t back = 0; quota > 0 && back + 1 < points.size(); ++back) {
      const std::size_t index = points.size() - 1 - back;
      const Point& from = points[index];
      Point& to = points[index - 1];
      if (is_clear(marched, from, to)) continue;
      const double step = step_at(from.distance);
      if (!to.in_step && to.distance - from.distance <= step) {
        to.in_step = true;
        to.margin = HUGE_VAL;
      }
      const bool crosses = to.clearance <= 0.0;
      const bool smooth = is_smooth(marched, to);
      if (smooth && back > 0) return;
      // The secant method finds a crossing. Every third step bisects, so that neither end of the bracket can stall.
      const double fraction =
          smooth && marched.refinements % 3 != 0 ? from.clearance / (from.clearance - to.clearance) : 0.5;
      const double split = from.distance + (to.distance - from.distance) * fraction;
      Point middle = point_at(marched, to.in_step ? split : std::max(start_of_step(split), from.distance + step));
      middle.margin = to.margin;
      middle.in_step = to.in_step;
      points.insert(points.begin() + index, middle);
      requests_.push_back({&marched, ++back});
      --quota;
      if (crosses) return;
    }
  }

  /// Samples the requested points, and bounds the two segments on either side of each.
  void sample() {
    sites_.clear();
    for (const Request& request : requests_) sites_.push_back(request.point()->site);
    heights_.resize(sites_.size());
    sampler_.read(sites_, heights_, readings_);
    samples_ += sites_.size();

    terrain::SegmentBounds& segments = sampler_.segment_bounds();
    split_points_.clear();
    for (std::size_t k = 0; k < requests_.size(); ++k) {
      Point* const point = requests_[k].point();
      point->ground = heights_[k];
      point->clearance -= heights_[k];
      std::copy_n(&readings_[k * stride_], stride_, &pool_[point->readings]);
      if (requests_[k].marched->fresh || requests_[k].marched->refinements > 0) continue;
      const double half_length = std::max(glm::distance(point[0].site.at, point[1].site.at),
                                          glm::distance(point[0].site.at, point[-1].site.at)) /
                                 2;
      const terrain::Area area{shape_.point({point->site, 0.0}), 2.02 * half_length};
      const std::array<const float*, 3> readings{&pool_[point[-1].readings], &pool_[point->readings],
                                                 &pool_[point[1].readings]};
      segments.add(ground_.program(), readings, area, half_length);
      split_points_.emplace_back(point, half_length);
    }
    requests_.clear();
    const std::span<const float> margins = sampler_.margins();
    for (std::size_t k = 0; k < split_points_.size(); ++k) {
      const auto [point, half_length] = split_points_[k];
      const double margin = half_length < same_site                  ? 0.0
                            : half_length * shape_.curvature() > 0.1 ? HUGE_VAL
                                                                     : margins[k];
      point[0].margin = margin + sag(point[1], point[0], half_length);
      point[-1].margin = margin + sag(point[0], point[-1], half_length);
    }
  }

  /// Bounds how far the curvature of a globe lowers a straight ray's clearance between two points.
  [[nodiscard]] double sag(const Point& from, const Point& to, double half_length) const {
    const double rise = std::abs(to.ground + to.clearance - from.ground - from.clearance);
    const double radial_scale = std::max(1.0 + (from.ground + from.clearance) * shape_.curvature(), 0.05);
    const double level =
        0.6 * half_length * half_length * shape_.curvature() * (radial_scale + rise * shape_.curvature());
    return level + std::min(0.3 * rise * rise * shape_.curvature() / radial_scale, std::abs(to.ground - from.ground));
  }

  /// Computes the normals of hits, and resolves the vertical rays.
  void finish_hits(std::span<const PendingHit> batch) {
    sites_.clear();
    for (const PendingHit& pending : batch) {
      const GroundHit hit = hits_[pending.ray].value_or(GroundHit{});
      const Site& site = hit.location.site;
      const glm::dmat3 axes = axes_around(shape_.up(site));
      for (const int axis : {0, 1}) sites_.push_back({site.at + axes[axis] * hit_normal_scale});
      if (pending.vertical_end) sites_.push_back(site);
      // A cliff may lie on either side of the site, so its normal takes central differences.
      for (int axis = 0; hit.on_cliff && axis < 2; ++axis) sites_.push_back({site.at - axes[axis] * hit_normal_scale});
    }
    heights_.resize(sites_.size());
    sampler_.heights(sites_, heights_);
    samples_ += sites_.size();
    const double* next = heights_.data();
    for (const PendingHit& pending : batch) {
      GroundHit hit = hits_[pending.ray].value_or(GroundHit{});
      const double* const found = std::exchange(next, next + (pending.vertical_end ? 3 : hit.on_cliff ? 4 : 2));
      auto& [site, height] = hit.location;
      const glm::dvec3 up = shape_.up(site);
      bool misses = false;
      if (pending.vertical_end) {
        const double clearance = std::exchange(height, found[2]) - found[2];
        hit.distance += std::max(clearance, 0.0);
        const bool falls = glm::dot(rays_[pending.ray].direction, up) < 0.0;
        misses = clearance >= -start_tolerance && (!falls || hit.distance > *pending.vertical_end);
      }
      const double run = hit_normal_scale * (1.0 + height * shape_.curvature());
      const glm::dvec2 fall = hit.on_cliff ? glm::dvec2(found[2] - found[0], found[3] - found[1]) / 2.0
                                           : height - glm::dvec2(found[0], found[1]);
      hit.normal = glm::normalize(axes_around(up) * glm::dvec3(fall, run));
      hits_[pending.ray] = misses ? std::nullopt : std::optional(hit);
    }
  }

  const Ground& ground_;
  const Shape& shape_;
  std::span<const Ray> rays_;
  std::span<std::optional<GroundHit>> hits_;
  const NextSpan& next_span_;
  Sampler sampler_;
  std::size_t stride_;

  std::vector<MarchedRay> marched_;
  std::size_t active_ = 0;
  std::size_t next_ = 0;
  std::size_t samples_ = 0;
  std::vector<PendingHit> pending_hits_;
  std::vector<float> pool_;
  std::vector<int> free_readings_;

  // These buffers are reused in each round.
  std::vector<Request> requests_;
  std::vector<std::pair<Point*, double>> split_points_;
  std::vector<Site> sites_;
  std::vector<double> heights_;
  std::vector<float> readings_;
};

}  // namespace

std::size_t march_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits,
                       const NextSpan& next_span) {
  return March(ground, rays, hits, next_span).run();
}

}  // namespace stillpoint::engine
