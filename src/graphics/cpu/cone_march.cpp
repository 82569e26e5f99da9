#include "graphics/cpu/cone_march.h"

#include <algorithm>
#include <map>

#include "ground/edits/edit_visibility.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::raycast {
namespace {

constexpr double assumed_slope = 0.8;
/// The shortest step, in footprints.
constexpr double min_step = 2.5;
/// A sample within this many footprints of the ground is a hit.
constexpr double hit_tolerance = 0.1;
constexpr double narrowest_edit = 0.05;
/// A step is at most this fraction of the distance so far, so that a climbing ray does not skip a mountain.
constexpr double max_step_fraction = 0.5;
/// One call of the sampler costs as much as about thirty heights. When few cones remain, each samples several steps
/// ahead in the same call.
constexpr int march_batch = 96;
constexpr int max_lookahead = 12;

struct Sample {
  double along = NAN;
  double gap = 0.0;  ///< The height above the ground, which is negative under it.

  [[nodiscard]] bool exists() const { return !std::isnan(along); }
};

/// The state of one cone during its march. It steps forward until a sample is under the ground, and then refines the
/// hit between that sample and the last sample above the ground.
class ConeMarcher {
 public:
  ConeMarcher(RayCone& cone, const Range& span, double margin)
      : cone_(&cone), span_(span), margin_(margin), next_(std::max(cone.start, span.low)) {}

  [[nodiscard]] int level() const { return footprint_level(cone_->footprint(next_)); }
  /// Returns how many of the next samples can be evaluated speculatively, up to `limit`.
  [[nodiscard]] int lookahead(int limit) const { return above_.exists() && !below_.exists() ? limit : 1; }
  [[nodiscard]] double along(int ahead) const { return next_ + ahead * step_; }
  [[nodiscard]] glm::dvec3 point(int ahead) const { return cone_->ray.at(along(ahead)); }
  [[nodiscard]] bool is_done() const { return done_; }

  /// Whether a speculative sample is still usable, because it is not much farther than the next step would go.
  [[nodiscard]] bool accepts(double along) const {
    return !done_ && !below_.exists() && along - above_.along <= 1.25 * step_ && along <= span_.high;
  }

  /// Consumes a sample, which was taken at `location`, and chooses the next step.
  void advance(const Ground& ground, const Sample& sample, const Location& location) {
    const double footprint = cone_->footprint(sample.along);
    if (margin_ > 0.0 && sample.gap < margin_ * footprint)
      return end(sample.gap < 0.0 && above_.exists() ? above_.along : sample.along);
    (sample.gap > 0.0 ? above_ : below_) = sample;
    if (below_.exists()) return refine_hit(sample, footprint);
    cone_->clearance = std::min(cone_->clearance, sample.gap / footprint);
    if (sample.along >= span_.high) return end(HUGE_VAL);
    const double cos_zenith = glm::dot(cone_->ray.direction, ground.shape().up(location.site));
    const double sin_zenith = std::sqrt(std::max(1.0 - cos_zenith * cos_zenith, 0.0));
    const double closing = std::max(assumed_slope * sin_zenith - cos_zenith, 0.25);
    double clear =
        std::min((sample.gap - 0.5 * margin_ * footprint) / closing, max_step_fraction * sample.along + sample.gap);
    if (!ground.edits().empty()) {
      const double keep_out = margin_ > 0.0 ? (margin_ + min_step) * footprint : 0.0;
      const terrain::RayPoint passage{ground.shape().point({location.site, 0.0}), location.height, sin_zenith};
      const terrain::StepLimit leeway =
          terrain::step_limit_near_edits(ground.edits(), passage, clear + keep_out, narrowest_edit * footprint);
      // At the eye, `keep_out` is zero. A cone that starts within a bank must stop too, or its steps would be zero.
      if (margin_ > 0.0 && leeway.clearance <= keep_out) return end(sample.along);
      clear =
          std::min(clear, margin_ > 0.0 ? std::min(leeway.step, leeway.clearance - margin_ * footprint) : leeway.step);
    }
    step_ = std::max(clear, min_step * footprint);
    next_ = std::min(sample.along + step_, span_.high);
  }

 private:
  void end(double distance) {
    cone_->distance = distance;
    done_ = true;
  }

  /// Narrows the bracket around a hit by false position, or steps back if no sample is above the ground yet.
  void refine_hit(const Sample& sample, double footprint) {
    if (!above_.exists()) {
      // The cone started under ground that a wider cone saw smoothed. If it is still under the ground where it enters
      // the shell from outside, it has met the edge of a plane, which is a miss.
      if (sample.along <= span_.low) return end(span_.low > 0.0 ? HUGE_VAL : 0.0);
      step_ = std::max({2.0 * step_, -sample.gap, footprint});
      next_ = std::max(sample.along - step_, span_.low);
      return;
    }
    const double length = below_.along - above_.along;
    const double fraction = above_.gap / (above_.gap - below_.gap);
    if (length < 0.5 * footprint || std::abs(sample.gap) < hit_tolerance * footprint)
      return end(above_.along + fraction * length);
    next_ = above_.along + std::clamp(fraction, 0.05, 0.95) * length;
  }

  RayCone* cone_;
  Range span_;
  double margin_;
  double next_;
  double step_ = 0.0;
  Sample above_;
  Sample below_;
  bool done_ = false;
};

}  // namespace

int footprint_level(double footprint) { return std::ilogb(std::max(footprint, 1e-4)); }

double level_spacing(int level) { return std::ldexp(1.0, level); }

void march_cones(const Ground& ground, std::span<RayCone> cones, double margin) {
  Sampler sampler(ground);
  const Shape& shape = ground.shape();
  // Footprints grow along a cone, so the levels can be finished in ascending order.
  std::map<int, std::vector<ConeMarcher>> levels;
  for (RayCone& cone : cones) {
    const double farthest = glm::length(cone.ray.origin) + (shape.flat() ? 2.0 * shape.radius() : 0.0);
    const std::optional<Range> span = shell_span(ground, cone.ray, margin * cone.footprint(farthest));
    if (!span || cone.start == HUGE_VAL) continue;
    cone.start = std::min(cone.start, span->high);
    const ConeMarcher marcher(cone, *span, margin);
    levels[marcher.level()].push_back(marcher);
  }

  std::vector<Site> sites;
  std::vector<Sample> samples;
  for (; !levels.empty(); levels.erase(levels.begin())) {
    auto& [level, marchers] = *levels.begin();
    while (!marchers.empty()) {
      const int limit = std::clamp(march_batch / static_cast<int>(marchers.size()), 1, max_lookahead);
      sites.clear();
      samples.clear();
      for (const ConeMarcher& marcher : marchers) {
        for (int ahead = 0; ahead < marcher.lookahead(limit); ++ahead) {
          const Location location = shape.locate(marcher.point(ahead));
          sites.push_back(location.site);
          samples.push_back({marcher.along(ahead), location.height});
        }
      }
      const std::vector<double> heights = sampler.coarse_heights(sites, level_spacing(level));

      std::size_t kept = 0;
      for (std::size_t first = 0; ConeMarcher & marcher : marchers) {
        const std::size_t end = first + marcher.lookahead(limit);
        for (std::size_t k = first; k < end && (k == first || marcher.accepts(samples[k].along)); ++k)
          marcher.advance(ground, {samples[k].along, samples[k].gap - heights[k]}, {sites[k], samples[k].gap});
        first = end;
        if (marcher.is_done()) continue;
        if (const int next = marcher.level(); next > level) {
          levels[next].push_back(marcher);
        } else {
          marchers[kept++] = marcher;
        }
      }
      marchers.erase(marchers.begin() + static_cast<std::ptrdiff_t>(kept), marchers.end());
    }
  }
}

}  // namespace stillpoint::engine::raycast
