#include <bit>

#include "net/server/http/object_search.h"
#include "net/server/http/routes.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

/// A page ends early once its objects have this much data.
constexpr std::size_t max_page_bytes = std::size_t{4} << 20;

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

void list_objects(const Call& call) {
  const World& world = call.authority.world;
  const Query query(call.request.target, {"near", "radius", "body", "limit", "after"});
  const std::size_t limit = query.limit();
  const bool admin = call.account.admin;
  const std::set<ObjectId> visible = admin ? std::set<ObjectId>() : call.visibility().objects();
  std::vector<Objects::Neighbor> found;
  if (const std::optional<std::string> center = query.text("near")) {
    const std::size_t comma = center->find(',');
    if (comma == std::string::npos) throw Error("'near' must be LAT,LON");
    const Coordinates where{Query::parse_number("near", trimmed(std::string_view(*center).substr(0, comma))),
                            Query::parse_number("near", trimmed(std::string_view(*center).substr(comma + 1)))};
    found = objects_around(world, queried_body(query, world), where,
                           check_range("the radius", query.number("radius"), 0.0, 1e15), parse_cursor(query), limit + 1,
                           admin ? nullptr : &visible);
  } else if (query.text("radius") || query.text("body")) {
    throw Error("'radius' and 'body' go with 'near'");
  } else if (!admin) {
    for (auto next = visible.upper_bound(parse_cursor(query).id); next != visible.end() && found.size() <= limit;
         ++next)
      found.push_back({0.0, *next});
  } else {
    const auto& all = world.objects.all();
    for (auto next = all.upper_bound(parse_cursor(query).id); next != all.end() && found.size() <= limit; ++next) {
      if (!next->second.network.player) found.push_back({0.0, next->first});
    }
  }
  Json objects = Json::array();
  for (std::size_t bytes = 0; objects.size() < std::min(limit, found.size()) && bytes < max_page_bytes;) {
    const Object& object = world.objects.at(found[objects.size()].id);
    objects.push_back(json_of(object, world, call.authority.assets));
    bytes += object.data.size();
  }
  call.reply_json({{"objects", objects},
                   {"next", objects.size() < found.size() ? Json(cursor_of(found[objects.size() - 1])) : Json()}});
}

void add_object(const Call& call) {
  Object object = object_from(parse_json(call.request.body), call.authority.world, call.authority.assets);
  call.authority.submit({call.account, std::move(object)}, call.reply_when_durable([](const Outcome& outcome) {
    return created("/api/v1/objects/", text_of(outcome.object));
  }));
}

/// Returns the object whose id ends the path. Throws `NotFound` unless the caller may see it.
const Object& requested_object(const Call& call) { return call.visibility().object(protocol::decode_id(call.rest)); }

void get_object(const Call& call) {
  call.reply_json(json_of(requested_object(call), call.authority.world, call.authority.assets));
}

void change_object(const Call& call) {
  AuthoritativeWorld& authority = call.authority;
  wire::Request request;
  request.mutable_change()->set_id(text_of(requested_object(call).id));
  const std::string patch = json_text(parse_json(call.request.body));
  authority.submit({call.account, request, patch}, call.reply_when_durable([&authority](const Outcome& outcome) {
    return json_response(200, outcome.changed ? json_of(*outcome.changed, authority.world, authority.assets)
                                              : Json{{"id", text_of(outcome.object)}});
  }));
}

void remove_object(const Call& call) {
  wire::Request request;
  request.set_remove(text_of(requested_object(call).id));
  call.authority.submit({call.account, request}, call.reply_when_durable(no_content));
}

}  // namespace

std::vector<Route> object_routes() {
  return {{"GET", "/api/v1/objects", list_objects},
          {"POST", "/api/v1/objects", add_object},
          {"GET", "/api/v1/objects/", get_object},
          {"PATCH", "/api/v1/objects/", change_object},
          {"DELETE", "/api/v1/objects/", remove_object}};
}

}  // namespace stillpoint::engine::server
