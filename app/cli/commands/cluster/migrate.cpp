#include <fmt/format.h>

#include "cli/options/cluster/cluster.h"
#include "cli/options/output.h"
#include "net/cluster/transfer.h"

namespace stillpoint::engine::app {
namespace {

struct MigrateCommand : Command {
  using Command::Command;

  static constexpr std::array<std::string_view, 2> destinations{"nats", "sqlite"};
  Option<bool> to_sqlite{parser, "--to", "WHERE", choice<bool>(destinations), "nats or sqlite (required)"};
  Text db{parser, "--db", "FILE", "The saved world"};
  ClusterOptions cluster_options{*this};
  Flag force{parser, "--force", "Overwrite the world that is there"};

  void run() const {
    const std::optional<cluster::Options> options = cluster_options.resolve();
    if (!to_sqlite || !db || !options)
      throw Error("give both ends and the way, as in --to nats --db earthlike.db --nats nats://127.0.0.1:4222");
    if (*to_sqlite) {
      check_new(*db, force);
      cluster::copy_out(*options, *db, false);
      return note(fmt::format("'{}' has the world; the cluster '{}' is left as it was", *db, options->name));
    }
    cluster::move_in(*options, *db, force);
    note(fmt::format("the cluster '{}' has the world; '{}' is left as it was", options->name, *db));
  }
};

}  // namespace

void add_migrate_command(const Parser& program) {
  program.add_command<MigrateCommand>("migrate", "Move a saved world from its file into a cluster, or back",
                                      "--to nats --db earthlike.db --nats nats://127.0.0.1:4222");
}

}  // namespace stillpoint::engine::app
