#include "graphics/scene/landscape.h"

#include <algorithm>

#include "ground/lod/horizon.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t least_budget = std::size_t{16} << 20;
/// Over a longer frame, the last step says too little of the next; nor is there a hurry.
constexpr double quick_frame = 1.0 / 25;
/// A plan that is made ahead has the scatter of a picture this many times as wide and high.
constexpr double wider = 1.15;
/// Of a bintree: about a third of one core.
constexpr double splits_a_second = 30000.0;

LodOptions with_all_patches(LodOptions options) {
  options.cull = false;
  return options;
}

/// Whether a point that is above the true ground is under the patches, which are then behind the eye or behind an edit.
bool is_buried(const Ground& ground, const Selection& terrain, const Position& point) {
  const Location location = ground.shape().locate(point);
  const auto covers = [&](const DrawnPatch& patch) {
    return buries(ground.shape(), *patch.mesh, patch.stitch, location);
  };
  return !terrain.settled && std::ranges::any_of(terrain.patches, covers) &&
         location.height > ground.height(location.site) + 0.1;
}

}  // namespace

Landscape::Landscape(const Ground& ground, Executor& executor, const LodOptions& options)
    : executor_(executor), options_(options), followed_(ground) {
  if (options.rule == LodOptions::Rule::bintree) {
    bintree_.emplace(ground, options);
  } else if (options.rule != LodOptions::Rule::implicit) {
    patches_.emplace(ground, executor, with_all_patches(options));
  }
}

void Landscape::prepare(const Ground& ground) {
  wait();
  if (!scatter_) scatter_.emplace(ground, executor_);
}

void Landscape::wait() const {
  if (coming_.valid()) coming_.wait();
}

Selection Landscape::choose_terrain(const Request& request, const Eye& chooser, double doubt) {
  const bool edited = !std::exchange(followed_, request.ground).is(request.ground);
  if (patches_) {
    if (edited) patches_->follow(request.ground);
    patches_->set_budget(request.home ? options_.memory_budget : std::max(options_.memory_budget / 4, least_budget));
    if (request.cutting) patches_->cut();
    return request.seconds ? patches_->update(chooser, *request.seconds, doubt) : patches_->settle(chooser);
  }
  if (!bintree_) return {.settled = true};
  // A still does not depend on earlier frames.
  if (!request.seconds) bintree_.emplace(request.ground, options_);
  if (edited) bintree_->follow(request.ground);
  bintree_->set_budget(request.home ? options_.triangles : std::max(options_.triangles / 4, Roam::min_triangles));
  const double seconds = request.cutting ? 0.25 : std::clamp(request.seconds.value_or(0.0), 0.005, 0.25);
  bintree_->update(chooser, request.seconds ? static_cast<int>(splits_a_second * seconds) : INT_MAX);
  return bintree_->selection();
}

Landscape::Plan Landscape::make_plan(const Request& request, const Eye& chooser, std::optional<double> doubt) {
  const bool ahead = doubt.has_value();
  DrawList list{.eye = request.eye,
                .terrain = choose_terrain(request, chooser, doubt.value_or(0.0)),
                .moving = request.seconds.has_value()};
  list.settled = list.terrain.settled;
  // It stands on the true ground.
  if (request.home && !request.ground.definition().scatter.empty() && options_.exaggeration == 1.0) {
    if (!scatter_) scatter_.emplace(request.ground, executor_);
    const Frustum frustum(list.eye, glm::dvec2(ahead ? -wider : -1.0), glm::dvec2(ahead ? wider : 1.0));
    list.settled &=
        scatter_->update(request.ground, frustum, request.cutting ? 1.0 : request.seconds.value_or(0.0), list);
  }
  return {std::move(list)};
}

bool Landscape::plan_serves(const Eye& eye) const {
  if (glm::length(eye.position - plan_.list.eye.position) >= plan_.leeway) return false;
  const Frustum planned(plan_.list.eye, glm::dvec2(-wider), glm::dvec2(wider));
  return std::ranges::none_of(
      std::array<glm::dvec2, 4>{{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}}}, [&](const glm::dvec2& corner) {
        const glm::dvec3 ray(corner * glm::dvec2(eye.lens.width, eye.lens.height), -2.0 * eye.lens.focal_length());
        return planned.excludes(eye.body_from_eye * ray, 0.0);
      });
}

void Landscape::plan_ahead(Request request, const Eye& last, std::optional<Plan> spent) {
  Eye& eye = request.eye;
  const glm::dvec3 step = eye.position - last.position;
  doubt_ = std::max(0.9 * doubt_, 2.0 * glm::distance(step, std::exchange(step_, step)));
  doubt_ = std::min(doubt_, glm::length(step));
  eye.position = eye.position + step;
  eye.body_from_eye = eye.body_from_eye * glm::transpose(last.body_from_eye) * eye.body_from_eye;
  coming_ = std::async(std::launch::async,
                       [this, step, doubt = doubt_, request = std::move(request), spent = std::move(spent)]() mutable {
                         spent.reset();
                         Plan plan = make_plan(request, request.eye, doubt);
                         plan.leeway = 0.3 + 3.0 * glm::length(step);
                         return plan;
                       });
}

Selection Landscape::culled(const Ground& ground, const Eye& eye) const {
  const Selection& all = plan_.list.terrain;
  if (all.bintree && plan_.leeway > 0.0) {
    // It was culled for another eye, and the few triangles that that left out cost little to draw.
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

void Landscape::fill(const Request& request, DrawList& list) {
  const Eye last = chooser_.value_or(request.eye);
  const Eye chooser = chooser_.emplace(request.frozen ? last : request.eye);
  const bool quick =
      request.seconds.value_or(HUGE_VAL) < quick_frame && request.home && !request.frozen && !request.cutting;

  std::optional<Plan> spent;
  const bool late = coming_.valid() && coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  if (coming_.valid() && !(late && quick && plan_serves(request.eye))) spent = std::exchange(plan_, coming_.get());
  if (!quick || !plan_serves(request.eye)) {
    // A plan that was made for this frame has used its time.
    Request now = request;
    if (spent && now.seconds) now.seconds = 0.0;
    plan_ = make_plan(now, chooser, std::nullopt);
  }

  list.terrain = culled(request.ground, chooser);
  if (options_.rule == LodOptions::Rule::implicit) list.ground = request.ground;
  list.settled = plan_.list.settled;
  list.eye_buried =
      request.home && !request.frozen && is_buried(request.ground, plan_.list.terrain, request.eye.position);
  list.scattered = plan_.list.scattered;
  const glm::vec3 shift = plan_.list.eye.position - request.eye.position;
  for (const Batch& batch : plan_.list.batches) list.batches.emplace_back(batch).anchor += shift;
  if (quick && !coming_.valid()) plan_ahead(request, last, std::move(spent));
}

}  // namespace stillpoint::engine
