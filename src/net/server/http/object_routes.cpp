#include <bit>

#include "net/server/http/json_actions.h"
#include "net/server/http/routes.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

/// Returns the cursor for the next page, which is the distance and the id of this page's last object.
std::string cursor_of(const Objects::Neighbor& last) {
  return protocol::hash_text(std::bit_cast<std::uint64_t>(last.distance)) + text_of(last.id);
}

Objects::Neighbor parse_cursor(const Query& query) {
  const std::optional<std::string> text = query.text("after");
  if (!text) return {-1.0};
  if (!net::is_hexadecimal(*text, 48)) throw Error("'after' must be the last page's 'next'");
  return {std::bit_cast<double>(parse_integer<std::uint64_t>(text->substr(0, 16), 16).value_or(0)),
          protocol::decode_id(text->substr(16))};
}

/// Has a query answered, and replies with what `make` returns.
void answer_query(const Call& call, const ObjectQuery& query, std::function<net::Response(const ObjectPage&)> make) {
  call.authority.storage->find_objects(
      query, [reply = call.reply, make = std::move(make)](const Outcome& outcome, const ObjectPage& page) {
        reply(outcome.failure.empty() ? make(page) : json_response(outcome.status, {{"error", outcome.failure}}));
      });
}

void list_objects(const Call& call) {
  const World& world = call.authority.world;
  const Query query(call.request.target, {"near", "radius", "body", "name", "limit", "after"});
  ObjectQuery wanted{.account = call.account,
                     .places = call.places(),
                     .name = query.text("name").value_or(""),
                     .after = parse_cursor(query),
                     .limit = query.limit()};
  if (const std::optional<std::string> center = query.text("near")) {
    const std::size_t comma = center->find(',');
    if (comma == std::string::npos) throw Error("'near' must be LAT,LON");
    if (!wanted.name.empty()) throw Error("give either 'near' or 'name'");
    wanted.circle = {queried_body(query, world),
                     {Query::parse_number("near", trimmed(std::string_view(*center).substr(0, comma))),
                      Query::parse_number("near", trimmed(std::string_view(*center).substr(comma + 1)))},
                     check_range("the radius", query.number("radius"), 0.0, 1e15)};
    std::ignore = world.bodies[wanted.circle->body].ground.shape().site(wanted.circle->where);
  } else if (query.text("radius") || query.text("body")) {
    throw Error("'radius' and 'body' go with 'near'");
  }
  answer_query(call, wanted, [](const ObjectPage& page) -> net::Response {
    std::string objects;
    for (const ObjectPage::Entry& entry : page.entries) objects += (objects.empty() ? "" : ",") + entry.json;
    return {200, "application/json",
            fmt::format("{{\"objects\":[{}],\"next\":{}}}\n", objects,
                        page.next ? '"' + cursor_of(*page.next) + '"' : "null")};
  });
}

void add_object(const Call& call) {
  call.submit({add_action(call, parse_json(call.request.body))}, false, [](const Outcome& outcome) {
    return created("/api/v1/objects/", text_of(outcome.effects.at(0).object));
  });
}

void get_object(const Call& call) {
  const ObjectId id = protocol::decode_id(call.rest);
  answer_query(call, {call.account, call.places(), id}, [id](const ObjectPage& page) {
    return page.entries.empty() ? json_response(404, {{"error", no_such_object(id).what()}})
                                : net::Response{200, "application/json", page.entries.front().json + '\n'};
  });
}

void change_object(const Call& call) {
  call.submit({change_action(call.rest, parse_json(call.request.body))}, false, [](const Outcome& outcome) {
    // In a cluster, the object's JSON is lost if the node that made the change then fails.
    const Effect& effect = outcome.effects.at(0);
    return effect.json.empty() ? json_response(200, {{"id", text_of(effect.object)}})
                               : net::Response{200, "application/json", effect.json};
  });
}

void remove_object(const Call& call) { call.submit({remove_action(call.rest)}, false, no_content); }

}  // namespace

std::vector<Route> object_routes() {
  return {{"GET", "/api/v1/objects", list_objects},
          {"POST", "/api/v1/objects", add_object},
          {"GET", "/api/v1/objects/", get_object},
          {"PATCH", "/api/v1/objects/", change_object},
          {"DELETE", "/api/v1/objects/", remove_object}};
}

}  // namespace stillpoint::engine::server
