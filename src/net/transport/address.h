#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stillpoint::engine::net {

struct Address {
  bool tls = false;
  std::string host;  ///< In lower case, and without an IPv6 address's brackets.
  std::uint16_t port = 0;
  std::string path;  ///< Under which a proxy has put the server. It has no closing slash.

  /// From http, https, ws or wss, or from HOST:PORT alone. Throws an `Error` that begins with `what`.
  static Address parse(std::string_view what, std::string_view text);

  /// HOST:PORT.
  [[nodiscard]] std::string authority() const;
  [[nodiscard]] std::string url() const { return (tls ? "https://" : "http://") + authority() + path; }
  [[nodiscard]] bool is_origin_of(const Address& other) const {
    return tls == other.tls && host == other.host && port == other.port;
  }
  [[nodiscard]] bool is_loopback() const {
    return host == "localhost" || host == "::1" || (is_numeric() && host.starts_with("127."));
  }
  /// Whether the host is a number, which no one can point elsewhere as they can a name.
  [[nodiscard]] bool is_numeric() const;
};

std::string lower_case(std::string_view text);

}  // namespace stillpoint::engine::net
