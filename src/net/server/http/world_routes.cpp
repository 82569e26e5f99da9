#include "net/server/http/map_page.h"
#include "net/server/http/routes.h"

namespace stillpoint::engine::server {
namespace {

void get_health(const Call& call) {
  constexpr double min_pace = 0.5;
  const double pace = call.authority.telemetry.pace();
  std::string failure = call.authority.storage->failure();
  if (failure.empty() && pace < min_pace)
    failure = "the server is overloaded, and its world runs at less than half speed";
  const std::size_t slowed = call.authority.physics.slowed_count();
  Json health{{"status", !failure.empty() ? "failing" : slowed > 0 ? "degraded" : "ok"}};
  if (!failure.empty()) health["error"] = failure;
  health.update({{"pace", std::round(100.0 * pace) / 100.0}, {"slowed_objects", slowed}});
  call.reply(json_response(failure.empty() ? 200 : 503, health));
}

void get_metrics(const Call& call) {
  if (!call.account.admin) throw HttpError(403, "the metrics need an admin's token");
  const World& world = call.authority.world;
  const auto edits =
      static_cast<std::size_t>(std::distance(world.edits.upper_bound(world.fixed_edits), world.edits.end()));
  std::vector<Telemetry::Metric> more = call.authority.storage->metrics();
  more.push_back({"background_objects", static_cast<double>(call.authority.physics.background_count()),
                  "Costly objects that are simulated on other threads."});
  more.push_back({"updates_per_second", 1.0 / (protocol::tick_seconds * call.authority.update_rate.period()),
                  "The updates that each client gets."});
  more.push_back({"slowed_objects", static_cast<double>(call.authority.physics.slowed_count()),
                  "Background objects that run slower than real time."});
  call.reply(
      {200, "text/plain; version=0.0.4; charset=utf-8",
       call.authority.telemetry.metrics(call.sessions.joined().size(), call.authority.object_count(), edits, more)});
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
  Json viewpoints = Json::array();
  for (const Viewpoint& viewpoint : call.authority.world.viewpoints)
    viewpoints.push_back({{"name", viewpoint.name},
                          {"body", viewpoint.body},
                          {"at", {viewpoint.place.where.lat, viewpoint.place.where.lon}}});
  call.reply_json({{"name", call.authority.settings.world_name},
                   {"ground_hash", call.authority.persistence.ground_hash()},
                   {"time", seconds_of(call.authority.world.time)},
                   {"bodies", bodies},
                   {"viewpoints", viewpoints},
                   {"has_tokens", !call.account.token_hash.empty()}});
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
