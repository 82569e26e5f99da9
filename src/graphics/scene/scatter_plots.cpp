#include "graphics/scene/scatter_plots.h"

#include <algorithm>

#include "formats/models/builtin_models.h"
#include "graphics/scene/batcher.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

/// That of 720 rows at 60 degrees.
constexpr double usual_focal_length = 623.5;
/// However large they are, no more than this many spacings have all their plants drawn.
constexpr double full_spacings = 110.0;
/// What is out of view is kept for its shadow within this many times its size.
constexpr float shadow_sizes = 8.0F;
constexpr double growth_seconds = 0.5;
constexpr int max_coming = 48;
/// A second. The ground comes first, so while it is still being made, plots take only a part of the workers.
constexpr double plots_beside_patches = 190.0;
/// An instance is not shown on a patch that may be off the ground by more than this share of the instance's size.
constexpr double lag_share = 0.1;

bool overlap(const Cell& a, const Cell& b) {
  const int level = std::min(a.level, b.level);
  return a.ancestor(level) == b.ancestor(level);
}

/// Whether a point is straight above or below some of a box.
bool is_over(const Box& box, const Position& point) {
  const glm::dvec3 local = glm::abs((point - box.center) * box.axes);
  return local.x <= box.half_size.x && local.y <= box.half_size.y;
}

}  // namespace

ScatterPlots::ScatterPlots(Ground ground, Executor& executor) : ground_(std::move(ground)), executor_(executor) {
  const Shape& shape = ground_.shape();
  fields_.resize(ground_.definition().scatter.size());
  for (int index = 0; index < std::ssize(fields_); ++index) {
    const ScatterRule& rule = ground_.definition().scatter[index];
    Field& field = fields_[index];
    for (int variant = 0; variant < scatter_variants; ++variant)
      field.models.push_back(std::make_shared<Model>(scatter_model(rule.kind, variant)));
    // The smallest rocks go at three pixels, and plants begin to thin at nine.
    const bool rock = rule.kind == ScatterKind::rock;
    const double range = usual_focal_length * (rock ? rule.size.low / 3 : (rule.size.low + rule.size.high) / 18);
    field.range = std::min(range, full_spacings * rule.spacing);
    field.level = ScatterGenerator(ground_, index).slot_level();
    while (field.level > 0 && shape.cell_width(field.level) < field.range / 3) --field.level;
    const int tiers = rock ? static_cast<int>(std::log2(rule.size.high / rule.size.low)) + 1 : 2;
    field.tiers = std::min({tiers, 5, field.level + 1});
  }
}

ScatterPlots::Crop ScatterPlots::grow(const Ground& ground, int rule, const Cell& cell, int tier, int tiers) {
  const Shape& shape = ground.shape();
  const double lowest = std::ldexp(0.25, -2 * tier);
  std::vector<ScatterInstance> placed = scatter_in(ground, rule, cell, {tier + 1 < tiers ? lowest : 0.0, 4.0 * lowest});
  std::ranges::sort(placed, {}, &ScatterInstance::rank);
  Crop crop;
  glm::dvec3 sum(0.0);
  for (const ScatterInstance& source : placed) sum += shape.point({source.site, source.height});
  crop.anchor = Position{} + sum / std::max(static_cast<double>(placed.size()), 1.0);
  for (const ScatterInstance& source : placed) {
    const Instance& instance = crop.instances.emplace_back(
        Instance{.offset = shape.position({source.site, source.height}) - crop.anchor,
                 .range = static_cast<float>(1.0 / std::sqrt(std::max(source.rank, lowest))),
                 .rotation = vector_of(source.rotation(shape)),
                 .scale = source.scale,
                 .tint = texel_of(source.color)});
    crop.variants.push_back(static_cast<std::uint8_t>(source.variant));
    crop.largest = std::max({crop.largest, instance.scale.x, instance.scale.z});
    crop.radius = std::max(crop.radius, glm::length(instance.offset) + 1.2F * crop.largest);
  }
  return crop;
}

void ScatterPlots::follow(const Ground& ground) {
  if (ground.is(ground_)) return;
  const terrain::EditIndex changes = ground.differences(ground_);
  ground_ = ground;
  for (std::size_t rule = 0; rule < fields_.size(); ++rule) {
    for (auto& [cell, plot] : fields_[rule].plots) {
      terrain::Area area = terrain::Area::around(ground.shape(), cell);
      area.radius += ground.definition().scatter[rule].size.high;
      plot.stale |= changes.meets(area);
    }
  }
}

void ScatterPlots::survey(Field& field, const Position& eye) const {
  const Shape& shape = ground_.shape();
  const double range = field.range * zoom_;
  const double slack = 0.1 * range;
  if (field.surveyed_from && glm::length(eye - *field.surveyed_from) < slack && range <= field.surveyed_range) return;
  field.surveyed_from = eye;
  field.surveyed_range = 1.05 * range;
  for (auto& [cell, plot] : field.plots) plot.wanted = false;

  const Location below = shape.locate(eye);
  const double farthest = std::ldexp(field.surveyed_range, field.tiers) + slack;
  const bool high = below.height - ground_.height_bounds().high > farthest;
  const double height = high || !shape.holds(below.site) ? ground_.height_bounds().high : ground_.height(below.site);
  std::vector<Cell> open;
  for (int face = 0; face < shape.faces() && !high; ++face) open.push_back({face});
  while (!open.empty()) {
    const Cell cell = open.back();
    open.pop_back();
    const Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
    const double radius = 0.87 * shape.cell_width(cell.level);
    const double across = std::max(glm::distance(middle.at, below.site.at) - radius, 0.0);
    // Its ground may be higher than that under the eye, by a slope of one.
    const double down = std::max(below.height - height - across - 2.0 * radius, 0.0);
    const int tier = field.level - cell.level;
    const double reach = std::ldexp(field.surveyed_range, std::min(tier + 1, field.tiers)) + slack;
    if (across * across + down * down > reach * reach) continue;
    for (int quadrant = 0; quadrant < 4 && tier > 0; ++quadrant) open.push_back(cell.child(quadrant));
    if (tier >= field.tiers) continue;
    Plot& plot = field.plots[cell];
    plot.center = shape.position({middle, height});
    plot.radius = radius;
    plot.wanted = true;
  }
  std::erase_if(field.plots, [](const auto& entry) { return !entry.second.wanted; });
}

bool ScatterPlots::order(const Frustum& frustum, double seconds, const DrawList& list) {
  struct Order {
    double urgency;
    int rule;
    Cell cell;
  };
  const glm::dmat3 axes = axes_around(ground_.shape().up(ground_.shape().locate(list.eye.position).site));
  std::vector<Order> orders;
  int coming = 0;
  for (int rule = 0; rule < std::ssize(fields_); ++rule) {
    const double shadow_range = shadow_sizes * ground_.definition().scatter[rule].size.high;
    for (auto& [cell, plot] : fields_[rule].plots) {
      if (plot.coming.valid() &&
          (!list.moving || plot.coming.wait_for(std::chrono::seconds(0)) == std::future_status::ready))
        plot.crop = plot.coming.get();
      coming += plot.coming.valid() ? 1 : 0;
      if (plot.coming.valid() || !plot.stale) continue;
      const double distance = glm::length(plot.center - list.eye.position);
      // Its ground may be as far above or below the guess as it is away.
      const Box column{plot.center, axes, {plot.radius, plot.radius, distance + plot.radius}};
      const bool needed = distance < plot.radius + shadow_range || !frustum.excludes(column) ||
                          plot.radius * ground_.shape().curvature() > 0.01;
      // A moving eye may turn to any of them.
      if (needed || list.moving) orders.push_back({distance / plot.radius * (needed ? 1.0 : 100.0), rule, cell});
    }
  }
  const bool complete = coming == 0 && orders.empty();
  std::ranges::sort(orders, {}, &Order::urgency);
  const int most =
      list.terrain.settled ? max_coming : std::clamp(static_cast<int>(seconds * plots_beside_patches), 1, max_coming);
  if (list.moving) orders.resize(std::min<std::size_t>(orders.size(), std::max(most - coming, 0)));
  for (const Order& next : orders) {
    const Field& field = fields_[next.rule];
    const auto task = std::make_shared<std::packaged_task<std::shared_ptr<const Crop>()>>(
        [ground = ground_, next, tier = field.level - next.cell.level, tiers = field.tiers] {
          return std::make_shared<const Crop>(grow(ground, next.rule, next.cell, tier, tiers));
        });
    Plot& plot = fields_[next.rule].plots.at(next.cell);
    plot.coming = task->get_future();
    plot.stale = false;
    executor_.post([task] { (*task)(); });
  }
  return complete;
}

void ScatterPlots::draw(Field& field, const Frustum& frustum, float growth_step,
                        std::span<const DrawnPatch* const> lagging, DrawList& list) const {
  const auto range = static_cast<float>(field.range * zoom_);
  std::vector<Batcher> batchers;
  batchers.reserve(field.models.size());
  for (const auto& model : field.models) batchers.emplace_back(model, list.eye.lens.focal_length(), range);
  for (auto& [cell, plot] : field.plots) {
    if (!plot.crop) continue;
    plot.growth = std::min(plot.growth + growth_step, 1.0F);
    const Crop& crop = *plot.crop;
    const glm::vec3 anchor = crop.anchor - list.eye.position;
    const float nearest = std::max(glm::length(anchor) - crop.radius, 0.0F);
    if (crop.instances.empty() || (nearest > shadow_sizes * crop.largest && frustum.excludes(anchor, crop.radius)))
      continue;
    const auto count = static_cast<int>(
        std::ranges::partition_point(crop.instances, [&](const Instance& one) { return one.range * range > nearest; }) -
        crop.instances.begin());
    std::vector<const DrawnPatch*> unsafe;
    for (const DrawnPatch* patch : lagging) {
      if (overlap(patch->mesh->cell, cell)) unsafe.push_back(patch);
    }
    if (count > 0 && unsafe.empty() && nearest > batchers.front().coarsest_from() * crop.largest) {
      // So far off, one shape serves for all, and nothing is done for each.
      const auto& model = field.models.front();
      list.batches.push_back({model,
                              static_cast<int>(model->errors.size()) - 1,
                              {plot.crop, &crop.instances},
                              count,
                              anchor,
                              crop.radius,
                              nearest,
                              crop.largest,
                              range,
                              plot.growth});
      list.scattered += count;
      continue;
    }
    for (int k = 0; k < count; ++k) {
      Instance instance = crop.instances[k];
      instance.offset += anchor;
      const float distance = glm::length(instance.offset);
      if (distance > instance.range * range) continue;
      const float size = std::max(instance.scale.x, instance.scale.z);
      const bool in_view = !frustum.excludes(instance.offset, 1.2F * size);
      if (!in_view && distance > shadow_sizes * size) continue;
      const auto misses_ground = [&](const DrawnPatch* patch) {
        return patch->lag > lag_share * size && is_over(patch->box, list.eye.position + glm::dvec3(instance.offset));
      };
      if (std::ranges::any_of(unsafe, misses_ground)) continue;
      instance.scale *= plot.growth;
      const bool far = distance > batchers.front().coarsest_from() * size;
      batchers[far ? 0 : crop.variants[k]].add(instance, distance, in_view);
      list.scattered += in_view ? 1 : 0;
    }
  }
  for (Batcher& batcher : batchers) batcher.finish(list.batches);
}

bool ScatterPlots::update(const Ground& ground, const Frustum& frustum, double seconds, DrawList& list) {
  follow(ground);
  // A change of lens or of resolution comes on slowly.
  const double zoom = std::clamp(list.eye.lens.focal_length() / usual_focal_length, 0.25, 1.6);
  zoom_ = zoom_ > 0.0 && list.moving ? glm::mix(zoom_, zoom, std::min(seconds, 1.0)) : zoom;
  for (Field& field : fields_) {
    if (!list.moving) field.surveyed_from.reset();
    survey(field, list.eye.position);
  }
  bool complete = order(frustum, seconds, list);
  while (!complete && !list.moving) complete = order(frustum, seconds, list);
  std::vector<const DrawnPatch*> lagging;
  for (const DrawnPatch& patch : list.terrain.patches) {
    if (patch.lag > 0.0) lagging.push_back(&patch);
  }
  for (Field& field : fields_)
    draw(field, frustum, list.moving ? static_cast<float>(seconds / growth_seconds) : 1.0F, lagging, list);
  return complete;
}

}  // namespace stillpoint::engine
