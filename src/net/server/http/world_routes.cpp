#include "net/server/http/map_page.h"
#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

void get_health(const Call& call) {
  const std::string failure = call.authority.storage->failure();
  call.reply(failure.empty() ? json_response(200, {{"status", "ok"}})
                             : json_response(503, {{"status", "failing"}, {"error", failure}}));
}

void get_metrics(const Call& call) {
  if (!call.account.admin) throw HttpError(403, "the metrics need an admin's token");
  const World& world = call.authority.world;
  const auto edits =
      static_cast<std::size_t>(std::distance(world.edits.upper_bound(world.fixed_edits), world.edits.end()));
  call.reply({200, "text/plain; version=0.0.4; charset=utf-8",
              call.authority.telemetry.metrics(call.sessions.joined().size(), call.authority.object_count(), edits,
                                               call.authority.storage->metrics())});
}

void get_world(const Call& call) {
  Json bodies = Json::array();
  for (const Body& body : call.authority.world.bodies) {
    const Shape& shape = body.ground.shape();
    bodies.push_back({{"name", body.name},
                      {"flat", shape.flat()},
                      {"radius", shape.radius()},
                      {"finest_level", MapTile::finest_level(shape)}});
  }
  call.reply_json({{"name", call.authority.settings.world_name},
                   {"ground_hash", call.authority.persistence.ground_hash()},
                   {"time", seconds_of(call.authority.world.time)},
                   {"bodies", bodies}});
}

void get_height(const Call& call) {
  const Query query(call.request.target, {"lat", "lon", "body"});
  const Ground& ground = call.authority.world.bodies[queried_body(query, call.authority.world)].ground;
  call.reply_json({{"height", ground.height(ground.shape().site({query.number("lat"), query.number("lon")}))}});
}

}  // namespace

std::vector<Route> world_routes() {
  return {{"GET", "/healthz", get_health},
          {"GET", "/metrics", get_metrics},
          {"GET", "/api/v1/world", get_world},
          {"GET", "/api/v1/height", get_height}};
}

}  // namespace stillpoint::engine::server
