#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stillpoint::engine::net {

/// A server's URL.
///
/// The syntax is not that of RFC 3986. The scheme is optional, so that "localhost:7420" means a host and a port. The
/// host's characters and the port's range are restricted, and there can be no user, query or fragment.
struct Address {
  bool tls = false;
  std::string host;  ///< The host in lower case, without the brackets of an IPv6 address.
  std::uint16_t port = 0;
  std::string path;  ///< The prefix under which a proxy serves the server, without a trailing slash.

  /// Parses an http, https, ws or wss URL, or a bare HOST:PORT. A trailing "/ws" is removed from the path. Throws
  /// `Error`, with a message that begins with `what`.
  static Address parse(std::string_view what, std::string_view text);

  /// Returns HOST:PORT.
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string url() const { return (tls ? "https://" : "http://") + authority() + path; }
  [[nodiscard]] bool has_same_origin(const Address& other) const {
    return tls == other.tls && host == other.host && port == other.port;
  }
  [[nodiscard]] bool is_loopback() const {
    return host == "localhost" || host == "::1" || (is_numeric() && host.starts_with("127."));
  }
  /// Returns whether the host is an IP address. Unlike a name, an IP address is not subject to DNS rebinding.
  [[nodiscard]] bool is_numeric() const;
};

/// Converts ASCII letters to lower case, regardless of the locale.
std::string lower_case(std::string_view text);

}  // namespace stillpoint::engine::net
