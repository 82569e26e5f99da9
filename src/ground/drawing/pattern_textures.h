#pragma once

#include <future>

#include "base/job_runner.h"
#include "base/thread_pool.h"
#include "ground/drawing/body_parameters.h"
#include "ground/drawing/texture_changes.h"

namespace stillpoint::engine {

/// Generates the texels of one texture that never changes.
struct PatternJob {
  using Result = std::vector<std::uint8_t>;
  enum class Pattern : std::uint8_t { details, foliage, cloud_noise, weather };

  Pattern pattern = Pattern::details;
  std::int64_t seed = 0;

  [[nodiscard]] Result run() const;
};

/// Supplies the reference shaders' textures that never change. Each takes up to a fifth of a second to generate, so
/// that is done in the background, and only when a view needs it.
class PatternTextures {
 public:
  PatternTextures(Executor& executor, JobRunner<PatternJob> runner) : executor_(executor), runner_(std::move(runner)) {}

  /// Starts to generate what the view needs, and uploads what has been finished. Unless `realtime` is set, it waits.
  /// Returns whether nothing is missing.
  bool update(const BodyView& view, bool realtime, TextureChanges& changes);
  /// Makes the next update create and fill the textures again.
  void reset();

  [[nodiscard]] bool has(PatternJob::Pattern pattern) const { return entries_.at(static_cast<int>(pattern)).uploaded; }

 private:
  struct Entry {
    std::shared_future<PatternJob::Result> texels;
    bool created = false;  ///< Whether the host has a texture of this name, which may be a placeholder.
    bool uploaded = false;
  };

  Executor& executor_;
  JobRunner<PatternJob> runner_;
  std::array<Entry, 4> entries_;
};

}  // namespace stillpoint::engine
