#pragma once

#include <future>

#include "graphics/scene/scatter_plots.h"
#include "ground/lod/roam.h"
#include "ground/lod/terrain_lod.h"

namespace stillpoint::engine {

/// One body's patches, or its bintree, and its scatter for one eye.
///
/// While frames are quick, another thread plans each during the one before, for where the eye is heading. A plan has
/// patches for the whole body, so all that is left for the frame is to cull them, and no turn can find a hole.
class Landscape {
 public:
  /// The executor is also given tasks from that thread.
  Landscape(const Ground& ground, Executor& executor, const LodOptions& options);

  struct Request {
    Ground ground;
    Eye eye;
    std::optional<double> seconds;  ///< Since the last frame. None for a still.
    bool home = true;               ///< Another body has no scatter, and a smaller budget.
    bool frozen = false;            ///< Whether the patches stay those of the last eye.
    bool cutting = false;           ///< Whether all comes in at once, as after a jump.
  };
  /// Gives a list its terrain, its scatter and whether those are settled.
  void fill(const Request& request, DrawList& list);

  /// Makes the scatter's models now.
  void prepare(const Ground& ground);
  /// For the plan that is being made, so that the next frame does not depend on how quick that is.
  void wait() const;

 private:
  struct Plan {
    DrawList list;
    double leeway = 0.0;  ///< How far from its eye another may be. Zero unless it was made ahead.
  };

  Selection choose_terrain(const Request& request, const Eye& chooser, double doubt);
  /// With a `doubt`, it is made ahead.
  Plan make_plan(const Request& request, const Eye& chooser, std::optional<double> doubt);
  [[nodiscard]] bool plan_serves(const Eye& eye) const;
  void plan_ahead(Request request, const Eye& last, std::optional<Plan> spent);
  [[nodiscard]] Selection culled(const Ground& ground, const Eye& eye) const;

  Executor& executor_;
  LodOptions options_;
  // These four are the planning thread's while it runs.
  Ground followed_;
  std::optional<TerrainLod> patches_;
  std::optional<Roam> bintree_;
  std::optional<ScatterPlots> scatter_;

  std::optional<Eye> chooser_;
  glm::dvec3 step_{0.0};  ///< The eye's last.
  double doubt_ = 0.0;    ///< How far from where it is heading the eye may turn out to be.
  Plan plan_;
  std::future<Plan> coming_;  ///< Last, so that it ends before what it uses does.
};

}  // namespace stillpoint::engine
