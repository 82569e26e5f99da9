// A ray is bisected, nearest segment first, until each segment either is certainly clear of the ground or contains the
// crossing. Many rays advance together, so that each round's heights fill the vector lanes. With few rays, the spare
// lanes bisect the segments that come next.

#include "ground/query/ray_march.h"

#include <algorithm>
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

/// A sample on a ray, and the segment that ends at it.
struct Point {
  double distance = 0.0;
  Site site;
  double ground = 0.0;     ///< The ground's height at the site.
  double clearance = 0.0;  ///< The ray's height above the ground.
  /// A bound on how far the clearance dips, within the segment, below the lesser of its two end values.
  double margin = HUGE_VAL;
  int readings = 0;  ///< The offset of this sample's readings in the pool.
};

/// The state of one ray that is being marched.
struct MarchedRay {
  std::size_t ray = 0;
  /// The ray, restarted where it enters the ground's shell. From 50 AU away, the original ray's distances would resolve
  /// only a millimeter.
  Ray inner;
  double skipped = 0.0;       ///< The distance from the original origin to that of `inner`.
  std::vector<Point> points;  ///< The samples, nearest last. The ray is clear up to the nearest.
  int cleared = 0;            ///< The number of segments found to be clear.
  int refinements = 0;        ///< The number of rounds spent converging on the crossing.
  bool fresh = false;         ///< Whether only the two ends have been sampled.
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
  March(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits)
      : ground_(ground),
        shape_(ground.shape()),
        rays_(rays),
        hits_(hits),
        sampler_(ground),
        stride_(ground.program().readings) {}

  std::size_t run() {
    marched_.resize(std::min<std::size_t>(rays_.size(), noise::block_size));
    for (;;) {
      for (std::size_t k = 0; k < active_;) {
        if (advance(marched_[k])) {
          ++k;
        } else {
          for (const Point& point : marched_[k].points) free_readings_.push_back(point.readings);
          std::swap(marched_[k], marched_[--active_]);
        }
      }
      const std::size_t quota = std::max<std::size_t>(noise::lane_multiple / std::max<std::size_t>(active_, 1), 1);
      for (std::size_t k = 0; k < active_; ++k) subdivide(marched_[k], quota);
      while (active_ < marched_.size() && requests_.size() + 2 <= noise::block_size && next_ < rays_.size()) {
        if (start(marched_[active_], next_++)) ++active_;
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
    hits_[ray].reset();
    const std::optional<Range> span = shell_span(ground_, rays_[ray], 0.0);
    if (!span) return false;
    marched.ray = ray;
    const Location top = shape_.locate(rays_[ray].at(span->low));
    if (shape_.contains({rays_[ray].origin}) &&
        glm::distance(top.site.at, shape_.locate(rays_[ray].at(span->high)).site.at) < same_site) {
      hits_[ray] = {span->low, top};
      pending_hits_.push_back({ray, span->high});
      return false;
    }
    marched.inner = {rays_[ray].at(span->low), rays_[ray].direction};
    marched.skipped = span->low;
    marched.points = {point_at(marched, span->span()), point_at(marched, 0.0)};
    marched.cleared = marched.refinements = 0;
    marched.fresh = true;
    requests_.insert(requests_.end(), {{&marched, 0}, {&marched, 1}});
    return true;
  }

  static bool is_clear(const MarchedRay& marched, const Point& from, const Point& to) {
    return to.clearance > 0.0 && std::min(from.clearance, to.clearance) + graze(marched) > to.margin;
  }
  static double graze(const MarchedRay& marched) {
    return std::ldexp(graze_depth, marched.cleared / segments_per_doubling);
  }

  void hit(const MarchedRay& marched, const Point& point) {
    hits_[marched.ray] = {marched.skipped + point.distance, {point.site, point.ground}};
    pending_hits_.push_back({marched.ray});
  }

  /// A ray that comes from outside a plane hits the plane's side as a vertical wall.
  bool hit_rim(const MarchedRay& marched) {
    if (shape_.contains({rays_[marched.ray].origin})) return false;
    const glm::dvec3& point = marched.inner.origin;
    const int axis = std::abs(point.x) > std::abs(point.y) ? 0 : 1;
    GroundHit& side = hits_[marched.ray].emplace(GroundHit{marched.skipped, shape_.locate(point), glm::dvec3(0.0)});
    side.normal[axis] = std::copysign(1.0, point[axis]);
    return true;
  }

  /// Drops the segments that are clear. Returns false once the ray has hit or missed.
  bool advance(MarchedRay& marched) {
    std::vector<Point>& points = marched.points;
    if (std::exchange(marched.fresh, false)) {
      if (points.back().clearance < -start_tolerance) {
        if (!hit_rim(marched)) hit(marched, points.back());
        return false;
      }
      points.back().clearance = std::max(points.back().clearance, 1e-9);
    }
    while (points.size() > 1 && is_clear(marched, points.back(), points[points.size() - 2])) {
      free_readings_.push_back(points.back().readings);
      points.pop_back();
      ++marched.cleared;
    }
    if (points.size() == 1) return false;
    const Point& from = points.back();
    const Point& to = points[points.size() - 2];
    if (to.margin > graze(marched)) return true;
    const Point& nearer = from.clearance < -to.clearance ? from : to;
    if (std::abs(nearer.clearance) > hit_tolerance && ++marched.refinements < 100) return true;
    hit(marched, nearer);
    return false;
  }

  /// Splits up to `quota` of the nearest segments that are not clear, and requests the new points.
  void subdivide(MarchedRay& marched, std::size_t quota) {
    std::vector<Point>& points = marched.points;
    for (std::size_t back = 0; quota > 0 && back + 1 < points.size(); ++back) {
      const std::size_t index = points.size() - 1 - back;
      const Point& from = points[index];
      const Point& to = points[index - 1];
      if (is_clear(marched, from, to)) continue;
      const bool crosses = to.clearance <= 0.0;
      const bool smooth = to.margin <= graze(marched);
      if (smooth && back > 0) return;
      // The secant method finds a crossing. Every third step bisects, so that neither end of the bracket can stall.
      const double fraction =
          smooth && marched.refinements % 3 != 0 ? from.clearance / (from.clearance - to.clearance) : 0.5;
      Point middle = point_at(marched, from.distance + (to.distance - from.distance) * fraction);
      middle.margin = to.margin;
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
      segments.add(ground_.program(), {&pool_[point[-1].readings], &pool_[point->readings], &pool_[point[1].readings]},
                   area, half_length);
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
      const Site site = hits_[pending.ray].value_or(GroundHit{}).location.site;
      const glm::dmat3 axes = axes_around(shape_.up(site));
      for (const int axis : {0, 1}) sites_.push_back({site.at + axes[axis] * hit_normal_scale});
      if (pending.vertical_end) sites_.push_back(site);
    }
    heights_.resize(sites_.size());
    sampler_.heights(sites_, heights_);
    samples_ += sites_.size();
    const double* next = heights_.data();
    for (const PendingHit& pending : batch) {
      const double* const found = std::exchange(next, next + (pending.vertical_end ? 3 : 2));
      GroundHit hit = hits_[pending.ray].value_or(GroundHit{});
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
      hit.normal = glm::normalize(axes_around(up) * glm::dvec3(height - found[0], height - found[1], run));
      hits_[pending.ray] = misses ? std::nullopt : std::optional(hit);
    }
  }

  const Ground& ground_;
  const Shape& shape_;
  std::span<const Ray> rays_;
  std::span<std::optional<GroundHit>> hits_;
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

std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits) {
  return March(ground, rays, hits).run();
}

}  // namespace stillpoint::engine
