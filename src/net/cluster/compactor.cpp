#include "net/cluster/compactor.h"

namespace stillpoint::engine::cluster {

void Compactor::update(bool holds_world) {
  using std::chrono::seconds;
  if (compaction_.valid()) {
    if (compaction_.wait_for(seconds(0)) != std::future_status::ready) return;
    try {
      compaction_.get();
      not_before_ = net::Clock::now() + seconds(1);
    } catch (const std::exception& error) {
      telemetry_.log(server::Telemetry::Level::error, "snapshot_failed", {{"reason", error.what()}});
      not_before_ = net::Clock::now() + seconds(10);
    }
  }
  // The log keeps everything since the snapshot before the last, and must still have room for an upload.
  const std::uint64_t due =
      std::min(std::max(streams_.bus().options().log_bytes, snapshot_bytes_), streams_.log_capacity() / 8);
  if (!holds_world || log_bytes_ < due || net::Clock::now() < not_before_) return;
  compaction_ = std::async(std::launch::async, [this] { archive_.compact(); });
}

}  // namespace stillpoint::engine::cluster
