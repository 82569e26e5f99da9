#include <iostream>

#include <nlohmann/json.hpp>

#include "cli/camera.h"
#include "cli/option_values.h"
#include "cli/point_file.h"
#include "world/query/ray_table.h"

namespace stillpoint::engine::app {
namespace {

using Json = nlohmann::ordered_json;

/// Adding zero takes the sign off a zero.
Json list_of(const glm::dvec3& vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

Json describe_hit(const World& world, const CastHit& hit) {
  Json json{{"hit", hit.what != CastHit::What::nothing}};
  for (const char* key : {"distance", "lat", "lon", "height", "normal", "what", "name", "body", "position"})
    json[key] = nullptr;
  json["what"] = hit_names.at(static_cast<int>(hit.what));
  if (hit.what == CastHit::What::nothing) return json;
  const std::string& body = world.bodies[hit.body].name;
  json.update({{"distance", hit.distance},
               {"lat", hit.where.lat},
               {"lon", hit.where.lon},
               {"height", hit.height},
               {"normal", list_of(hit.normal)},
               {"name", name_of(hit, world.ephemeris(), world.objects)},
               {"body", body},
               {"position", list_of(hit.position - Position{})}});
  return json;
}

}  // namespace

void run_raycast(const Arguments& arguments) {
  allow_one({{"--viewpoint", &arguments.viewpoint},
             {"--at", &arguments.at},
             {"--position", &arguments.position},
             {"--rays", &arguments.rays}});
  World world = open_world(arguments);
  world.time = world_time(number("--time", arguments.time, 0.0));
  Cast cast{.frame = {static_cast<int>(body_index(arguments, world)), true},
            .range = number("--max-range", arguments.max_range, HUGE_VAL, 0.0),
            .radius = number("--radius", arguments.radius, 0.0, 0.0, ColliderShape::max_size),
            .sea = arguments.sea,
            .scatter = !arguments.no_scatter};
  if (arguments.rays) {
    const Attitude attitude{number("--heading", arguments.heading, 0.0), number("--pitch", arguments.pitch, 0.0)};
    PointFile file(arguments, *arguments.rays, world.bodies[cast.frame.body].ground.shape(), ",alt");
    ThreadPool pool(thread_count(arguments));
    write_ray_table(world, {cast, attitude, altitude_reference(arguments)}, file.list, pool, std::cout);
    return;
  }
  const Viewpoint viewpoint = choose_viewpoint(arguments, world);
  if (viewpoint.time && !arguments.time) world.time = *viewpoint.time;
  cast.frame.body = static_cast<int>(viewpoint.body);
  cast = aim_cast(world.bodies[viewpoint.body].ground.shape(), cast, viewpoint.place, viewpoint.attitude);
  CastHit hit;
  cast_at_objects(world.ephemeris(), world.objects, {&cast, 1}, {&hit, 1});
  cast_at_ground(world.ephemeris(), {&cast, 1}, {&hit, 1});
  std::cout << describe_hit(world, hit).dump(2) << '\n';
}

}  // namespace stillpoint::engine::app
