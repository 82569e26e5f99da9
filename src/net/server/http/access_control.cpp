#include "net/server/http/access_control.h"

#include "formats/text/numbers.h"
#include "net/server/http_error.h"

namespace stillpoint::engine::server {
namespace {

std::optional<net::Address> parse_address(std::string_view text) {
  try {
    return net::Address::parse("", text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string_view bearer_of(const net::Request& request) {
  const std::string_view header = request.header("authorization");
  return net::lower_case(header.substr(0, 7)) == "bearer " ? trimmed(header.substr(7)) : std::string_view();
}

/// Whether reverse proxies, tunnels or content delivery networks add a header of this name, in lower case.
bool is_proxy_header(std::string_view name) {
  constexpr std::array<std::string_view, 15> prefixes{
      "forwarded",  "x-forwarded",    "x-original-", "x-real-ip", "x-client-ip", "x-cluster-client-ip",
      "client-ip",  "true-client-ip", "cdn-loop",    "cf-",       "fastly-",     "fly-",
      "tailscale-", "x-envoy-",       "x-azure-"};
  return name == "via" ||
         std::ranges::any_of(prefixes, [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

AccessControl::AccessControl(const Settings& settings, net::Address own, store::Tokens& tokens)
    : own_(std::move(own)), tokens_(tokens) {
  if (!settings.public_url.empty())
    origins_.push_back(public_.emplace(net::Address::parse("the public URL", settings.public_url)));
  for (const std::string& origin : settings.allowed_origins)
    origins_.push_back(net::Address::parse("an allowed origin", origin));
}

void AccessControl::check_host_and_origin(const net::Request& request) const {
  const std::optional<net::Address> host =
      parse_address((own_.tls ? "https://" : "http://") + std::string(request.header("host")));
  if (!host || !host->path.empty()) throw HttpError(400, "the request has no valid Host header");
  if (!host->is_numeric() && host->host != "localhost" && host->host != own_.host &&
      !(public_ && host->host == public_->host))
    throw HttpError(403, "the server does not go by that host's name: start it with --public-url");
  if (!request.headers.contains("origin")) return;
  const std::optional<net::Address> origin = parse_address(request.header("origin"));
  const auto is_same = [&](const net::Address& other) { return origin && origin->has_same_origin(other); };
  if (!is_same(*host) && std::ranges::none_of(origins_, is_same))
    throw HttpError(403, "pages of that origin may not use this server: start it with --allow-origin");
}

void AccessControl::check_not_proxied(const net::Request& request) const {
  std::string sign;
  const std::optional<net::Address> host = parse_address(request.header("host"));
  if (host && host->is_numeric() && !host->is_loopback()) sign = "its Host is not a loopback address";
  for (const auto& [name, value] : request.headers) {
    if (is_proxy_header(name)) sign = "it has the header " + name.substr(0, 64);
  }
  if (sign.empty() || tokens_.are_required()) return;
  throw HttpError(403, "this request came through a proxy (" + sign +
                           "), and the server has no tokens: make one with `stillpoint token add`");
}

store::Account AccessControl::account_of(const net::Request& request) const {
  const std::string_view token = bearer_of(request);
  const std::string cookies = "; " + std::string(request.header("cookie"));
  if (const std::size_t at = cookies.find("; " + cookie_name());
      token.empty() && at != std::string::npos && (request.method == "GET" || request.method == "HEAD")) {
    const std::string value = cookies.substr(at + 2 + cookie_name().size());
    if (std::optional<store::Account> account = tokens_.account_of_hash(value.substr(0, value.find(';'))))
      return std::move(*account);
  }
  if (std::optional<store::Account> account = tokens_.account_of(token)) return std::move(*account);
  throw HttpError(401, token.empty() ? "this needs a token: send the header Authorization: Bearer TOKEN"
                                     : "the token is unknown, or was revoked");
}

std::string AccessControl::cookie_for(const net::Request& request) const {
  // Browsers send a cookie to every port of its host, so it holds the token's hash, which can change nothing.
  return cookie_name() + account_of(request).token_hash + "; Path=/; HttpOnly; SameSite=Strict" +
         (own_.tls || (public_ && public_->tls) ? "; Secure" : "");
}

}  // namespace stillpoint::engine::server
