#pragma once

#include "net/server/settings.h"
#include "net/storage/tokens.h"
#include "net/transport/listener.h"

namespace stillpoint::engine::server {

/// Authenticates HTTP requests, and rejects those of other sites. Each check throws an `HttpError` if it fails.
class AccessControl {
 public:
  AccessControl(const Settings& settings, net::Address own, store::Tokens& tokens);

  /// Checks the Host header against DNS rebinding, and the Origin header against requests from another site's page.
  void check_host_and_origin(const net::Request& request) const;
  /// With no tokens, everyone is an admin, which is safe only for requests from this machine. So one that shows signs
  /// of having come through a proxy or a tunnel is refused.
  void check_not_proxied(const net::Request& request) const;
  /// Returns the account of the Authorization header. For a request that only reads, the map's cookie is enough.
  [[nodiscard]] store::Account account_of(const net::Request& request) const;
  /// Returns the value of a Set-Cookie header, for a request with a valid Authorization header.
  [[nodiscard]] std::string cookie_for(const net::Request& request) const;
  /// Returns the value of `Set-Cookie` that deletes that cookie.
  [[nodiscard]] std::string expired_cookie() const { return cookie_name() + "; Path=/; Max-Age=0"; }

 private:
  /// The name includes the port, because browsers keep one set of cookies for all ports of a host.
  [[nodiscard]] std::string cookie_name() const {
    return "stillpoint_" + std::to_string(public_.value_or(own_).port) + "=";
  }

  net::Address own_;
  std::optional<net::Address> public_;
  std::vector<net::Address> origins_;
  store::Tokens& tokens_;
};

}  // namespace stillpoint::engine::server
