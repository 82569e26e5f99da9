#include "net/server/telemetry.h"

#include <algorithm>
#include <chrono>

#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

namespace stillpoint::engine::server {
namespace {

/// The quantiles of the tick time cover half a minute.
constexpr std::size_t kept_ticks = 600;
constexpr std::size_t paced_ticks = 100;

}  // namespace

void Telemetry::log(Level level, std::string_view event, Fields fields) const {
  if (!sink_) return;
  constexpr std::array<std::string_view, 3> levels{"info", "warning", "error"};
  const auto now = std::chrono::system_clock::now();
  const auto thousandths = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  nlohmann::ordered_json line{
      {"time", fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)), thousandths)},
      {"level", levels.at(static_cast<int>(level))},
      {"event", event}};
  for (const auto& [key, value] : fields) line[std::string(key)] = value.substr(0, 400);
  sink_(line.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace));
}

void Telemetry::record_tick(double seconds) {
  ++ticks_;
  tick_sum_ += seconds;
  last_ticks_.push_back(seconds);
  if (last_ticks_.size() > kept_ticks) last_ticks_.pop_front();
  tick_ends_.push_back(net::Clock::now());
  if (tick_ends_.size() > paced_ticks) tick_ends_.pop_front();
}

double Telemetry::pace() const {
  if (tick_ends_.empty()) return 1.0;
  // The second of slack keeps one slow tick after the start from counting.
  const double seconds =
      net::seconds_between(tick_ends_.front(), net::Clock::now()) - (tick_ends_.size() < paced_ticks ? 1.0 : 0.0);
  return std::min(static_cast<double>(tick_ends_.size()) * protocol::tick_seconds / std::max(seconds, 1e-9), 1.0);
}

std::string Telemetry::metrics(std::size_t players, std::size_t objects, std::size_t edits,
                               const std::vector<Metric>& more) const {
  std::string text;
  const auto describe = [&](std::string_view name, std::string_view type, std::string_view help) {
    text += fmt::format("# HELP stillpoint_{0} {1}\n# TYPE stillpoint_{0} {2}\n", name, help, type);
  };
  const auto add = [&](std::string_view name, auto value, std::string_view help) {
    describe(name, name.ends_with("_total") ? "counter" : "gauge", help);
    text += fmt::format("stillpoint_{} {}\n", name, value);
  };
  add("players", players, "Players who have joined and are here.");
  add("objects", objects, "Objects, the players aside.");
  add("edits", edits, "Edits of the ground, the world file's aside.");
  add("sent_bytes_total", sent_bytes, "Payload sent to clients.");
  add("messages_total", messages, "Messages from clients.");
  add("requests_total", requests, "HTTP requests.");
  add("corrections_total", corrections, "Moves that were refused.");
  add("throttled_total", throttled,
      "Times that an account had to wait, having used up its share of the server's time.");
  add("physics_seconds_total", physics_seconds, "Processor time of the physics on the server's own thread.");
  add("pace", pace(), "The speed of the world's clock over the last 100 ticks, as a share of real time.");
  add("drops_total", drops, "Clients that were closed for a fault of theirs.");
  add("saves_total", saves, "Transactions that were made durable.");
  add("failed_saves_total", failed_saves, "Transactions that failed.");
  for (const auto& [name, value, help] : more) add(name, value, help);
  describe("tick_seconds", "summary", "A tick, with its sending. Quantiles are of the last 600.");
  std::vector<double> sorted(last_ticks_.begin(), last_ticks_.end());
  std::ranges::sort(sorted);
  for (const double quantile : {0.5, 0.99, 1.0}) {
    if (sorted.empty()) break;
    const double seconds = sorted[static_cast<std::size_t>(quantile * static_cast<double>(sorted.size() - 1))];
    text += fmt::format("stillpoint_tick_seconds{{quantile=\"{}\"}} {:.6f}\n", quantile, seconds);
  }
  return text +
         fmt::format("stillpoint_tick_seconds_sum {:.6f}\nstillpoint_tick_seconds_count {}\n", tick_sum_, ticks_);
}

}  // namespace stillpoint::engine::server
