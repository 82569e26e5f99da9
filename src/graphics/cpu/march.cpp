#include "graphics/cpu/march.h"

#include <algorithm>
#include <map>

#include "ground/edits/edit_visibility.h"

namespace stillpoint::engine::raycast {
namespace {

constexpr double assumed_slope = 0.8;
/// In footprints: the shortest step, and how near to the ground is on it.
constexpr double least_step = 2.5;
constexpr double touch = 0.1;
constexpr double narrowest_edit = 0.05;
/// A step is at most this share of the way so far, so that a ray which climbs does not leap a mountain.
constexpr double longest_step = 0.5;
/// A call of the sampler costs as much as some thirty heights, so a few beams each take several steps in one.
constexpr int march_batch = 96;
constexpr int most_ahead = 12;

struct Sample {
  double along = NAN;
  double gap = 0.0;  ///< Over the ground.

  [[nodiscard]] bool exists() const { return !std::isnan(along); }
};

/// One beam on its way.
class Walk {
 public:
  Walk(Beam& beam, const Range& span, double margin)
      : beam_(&beam), span_(span), margin_(margin), next_(std::max(beam.start, span.low)) {}

  [[nodiscard]] int grade() const { return grade_of(beam_->footprint(next_)); }
  /// How many of the samples to come can be foreseen.
  [[nodiscard]] int foreseen(int most) const { return above_.exists() && !below_.exists() ? most : 1; }
  [[nodiscard]] double along(int ahead) const { return next_ + ahead * step_; }
  [[nodiscard]] glm::dvec3 point(int ahead) const { return beam_->ray.at(along(ahead)); }
  [[nodiscard]] bool is_over() const { return over_; }

  /// Whether a sample that was foreseen is still no farther than the next step would go.
  [[nodiscard]] bool accepts(double along) const {
    return !over_ && !below_.exists() && along - above_.along <= 1.25 * step_ && along <= span_.high;
  }

  /// `place` is the sample's.
  void take(const Ground& ground, const Sample& sample, const Location& place) {
    const double footprint = beam_->footprint(sample.along);
    if (margin_ > 0.0 && sample.gap < margin_ * footprint)
      return end(sample.gap < 0.0 && above_.exists() ? above_.along : sample.along);
    (sample.gap > 0.0 ? above_ : below_) = sample;
    if (below_.exists()) return close_in(sample, footprint);
    beam_->clearance = std::min(beam_->clearance, sample.gap / footprint);
    if (sample.along >= span_.high) return end(HUGE_VAL);
    const double rise = glm::dot(beam_->ray.direction, ground.shape().up(place.site));
    const double level_share = std::sqrt(std::max(1.0 - rise * rise, 0.0));
    const double closing = std::max(assumed_slope * level_share - rise, 0.25);
    double clear =
        std::min((sample.gap - 0.5 * margin_ * footprint) / closing, longest_step * sample.along + sample.gap);
    if (!ground.edits().empty()) {
      const double berth = margin_ > 0.0 ? (margin_ + least_step) * footprint : 0.0;
      const terrain::Passage passage{ground.shape().point({place.site, 0.0}), place.height, level_share};
      const terrain::Leeway leeway =
          terrain::leeway_among_edits(ground.edits(), passage, clear + berth, narrowest_edit * footprint);
      // At the eye the berth is zero. A beam that starts within a bank must end too, or its steps would have no length.
      if (margin_ > 0.0 && leeway.room <= berth) return end(sample.along);
      clear = std::min(clear, margin_ > 0.0 ? std::min(leeway.step, leeway.room - margin_ * footprint) : leeway.step);
    }
    step_ = std::max(clear, least_step * footprint);
    next_ = std::min(sample.along + step_, span_.high);
  }

 private:
  void end(double distance) {
    beam_->distance = distance;
    over_ = true;
  }

  void close_in(const Sample& sample, double footprint) {
    if (!above_.exists()) {
      // It began under the ground, which a wider beam had smoothed. From outside, that is a plane's rim.
      if (sample.along <= span_.low) return end(span_.low > 0.0 ? HUGE_VAL : 0.0);
      step_ = std::max({2.0 * step_, -sample.gap, footprint});
      next_ = std::max(sample.along - step_, span_.low);
      return;
    }
    const double length = below_.along - above_.along;
    const double share = above_.gap / (above_.gap - below_.gap);
    if (length < 0.5 * footprint || std::abs(sample.gap) < touch * footprint) return end(above_.along + share * length);
    next_ = above_.along + std::clamp(share, 0.05, 0.95) * length;
  }

  Beam* beam_;
  Range span_;
  double margin_;
  double next_;
  double step_ = 0.0;
  Sample above_;
  Sample below_;
  bool over_ = false;
};

}  // namespace

int grade_of(double footprint) { return std::ilogb(std::max(footprint, 1e-4)); }

double spacing_of(int grade) { return std::ldexp(1.0, grade); }

void march(Sampler& sampler, std::span<Beam> beams, double margin) {
  const Ground& ground = sampler.ground();
  const Shape& shape = ground.shape();
  // Footprints only grow, so each grade is finished before the next.
  std::map<int, std::vector<Walk>> grades;
  for (Beam& beam : beams) {
    const double farthest = glm::length(beam.ray.origin) + (shape.flat() ? 2.0 * shape.radius() : 0.0);
    const std::optional<Range> span = shell_span(ground, beam.ray, margin * beam.footprint(farthest));
    if (!span || beam.start == HUGE_VAL) continue;
    beam.start = std::min(beam.start, span->high);
    const Walk walk(beam, *span, margin);
    grades[walk.grade()].push_back(walk);
  }

  std::vector<Site> sites;
  std::vector<Sample> samples;
  std::vector<double> heights;
  for (; !grades.empty(); grades.erase(grades.begin())) {
    auto& [grade, walks] = *grades.begin();
    while (!walks.empty()) {
      const int most = std::clamp(march_batch / static_cast<int>(walks.size()), 1, most_ahead);
      sites.clear();
      samples.clear();
      for (const Walk& walk : walks) {
        for (int ahead = 0; ahead < walk.foreseen(most); ++ahead) {
          const Location location = shape.locate(walk.point(ahead));
          sites.push_back(location.site);
          samples.push_back({walk.along(ahead), location.height});
        }
      }
      heights.resize(sites.size());
      sampler.coarse_heights(sites, spacing_of(grade), heights);

      std::size_t kept = 0;
      for (std::size_t first = 0; Walk & walk : walks) {
        const std::size_t end = first + walk.foreseen(most);
        for (std::size_t k = first; k < end && (k == first || walk.accepts(samples[k].along)); ++k)
          walk.take(ground, {samples[k].along, samples[k].gap - heights[k]}, {sites[k], samples[k].gap});
        first = end;
        if (walk.is_over()) continue;
        if (const int next = walk.grade(); next > grade) {
          grades[next].push_back(walk);
        } else {
          walks[kept++] = walk;
        }
      }
      walks.erase(walks.begin() + static_cast<std::ptrdiff_t>(kept), walks.end());
    }
  }
}

}  // namespace stillpoint::engine::raycast
