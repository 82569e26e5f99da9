#pragma once

#include <vector>

#include "net/storage/store.h"

namespace stillpoint::engine::store {

/// Who is asking.
struct Account {
  std::string name;
  bool admin = false;
  std::string token_hash;  ///< Empty on a server that has no tokens.
};

/// Throws unless it is 1 to 64 bytes of UTF-8, with no control character, no slash and no space at an end.
void check_name(std::string_view name);

/// A saved world's tokens. Only their hashes are kept: with 256 random bits, they need no salt and no slow hash.
class Tokens {
 public:
  explicit Tokens(Store& store) : database_(store.database()) {}

  /// Gives the token. Throws if the name has one.
  std::string add(const std::string& name, bool admin);
  void revoke(const std::string& name);

  struct Entry {
    std::string name;
    std::string role;
    std::string made;     ///< In UTC.
    std::string revoked;  ///< Empty if it holds.
  };
  std::vector<Entry> list();

  /// Whether one was ever made. Revoking the last does not open a world to everyone.
  bool are_needed();
  /// Changes whenever one is made or revoked.
  std::string revision();
  /// Everyone is an admin with no name until tokens are needed.
  std::optional<Account> account_of(std::string_view token);
  /// The same, by a token's `Account::token_hash`.
  std::optional<Account> account_of_hash(const std::string& hash);
  bool still_holds(const Account& account);

 private:
  Database& database_;
};

}  // namespace stillpoint::engine::store
