#include "net/client/bots.h"

#include <iostream>

#include <fmt/format.h>

#include "cli/options/net/connection.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::app {
namespace {

struct BotsCommand : Command {
  using Command::Command;

  ConnectionOptions connection{parser};
  Option<int> count{parser, "--count", "N", integer(1, 8000), "How many bots (default: 10)"};
  Option<double> seconds{parser, "--seconds", "S", number(client::BotOptions().seconds, 0.1, 3600.0),
                         "How long to measure for, once all have joined (default: 10)"};
  Option<int> crowd{parser, "--crowd", "N", integer(1, 8000),
                    "How many bots stay together in each group (default: 31)"};
  Flag json{parser, "--json", "Print JSON"};

  void run() const {
    prepare_for_sockets();
    client::BotOptions options{connection.resolve()};
    options.client.cache.clear();
    // Guests' names must be unique, so a random part keeps these apart from the bots of another run.
    if (!connection.name) options.client.name = connection.token_file ? "bot" : "bot-" + net::random_hex(2) + "-";
    options.count = count.value_or(options.count);
    options.crowd = crowd.value_or(options.crowd);
    options.seconds = seconds.value_or(options.seconds);
    const client::BotReport report = client::run_bots(options);
    if (report.dropped > 0) note("the first to be dropped: " + report.first_reason);
    if (report.corrected > 0) note("the first to be corrected: " + report.first_correction);

    const std::array<std::pair<const char*, double>, 8> metrics{
        {{"connected", report.connected},
         {"dropped", report.dropped},
         {"corrected", report.corrected},
         {"neighbors", report.neighbors},
         {"updates_per_second", report.updates_per_second},
         {"moves_per_second", report.moves_per_second},
         {"latency_p99_ms", report.latency_p99_ms},
         {"bytes_per_client_per_second", report.bytes_per_client_per_second}}};
    for (const char* before = "{"; const auto& [key, value] : metrics) {
      const double shown = std::round(value * 10.0) / 10.0;
      std::cout << (json ? fmt::format("{}\n  \"{}\": {}", std::exchange(before, ","), key, shown)
                         : fmt::format("{:<28} {}\n", key, shown));
    }
    if (json) std::cout << "\n}\n";
  }
};

}  // namespace

void add_bots_command(const Parser& program) {
  program.add_command<BotsCommand>("bots", "Load a server with clients that walk",
                                   "--connect http://127.0.0.1:7420 --count 100 --seconds 10");
}

}  // namespace stillpoint::engine::app
