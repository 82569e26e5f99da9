#include "graphics/scene/terrain_streamer.h"

#include <algorithm>

#include "graphics/scene/all_scatter.h"
#include "ground/lod/horizon.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t min_budget = std::size_t{16} << 20;
/// After a longer frame, the eye's last movement predicts the next too poorly, and planning ahead gains little.
constexpr double max_predicted_frame_seconds = 1.0 / 25;
/// A plan that is made ahead includes the scatter for a picture this many times as wide and high.
constexpr double frustum_margin = 1.15;
/// This rate of bintree splits takes about a third of one core.
constexpr double splits_per_second = 30000.0;

/// Whether a point above the true ground is under the drawn patches. That happens when the patches lag behind the eye
/// or behind an edit.
bool is_buried(const Ground& ground, const Selection& terrain, const Position& point) {
  const Location location = ground.shape().locate(point);
  const auto covers = [&](const DrawnPatch& patch) {
    return is_under_patch(ground.shape(), *patch.mesh, patch.stitch, location);
  };
  return !terrain.settled && std::ranges::any_of(terrain.patches, covers) &&
         location.height > ground.height(location.site) + 0.1;
}

}  // namespace

TerrainStreamer::TerrainStreamer(const Ground& ground, Executor& executor, const LodOptions& options)
    : executor_(executor), options_(options), ground_(ground) {
  if (options.rule == LodOptions::Rule::bintree) {
    bintree_.emplace(ground, options);
  } else if (options.rule != LodOptions::Rule::implicit) {
    LodOptions unculled = options;
    unculled.cull = false;
    patches_.emplace(ground, executor, unculled);
  }
  if (has_ground_cover(ground.definition())) cover_.emplace(ground, executor);
}

void TerrainStreamer::prepare(const Ground& ground) {
  wait();
  if (!scatter_) scatter_.emplace(ground, executor_);
}

void TerrainStreamer::wait() const {
  if (pending_.valid()) pending_.wait();
}

Selection TerrainStreamer::select_terrain(const Request& request, const Eye& lod_eye, double uncertainty) {
  const bool edited = !std::exchange(ground_, request.ground).is(request.ground);
  if (patches_) {
    if (edited) patches_->follow(request.ground);
    patches_->set_budget(request.nearest_body ? options_.memory_budget
                                              : std::max(options_.memory_budget / 4, min_budget));
    if (request.cutting) patches_->cut();
    return request.seconds ? patches_->update(lod_eye, *request.seconds, uncertainty) : patches_->settle(lod_eye);
  }
  if (!bintree_) return {.settled = true};
  // A still does not depend on earlier frames.
  if (!request.seconds) bintree_.emplace(request.ground, options_);
  if (edited) bintree_->follow(request.ground);
  bintree_->set_budget(request.nearest_body ? options_.triangles
                                            : std::max(options_.triangles / 4, Roam::min_triangles));
  const double seconds = request.cutting ? 0.25 : std::clamp(request.seconds.value_or(0.0), 0.005, 0.25);
  bintree_->update(lod_eye, request.seconds ? static_cast<int>(splits_per_second * seconds) : INT_MAX);
  return bintree_->selection();
}

TerrainStreamer::Plan TerrainStreamer::make_plan(const Request& request, const Eye& lod_eye,
                                                 std::optional<double> uncertainty) {
  DrawList list{.eye = request.eye,
                .terrain = select_terrain(request, lod_eye, uncertainty.value_or(0.0)),
                .realtime = request.seconds.has_value()};
  list.settled = list.terrain.settled;
  // Scatter stands on the true ground, so it is left out when heights are exaggerated. The ray caster finds its own.
  if (!request.nearest_body || options_.exaggeration != 1.0 || options_.rule == LodOptions::Rule::implicit)
    return {std::move(list)};
  if (request.for_sensors) {
    add_all_scatter(request.ground, executor_, list);
    return {std::move(list)};
  }
  const glm::dvec2 corner(uncertainty ? frustum_margin : 1.0);
  const Frustum frustum(list.eye, -corner, corner);
  const double seconds = request.cutting ? 1.0 : request.seconds.value_or(0.0);
  if (cover_) list.settled &= cover_->update(request.ground, frustum, seconds, list);
  if (!request.ground.definition().scatter.empty()) {
    if (!scatter_) scatter_.emplace(request.ground, executor_);
    ScatterList scatter{list.eye, list.terrain, list.realtime};
    list.settled &= scatter_->update(request.ground, frustum, seconds, scatter);
    list.batches = std::move(scatter.batches);
    list.scattered = scatter.scattered;
  }
  return {std::move(list)};
}

bool TerrainStreamer::plan_covers(const Eye& eye) const {
  if (glm::length(eye.position - plan_.list.eye.position) >= plan_.valid_radius) return false;
  const Frustum planned(plan_.list.eye, glm::dvec2(-frustum_margin), glm::dvec2(frustum_margin));
  const auto is_outside = [&](const glm::dvec2& corner) {
    const glm::dvec3 ray(corner * glm::dvec2(eye.lens.width, eye.lens.height), -2.0 * eye.lens.focal_length());
    return planned.excludes(eye.body_from_eye * ray, 0.0);
  };
  return std::ranges::none_of(std::array<glm::dvec2, 4>{{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}}, is_outside);
}

void TerrainStreamer::plan_ahead(Request request, const Eye& last, std::optional<Plan> old_plan) {
  Eye& eye = request.eye;
  const glm::dvec3 step = eye.position - last.position;
  uncertainty_ = std::max(0.9 * uncertainty_, 2.0 * glm::distance(step, std::exchange(step_, step)));
  uncertainty_ = std::min(uncertainty_, glm::length(step));
  eye.position = eye.position + step;
  eye.body_from_eye = eye.body_from_eye * glm::transpose(last.body_from_eye) * eye.body_from_eye;
  pending_ = std::async(std::launch::async, [this, step, uncertainty = uncertainty_, request = std::move(request),
                                             old_plan = std::move(old_plan)]() mutable {
    old_plan.reset();
    Plan plan = make_plan(request, request.eye, uncertainty);
    plan.valid_radius = 0.3 + 3.0 * glm::length(step);
    return plan;
  });
}

Selection TerrainStreamer::cull_plan(const Ground& ground, const Eye& eye) const {
  const Selection& all = plan_.list.terrain;
  if (all.bintree && plan_.valid_radius > 0.0) {
    // The bintree was culled for the predicted eye. The few triangles that this removed are cheap, so all are drawn.
    Selection whole = all;
    whole.triangles = all.bintree->indices.size() / 3;
    return whole;
  }
  if (!options_.cull || all.bintree) return all;
  const Frustum frustum(eye);
  const Horizon horizon(ground.shape(), ground.height_bounds().low, eye.position);
  Selection selection{.settled = all.settled, .coarseness = all.coarseness, .relaxed = all.relaxed};
  selection.patches.reserve(all.patches.size());
  selection.hidden.reserve(all.patches.size());
  for (const DrawnPatch& patch : all.patches) {
    if (horizon.hides(patch.box, patch.highest)) {
      ++selection.culled_horizon;
    } else if (frustum.excludes(patch.box)) {
      ++selection.culled_view;
      selection.hidden.push_back({patch.mesh, patch.box});
    } else {
      selection.patches.push_back(patch);
      selection.triangles += patch.stitch.triangles();
    }
  }
  return selection;
}

void TerrainStreamer::update(const Request& request, DrawList& list) {
  const Eye last = lod_eye_.value_or(request.eye);
  const Eye lod_eye = lod_eye_.emplace(request.frozen ? last : request.eye);
  const bool predict = request.seconds.value_or(HUGE_VAL) < max_predicted_frame_seconds && request.nearest_body &&
                       !request.frozen && !request.cutting;

  std::optional<Plan> old_plan;
  const bool late = pending_.valid() && pending_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (pending_.valid() && !(late && predict && plan_covers(request.eye)))
    old_plan = std::exchange(plan_, pending_.get());
  if (!predict || !plan_covers(request.eye)) {
    // If a plan was already made for this frame, it has advanced the morphs by the frame's time.
    Request now = request;
    if (old_plan && now.seconds) now.seconds = 0.0;
    plan_ = make_plan(now, lod_eye, std::nullopt);
  }

  list.terrain = cull_plan(request.ground, lod_eye);
  if (options_.rule == LodOptions::Rule::implicit || request.for_sensors) list.ground = request.ground;
  list.settled = plan_.list.settled;
  list.eye_buried =
      request.nearest_body && !request.frozen && is_buried(request.ground, plan_.list.terrain, request.eye.position);
  list.scattered = plan_.list.scattered;
  const glm::vec3 shift = plan_.list.eye.position - request.eye.position;
  for (const InstanceBatch& batch : plan_.list.batches) list.batches.emplace_back(batch).anchor += shift;
  for (const InstanceBatch& batch : plan_.list.ground_cover) list.ground_cover.emplace_back(batch).anchor += shift;
  list.windy = !list.ground && list.body.appearance.atmosphere;
  if (predict && !pending_.valid()) plan_ahead(request, last, std::move(old_plan));
}

}  // namespace stillpoint::engine
