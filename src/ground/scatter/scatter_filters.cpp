// Decides which candidates of a scatter rule stand, by the ground under them.

#include <algorithm>
#include <utility>

#include "base/space/trigonometry.h"
#include "ground/edits/clearing.h"
#include "ground/layers/bounds.h"
#include "ground/query/sampler.h"
#include "ground/scatter/scatter.h"
#include "ground/scatter/slot_random.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

/// Plants grow at least this many meters above the water.
constexpr double shore_clearance = 0.5;
/// An aligned instance tilts by at most this, as run over rise.
constexpr double max_tilt = 1.5;

double random_unit(const Ground& ground, const ScatterInstance& instance, SlotDraw draw) {
  const GroundDefinition& definition = ground.definition();
  return random_unit(slot_hash(scatter_seed(definition, definition.scatter[instance.rule]), instance.slot), draw);
}

bool reads_slope(const Mask& mask) {
  return std::ranges::any_of(mask.of, [](const Term& term) { return term.signal.source == Signal::Source::slope; });
}

/// Evaluates masks for a batch of instances. The masks that read the slope wait for the surface query, which measures
/// it, and the others go with the height query. Each of the two groups has its own random number.
class MaskTest {
 public:
  MaskTest(const Ground& ground, std::span<const ScatterInstance> instances, bool by_slope)
      : ground_(ground), by_slope_(by_slope) {
    int last_rule = -1;
    for (const ScatterInstance& instance : instances) {
      if (std::exchange(last_rule, instance.rule) == instance.rule) continue;
      for (const Mask& mask : ground.definition().scatter[instance.rule].masks) {
        for (const Term& term : mask.of) {
          if (reads_slope(mask) == by_slope && term.signal.source != Signal::Source::slope &&
              index_of(term.signal) == signals_.size())
            signals_.push_back(term.signal);
        }
      }
    }
  }

  /// Reads the signals at the instances' sites. Unless `waters` is empty, it is filled too.
  void sample(std::span<const Site> sites, std::span<Water> waters = {}) {
    if (!signals_.empty()) {
      values_ = Sampler(ground_).signals(signals_, sites, 0.0, waters);
    } else if (!waters.empty()) {
      ground_.waters(sites, waters);
    }
  }

  /// Returns whether the masks let instance `k` of the batch stand.
  [[nodiscard]] bool passes(std::size_t k, const ScatterInstance& instance, double slope = 0.0) const {
    double product = 1.0;
    for (const Mask& mask : ground_.definition().scatter[instance.rule].masks) {
      if (reads_slope(mask) != by_slope_) continue;
      double sum = 0.0;
      for (const auto& [signal, weight] : mask.of)
        sum +=
            weight * (signal.source == Signal::Source::slope ? slope : values_[k * signals_.size() + index_of(signal)]);
      product *= terrain::mask_factor(mask, sum);
    }
    return product == 1.0 ||
           random_unit(ground_, instance, by_slope_ ? SlotDraw::slope_mask : SlotDraw::mask) < product;
  }

 private:
  [[nodiscard]] std::size_t index_of(const Signal& signal) const {
    return std::ranges::find(signals_, signal) - signals_.begin();
  }

  const Ground& ground_;
  bool by_slope_;
  std::vector<Signal> signals_;
  std::vector<double> values_;
};

/// Tilts the instances whose rules ask for it toward the ground's normal, which is measured across each one's size.
void align_to_ground(const Ground& ground, std::span<ScatterInstance> candidates,
                     const std::vector<std::size_t>& indices) {
  const Shape& shape = ground.shape();
  std::vector<ScatterInstance*> aligned;
  std::vector<Site> sites;
  for (const std::size_t k : indices) {
    ScatterInstance& instance = candidates[k];
    if (ground.definition().scatter[instance.rule].align == 0.0) continue;
    aligned.push_back(&instance);
    const glm::dmat3 steps = axes_around(shape.up(instance.site)) * (instance.factor / 2);
    for (const glm::dvec3& step : {-steps[0], steps[0], -steps[1], steps[1]})
      sites.push_back(shape.moved(instance.site, step));
  }
  if (aligned.empty()) return;
  const std::vector<double> heights = ground.heights(sites);
  for (std::size_t k = 0; k < aligned.size(); ++k) {
    ScatterInstance& instance = *aligned[k];
    const glm::dvec2 fall =
        glm::dvec2(heights[4 * k] - heights[4 * k + 1], heights[4 * k + 2] - heights[4 * k + 3]) / instance.factor;
    instance.lean +=
        fall * (ground.definition().scatter[instance.rule].align * max_tilt / std::max(glm::length(fall), max_tilt));
  }
}

std::vector<Site> sites_of(std::span<const ScatterInstance> instances) {
  std::vector<Site> sites(instances.size());
  std::ranges::transform(instances, sites.begin(), &ScatterInstance::site);
  return sites;
}

}  // namespace

std::vector<std::size_t> filter_by_height(const Ground& ground, std::span<ScatterInstance> candidates) {
  std::vector<Water> waters(candidates.size());
  MaskTest masks(ground, candidates, false);
  masks.sample(sites_of(candidates), waters);
  std::vector<std::size_t> passed;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    ScatterInstance& instance = candidates[k];
    const ScatterRule& rule = ground.definition().scatter[instance.rule];
    instance.height = waters[k].ground;
    // Nothing stands below sea level in a pit, even a dry one, so digging elsewhere never changes what does.
    const double level =
        std::max(waters[k].level, is_in_dry_basin(ground, instance.site) ? -HUGE_VAL : ground.sea_at(instance.site));
    if (instance.height < level + (instance.kind == ScatterKind::rock ? -instance.scale.z / 2 : shore_clearance))
      continue;
    if (masks.passes(k, instance)) passed.push_back(k);
    if (rule.sink != 0.0) instance.height -= rule.sink * (rule.models ? instance.factor : instance.size());
  }
  align_to_ground(ground, candidates, passed);
  std::erase_if(passed, [&](std::size_t k) { return is_cleared(ground, candidates[k]); });
  return passed;
}

std::vector<std::size_t> filter_by_surface(const Ground& ground, std::span<ScatterInstance> candidates) {
  std::vector<Surface> surfaces(candidates.size());
  const std::vector<Site> sites = sites_of(candidates);
  ground.surfaces(sites, surfaces);
  MaskTest masks(ground, candidates, true);
  masks.sample(sites);
  std::vector<std::size_t> passed;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    ScatterInstance& instance = candidates[k];
    const ScatterRule& rule = ground.definition().scatter[instance.rule];
    if (random_unit(ground, instance, SlotDraw::surface) >= rule.on.at(static_cast<int>(surfaces[k].type))) continue;
    if (const SinCos limit = sin_cos(rule.max_slope); surfaces[k].slope * limit.cos > limit.sin) continue;
    if (!masks.passes(k, instance, surfaces[k].slope)) continue;
    const auto tone = static_cast<float>(random_unit(ground, instance, SlotDraw::shade)) - 0.5F;
    const glm::vec3 spread = instance.kind == ScatterKind::rock ? glm::vec3(0.3F)
                             : rule.models                      ? glm::vec3(0.15F)
                                                                : glm::vec3(0.5F, 0.34F, 0.2F);
    instance.color = glm::min(rule.color.value_or(surfaces[k].color) * (1.0F + tone * spread), 1.0F);
    passed.push_back(k);
  }
  return passed;
}

}  // namespace stillpoint::engine
