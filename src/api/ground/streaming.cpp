#include "api/ground/streaming.h"

#include "base/checks.h"

namespace stillpoint {
namespace {

std::unique_ptr<engine::Executor> executor_for(const ViewOptions& options) {
  return engine::Workers{options.post_task ? 0 : engine::check_threads(options.threads), options.post_task}.executor();
}

engine::LodOptions lod_options(const ViewOptions& options) {
  engine::check_range("the memory budget in bytes", static_cast<double>(options.memory_budget), 16 << 20, 0x1p40);
  return {.pixel_error = engine::check_range("the pixel error", options.pixel_error, 0.1, 1000.0),
          .cull = options.cull,
          .morph_seconds = engine::check_range("the time of a morph", options.morph_seconds, 0.0, 60.0),
          .memory_budget = options.memory_budget};
}

}  // namespace

Streaming::Streaming(GroundSource source, const ViewOptions& options, const detail::JobRunners& runners)
    : source_(std::move(source)),
      pixel_error_(options.pixel_error),
      executor_(executor_for(options)),
      lod_(ground().drawn, *executor_, lod_options(options), runners.patches) {
  if (engine::check_range("the scatter's range", options.scatter_range, 0.0, 4.0) > 0.0)
    scatter_.emplace(ground().drawn, *executor_, options.scatter_range, runners.scatter);
}

void Streaming::update(const engine::Eye& eye, std::optional<double> seconds) {
  eye_ = eye;
  if (source_.refresh()) lod_.follow(ground().drawn);
  terrain_ = seconds ? lod_.update(eye, *seconds) : lod_.start_at(eye);
  if (!scatter_) return;
  scatter_list_.realtime = seconds.has_value();
  scatter_list_.batches.clear();
  scatter_list_.models.clear();
  scatter_list_.scattered = 0;
  scatter_loaded_ = scatter_->update(ground().drawn, engine::Frustum(eye), seconds.value_or(0.0), scatter_list_) &&
                    !scatter_->is_growing();
}

double checked_frame_time(double seconds) {
  return engine::check_range("the time since the last frame", seconds, 0.0, 1e9);
}

}  // namespace stillpoint
