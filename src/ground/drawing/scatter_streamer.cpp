#include "ground/drawing/scatter_streamer.h"

#include <algorithm>

#include "ground/drawing/instance_batcher.h"
#include "ground/lod/cell_bounds.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {
namespace {

/// The focal length, in pixels, of a picture with 720 rows and a field of view of 60 degrees.
constexpr double reference_focal_length = 623.5;
/// Chunks are kept in every direction for a lens of up to this many times the reference focal length.
constexpr double all_around_zoom = 1.6;
/// A picture with more rows than this gets no more scatter.
constexpr double max_rows = 1152.0;
/// The most chunks that one rule keeps beyond those all around the eye.
constexpr int max_distant_chunks = 3000;
/// The range within which every instance is drawn is at most this many spacings, however large the instances are.
constexpr double full_spacings = 110.0;
/// An instance out of view is kept for its shadow within this many times its size.
constexpr float shadow_sizes = 8.0F;
constexpr double growth_seconds = 0.5;
constexpr int max_pending = 48;
/// Terrain has priority, so while patches are loading, chunks are limited to a part of the workers' time.
constexpr double chunks_per_second_while_loading = 190.0;
/// An instance is hidden on a patch that may be off the ground by more than this fraction of the instance's size.
constexpr double max_lag_fraction = 0.1;

/// Plants that grow taller than this many meters form a canopy, which must stay closed as they thin out.
constexpr double min_canopy_height = 15.0;

float flexibility_of(ScatterKind kind) {
  using enum ScatterKind;
  if (kind == rock || kind == cactus || kind == model) return 0.0F;
  return kind == bush || kind == scrub || kind == palm ? 0.05F : 0.022F;
}

bool overlap(const Cell& a, const Cell& b) {
  const int level = std::min(a.level, b.level);
  return a.ancestor(level) == b.ancestor(level);
}

/// Whether a point is directly above or below a box.
bool is_over(const Box& box, const Position& point) {
  const glm::dvec3 local = glm::abs((point - box.center) * box.axes);
  return local.x <= box.half_size.x && local.y <= box.half_size.y;
}

}  // namespace

ScatterStreamer::ScatterStreamer(Ground ground, Executor& executor, double range_factor, JobRunner<ScatterJob> runner)
    : ground_(std::move(ground)), executor_(executor), runner_(std::move(runner)) {
  const Shape& shape = ground_.shape();
  rules_.resize(ground_.definition().scatter.size());
  for (int index = 0; index < std::ssize(rules_); ++index) {
    const ScatterRule& rule = ground_.definition().scatter[index];
    RuleState& state = rules_[index];
    for (int variant = 0; variant < variants_of(rule); ++variant) state.models.push_back(scatter_model(rule, variant));
    // The smallest rocks disappear at three pixels, and plants begin to thin out at nine.
    const bool rock = rule.kind == ScatterKind::rock;
    const double range = reference_focal_length * (rock ? rule.size.low / 3 : (rule.size.low + rule.size.high) / 18);
    state.range = range_factor * std::min(range, full_spacings * rule.spacing);
    state.id = {rule.kind, rule.models ? index : -1};
    state.largest = rule.size.high;
    state.level = ScatterGenerator(ground_, index).slot_level();
    while (state.level > 0 && shape.cell_width(state.level) < state.range / 3) --state.level;
    const int tiers = rock ? static_cast<int>(std::log2(rule.size.high / rule.size.low)) + 1 : 2;
    state.tiers = std::min({tiers, 5, state.level + 1});
  }
}

ScatterChunk ScatterJob::run() const {
  const Shape& shape = ground.shape();
  const double lowest = std::ldexp(0.25, -2 * tier);
  std::vector<ScatterInstance> placed =
      scatter_in(ground, {&rule, 1}, cell, {tier + 1 < tiers ? lowest : 0.0, 4.0 * lowest});
  std::ranges::sort(placed, {}, &ScatterInstance::rank);
  ScatterChunk data;
  glm::dvec3 sum(0.0);
  for (const ScatterInstance& source : placed) sum += shape.point({source.site, source.height});
  data.anchor = Position{} + sum / std::max(static_cast<double>(placed.size()), 1.0);
  for (const ScatterInstance& source : placed) {
    Instance& instance = data.instances.emplace_back(instance_of(shape, source, data.anchor));
    instance.range = static_cast<float>(1.0 / std::sqrt(std::max(source.rank, lowest)));
    data.variants.push_back(static_cast<std::uint8_t>(source.variant));
    data.largest = std::max({data.largest, instance.scale.x, instance.scale.z});
    data.radius = std::max(data.radius, glm::length(instance.offset) + 1.2F * data.largest);
  }
  return data;
}

void ScatterStreamer::invalidate_edited(const Ground& ground) {
  if (ground.is(ground_)) return;
  const terrain::EditIndex changes = ground.differences(ground_);
  ground_ = ground;
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    for (auto& [cell, chunk] : rules_[rule].chunks) {
      terrain::Area area = terrain::Area::around(ground.shape(), cell);
      area.radius += ground.definition().scatter[rule].size.high;
      chunk.stale |= changes.meets(area);
    }
  }
}

void ScatterStreamer::select_chunks(RuleState& state, const Eye& eye) const {
  const double range = state.range * range_scale_;
  if (const std::optional<Eye>& last = state.selected_from; last && range <= state.selected_range) {
    const bool moved =
        glm::length(eye.position - last->position) >= 0.1 * std::min(range, state.range * all_around_zoom);
    const double turn = glm::distance(eye.body_from_eye[2], last->body_from_eye[2]) +
                        glm::distance(eye.body_from_eye[0], last->body_from_eye[0]) / range_scale_;
    const bool changed_view = turn > 0.1 * eye.lens.fov * radians_per_degree || eye.lens.fov > 1.2 * last->lens.fov;
    if (!moved && !(range_scale_ > all_around_zoom && changed_view)) return;
  }
  state.selected_from = eye;
  state.selected_range = 1.05 * range;
  state.max_range = state.selected_range;
  while (!mark_chunks(state, eye, state.max_range)) state.max_range *= 0.7;
  std::erase_if(state.chunks, [](const auto& entry) { return !entry.second.wanted; });
}

bool ScatterStreamer::mark_chunks(RuleState& state, const Eye& eye, double range) const {
  for (auto& [cell, chunk] : state.chunks) chunk.wanted = false;
  const Shape& shape = ground_.shape();
  const double around = std::min(range, 1.05 * state.range * all_around_zoom);
  const double slack = 0.1 * around;
  const Location below = shape.locate(eye.position);
  if (below.height - ground_.height_bounds().high > std::ldexp(range, state.tiers) + slack) return true;
  const double height = shape.contains(below.site) ? ground_.height(below.site) : ground_.height_bounds().high;
  const Frustum wide(eye, glm::dvec2(-1.5), glm::dvec2(1.5));
  HeightTiles tiles(ground_, 256);
  int distant = 0;
  const auto select_chunk = [&](const Cell& cell) {
    const Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
    const double radius = 0.87 * shape.cell_width(cell.level);
    const double across = std::max(glm::distance(middle.at, below.site.at) - radius, 0.0);
    // The cell's ground may be higher than the ground under the eye. Allow for a slope of 1.
    const double down = std::max(below.height - height - across - 2.0 * radius, 0.0);
    const int tier = state.level - cell.level;
    const double factor = std::ldexp(1.0, std::min(tier + 1, state.tiers));
    Position center = shape.position({middle, height});
    if (std::hypot(across, down) > around * factor + slack) {
      if (range == around || across > range * factor || distant > max_distant_chunks) return false;
      const Box box = likely_box(tiles, cell, state.largest + slack / 10);
      if (box.distance_to(eye.position) > range * factor + slack || wide.excludes(box)) return false;
      center = box.center;
      distant += tier < state.tiers ? 1 : 0;
    }
    if (tier >= state.tiers) return tier > 0;
    Chunk& chunk = state.chunks[cell];
    chunk.center = center;
    chunk.radius = radius;
    chunk.wanted = true;
    return tier > 0;
  };
  for (int face = 0; face < shape.faces(); ++face) walk_cells(Cell{face}, select_chunk);
  return distant <= max_distant_chunks;
}

bool ScatterStreamer::request_chunks(const Frustum& frustum, double seconds, const ScatterList& list) {
  struct Request {
    double priority;
    int rule;
    Cell cell;
  };
  const glm::dmat3 axes = axes_around(ground_.shape().up(ground_.shape().locate(list.eye.position).site));
  std::vector<Request> requests;
  int pending = 0;
  for (int rule = 0; rule < std::ssize(rules_); ++rule) {
    const double shadow_range = shadow_sizes * ground_.definition().scatter[rule].size.high;
    for (auto& [cell, chunk] : rules_[rule].chunks) {
      if (chunk.pending.valid() &&
          (!list.realtime || chunk.pending.wait_for(std::chrono::seconds(0)) == std::future_status::ready))
        chunk.data = std::make_shared<const ScatterChunk>(chunk.pending.get());
      pending += chunk.pending.valid() ? 1 : 0;
      if (chunk.pending.valid() || !chunk.stale) continue;
      const double distance = glm::length(chunk.center - list.eye.position);
      // The chunk's ground may be as far above or below the estimate as the chunk is from the eye.
      const Box column{chunk.center, axes, {chunk.radius, chunk.radius, distance + chunk.radius}};
      const bool needed = distance < chunk.radius + shadow_range || !frustum.excludes(column) ||
                          chunk.radius * ground_.shape().curvature() > 0.01;
      // In real time, chunks out of view load too, at a lower priority, because the eye may turn toward them.
      if (needed || list.realtime) requests.push_back({distance / chunk.radius * (needed ? 1.0 : 100.0), rule, cell});
    }
  }
  const bool complete = pending == 0 && requests.empty();
  std::ranges::sort(requests, {}, &Request::priority);
  const int limit = list.terrain.settled
                        ? max_pending
                        : std::clamp(static_cast<int>(seconds * chunks_per_second_while_loading), 1, max_pending);
  if (list.realtime) requests.resize(std::min<std::size_t>(requests.size(), std::max(limit - pending, 0)));
  for (const Request& next : requests) {
    const RuleState& state = rules_[next.rule];
    Chunk& chunk = rules_[next.rule].chunks.at(next.cell);
    chunk.stale = false;
    const ScatterJob job{ground_, next.rule, next.cell, state.level - next.cell.level, state.tiers};
    chunk.pending = start_job(executor_, runner_, job);
  }
  return complete;
}

void ScatterStreamer::add_batches(RuleState& state, const Frustum& frustum, float growth_step,
                                  std::span<const DrawnPatch* const> lagging, ScatterList& list) const {
  const auto range = static_cast<float>(std::min(state.range * range_scale_, state.max_range));
  // A world's own variants may look nothing alike.
  const bool are_alike = state.id.rule < 0 || state.models.size() == 1;
  const std::size_t first = list.batches.size();
  std::vector<InstanceBatcher> batchers;
  batchers.reserve(state.models.size());
  for (const auto& model : state.models) batchers.emplace_back(model, list.eye.lens.focal_length(), range);
  for (auto& [cell, chunk] : state.chunks) {
    if (!chunk.data) continue;
    chunk.growth = std::min(chunk.growth + growth_step, 1.0F);
    const ScatterChunk& data = *chunk.data;
    if (data.instances.empty()) continue;
    const glm::vec3 anchor = data.anchor - list.eye.position;
    const float nearest = std::max(glm::length(anchor) - data.radius, 0.0F);
    if (nearest > shadow_sizes * data.largest && frustum.excludes(anchor, data.radius)) continue;
    const auto count = static_cast<int>(
        std::ranges::partition_point(data.instances, [&](const Instance& one) { return one.range * range > nearest; }) -
        data.instances.begin());
    std::vector<const DrawnPatch*> lagging_here;
    for (const DrawnPatch* patch : lagging) {
      if (overlap(patch->mesh->cell, cell)) lagging_here.push_back(patch);
    }
    if (are_alike && count > 0 && lagging_here.empty() && nearest > batchers.front().coarsest_from() * data.largest) {
      // At this distance, the coarsest level of one variant serves for all, so the chunk needs no per-instance work.
      const auto& model = state.models.front();
      const auto coarsest = static_cast<int>(model->errors.size()) - 1;
      const std::shared_ptr<const std::vector<Instance>> instances(chunk.data, &data.instances);
      list.batches.push_back(
          {model, coarsest, instances, count, anchor, data.radius, nearest, data.largest, range, chunk.growth});
      list.models.push_back(state.id);
      list.scattered += count;
      continue;
    }
    const bool all_in_view = frustum.depth_of(anchor) > data.radius;
    for (int k = 0; k < count; ++k) {
      Instance instance = data.instances[k];
      instance.offset += anchor;
      const float distance = glm::length(instance.offset);
      if (distance > instance.range * range) continue;
      const float size = std::max(instance.scale.x, instance.scale.z);
      const bool in_view = all_in_view || !frustum.excludes(instance.offset, 1.2F * size);
      if (!in_view && distance > shadow_sizes * size) continue;
      const auto is_off_ground = [&](const DrawnPatch* patch) {
        return patch->lag > max_lag_fraction * size &&
               is_over(patch->box, list.eye.position + glm::dvec3(instance.offset));
      };
      if (std::ranges::any_of(lagging_here, is_off_ground)) continue;
      instance.scale *= chunk.growth;
      const bool is_distant = are_alike && distance > batchers.front().coarsest_from() * size;
      batchers[is_distant ? 0 : data.variants[k]].add(instance, distance, in_view);
      list.scattered += in_view ? 1 : 0;
    }
  }
  for (int variant = 0; variant < std::ssize(batchers); ++variant) {
    batchers[variant].finish(list.batches);
    list.models.resize(list.batches.size(), {state.id.kind, state.id.rule, variant});
  }
  for (InstanceBatch& batch : std::span(list.batches).subspan(first)) {
    batch.flexibility = flexibility_of(state.id.kind);
    batch.max_spread = batch.flexibility > 0.0F && state.largest > min_canopy_height ? 2.0F : 1.0F;
  }
}

bool ScatterStreamer::update(const Ground& ground, const Frustum& frustum, double seconds, ScatterList& list) {
  invalidate_edited(ground);
  // In real time, the ranges follow a change of lens or resolution gradually.
  const Lens& lens = list.eye.lens;
  const double zoom =
      std::max(lens.focal_length() * std::min(max_rows / lens.height, 1.0) / reference_focal_length, 0.25);
  range_scale_ = range_scale_ > 0.0 && list.realtime ? glm::mix(range_scale_, zoom, std::min(seconds, 1.0)) : zoom;
  for (RuleState& state : rules_) {
    if (!list.realtime) state.selected_from.reset();
    select_chunks(state, list.eye);
  }
  bool complete = request_chunks(frustum, seconds, list);
  while (!complete && !list.realtime) complete = request_chunks(frustum, seconds, list);
  std::vector<const DrawnPatch*> lagging;
  for (const DrawnPatch& patch : list.terrain.patches) {
    if (patch.lag > 0.0) lagging.push_back(&patch);
  }
  for (RuleState& state : rules_)
    add_batches(state, frustum, list.realtime ? static_cast<float>(seconds / growth_seconds) : 1.0F, lagging, list);
  return complete;
}

bool ScatterStreamer::is_growing() const {
  return std::ranges::any_of(rules_, [](const RuleState& state) {
    return std::ranges::any_of(state.chunks,
                               [](const auto& entry) { return entry.second.data && entry.second.growth < 1.0F; });
  });
}

}  // namespace stillpoint::engine
