#include <csignal>
#include <iostream>
#include <sstream>

#include "cli/net/network.h"
#include "cli/option_values.h"
#include "cli/progress.h"
#include "net/server/server.h"
#include "world/file/world_file.h"

#ifdef STILLPOINT_CLUSTER
#include "net/cluster/node.h"
#endif

namespace stillpoint::engine::app {
namespace {

std::atomic<server::Server*> running = nullptr;

void on_signal(int number) {
  if (server::Server* const server = running) server->stop();
  // A second one ends it at once.
  std::signal(number, SIG_DFL);
}

}  // namespace

void run_serve(const Arguments& arguments) {
  prepare_process();
  server::Settings settings = server::settings_for(arguments.world, world_encoding(arguments));
  if (arguments.db) settings.database = *arguments.db;
  settings.accept_new_ground = arguments.accept_new_ground;
  settings.listen = arguments.listen.value_or(settings.listen);
  settings.public_url = arguments.public_url.value_or("");
  settings.allowed_origins = arguments.allowed_origins;
  settings.certificate = arguments.tls_cert.value_or("");
  settings.key = arguments.tls_key.value_or("");
  settings.no_tls = arguments.no_tls;
  settings.bandwidth = number("--bandwidth", arguments.bandwidth, settings.bandwidth, 1000.0, 1e6);
  settings.log = [quiet = arguments.quiet](std::string_view line) {
    if (!quiet || line.find(R"("level":"info")") == std::string_view::npos) std::cerr << std::string(line) + '\n';
  };
#ifdef STILLPOINT_CLUSTER
  if (const std::optional<cluster::Options> options = cluster_options(arguments)) {
    if (arguments.db)
      note(arguments, "with --nats, the world is kept there and not in --db: `stillpoint migrate` moves it");
    settings.storage = [options = *options](net::Loop& loop, server::Records& records) {
      return std::make_unique<cluster::Node>(options, loop, records);
    };
  }
#endif
  std::istringstream text(settings.world_text);
  World world = read_world(text, arguments.world, simd_of(arguments));
  for (const std::string& warning : world.models.warnings()) warn(warning);
  Simulation simulation(world);
  server::Server server(world, simulation, std::move(settings));

  running = &server;
  const std::shared_ptr<void> reset(nullptr, [](void* /*none*/) { running = nullptr; });
  std::signal(SIGTERM, on_signal);
  std::signal(SIGINT, on_signal);
  std::cout << "listening on " << server.url() << '\n' << std::flush;
  server.run();
}

}  // namespace stillpoint::engine::app
