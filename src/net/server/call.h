#pragma once

#include "net/server/json_entries.h"
#include "net/server/query.h"
#include "net/server/routes.h"

namespace stillpoint::engine::server {

inline net::Response json_response(int status, const Json& json) {
  return {status, "application/json", json_text(json)};
}

inline net::Response created(const std::string& path, const std::string& id,
                             const std::optional<std::string>& warning = {}) {
  net::Response response = json_response(201, warning ? Json{{"id", id}, {"warning", *warning}} : Json{{"id", id}});
  response.headers.emplace_back("Location", path + id);
  return response;
}

inline net::Response no_content(const Outcome& /*outcome*/) { return {.status = 204}; }

inline std::size_t body_in(const Query& query, const World& world) {
  const std::optional<std::string> name = query.text("body");
  return name ? world.find_body(name->substr(0, 300)) : 0;
}

/// One request that has been let in.
struct Routes::Call {
  net::Request request;
  std::string rest;  ///< Of the path, after its route's.
  Account account;
  Reply reply;

  void give(const Json& json) const { reply(json_response(200, json)); }
  /// Replies with what `make` gives, once a change is durable.
  [[nodiscard]] Done once_saved(std::function<net::Response(const Outcome&)> make) const {
    return [own = reply, make = std::move(make)](const Outcome& outcome) {
      own(outcome.failure.empty() ? make(outcome) : json_response(outcome.status, {{"error", outcome.failure}}));
    };
  }
};

}  // namespace stillpoint::engine::server
