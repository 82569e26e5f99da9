#pragma once

#include <future>

#include "graphics/scene/cover_streamer.h"
#include "graphics/scene/draw_list.h"
#include "ground/drawing/scatter_streamer.h"
#include "ground/lod/roam.h"
#include "ground/lod/terrain_lod.h"

namespace stillpoint::engine {

/// Streams one body's terrain (patches or a bintree), its scatter and its ground cover for one eye.
///
/// A plan is the terrain and scatter selected for an eye position. While the frame rate is high, a background thread
/// makes the next frame's plan for the predicted eye. A plan has patches for the whole body, so the frame only has to
/// cull them, and a sudden turn never reveals a hole.
class TerrainStreamer {
 public:
  /// The planning thread also posts tasks to `executor`.
  TerrainStreamer(const Ground& ground, Executor& executor, const LodOptions& options);

  struct Request {
    Ground ground;
    Eye eye;
    std::optional<double> seconds;  ///< The time since the previous frame, or none for a still.
    /// Whether this is the nearest body. Other bodies get no scatter, and a smaller budget.
    bool nearest_body = true;
    bool frozen = false;       ///< Whether the patches stay as they were selected for the last eye.
    bool cutting = false;      ///< Whether new patches appear without morphing, as after a teleport.
    bool for_sensors = false;  ///< See `Display::set_for_sensors`.
  };
  /// Fills in the terrain, the scatter and the ground cover of `list`, and whether they have settled.
  void update(const Request& request, DrawList& list);

  /// Builds the scatter's models ahead of the first frame.
  void prepare(const Ground& ground);
  /// Blocks until any pending plan is ready, which makes the next frame independent of thread timing.
  void wait() const;

 private:
  struct Plan {
    DrawList list;
    /// How far the real eye may be from the planned eye, in meters. Zero unless the plan was made ahead.
    double valid_radius = 0.0;
  };

  Selection select_terrain(const Request& request, const Eye& lod_eye, double uncertainty);
  /// `uncertainty` is given only for a plan that is made ahead of its frame.
  Plan make_plan(const Request& request, const Eye& lod_eye, std::optional<double> uncertainty);
  /// Whether the current plan is valid for `eye`, which must be close to the planned eye and look within its frustum.
  [[nodiscard]] bool plan_covers(const Eye& eye) const;
  /// Starts planning for an eye that repeats its last movement and turn. The planning thread also frees `old_plan`.
  void plan_ahead(Request request, const Eye& last, std::optional<Plan> old_plan);
  [[nodiscard]] Selection cull_plan(const Ground& ground, const Eye& eye) const;

  Executor& executor_;
  LodOptions options_;
  // The planning thread owns these five members while it runs.
  Ground ground_;
  std::optional<TerrainLod> patches_;
  std::optional<Roam> bintree_;
  std::optional<ScatterStreamer> scatter_;
  std::optional<CoverStreamer> cover_;

  std::optional<Eye> lod_eye_;  ///< The eye for which the level of detail was last selected.
  glm::dvec3 step_{0.0};        ///< The eye's movement in the previous frame.
  double uncertainty_ = 0.0;    ///< How far the eye may end up from its predicted position, in meters.
  Plan plan_;
  /// Declared last, so that the thread is joined before the members that it uses are destroyed.
  std::future<Plan> pending_;
};

}  // namespace stillpoint::engine
