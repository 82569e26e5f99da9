// From a request to its route, and from an exception to a response.

#include "net/server/routes.h"

#include <fmt/format.h>

#include "net/server/call.h"
#include "net/server/map_page.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

constexpr long max_tasks = 256;

bool reads(const net::Request& request) { return request.method == "GET" || request.method == "HEAD"; }

/// Those that tell nothing of the world.
bool is_open(const net::Request& request) {
  return request.method == "OPTIONS" || (reads(request) && (request.path() == "/healthz" || page_file(request.path())));
}

}  // namespace

Routes::Routes(AuthoritativeWorld& authority, Lobby& lobby, net::Loop& loop, const net::Address& own)
    : authority_(authority),
      lobby_(lobby),
      loop_(loop),
      gate_(authority.settings, own, authority.tokens),
      run_(net::random_hex(4)) {}

std::span<const Routes::Route> Routes::routes() {
  static constexpr std::array<Route, 19> all{{{"GET", "/healthz", &Routes::health},
                                              {"GET", "/metrics", &Routes::metrics},
                                              {"POST", "/login", &Routes::login},
                                              {"GET", "/map/tiles/", &Routes::get_tile},
                                              {"GET", "/terrain/", &Routes::get_terrain},
                                              {"GET", "/api/v1/world", &Routes::get_world},
                                              {"GET", "/api/v1/players", &Routes::get_players},
                                              {"GET", "/api/v1/height", &Routes::get_height},
                                              {"GET", "/api/v1/objects", &Routes::list_objects},
                                              {"POST", "/api/v1/objects", &Routes::add_object},
                                              {"GET", "/api/v1/objects/", &Routes::get_object},
                                              {"PATCH", "/api/v1/objects/", &Routes::change_object},
                                              {"DELETE", "/api/v1/objects/", &Routes::remove_object},
                                              {"GET", "/api/v1/edits", &Routes::list_edits},
                                              {"POST", "/api/v1/edits", &Routes::add_edit},
                                              {"DELETE", "/api/v1/edits/", &Routes::undo_edit},
                                              {"GET", "/api/v1/models", &Routes::list_models},
                                              {"POST", "/api/v1/models", &Routes::add_model},
                                              {"DELETE", "/api/v1/models/", &Routes::remove_model}}};
  return all;
}

const Routes::Route& Routes::route_of(const net::Request& request) {
  const std::string_view path = request.path();
  std::string methods = page_file(path) ? "GET" : "";
  for (const Route& route : routes()) {
    if (route.path.ends_with('/') ? !path.starts_with(route.path) : path != route.path) continue;
    if (route.method == (reads(request) ? "GET" : request.method)) return route;
    methods += fmt::format("{}{}", methods.empty() ? "" : ", ", route.method);
  }
  if (methods.empty()) throw NotFound("there is no such route");
  throw HttpError(405, "this route takes " + methods);
}

net::Response Routes::finished(net::Response response, std::string_view origin) {
  auto& headers = response.headers;
  if (std::ranges::none_of(headers, [](const auto& header) { return header.first == "Cache-Control"; }))
    headers.emplace_back("Cache-Control", "no-store");
  headers.insert(headers.end(), {{"X-Content-Type-Options", "nosniff"}, {"Vary", "Origin"}});
  if (!origin.empty()) headers.emplace_back("Access-Control-Allow-Origin", origin);
  return response;
}

net::Response Routes::transport_error_response(int status, std::string_view message) {
  return finished(json_response(status, {{"error", message}}), "");
}

net::Response Routes::failed(const net::Request& request, const std::exception& error) const {
  const int status = status_of(error);
  // The target is left out: someone may have put a token in it.
  if (status == 500) authority_.records.log(Records::Level::error, "request_failed", {{"reason", error.what()}});
  if (status == 401 && !request.header("authorization").empty())
    authority_.records.log(Records::Level::warning, "bad_token");
  net::Response response =
      json_response(status, {{"error", status == 500 ? "the server has failed: its log says why" : error.what()}});
  const std::string message = error.what();
  if (status == 405) response.headers.emplace_back("Allow", message.substr(message.find("takes ") + 6));
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 429 || status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

net::Service::Admission Routes::admit(const net::Request& request) {
  ++authority_.records.requests;
  std::string_view origin;
  try {
    gate_.check_site(request);
    origin = request.header("origin");
    if (request.path() != "/healthz") gate_.check_direct(request);
    if (request.path() == "/ws") {
      if (request.method == "GET" && net::lower_case(request.header("upgrade")) == "websocket")
        return {.upgrade = true};
      throw HttpError(426, "this route takes a WebSocket");
    }
    if (is_open(request)) return {};
    const Route& route = route_of(request);
    // A token that is a moment old may not have come to a cluster's node yet, so that waits for `answer`.
    if (authority_.settings.storage && route.run != &Routes::add_model) return {};
    const Account account = gate_.account_of(request);
    if (route.run != &Routes::add_model) return {};
    return admit_upload(account);
  } catch (const std::exception& error) {
    return {finished(failed(request, error), origin)};
  }
}

void Routes::answer(net::Request request, const Reply& reply) {
  Call call{.request = std::move(request)};
  call.reply = [reply, origin = std::string(call.request.header("origin"))](net::Response response) {
    reply(finished(std::move(response), origin));
  };
  if (call.request.method == "OPTIONS") {
    return call.reply({.status = 204,
                       .headers = {{"Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"},
                                   {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
                                   {"Access-Control-Max-Age", "600"}}});
  }
  if (std::optional<net::Response> file = page_file(call.request.path())) return call.reply(std::move(*file));
  if (is_open(call.request)) return run(call);
  authority_.storage->catch_up([this, own = std::make_shared<Call>(std::move(call))] { run(*own); });
}

void Routes::run(Call& call) {
  authority_.settings.exclusively([&] {
    try {
      const Route& route = route_of(call.request);
      call.rest = call.request.path().substr(route.path.size());
      // Again, since a long body may have outlasted its token.
      if (!is_open(call.request)) call.account = gate_.account_of(call.request);
      (this->*route.run)(call);
    } catch (const std::exception& error) {
      call.reply(failed(call.request, error));
    }
  });
}

void Routes::aside(const Call& call, std::function<std::function<void()>()> work) {
  if (tasks_.use_count() > max_tasks) throw HttpError(503, "the server has too many tiles to draw: try again");
  workers_.post([this, ticket = tasks_, reply = call.reply, work = std::move(work)]() mutable {
    std::function<void()> then;
    try {
      then = work();
    } catch (const std::exception&) {
      then = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    // A connection must end on the loop's thread, so this one keeps no hold on it.
    loop_.post(
        [this, reply = std::exchange(reply, {}), work = std::exchange(work, {}), then = std::exchange(then, {})] {
          authority_.settings.exclusively([&] {
            try {
              then();
            } catch (const std::exception& error) {
              reply(failed({}, error));
            }
          });
        });
  });
}

void Routes::add_peer(const std::shared_ptr<net::Peer>& peer) { lobby_.add_peer(peer); }

}  // namespace stillpoint::engine::server
