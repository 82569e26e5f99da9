// The commands that work on a saved world, also while it is served: token and backup.

#include <iostream>

#include <fmt/core.h>

#include "option_values.h"
#include "stillpoint/error.h"
#include "store/tokens.h"

namespace stillpoint::engine::app {
namespace {

store::Store open_store(const Arguments& arguments, bool create) {
  if (!arguments.db) throw Error("give the saved world, as in --db earthlike.db");
  return {*arguments.db, create};
}

}  // namespace

void run_token_add(const Arguments& arguments) {
  const bool admin = choice("--role", arguments.role, std::array<std::string_view, 2>{"player", "admin"}) == 1;
  store::check_name(arguments.world);
  store::Store saved = open_store(arguments, true);
  std::cout << store::Tokens(saved).add(arguments.world, admin) << '\n';
}

void run_token_list(const Arguments& arguments) {
  store::Store saved = open_store(arguments, false);
  for (const auto& [name, role, made, revoked] : store::Tokens(saved).list())
    std::cout << fmt::format("{:<24} {:<6} made {}{}\n", name, role, made,
                             revoked.empty() ? "" : ", revoked " + revoked);
}

void run_token_revoke(const Arguments& arguments) {
  store::Store saved = open_store(arguments, false);
  store::Tokens(saved).revoke(arguments.world);
}

void run_backup(const Arguments& arguments) {
  check_new(arguments);
  open_store(arguments, false).back_up(arguments.output);
}

}  // namespace stillpoint::engine::app
