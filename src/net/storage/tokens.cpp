#include "net/storage/tokens.h"

#include "base/errors.h"
#include "base/text_input.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::store {

void check_name(std::string_view name) {
  bool good = !name.empty() && name.size() <= 64 && !name.starts_with(' ') && !name.ends_with(' ');
  while (good && !name.empty()) {
    const std::size_t length = utf8_length(name);
    const auto first = static_cast<unsigned char>(name.front());
    const bool control = first < 0x20 || first == 0x7F || (length == 2 && name < "\u00A0");
    good = length > 0 && !control && first != '/';
    name.remove_prefix(length);
  }
  if (!good) throw Error("a name is 1 to 64 bytes of text, with no slash, no control character and no space at an end");
}

std::string Tokens::add(const std::string& name, bool admin) {
  check_name(name);
  std::string token = "sp_" + net::random_hex(32);
  if (database_.run("INSERT OR IGNORE INTO tokens VALUES (?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), NULL)",
                    {{net::sha256(token)}, {name}, {admin ? "admin" : "player"}}) == 0) {
    throw_error("'{}' has a token already: revoke it first, or choose another name", name);
  }
  return token;
}

void Tokens::revoke(const std::string& name) {
  database_.transaction([&] {
    if (database_.run("UPDATE tokens SET revoked = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE name = ? AND revoked IS NULL",
                      {{name}}) == 0)
      throw_error<NotFound>("'{}' has no token to revoke: see `token list`", name);
    database_.run(mark_revocation_sql);
  });
}

std::vector<Tokens::Entry> Tokens::list() {
  std::vector<Entry> entries;
  database_.run("SELECT name, role, made, revoked FROM tokens ORDER BY made, rowid", {}, [&](auto row) {
    entries.push_back({std::string(row[0]), std::string(row[1]), std::string(row[2]), std::string(row[3])});
  });
  return entries;
}

bool Tokens::are_required() { return !database_.value("SELECT max(rowid) FROM tokens").empty(); }

std::string Tokens::revision() {
  return database_.value(
      "SELECT (SELECT max(rowid) FROM tokens) || hex((SELECT value FROM facts WHERE key = 'revocation'))");
}

std::optional<Account> Tokens::account_of(std::string_view token) { return account_of_hash(net::sha256(token)); }

std::optional<Account> Tokens::account_of_hash(const std::string& hash) {
  if (!are_required()) return Account{.admin = true};
  std::optional<Account> account;
  database_.run("SELECT name, role FROM tokens WHERE hash = ? AND revoked IS NULL", {{hash}},
                [&](auto row) { account = {std::string(row[0]), row[1] == "admin", hash}; });
  return account;
}

bool Tokens::is_still_valid(const Account& account) {
  if (account.token_hash.empty()) return !are_required();
  return !database_.value("SELECT 1 FROM tokens WHERE hash = ? AND revoked IS NULL", {{account.token_hash}}).empty();
}

}  // namespace stillpoint::engine::store
