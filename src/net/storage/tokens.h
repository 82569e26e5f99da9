#pragma once

#include <vector>

#include "net/storage/store.h"

namespace stillpoint::engine::store {

/// The identity behind a request or a connection.
struct Account {
  std::string name;
  bool admin = false;
  std::string token_hash;  ///< This is empty on a server that has no tokens.
};

/// Throws `Error` unless the name is 1 to 64 bytes of UTF-8, with no control character, no slash, and no space at
/// either end.
void check_name(std::string_view name);

/// Manages a saved world's access tokens. Only their SHA-256 hashes are stored. A token has 256 random bits, so it
/// needs neither a salt nor a slow hash.
class Tokens {
 public:
  explicit Tokens(Store& store) : database_(store.database()) {}

  /// Creates a token and returns it. Throws `Error` if the name already has a valid token.
  std::string add(const std::string& name, bool admin);
  /// Throws `NotFound` if the name has no valid token.
  void revoke(const std::string& name);

  struct Entry {
    std::string name;
    std::string role;
    std::string made;     ///< The time of creation, in UTC.
    std::string revoked;  ///< The time of revocation, which is empty while the token is valid.
  };
  std::vector<Entry> list();

  /// Returns whether a token has ever been created. Revoking the last token does not open the world to everyone.
  bool are_required();
  /// Returns a value that changes whenever a token is created or revoked.
  std::string revision();
  /// Returns a token's account, or nothing if the token is invalid. While tokens are not required, every caller is an
  /// admin without a name.
  std::optional<Account> account_of(std::string_view token);
  /// Works like `account_of`, but takes the token's hash.
  std::optional<Account> account_of_hash(const std::string& hash);
  /// Returns whether an account that was looked up earlier still has access.
  bool is_still_valid(const Account& account);

 private:
  Database& database_;
};

}  // namespace stillpoint::engine::store
