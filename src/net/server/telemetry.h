#pragma once

#include <cstdint>
#include <deque>

#include "net/server/settings.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::server {

/// The server's structured log and its metrics.
class Telemetry {
 public:
  enum class Level : std::uint8_t { info, warning, error };
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  explicit Telemetry(const Settings& settings) : sink_(settings.log) {}

  /// Writes one line of JSON. Long values are truncated.
  void log(Level level, std::string_view event, Fields fields = {}) const;
  void record_tick(double seconds);
  /// Returns how fast the world's clock has run over the last 100 ticks, as a share of real time.
  [[nodiscard]] double pace() const;

  struct Metric {
    std::string_view name;  ///< A name that ends in _total is a counter, and any other is a gauge.
    double value = 0.0;
    std::string_view help;
  };
  /// Returns all metrics in Prometheus's text format. `more` has those of the storage.
  [[nodiscard]] std::string metrics(std::size_t players, std::size_t objects, std::size_t edits,
                                    const std::vector<Metric>& more) const;

  std::uint64_t sent_bytes = 0;
  std::uint64_t messages = 0;
  std::uint64_t moves = 0;  ///< The number of messages that were moves.
  std::uint64_t requests = 0;
  std::uint64_t corrections = 0;
  std::uint64_t drops = 0;
  std::uint64_t throttled = 0;
  double physics_seconds = 0.0;
  std::uint64_t saves = 0;
  std::uint64_t failed_saves = 0;

 private:
  std::function<void(std::string_view)> sink_;
  std::deque<double> last_ticks_;
  std::deque<net::Clock::time_point> tick_ends_;
  std::uint64_t ticks_ = 0;
  double tick_sum_ = 0.0;
};

}  // namespace stillpoint::engine::server
