#include "graphics/scene/cover_streamer.h"

#include <algorithm>

#include "base/job_runner.h"
#include "ground/drawing/instance_batcher.h"

namespace stillpoint::engine {
namespace {

constexpr int cover_tiers = 4;
/// The first tier's slots are this many meters apart.
constexpr double slot_spacing = 0.2;
/// The first tier begins to thin out at this many meters for each pixel of focal length, within `first_tier_ranges`.
constexpr double range_per_focal_length = 7.5 / 623.5;
constexpr Range first_tier_ranges{3.5, 9.0};
constexpr double cover_growth_seconds = 0.4;
/// No part of a tuft of scale 1 is farther than this from its root, before it is spread.
constexpr float tuft_reach = 1.1F;

struct CoverJob {
  using Result = CoverChunk;

  Ground ground;
  Cell cell;
  int side = 0;

  [[nodiscard]] CoverChunk run() const { return place_cover(ground, cell, side); }
};

/// Whether the terrain that is drawn in a cell is so coarse that its cover would float or be buried.
bool terrain_lags(const Selection& terrain, const Cell& cell) {
  return std::ranges::any_of(terrain.patches, [&](const DrawnPatch& patch) {
    if (patch.lag < 0.2) return false;
    const int level = std::min(cell.level, patch.mesh->cell.level);
    return cell.ancestor(level) == patch.mesh->cell.ancestor(level);
  });
}

}  // namespace

CoverStreamer::CoverStreamer(Ground ground, Executor& executor) : ground_(std::move(ground)), executor_(executor) {
  while (ground_.shape().cell_width(level_) > 32.0 * slot_spacing) ++level_;
  side_ = static_cast<int>(std::lround(ground_.shape().cell_width(level_) / slot_spacing));
}

void CoverStreamer::invalidate_edited(const Ground& ground) {
  if (ground.is(ground_)) return;
  const terrain::EditIndex changes = ground.differences(ground_);
  ground_ = ground;
  for (auto& [cell, chunk] : chunks_) {
    terrain::Area area = terrain::Area::around(ground.shape(), cell);
    area.radius += tuft_reach;
    chunk.stale |= changes.meets(area);
  }
}

void CoverStreamer::select_chunks(const Eye& eye, double range) {
  for (auto& [cell, chunk] : chunks_) chunk.wanted = false;
  const Shape& shape = ground_.shape();
  const Location below = shape.locate(eye.position);
  const double farthest = std::ldexp(range, cover_tiers);
  const bool in_reach = shape.contains(below.site) && below.height - ground_.height_bounds().high < farthest;
  const double height = in_reach ? ground_.height(below.site) : -HUGE_VAL;
  const auto select_chunk = [&](const Cell& cell) {
    const Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
    const double across = std::max(glm::distance(middle.at, below.site.at) - 0.87 * shape.cell_width(cell.level), 0.0);
    // The cell's ground may be higher than the ground under the eye. Allow for a slope of 1.
    const double down = std::max(below.height - height - across - shape.cell_width(cell.level), 0.0);
    const int tier = level_ - cell.level;
    if (std::hypot(across, down) > std::min(std::ldexp(range, tier + 1), farthest)) return false;
    if (tier >= cover_tiers) return true;
    Chunk& chunk = chunks_[cell];
    chunk.center = shape.position({middle, height}) - eye.position;
    chunk.wanted = true;
    return tier > 0;
  };
  for (int face = 0; below.height - height < 2.0 * farthest && face < shape.faces(); ++face)
    walk_cells(Cell{face}, select_chunk);
  std::erase_if(chunks_, [](const auto& entry) { return !entry.second.wanted; });
}

bool CoverStreamer::request_chunks(const Frustum& frustum, const DrawList& list) {
  const Shape& shape = ground_.shape();
  const glm::dmat3 axes = axes_around(shape.up(shape.locate(list.eye.position).site));
  std::vector<std::pair<double, Cell>> requests;
  int pending = 0;
  for (auto& [cell, chunk] : chunks_) {
    if (chunk.pending.valid() &&
        (!list.realtime || chunk.pending.wait_for(std::chrono::seconds(0)) == std::future_status::ready))
      chunk.data = chunk.pending.get();
    pending += chunk.pending.valid() ? 1 : 0;
    if (chunk.pending.valid() || !chunk.stale) continue;
    const double radius = 0.87 * shape.cell_width(cell.level) + 2.0 * tuft_reach;
    const double distance = glm::length(chunk.center);
    const Box column{list.eye.position + glm::dvec3(chunk.center), axes, {radius, radius, distance + radius}};
    const bool needed = !frustum.excludes(column);
    // In real time, chunks out of view load too, at a lower priority, because the eye may turn toward them.
    if (needed || list.realtime) requests.emplace_back(distance / radius * (needed ? 1.0 : 100.0), cell);
  }
  const bool complete = pending == 0 && requests.empty();
  std::ranges::sort(requests);
  // Terrain has priority on the workers.
  const int limit = list.terrain.settled ? 16 : list.terrain.coarseness < 1.5 ? 2 : 0;
  if (list.realtime) requests.resize(std::min<std::size_t>(requests.size(), std::max(limit - pending, 0)));
  for (const auto& [priority, cell] : requests) {
    Chunk& chunk = chunks_.at(cell);
    chunk.stale = false;
    chunk.pending = start_job(executor_, JobRunner<CoverJob>(run_here<CoverJob>), CoverJob{ground_, cell, side_});
  }
  return complete;
}

void CoverStreamer::add_batches(const Frustum& frustum, double range, float growth_step, DrawList& list) {
  const auto first_range = static_cast<float>(range);
  std::vector<InstanceBatcher> batchers;
  batchers.reserve(cover_kinds);
  for (int kind = 0; kind < cover_kinds; ++kind)
    batchers.emplace_back(cover_model(static_cast<CoverKind>(kind)), range / range_per_focal_length, first_range);
  for (auto& [cell, chunk] : chunks_) {
    if (!chunk.data || (chunk.growth == 0.0F && list.realtime && terrain_lags(list.terrain, cell))) continue;
    chunk.growth = std::min(chunk.growth + growth_step, 1.0F);
    const CoverChunk& data = *chunk.data;
    const glm::vec3 anchor = data.anchor - list.eye.position;
    if (data.instances.empty() || frustum.excludes(anchor, data.radius + 4.0F * tuft_reach)) continue;
    const auto tier_factor = static_cast<float>(1 << (level_ - cell.level));
    const float least_range = (glm::length(anchor) - data.radius) / (first_range * tier_factor);
    for (std::size_t k = 0; k < data.instances.size() && data.instances[k].range > least_range; ++k) {
      Instance instance = data.instances[k];
      instance.offset += anchor;
      instance.range *= tier_factor;
      const float distance = glm::length(instance.offset);
      if (distance > instance.range * first_range || frustum.excludes(instance.offset, tuft_reach * instance.scale.x))
        continue;
      instance.scale *= chunk.growth;
      batchers[static_cast<int>(data.kinds[k])].add(instance, distance, true);
    }
  }
  for (int kind = 0; kind < cover_kinds; ++kind) {
    const std::size_t first = list.ground_cover.size();
    batchers[kind].finish(list.ground_cover);
    for (InstanceBatch& batch : std::span(list.ground_cover).subspan(first)) {
      batch.upright = !lies_flat(static_cast<CoverKind>(kind));
      batch.flexibility = batch.upright ? 0.3F : 0.0F;
      batch.max_spread = is_grass(static_cast<CoverKind>(kind)) ? 3.0F : 1.0F;
    }
  }
  std::ranges::stable_sort(list.ground_cover, {}, &InstanceBatch::nearest);
}

bool CoverStreamer::update(const Ground& ground, const Frustum& frustum, double seconds, DrawList& list) {
  invalidate_edited(ground);
  const double range =
      std::clamp(range_per_focal_length * list.eye.lens.focal_length(), first_tier_ranges.low, first_tier_ranges.high);
  select_chunks(list.eye, range);
  if (chunks_.empty()) return true;
  bool complete = request_chunks(frustum, list);
  while (!complete && !list.realtime) complete = request_chunks(frustum, list);
  add_batches(frustum, range, list.realtime ? static_cast<float>(seconds / cover_growth_seconds) : 1.0F, list);
  return complete;
}

}  // namespace stillpoint::engine
