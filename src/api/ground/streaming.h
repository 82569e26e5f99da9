#pragma once

#include "api/ground/state.h"
#include "ground/drawing/pattern_textures.h"
#include "ground/drawing/scatter_streamer.h"
#include "ground/lod/terrain_lod.h"
#include "stillpoint/view.h"

namespace stillpoint {

/// Says where the background jobs of a `View` or a `Scenery` run. The JavaScript package sends them to Web Workers.
struct detail::JobRunners {
  engine::JobRunner<engine::PatchJob> patches = engine::run_here<engine::PatchJob>;
  engine::JobRunner<engine::ScatterJob> scatter = engine::run_here<engine::ScatterJob>;
  engine::JobRunner<engine::PatternJob> patterns = engine::run_here<engine::PatternJob>;

  /// Makes a `View` or a `Scenery` that uses these runners. `latest` returns the ground to show.
  template <class Streamer, class Options>
  [[nodiscard]] std::unique_ptr<Streamer> make(const Options& options, std::function<Ground()> latest) const {
    return std::unique_ptr<Streamer>(new Streamer(options, std::move(latest), *this));
  }
};

/// What a `View` and a `Scenery` have in common: the patches and the scatter of a changing ground, for a moving eye.
class Streaming {
 public:
  Streaming(GroundSource source, const ViewOptions& options, const detail::JobRunners& runners);

  /// Selects the next frame. If `seconds` is empty, it waits for everything.
  void update(const engine::Eye& eye, std::optional<double> seconds);

  [[nodiscard]] GroundSource& source() { return source_; }
  [[nodiscard]] const GroundState& ground() const { return source_.current(); }
  [[nodiscard]] engine::Executor& executor() const { return *executor_; }
  [[nodiscard]] const engine::Selection& terrain() const { return terrain_; }
  [[nodiscard]] const engine::ScatterList& scatter() const { return scatter_list_; }

  /// Sets a frame's `settled`, `coarseness` and `allowed_error`.
  template <class Frame>
  void report(Frame& frame) const {
    frame.settled = terrain_.settled && scatter_loaded_;
    frame.coarseness = terrain_.coarseness;
    frame.allowed_error = pixel_error_ * terrain_.relaxed;
  }

 private:
  GroundSource source_;
  double pixel_error_;
  std::unique_ptr<engine::Executor> executor_;
  engine::TerrainLod lod_;
  std::optional<engine::ScatterStreamer> scatter_;
  engine::Eye eye_;
  engine::Selection terrain_;
  engine::ScatterList scatter_list_{eye_, terrain_};
  bool scatter_loaded_ = true;
};

/// Checks the seconds that a host gives to `update`.
double checked_frame_time(double seconds);

}  // namespace stillpoint
