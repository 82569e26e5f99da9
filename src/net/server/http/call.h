#pragma once

#include "net/server/commands/json_entries.h"
#include "net/server/http/query.h"
#include "net/server/replication/visibility.h"
#include "net/server/sessions/sessions.h"
#include "net/transport/listener.h"

namespace stillpoint::engine::server {

inline net::Response json_response(int status, const Json& json) {
  return {status, "application/json", json_text(json)};
}

/// Returns the 201 response for a new resource at `path` + `id`.
inline net::Response created(const std::string& path, const std::string& id, const Json& more = Json::object()) {
  Json body{{"id", id}};
  body.update(more);
  net::Response response = json_response(201, body);
  response.headers.emplace_back("Location", path + id);
  return response;
}

inline net::Response no_content(const Outcome& /*outcome*/) { return {.status = 204}; }

/// Returns the index of the body that the parameter `body` names, or of the first body.
inline std::size_t queried_body(const Query& query, const World& world) {
  const std::optional<std::string> name = query.text("body");
  return name ? world.find_body(name->substr(0, 300)) : 0;
}

/// Returns the response for an exception that a request has caused. It logs server faults and rejected tokens.
net::Response error_response(const Telemetry& telemetry, const net::Request& request, const std::exception& error);

/// An HTTP request that has been admitted, with what its handler needs to answer it. A handler either throws or causes
/// exactly one call of `reply`, which may come later.
struct Call {
  AuthoritativeWorld& authority;
  const Sessions& sessions;
  net::Request request;
  std::string rest;  ///< The part of the request's path that follows the route's path.
  Account account;
  net::Service::Reply reply;

  [[nodiscard]] std::vector<protocol::Pose> places() const { return sessions.places_of(account); }
  [[nodiscard]] Visibility visibility() const { return {authority.local, account, places()}; }

  /// Submits a command of the caller's, and replies as `reply_when_durable` does.
  void submit(std::vector<Action> actions, bool is_batch, std::function<net::Response(const Outcome&)> make) const {
    authority.submit({account, std::move(actions), is_batch, places()}, reply_when_durable(std::move(make)));
  }
  void reply_json(const Json& json) const { reply(json_response(200, json)); }
  /// Returns a completion that replies with the result of `make` if the change is durable, and otherwise with the
  /// error.
  [[nodiscard]] Completion reply_when_durable(std::function<net::Response(const Outcome&)> make) const {
    return [send = reply, make = std::move(make)](const Outcome& outcome) {
      send(outcome.failure.empty() ? make(outcome) : json_response(outcome.status, {{"error", outcome.failure}}));
    };
  }
};

struct Route {
  std::string_view method;
  std::string_view path;  ///< A path that ends in a slash matches every path that starts with it.
  std::function<void(const Call&)> handler;
};

}  // namespace stillpoint::engine::server
