#include "base/errors.h"
#include "formats/exports/quantized_mesh.h"
#include "net/server/http/map_page.h"
#include "net/server/http/routes.h"
#include "net/server/sessions/player_body.h"

namespace stillpoint::engine::server {
namespace {

/// Parses the numbers of a path, which are separated by slashes and followed by an extension. `form` describes the path
/// in the error message.
template <std::size_t Count>
std::array<std::int64_t, Count> parse_path_numbers(std::string_view rest, std::string_view extension,
                                                   std::string_view form) {
  std::array<std::int64_t, Count> numbers{};
  for (std::int64_t& number : numbers) {
    const std::string_view mark = &number == &numbers.back() ? extension : "/";
    const std::size_t end = rest.find(mark);
    number = end == std::string_view::npos ? -1 : parse_integer<std::int64_t>(rest.substr(0, end)).value_or(-1);
    if (number < 0) throw_error<NotFound>("a tile's path is {}", form);
    rest.remove_prefix(end + mark.size());
  }
  if (!rest.empty()) throw NotFound("there is no such tile");
  return numbers;
}

/// Returns a string that changes with every edit.
std::string ground_version(const Call& call) { return protocol::hash_text(call.authority.ground_history.version()); }

/// Returns the circles in which the ground has changed since a version, or null if the caller is not to know. Where
/// edits are made would tell a player where the others are.
Json changed_circles(const Call& call, const std::string& since) {
  const std::optional<std::uint64_t> version = parse_integer<std::uint64_t>(since, 16);
  const auto balls = version ? call.authority.ground_history.changes_since(*version) : std::nullopt;
  if (!balls || (!balls->empty() && !call.account.admin)) return {};
  Json circles = Json::array();
  for (const auto& [body, center, radius] : *balls) {
    const Coordinates where = call.authority.world.bodies[body].place(Position{} + center).where;
    circles.push_back({{"body", body}, {"at", {where.lat, where.lon}}, {"radius", radius}});
  }
  return circles;
}

/// Replies with a tile that `make` produces in the background. A tile may be cached only if its URL is `versioned` with
/// the ground's version.
void reply_with_tile(const Call& call, BackgroundWorker& worker, const char* type, bool versioned,
                     std::function<std::string()> make) {
  worker.run(call.account, call.reply, [type, versioned, make = std::move(make), reply = call.reply] {
    const net::Response response{
        200, type, make(), {{"Cache-Control", versioned ? "private, max-age=86400" : "no-store"}}};
    return [reply, response] { reply(response); };
  });
}

void get_tile(const Call& call, BackgroundWorker& worker) {
  const auto numbers = parse_path_numbers<4>(call.rest, ".png", "/map/tiles/BODY/LEVEL/COLUMN/ROW.png");
  const MapTile tile{numbers[1], numbers[2], numbers[3]};
  const std::vector<Body>& bodies = call.authority.world.bodies;
  if (numbers[0] >= std::ssize(bodies) || !tile.is_on(bodies[numbers[0]].ground.shape()))
    throw NotFound("there is no such tile");
  reply_with_tile(call, worker, "image/png",
                  Query(call.request.target, {"ground"}).text("ground") == ground_version(call),
                  [tile, ground = bodies[numbers[0]].ground] { return tile.draw(ground); });
}

void get_terrain(const Call& call, BackgroundWorker& worker) {
  // Clients append `extensions` and `v` to the URL that they are given.
  const Query query(call.request.target, {"body", "sea", "ground", "extensions", "v"});
  const Ground& ground = call.authority.world.bodies[queried_body(query, call.authority.world)].ground;
  const Shape& shape = ground.shape();
  if (shape.flat()) throw NotFound("the body is a plane, and quantized-mesh has only globes");
  const std::string sea = query.text("sea").value_or("false");
  if (sea != "true" && sea != "false") throw Error("'sea' must be true or false");
  if (call.rest == "layer.json") {
    return call.reply({200, "application/json",
                       tiles::layer_json(shape, Region::whole(shape), tiles::TerrainTile::finest_level(shape),
                                         ground_version(call))});
  }
  const auto numbers = parse_path_numbers<3>(call.rest, ".terrain", "/terrain/LEVEL/COLUMN/ROW.terrain");
  const tiles::TerrainTile tile{numbers[0], numbers[1], numbers[2]};
  if (!tile.is_on(shape)) throw NotFound("there is no such tile");
  const double error = tiles::TerrainTile::error_share * tiles::TerrainTile::assumed_error(shape, tile.level);
  reply_with_tile(call, worker, "application/vnd.quantized-mesh", query.text("ground") == ground_version(call),
                  [tile, ground, error, raised = sea == "true"] { return tile.encode(ground, raised, error); });
}

void get_players(const Call& call) {
  const World& world = call.authority.world;
  Json players = Json::array();
  const Visibility visibility = call.visibility();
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
  for (const auto& [name, player] : call.sessions.joined()) add(name, player->pose());
  for (const std::string& name : call.authority.storage->other_players()) {
    const auto place = call.authority.persistence.saved_poses().find(name);
    if (place != call.authority.persistence.saved_poses().end() && !call.sessions.joined().contains(name))
      add(name, place->second);
  }
  Json reply{{"world", call.authority.settings.world_name + " " + call.authority.persistence.ground_hash()},
             {"ground", ground_version(call)},
             {"players", players}};
  if (const auto since = Query(call.request.target, {"since"}).text("since"))
    reply["changed"] = changed_circles(call, *since);
  if (const std::string failure = call.authority.storage->failure(); !failure.empty()) reply["trouble"] = failure;
  call.reply_json(reply);
}

}  // namespace

std::vector<Route> map_routes(BackgroundWorker& worker) {
  return {{"GET", "/map/tiles/", [&worker](const Call& call) { get_tile(call, worker); }},
          {"GET", "/terrain/", [&worker](const Call& call) { get_terrain(call, worker); }},
          {"GET", "/api/v1/players", get_players}};
}

}  // namespace stillpoint::engine::server
