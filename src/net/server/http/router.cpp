#include "net/server/http/router.h"

#include "net/server/http/map_page.h"
#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

bool is_read(const net::Request& request) { return request.method == "GET" || request.method == "HEAD"; }

/// Returns whether a request reveals nothing about the world.
bool needs_no_token(const net::Request& request) {
  return request.method == "OPTIONS" || (request.method == "POST" && request.path() == "/logout") ||
         (is_read(request) && (request.path() == "/healthz" || page_file(request.path())));
}

/// Adds the headers that every response has.
net::Response with_common_headers(net::Response response, std::string_view origin) {
  auto& headers = response.headers;
  if (std::ranges::none_of(headers, [](const auto& header) { return header.first == "Cache-Control"; }))
    headers.emplace_back("Cache-Control", "no-store");
  headers.insert(headers.end(), {{"X-Content-Type-Options", "nosniff"}, {"Vary", "Origin"}});
  if (!origin.empty()) headers.emplace_back("Access-Control-Allow-Origin", origin);
  return response;
}

}  // namespace

Router::Router(AuthoritativeWorld& authority, Sessions& sessions, net::Loop& loop, const net::Address& address)
    : authority_(authority),
      sessions_(sessions),
      access_(authority.settings, address, authority.tokens),
      worker_(loop, authority.settings, authority.telemetry),
      uploads_(authority.settings, authority.world.rules, worker_),
      routes_{{"POST", "/login", [this](const Call& call) { login(call); }},
              {"POST", "/logout", [this](const Call& call) {
                 call.reply({.status = 204, .headers = {{"Set-Cookie", access_.expired_cookie()}}});
               }}} {
  for (const auto& group :
       {world_routes(), map_routes(worker_), object_routes(), edit_routes(), batch_routes(), model_routes(uploads_)})
    routes_.insert(routes_.end(), group.begin(), group.end());
}

void Router::login(const Call& call) const {
  net::Response response =
      json_response(200, {{"name", call.account.name}, {"role", call.account.admin ? "admin" : "player"}});
  response.headers.emplace_back("Set-Cookie", access_.cookie_for(call.request));
  call.reply(response);
}

const Route& Router::find_route(const net::Request& request) const {
  const std::string_view path = request.path();
  std::string methods = page_file(path) ? "GET" : "";
  for (const Route& route : routes_) {
    if (route.path.ends_with('/') ? !path.starts_with(route.path) : path != route.path) continue;
    if (route.method == (is_read(request) ? "GET" : request.method)) return route;
    methods += fmt::format("{}{}", methods.empty() ? "" : ", ", route.method);
  }
  if (methods.empty()) throw NotFound("there is no such route");
  throw HttpError(405, "this route takes " + methods);
}

net::Response Router::transport_error_response(int status, std::string_view message) {
  return with_common_headers(json_response(status, {{"error", message}}), "");
}

net::Service::Admission Router::admit(const net::Request& request) {
  ++authority_.telemetry.requests;
  std::string_view origin;
  try {
    access_.check_host_and_origin(request);
    origin = request.header("origin");
    if (request.path() != "/healthz") access_.check_not_proxied(request);
    if (request.path() == "/ws") {
      if (request.method == "GET" && net::lower_case(request.header("upgrade")) == "websocket")
        return {.upgrade = true};
      throw HttpError(426, "this route takes a WebSocket");
    }
    if (needs_no_token(request)) return {};
    const Route& route = find_route(request);
    const bool is_upload = route.method == "POST" && route.path == "/api/v1/models";
    // A new token may not have reached a cluster's node yet, so a node checks tokens only after it has caught up, in
    // `dispatch`. An upload is the exception, because its account decides how large its body may be.
    if (authority_.settings.storage && !is_upload) return {};
    const Account account = access_.account_of(request);
    return is_upload ? uploads_.admit(account) : Admission();
  } catch (const std::exception& error) {
    return {with_common_headers(error_response(authority_.telemetry, request, error), origin)};
  }
}

void Router::answer(net::Request request, const Reply& reply) {
  Call call{authority_, sessions_, std::move(request)};
  call.reply = [reply, origin = std::string(call.request.header("origin"))](net::Response response) {
    reply(with_common_headers(std::move(response), origin));
  };
  if (call.request.method == "OPTIONS") {
    return call.reply({.status = 204,
                       .headers = {{"Access-Control-Allow-Methods", "GET, POST, PATCH, DELETE"},
                                   {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
                                   {"Access-Control-Max-Age", "600"}}});
  }
  if (std::optional<net::Response> file = page_file(call.request.path())) return call.reply(std::move(*file));
  if (needs_no_token(call.request)) {
    dispatch(call);
    return;
  }
  // Catching up costs every node of a cluster something, so a change does it only if it may have failed for lack of it.
  if (authority_.settings.storage && !is_read(call.request) && !call.request.spool && dispatch(call, true)) return;
  authority_.storage->catch_up([this, pending = std::make_shared<Call>(std::move(call))] { dispatch(*pending); });
}

bool Router::dispatch(Call& call, bool may_retry) {
  bool is_done = true;
  authority_.settings.exclusively([&] {
    try {
      const Route& route = find_route(call.request);
      call.rest = call.request.path().substr(route.path.size());
      // The token is checked again, because it may have been revoked while a long body arrived.
      if (!needs_no_token(call.request)) call.account = access_.account_of(call.request);
      if (!needs_no_token(call.request) && authority_.time_budgets.is_in_debt(call.account)) {
        ++authority_.telemetry.throttled;
        throw HttpError(429, "your requests have used up their share of the server's time: slow down");
      }
      const TimeBudgets::Meter meter(authority_.time_budgets, call.account);
      route.handler(call);
    } catch (const std::exception& error) {
      const int status = status_of(error);
      is_done = !may_retry || (status != 400 && status != 401 && status != 404);
      if (is_done) call.reply(error_response(authority_.telemetry, call.request, error));
    }
  });
  return is_done;
}

}  // namespace stillpoint::engine::server
