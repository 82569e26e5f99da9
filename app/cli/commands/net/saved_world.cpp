// The `token` and `backup` commands. They work on a saved world in a file or a cluster, even while it is being served.

#include <iostream>

#include <fmt/format.h>

#include "cli/options/output.h"
#include "net/storage/tokens.h"

#ifdef STILLPOINT_CLUSTER
#include "cli/options/cluster/cluster.h"
#include "net/cluster/transfer.h"
#endif

namespace stillpoint::engine::app {
namespace {

/// The options that say where the saved world is.
struct SavedWorldCommand : Command {
  using Command::Command;

  Text db{parser, "--db", "FILE", "The saved world"};
#ifdef STILLPOINT_CLUSTER
  ClusterOptions cluster_options{*this};

  [[nodiscard]] std::optional<cluster::Options> resolve_cluster() const {
    allow_one({&db, &cluster_options.nats});
    return cluster_options.resolve();
  }
#endif

  [[nodiscard]] store::Store open_database(bool create) const {
    if (!db) throw Error("give the saved world, as in --db earthlike.db");
    return {*db, create};
  }

  /// Calls `work` with the saved world's tokens. In a cluster, it is called again if they were changed meanwhile.
  void with_tokens(bool create, const std::function<void(store::Tokens&)>& work) const {
#ifdef STILLPOINT_CLUSTER
    if (const auto options = resolve_cluster()) return cluster::with_tokens(*options, create, work);
#endif
    store::Store saved = open_database(create);
    store::Tokens tokens(saved);
    work(tokens);
  }
};

struct TokenAddCommand : SavedWorldCommand {
  using SavedWorldCommand::SavedWorldCommand;

  static constexpr std::array<std::string_view, 2> roles{"player", "admin"};
  Text owner{parser.required(), "NAME", "", "The name of the token's owner"};
  Option<bool> admin{parser, "--role", "ROLE", choice<bool>(roles), "player (default) or admin"};

  void run() const {
    store::check_name(*owner);
    std::string token;
    const bool is_new = db && !std::filesystem::exists(*db);
    with_tokens(true, [&](store::Tokens& tokens) { token = tokens.add(*owner, admin.value_or(false)); });
    std::cout << token << '\n';
    if (is_new) note(fmt::format("'{}' is a new saved world: serve with the same --db.", *db));
  }
};

struct TokenListCommand : SavedWorldCommand {
  using SavedWorldCommand::SavedWorldCommand;

  void run() const {
    with_tokens(false, [](store::Tokens& tokens) {
      for (const auto& [name, role, made, revoked] : tokens.list())
        std::cout << fmt::format("{:<24} {:<6} made {}{}\n", name, role, made,
                                 revoked.empty() ? "" : ", revoked " + revoked);
    });
  }
};

struct TokenRevokeCommand : SavedWorldCommand {
  using SavedWorldCommand::SavedWorldCommand;

  Text owner{parser.required(), "NAME", "", "The name of the token's owner"};

  void run() const {
    with_tokens(false, [&](store::Tokens& tokens) { tokens.revoke(*owner); });
  }
};

struct BackupCommand : SavedWorldCommand {
  using SavedWorldCommand::SavedWorldCommand;

  Text output{parser.required(), "-o,--output", "FILE", "The copy"};
  Flag force{parser, "--force", "Overwrite the file"};

  void run() const {
    check_new(*output, force);
#ifdef STILLPOINT_CLUSTER
    if (const auto options = resolve_cluster()) return cluster::copy_out(*options, *output, true);
#endif
    open_database(false).back_up(*output);
  }
};

}  // namespace

void add_token_commands(const Parser& program) {
  const Parser group =
      program.add_command_group("token", "Add, list and revoke a saved world's tokens, even while it is served",
                                "Example:\n  stillpoint token add ada --db earthlike.db --role admin");
  group.add_command<TokenAddCommand>("add", "Print a new token; from then on, everyone needs one",
                                     "ada --db earthlike.db");
  group.add_command<TokenListCommand>("list", "List the tokens' names and roles", "--db earthlike.db");
  group.add_command<TokenRevokeCommand>("revoke", "Revoke a token, and disconnect its players",
                                        "ada --db earthlike.db");
}

void add_backup_command(const Parser& program) {
  program.add_command<BackupCommand>("backup", "Copy a saved world, even while it is served",
                                     "--db earthlike.db -o monday.db");
}

}  // namespace stillpoint::engine::app
