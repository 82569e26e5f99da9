#include "net/client/bots.h"

#include <iostream>

#include <fmt/format.h>

#include "cli/net/network.h"
#include "cli/option_values.h"
#include "cli/progress.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::app {

void run_bots(const Arguments& arguments) {
  prepare_process();
  client::BotOptions options{client_options(arguments)};
  options.client.cache.clear();
  // Guests need names that those of another run do not have.
  if (!arguments.name) options.client.name = arguments.token_file ? "bot" : "bot-" + net::random_hex(2) + "-";
  options.count = static_cast<int>(integer("--count", arguments.count, options.count, 1, 8000));
  options.crowd = static_cast<int>(integer("--crowd", arguments.crowd, options.crowd, 1, 8000));
  options.seconds = number("--seconds", arguments.seconds, options.seconds, 0.1, 3600.0);
  const client::BotReport report = client::run_bots(options);
  if (report.dropped > 0) note(arguments, "the first to be dropped: " + report.first_reason);

  const std::array<std::pair<const char*, double>, 8> figures{
      {{"connected", report.connected},
       {"dropped", report.dropped},
       {"corrected", report.corrected},
       {"neighbors", report.neighbors},
       {"updates_per_second", report.updates_per_second},
       {"moves_per_second", report.moves_per_second},
       {"latency_p99_ms", report.latency_p99_ms},
       {"bytes_per_client_per_second", report.bytes_per_client_per_second}}};
  for (const char* before = "{"; const auto& [key, value] : figures) {
    const double shown = std::round(value * 10.0) / 10.0;
    std::cout << (arguments.json ? fmt::format("{}\n  \"{}\": {}", std::exchange(before, ","), key, shown)
                                 : fmt::format("{:<28} {}\n", key, shown));
  }
  if (arguments.json) std::cout << "\n}\n";
}

}  // namespace stillpoint::engine::app
