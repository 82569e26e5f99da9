#include <fmt/format.h>

#include "cli/net/network.h"
#include "cli/option_values.h"
#include "cli/progress.h"
#include "net/cluster/transfer.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {

void run_migrate(const Arguments& arguments) {
  const std::optional<cluster::Options> options = cluster_options(arguments);
  if (!arguments.to || !arguments.db || !options)
    throw Error("give both ends and the way, as in --to nats --db earthlike.db --nats nats://127.0.0.1:4222");
  const std::string& file = *arguments.db;
  if (choice("--to", arguments.to, std::array<std::string_view, 2>{"nats", "sqlite"}) == 0) {
    cluster::move_in(*options, file, arguments.force);
    return note(arguments, fmt::format("the cluster '{}' has the world; '{}' is left as it was", options->name, file));
  }
  Arguments own = arguments;
  own.output = file;
  check_new(own);
  cluster::copy_out(*options, file, false);
  note(arguments, fmt::format("'{}' has the world; the cluster '{}' is left as it was", file, options->name));
}

}  // namespace stillpoint::engine::app
