// A ray is cut in halves, nearest first, until each stretch is either surely clear of the ground or holds its crossing.
// Many rays advance together, so that each round's heights fill the vector lanes. With few rays, the spare lanes cut
// the stretches that come next.

#include "ground/query/ray_march.h"

#include <algorithm>
#include <utility>

#include "base/space/rotation.h"
#include "ground/layers/segment_bounds.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {
namespace {

constexpr double hit_tolerance = 1e-4;
/// A ray that starts less than this under the ground starts on it.
constexpr double start_tolerance = 1e-3;
/// Sites nearer than this count as one.
constexpr double same_site = 2e-5;
/// The depth of a graze doubles with each this many stretches, which bounds the cost of any ray.
constexpr int march_patience = 100000;

/// A sample on a ray, and the stretch that leads up to it.
struct Point {
  double distance = 0.0;
  Site site;
  double ground = 0.0;
  double clearance = 0.0;
  double margin = HUGE_VAL;  ///< The most that the clearance dips, on the way, below the lesser at the two ends.
  int readings = 0;          ///< An offset into the pool.
};

struct Track {
  std::size_t ray = 0;
  /// Points count from where the ray enters the ground's shell: from 50 AU, its own distances step by a millimeter.
  Ray inner;
  double skipped = 0.0;
  std::vector<Point> points;  ///< The nearest last. All before it is clear.
  int cleared = 0;
  int polished = 0;  ///< Rounds spent closing in on the crossing.
  bool fresh = false;
};

/// A hit that lacks its normal.
struct Landing {
  std::size_t ray = 0;
  /// A ray that goes straight up or down has one site, and needs no march. Its hit is so far only where it starts.
  std::optional<double> plumb_end;
};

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
    tracks_.resize(std::min<std::size_t>(rays_.size(), noise::block_size));
    for (;;) {
      for (std::size_t k = 0; k < active_;) {
        if (advance(tracks_[k])) {
          ++k;
        } else {
          for (const Point& point : tracks_[k].points) spare_readings_.push_back(point.readings);
          std::swap(tracks_[k], tracks_[--active_]);
        }
      }
      const std::size_t quota = std::max<std::size_t>(noise::lane_multiple / std::max<std::size_t>(active_, 1), 1);
      for (std::size_t k = 0; k < active_; ++k) ask(tracks_[k], quota);
      while (active_ < tracks_.size() && asked_.size() + 2 <= noise::block_size && next_ < rays_.size()) {
        if (start(tracks_[active_], next_++)) ++active_;
      }
      if (asked_.empty()) break;
      sample();
    }
    for (std::size_t start = 0; start < landings_.size(); start += noise::block_size) {
      land(std::span(landings_).subspan(start, std::min<std::size_t>(noise::block_size, landings_.size() - start)));
    }
    return samples_;
  }

 private:
  /// A point that awaits its height.
  struct Request {
    Track* track;
    std::size_t back;  ///< How many points are nearer.

    [[nodiscard]] Point* point() const { return &track->points[track->points.size() - 1 - back]; }
  };

  /// Until it is sampled, its clearance is above the datum.
  Point point_at(const Track& track, double distance) {
    const Location location = shape_.locate(track.inner.at(distance));
    if (spare_readings_.empty()) {
      spare_readings_.push_back(static_cast<int>(pool_.size()));
      pool_.resize(pool_.size() + stride_);
    }
    const Point point{
        .distance = distance, .site = location.site, .clearance = location.height, .readings = spare_readings_.back()};
    spare_readings_.pop_back();
    return point;
  }

  bool start(Track& track, std::size_t ray) {
    hits_[ray].reset();
    const std::optional<Range> span = shell_span(ground_, rays_[ray], 0.0);
    if (!span) return false;
    track.ray = ray;
    const Location top = shape_.locate(rays_[ray].at(span->low));
    if (shape_.holds({rays_[ray].origin}) &&
        glm::distance(top.site.at, shape_.locate(rays_[ray].at(span->high)).site.at) < same_site) {
      hits_[ray] = {span->low, top};
      landings_.push_back({ray, span->high});
      return false;
    }
    track.inner = {rays_[ray].at(span->low), rays_[ray].direction};
    track.skipped = span->low;
    track.points = {point_at(track, span->span()), point_at(track, 0.0)};
    track.cleared = track.polished = 0;
    track.fresh = true;
    asked_.insert(asked_.end(), {{&track, 0}, {&track, 1}});
    return true;
  }

  static bool is_clear(const Track& track, const Point& from, const Point& to) {
    return to.clearance > 0.0 && std::min(from.clearance, to.clearance) + graze(track) > to.margin;
  }
  static double graze(const Track& track) { return std::ldexp(graze_depth, track.cleared / march_patience); }

  void hit(const Track& track, const Point& point) {
    hits_[track.ray] = {track.skipped + point.distance, {point.site, point.ground}};
    landings_.push_back({track.ray});
  }

  /// A plane's side is a wall, to a ray that comes from beyond it.
  bool hit_rim(const Track& track) {
    if (shape_.holds({rays_[track.ray].origin})) return false;
    const glm::dvec3& point = track.inner.origin;
    const int axis = std::abs(point.x) > std::abs(point.y) ? 0 : 1;
    GroundHit& side = hits_[track.ray].emplace(GroundHit{track.skipped, shape_.locate(point), glm::dvec3(0.0)});
    side.normal[axis] = std::copysign(1.0, point[axis]);
    return true;
  }

  /// Moves past what is clear. False once the ray has its answer.
  bool advance(Track& track) {
    std::vector<Point>& points = track.points;
    if (std::exchange(track.fresh, false)) {
      if (points.back().clearance < -start_tolerance) {
        if (!hit_rim(track)) hit(track, points.back());
        return false;
      }
      points.back().clearance = std::max(points.back().clearance, 1e-9);
    }
    while (points.size() > 1 && is_clear(track, points.back(), points[points.size() - 2])) {
      spare_readings_.push_back(points.back().readings);
      points.pop_back();
      ++track.cleared;
    }
    if (points.size() == 1) return false;
    const Point& from = points.back();
    const Point& to = points[points.size() - 2];
    if (to.margin > graze(track)) return true;
    const Point& nearer = from.clearance < -to.clearance ? from : to;
    if (std::abs(nearer.clearance) > hit_tolerance && ++track.polished < 100) return true;
    hit(track, nearer);
    return false;
  }

  void ask(Track& track, std::size_t quota) {
    std::vector<Point>& points = track.points;
    for (std::size_t back = 0; quota > 0 && back + 1 < points.size(); ++back) {
      const std::size_t index = points.size() - 1 - back;
      const Point& from = points[index];
      const Point& to = points[index - 1];
      if (is_clear(track, from, to)) continue;
      const bool crosses = to.clearance <= 0.0;
      const bool smooth = to.margin <= graze(track);
      if (smooth && back > 0) return;
      // The secant, with a bisection now and then lest one end stay put.
      const double share = smooth && track.polished % 3 != 0 ? from.clearance / (from.clearance - to.clearance) : 0.5;
      Point middle = point_at(track, from.distance + (to.distance - from.distance) * share);
      middle.margin = to.margin;
      points.insert(points.begin() + index, middle);
      asked_.push_back({&track, ++back});
      --quota;
      if (crosses) return;
    }
  }

  void sample() {
    sites_.clear();
    for (const Request& request : asked_) sites_.push_back(request.point()->site);
    heights_.resize(sites_.size());
    sampler_.read(sites_, heights_, readings_);
    samples_ += sites_.size();

    terrain::SegmentBounds& stretches = sampler_.stretches();
    cut_.clear();
    for (std::size_t k = 0; k < asked_.size(); ++k) {
      Point* const point = asked_[k].point();
      point->ground = heights_[k];
      point->clearance -= heights_[k];
      std::copy_n(&readings_[k * stride_], stride_, &pool_[point->readings]);
      if (asked_[k].track->fresh || asked_[k].track->polished > 0) continue;
      const double reach = std::max(glm::distance(point[0].site.at, point[1].site.at),
                                    glm::distance(point[0].site.at, point[-1].site.at)) /
                           2;
      const terrain::Area area{shape_.point({point->site, 0.0}), 2.02 * reach};
      stretches.add(ground_.program(), {&pool_[point[-1].readings], &pool_[point->readings], &pool_[point[1].readings]},
                    area, reach);
      cut_.emplace_back(point, reach);
    }
    asked_.clear();
    const std::span<const float> margins = sampler_.margins();
    for (std::size_t k = 0; k < cut_.size(); ++k) {
      const auto [point, reach] = cut_[k];
      const double margin = reach < same_site ? 0.0 : reach * shape_.curvature() > 0.1 ? HUGE_VAL : margins[k];
      point[0].margin = margin + sag(point[1], point[0], reach);
      point[-1].margin = margin + sag(point[0], point[-1], reach);
    }
  }

  /// How far a straight line dips toward a globe between two points, on the way from one site to the other.
  [[nodiscard]] double sag(const Point& from, const Point& to, double reach) const {
    const double rise = std::abs(to.ground + to.clearance - from.ground - from.clearance);
    const double lift = std::max(1.0 + (from.ground + from.clearance) * shape_.curvature(), 0.05);
    const double level = 0.6 * reach * reach * shape_.curvature() * (lift + rise * shape_.curvature());
    return level + std::min(0.3 * rise * rise * shape_.curvature() / lift, std::abs(to.ground - from.ground));
  }

  void land(std::span<const Landing> landings) {
    sites_.clear();
    for (const Landing& landing : landings) {
      const Site site = hits_[landing.ray].value_or(GroundHit{}).location.site;
      const glm::dmat3 axes = axes_around(shape_.up(site));
      for (const int axis : {0, 1}) sites_.push_back({site.at + axes[axis] * hit_normal_scale});
      if (landing.plumb_end) sites_.push_back(site);
    }
    heights_.resize(sites_.size());
    sampler_.heights(sites_, heights_);
    samples_ += sites_.size();
    const double* next = heights_.data();
    for (const Landing& landing : landings) {
      const double* const found = std::exchange(next, next + (landing.plumb_end ? 3 : 2));
      GroundHit hit = hits_[landing.ray].value_or(GroundHit{});
      auto& [site, height] = hit.location;
      const glm::dvec3 up = shape_.up(site);
      bool misses = false;
      if (landing.plumb_end) {
        const double clearance = std::exchange(height, found[2]) - found[2];
        hit.distance += std::max(clearance, 0.0);
        const bool falls = glm::dot(rays_[landing.ray].direction, up) < 0.0;
        misses = clearance >= -start_tolerance && (!falls || hit.distance > *landing.plumb_end);
      }
      const double run = hit_normal_scale * (1.0 + height * shape_.curvature());
      hit.normal = glm::normalize(axes_around(up) * glm::dvec3(height - found[0], height - found[1], run));
      hits_[landing.ray] = misses ? std::nullopt : std::optional(hit);
    }
  }

  const Ground& ground_;
  const Shape& shape_;
  std::span<const Ray> rays_;
  std::span<std::optional<GroundHit>> hits_;
  Sampler sampler_;
  std::size_t stride_;

  std::vector<Track> tracks_;
  std::size_t active_ = 0;
  std::size_t next_ = 0;
  std::size_t samples_ = 0;
  std::vector<Landing> landings_;
  std::vector<float> pool_;
  std::vector<int> spare_readings_;

  // One round's.
  std::vector<Request> asked_;
  std::vector<std::pair<Point*, double>> cut_;
  std::vector<Site> sites_;
  std::vector<double> heights_;
  std::vector<float> readings_;
};

}  // namespace

std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits) {
  return March(ground, rays, hits).run();
}

}  // namespace stillpoint::engine
