#include "net/transport/address.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::net {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  return lower;
}

Address Address::parse(std::string_view what, std::string_view text) {
  // The text may contain a secret, so the message does not quote it.
  const auto fail = [&](std::string_view cause) {
    return Error(fmt::format("{} {}: write it like http://127.0.0.1:7420", what, cause));
  };
  if (text.find_first_of("@?#") != std::string_view::npos) throw fail("has a user, a query or a fragment");
  if (std::ranges::any_of(text, [](char letter) { return letter <= ' ' || letter > '~'; }))
    throw fail("has a space, or a letter that is not ASCII");
  Address address;
  if (const std::size_t end = text.find("://"); end != std::string_view::npos) {
    const std::string scheme = lower_case(text.substr(0, end));
    address.tls = scheme == "https" || scheme == "wss";
    if (!address.tls && scheme != "http" && scheme != "ws") throw fail("is not http, https, ws or wss");
    text.remove_prefix(end + 3);
  }
  address.path = text.substr(std::min(text.find('/'), text.size()));
  text.remove_suffix(address.path.size());
  while (address.path.ends_with('/')) address.path.pop_back();
  if (address.path.ends_with("/ws")) address.path.resize(address.path.size() - 3);

  const bool bracketed = text.starts_with('[');
  const std::size_t end = std::min(text.find(bracketed ? ']' : ':'), text.size());
  address.host = lower_case(bracketed ? text.substr(1, end - 1) : text.substr(0, end));
  const char* const letters = bracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_";
  if (address.host.empty() || address.host.find_first_not_of(letters) != std::string::npos ||
      (bracketed && (end == text.size() || address.host.find(':') == std::string::npos))) {
    throw fail("has no valid host");
  }
  text.remove_prefix(end + (bracketed ? 1 : 0));
  address.port = address.tls ? 443 : 80;
  if (text.empty()) return address;
  const auto [stop, error] = std::from_chars(text.data() + 1, text.data() + text.size(), address.port);
  if (text.front() != ':' || error != std::errc() || stop != text.data() + text.size())
    throw fail("has no port from 0 to 65535");
  return address;
}

std::string Address::authority() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

bool Address::is_numeric() const {
  return host.find(':') != std::string::npos || host.find_first_not_of("0123456789.") == std::string::npos;
}

}  // namespace stillpoint::engine::net
