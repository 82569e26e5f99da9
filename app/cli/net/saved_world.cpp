// The commands that work on a saved world, also while it is served: token and backup.

#include <iostream>

#include <fmt/format.h>

#include "cli/net/network.h"
#include "cli/option_values.h"
#include "net/cluster/transfer.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::app {
namespace {

store::Store open_store(const Arguments& arguments, bool create) {
  if (!arguments.db) throw Error("give the saved world, as in --db earthlike.db");
  return {*arguments.db, create};
}

void with_tokens(const Arguments& arguments, bool create, const std::function<void(store::Tokens&)>& work) {
#ifdef STILLPOINT_CLUSTER
  allow_one({{"--db", &arguments.db}, {"--nats", &arguments.nats}});
  if (const auto options = cluster_options(arguments)) return cluster::with_tokens(*options, create, work);
#endif
  store::Store saved = open_store(arguments, create);
  store::Tokens tokens(saved);
  work(tokens);
}

}  // namespace

void run_token_add(const Arguments& arguments) {
  const bool admin = choice("--role", arguments.role, std::array<std::string_view, 2>{"player", "admin"}) == 1;
  store::check_name(arguments.world);
  std::string token;
  const bool fresh = arguments.db && !std::filesystem::exists(*arguments.db);
  with_tokens(arguments, true, [&](store::Tokens& tokens) { token = tokens.add(arguments.world, admin); });
  std::cout << token << '\n';
  if (fresh) note(arguments, fmt::format("'{}' is a new saved world: serve with the same --db.", *arguments.db));
}

void run_token_list(const Arguments& arguments) {
  with_tokens(arguments, false, [](store::Tokens& tokens) {
    for (const auto& [name, role, made, revoked] : tokens.list())
      std::cout << fmt::format("{:<24} {:<6} made {}{}\n", name, role, made,
                               revoked.empty() ? "" : ", revoked " + revoked);
  });
}

void run_token_revoke(const Arguments& arguments) {
  with_tokens(arguments, false, [&](store::Tokens& tokens) { tokens.revoke(arguments.world); });
}

void run_backup(const Arguments& arguments) {
  check_new(arguments);
#ifdef STILLPOINT_CLUSTER
  allow_one({{"--db", &arguments.db}, {"--nats", &arguments.nats}});
  if (const auto options = cluster_options(arguments)) return cluster::copy_out(*options, arguments.output, true);
#endif
  open_store(arguments, false).back_up(arguments.output);
}

}  // namespace stillpoint::engine::app
