#pragma once

#include <cstdint>
#include <deque>

#include "net/server/settings.h"

namespace stillpoint::engine::server {

/// What an operator sees: the log and the metrics.
class Records {
 public:
  enum class Level : std::uint8_t { info, warning, error };
  using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  explicit Records(const Settings& settings) : sink_(settings.log) {}

  void log(Level level, std::string_view event, Fields fields = {}) const;
  void note_tick(double seconds);

  struct Gauges {
    std::size_t players = 0;
    std::size_t objects = 0;
    std::size_t edits = 0;
  };
  struct Metric {
    std::string_view name;  ///< A counter's ends in _total.
    double value = 0.0;
    std::string_view help;
  };
  /// In Prometheus's text format.
  [[nodiscard]] std::string metrics(const Gauges& gauges, const std::vector<Metric>& more) const;

  std::uint64_t sent_bytes = 0;
  std::uint64_t messages = 0;
  std::uint64_t moves = 0;  ///< Of those.
  std::uint64_t requests = 0;
  std::uint64_t corrections = 0;
  std::uint64_t drops = 0;
  std::uint64_t saves = 0;
  std::uint64_t failed_saves = 0;

 private:
  std::function<void(std::string_view)> sink_;
  std::deque<double> last_ticks_;
  std::uint64_t ticks_ = 0;
  double tick_sum_ = 0.0;
};

}  // namespace stillpoint::engine::server
