// What each route does.

#include <bit>

#include "formats/text/numbers.h"
#include "net/server/call.h"
#include "net/server/map_page.h"
#include "net/server/object_search.h"
#include "net/server/player_body.h"
#include "net/server/query.h"
#include "net/server/visibility.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

/// A page ends early once its objects have this much data.
constexpr std::size_t max_page_bytes = std::size_t{4} << 20;

std::string cursor_of(const Objects::Neighbor& last) {
  return protocol::hash_text(std::bit_cast<std::uint64_t>(last.distance)) + text_of(last.id);
}

Objects::Neighbor cursor_in(const Query& query) {
  const std::optional<std::string> text = query.text("after");
  if (!text) return {-1.0};
  if (!net::is_hexadecimal(*text, 48)) throw Error("'after' must be the last page's 'next'");
  return {std::bit_cast<double>(integer_in<std::uint64_t>(text->substr(0, 16), 16).value_or(0)),
          protocol::decode_id(text->substr(16))};
}

}  // namespace

// NOLINTNEXTLINE(readability-make-member-function-const): all handlers have one type.
void Routes::health(Call& call) {
  const std::string failure = authority_.storage->failure();
  call.reply(failure.empty() ? json_response(200, {{"status", "ok"}})
                             : json_response(503, {{"status", "failing"}, {"error", failure}}));
}

void Routes::metrics(Call& call) {
  if (!call.account.admin) throw HttpError(403, "the metrics need an admin's token");
  const World& world = authority_.world;
  const auto edits =
      static_cast<std::size_t>(std::distance(world.edits.upper_bound(world.fixed_edits), world.edits.end()));
  call.reply({200, "text/plain; version=0.0.4; charset=utf-8",
              authority_.records.metrics({lobby_.present().size(), authority_.object_count(), edits},
                                         authority_.storage->metrics())});
}

void Routes::login(Call& call) {
  net::Response response =
      json_response(200, {{"name", call.account.name}, {"role", call.account.admin ? "admin" : "player"}});
  response.headers.emplace_back("Set-Cookie", gate_.cookie_for(call.request));
  call.reply(response);
}

void Routes::get_world(Call& call) {
  Json bodies = Json::array();
  for (const Body& body : authority_.world.bodies) {
    const Shape& shape = body.ground.shape();
    bodies.push_back({{"name", body.name},
                      {"flat", shape.flat()},
                      {"radius", shape.radius()},
                      {"finest_level", MapTile::finest_level(shape)}});
  }
  call.give({{"name", authority_.settings.world_name},
             {"ground_hash", authority_.ground_hash},
             {"time", seconds_of(authority_.world.time)},
             {"bodies", bodies}});
}

void Routes::get_players(Call& call) {
  const World& world = authority_.world;
  Json players = Json::array();
  const Visibility visibility(authority_, lobby_, call.account);
  const auto add = [&](const std::string& name, const protocol::Pose& pose) {
    if (!visibility.shows_player(name, pose)) return;
    const Frame frame{std::max(pose.frame.body, 0), true};
    const Shape& shape = world.bodies[frame.body].ground.shape();
    const Motion motion = world.ephemeris().try_convert(pose.motion, pose.frame, frame).value_or(Motion());
    const Location location = shape.locate(motion.position);
    const Coordinates where = shape.coordinates(location.site);
    players.push_back({{"id", text_of(player_id(name))},
                       {"name", name},
                       {"body", frame.body},
                       {"at", {where.lat, where.lon}},
                       {"height", location.height}});
  };
  for (const auto& [name, player] : lobby_.present()) add(name, player->pose());
  for (const std::string& name : authority_.storage->other_players()) {
    const auto place = authority_.places().find(name);
    if (place != authority_.places().end() && !lobby_.present().contains(name)) add(name, place->second);
  }
  call.give({{"ground", ground_version()}, {"players", players}});
}

void Routes::get_height(Call& call) {
  const Query query(call.request.target, {"lat", "lon", "body"});
  const Ground& ground = authority_.world.bodies[body_in(query, authority_.world)].ground;
  call.give({{"height", ground.height(ground.shape().site({query.number("lat"), query.number("lon")}))}});
}

void Routes::list_objects(Call& call) {
  const World& world = authority_.world;
  const Query query(call.request.target, {"near", "radius", "body", "limit", "after"});
  const std::size_t limit = query.limit();
  const bool admin = call.account.admin;
  const std::set<ObjectId> visible =
      admin ? std::set<ObjectId>() : Visibility(authority_, lobby_, call.account).objects();
  std::vector<Objects::Neighbor> found;
  if (const std::optional<std::string> near = query.text("near")) {
    const std::size_t comma = near->find(',');
    if (comma == std::string::npos) throw Error("'near' must be LAT,LON");
    const Coordinates where{Query::number_in("near", trimmed(std::string_view(*near).substr(0, comma))),
                            Query::number_in("near", trimmed(std::string_view(*near).substr(comma + 1)))};
    found = objects_around(world, body_in(query, world), where,
                           check_range("the radius", query.number("radius"), 0.0, 1e15), cursor_in(query), limit + 1,
                           admin ? nullptr : &visible);
  } else if (query.text("radius") || query.text("body")) {
    throw Error("'radius' and 'body' go with 'near'");
  } else if (!admin) {
    for (auto next = visible.upper_bound(cursor_in(query).id); next != visible.end() && found.size() <= limit; ++next)
      found.push_back({0.0, *next});
  } else {
    const auto& all = world.objects.all();
    for (auto next = all.upper_bound(cursor_in(query).id); next != all.end() && found.size() <= limit; ++next) {
      if (!next->second.network.player) found.push_back({0.0, next->first});
    }
  }
  Json objects = Json::array();
  for (std::size_t bytes = 0; objects.size() < std::min(limit, found.size()) && bytes < max_page_bytes;) {
    const Object& object = world.objects.at(found[objects.size()].id);
    objects.push_back(json_of(object, world, authority_.library));
    bytes += object.data.size();
  }
  call.give({{"objects", objects},
             {"next", objects.size() < found.size() ? Json(cursor_of(found[objects.size() - 1])) : Json()}});
}

void Routes::add_object(Call& call) {
  Order order{call.account};
  *order.request.mutable_add() =
      authority_.saved_form(object_from(parse_json(call.request.body), authority_.world, authority_.library));
  authority_.submit(order, call.once_saved([](const Outcome& outcome) {
    return created("/api/v1/objects/", text_of(outcome.object));
  }));
}

const Object& Routes::object_in(const Call& call) const {
  return Visibility(authority_, lobby_, call.account).object(protocol::decode_id(call.rest));
}

void Routes::get_object(Call& call) { call.give(json_of(object_in(call), authority_.world, authority_.library)); }

void Routes::change_object(Call& call) {
  Order order{.account = call.account};
  order.request.mutable_change()->set_id(text_of(object_in(call).id));
  order.patch = json_text(parse_json(call.request.body));
  authority_.submit(order, call.once_saved([this](const Outcome& outcome) {
    return json_response(200, outcome.changed ? json_of(*outcome.changed, authority_.world, authority_.library)
                                              : Json{{"id", text_of(outcome.object)}});
  }));
}

void Routes::remove_object(Call& call) {
  Order order{call.account};
  order.request.set_remove(text_of(object_in(call).id));
  authority_.submit(order, call.once_saved(no_content));
}

// NOLINTNEXTLINE(readability-make-member-function-const): all handlers have one type.
void Routes::list_edits(Call& call) {
  const World& world = authority_.world;
  const Query query(call.request.target, {"limit", "after"});
  const std::optional<std::uint64_t> after = integer_in<std::uint64_t>(query.text("after").value_or("0"));
  if (!after) throw Error("'after' must be the last page's 'next'");
  const std::size_t limit = query.limit();
  std::vector<std::uint64_t> numbers;
  if (call.account.admin) {
    for (auto next = world.edits.upper_bound(std::max(*after, world.fixed_edits));
         next != world.edits.end() && numbers.size() <= limit; ++next)
      numbers.push_back(next->first);
  } else {
    const std::set<std::uint64_t> visible = Visibility(authority_, lobby_, call.account).edits();
    numbers.assign(visible.upper_bound(*after), visible.end());
  }
  Json edits = Json::array();
  for (std::size_t points = 0; edits.size() < std::min(limit, numbers.size()) && points < 100000;) {
    const World::BodyEdit& edit = world.edits.at(numbers[edits.size()]);
    edits.push_back(json_of(edit, world));
    points += edit.edit->nodes.size();
  }
  call.give({{"edits", edits}, {"next", edits.size() < numbers.size() ? edits.back()["id"] : Json()}});
}

void Routes::add_edit(Call& call) {
  const auto [body, flatten] = flatten_from(parse_json(call.request.body), authority_.world);
  Order order{call.account};
  protocol::encode(body, flatten, *order.request.mutable_flatten());
  authority_.submit(order, call.once_saved([](const Outcome& outcome) {
    return created("/api/v1/edits/", std::to_string(outcome.edit));
  }));
}

void Routes::undo_edit(Call& call) {
  const std::optional<std::uint64_t> edit = integer_in<std::uint64_t>(call.rest);
  if (!edit) throw NotFound("there is no such edit: an id is a number");
  Order order{call.account};
  order.request.set_undo(*edit);
  authority_.submit(order, call.once_saved(no_content));
}

}  // namespace stillpoint::engine::server
