#include <csignal>
#include <iostream>
#include <sstream>

#include "cli/options/net/connection.h"
#include "cli/progress.h"
#include "net/server/server.h"
#include "world/file/world_file.h"

#ifdef STILLPOINT_CLUSTER
#include "cli/options/cluster/cluster.h"
#include "net/cluster/node.h"
#endif

namespace stillpoint::engine::app {
namespace {

/// The server that a signal stops. It is null while none is running.
std::atomic<server::Server*> running = nullptr;

void on_signal(int signal) {
  if (server::Server* const server = running) server->stop();
  // A second signal ends the process at once, without a clean shutdown.
  std::signal(signal, SIG_DFL);
}

struct ServeCommand : Command {
  using Command::Command;

  WorldOptions source{.command = *this, .saved_help = "The same as --db"};
  Text db{parser, "--db", "FILE", "The saved world (default: the world's name plus .db)"};
  Text listen{parser, "--listen", "HOST:PORT",
              "Any address but loopback needs tokens and TLS; port 0 picks one (default: 127.0.0.1:7420)"};
  Text public_url{parser, "--public-url", "URL", "The URL that clients use, if it has a host name"};
  TextList allowed_origins{parser, "--allow-origin", "URL",
                           "Another site whose pages may use the server; repeat it for each site"};
  Text tls_cert{parser, "--tls-cert", "FILE", "With --tls-key: serve https, from this PEM chain"};
  Text tls_key{parser, "--tls-key", "FILE", "Its private key"};
  Flag no_tls{parser, "--no-tls", "Allow tokens to cross the network in the clear"};
  Option<double> bandwidth{parser, "--bandwidth", "BYTES", number(server::Settings().bandwidth, 1000.0, 1e6),
                           "Bytes per second for each client's updates (default: 64000)"};
#ifdef STILLPOINT_CLUSTER
  ClusterOptions cluster_options{*this};
  Option<std::size_t> region_size{cluster_options.parser, "--region-size", "N", integer(1, 1'000'000'000),
                                  "A region with more players and movable objects than this splits (default: 200)"};
  Option<std::uint64_t> log_bytes{
      cluster_options.parser, "--log-bytes", "BYTES", integer(1000, 1'000'000'000'000),
      "The least that the log and the changes grow between two snapshots (default: 16 MiB)"};
#endif

  void run() const {
    prepare_for_sockets();
    server::Settings settings = server::settings_for(*source.name, {}, text_encoding());
    allow_one({&db, &source.saved});
    if (db || source.saved) settings.database = db.value_or(*source.saved);
    settings.accept_new_ground = source.accept_new_ground;
    settings.listen = listen.value_or(settings.listen);
    settings.public_url = *public_url;
    settings.allowed_origins = allowed_origins.values;
    settings.certificate = *tls_cert;
    settings.key = *tls_key;
    settings.no_tls = no_tls;
    settings.bandwidth = bandwidth.value_or(settings.bandwidth);
    settings.log = [this](std::string_view line) {
      if (!quiet || line.find(R"("level":"info")") == std::string_view::npos) std::cerr << std::string(line) + '\n';
    };
#ifdef STILLPOINT_CLUSTER
    if (std::optional<cluster::Options> options = cluster_options.resolve(region_size || log_bytes)) {
      options->region_size = region_size.value_or(options->region_size);
      options->log_bytes = log_bytes.value_or(options->log_bytes);
      if (db) note("with --nats, the world is kept there and not in --db: `stillpoint migrate` moves it");
      settings.storage = [options = *options](net::Loop& loop, server::Telemetry& telemetry) {
        return std::make_unique<cluster::Node>(options, loop, telemetry);
      };
    }
#endif
    std::istringstream text(settings.world_text);
    World world = read_world(text, *source.name, instruction_set());
    for (const std::string& warning : world.models.warnings()) warn(warning);
    Simulation simulation(world);
    server::Server server(world, simulation, std::move(settings));

    running = &server;
    const std::shared_ptr<void> clear_on_exit(nullptr, [](void* /*null*/) { running = nullptr; });
    std::signal(SIGTERM, on_signal);
    std::signal(SIGINT, on_signal);
    std::cout << "listening on " << server.url() << '\n' << std::flush;
    server.run();
  }
};

}  // namespace

void add_serve_command(const Parser& program) {
  program.add_command<ServeCommand>("serve", "Share a world, and keep it saved", "earthlike --listen 127.0.0.1:7420");
}

}  // namespace stillpoint::engine::app
