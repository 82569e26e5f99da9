#pragma once

#include "net/server/settings.h"
#include "net/storage/tokens.h"
#include "net/transport/listener.h"

namespace stillpoint::engine::server {

/// Who gets in over HTTP. Each check throws a `HttpError`.
class AccessControl {
 public:
  AccessControl(const Settings& settings, net::Address own, store::Tokens& tokens);

  /// Another site's page must reach the server neither by its own name, pointed here, nor by this one's.
  void check_site(const net::Request& request) const;
  /// With no tokens, everyone is an admin, which is safe only for requests from this machine. So one that shows signs
  /// of having come through a proxy or a tunnel is refused.
  void check_direct(const net::Request& request) const;
  /// By the Authorization header or, for reading alone, by the map's cookie.
  [[nodiscard]] store::Account account_of(const net::Request& request) const;
  /// A Set-Cookie header's value, for a request with a good Authorization header.
  [[nodiscard]] std::string cookie_for(const net::Request& request) const;

 private:
  /// Browsers keep one set of cookies for all ports of a host.
  [[nodiscard]] std::string cookie_name() const { return "stillpoint_" + std::to_string(own_.port) + "="; }

  net::Address own_;
  std::optional<net::Address> public_;
  std::vector<net::Address> origins_;
  store::Tokens& tokens_;
};

}  // namespace stillpoint::engine::server
