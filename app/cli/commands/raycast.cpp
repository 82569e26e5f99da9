#include <iostream>

#include <nlohmann/json.hpp>

#include "cli/options/camera.h"
#include "cli/options/point_file.h"
#include "world/query/ray_table.h"

namespace stillpoint::engine::app {
namespace {

using Json = nlohmann::ordered_json;

/// Adding zero turns -0 into 0, which would otherwise be printed with its sign.
Json json_array(const glm::dvec3& vector) { return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; }

Json describe_hit(const World& world, const CastHit& hit) {
  Json json{{"hit", hit.what != CastHit::What::nothing}};
  for (const char* key : {"distance", "lat", "lon", "height", "normal", "what", "name", "body", "position", "id"})
    json[key] = nullptr;
  json["what"] = hit_names.at(static_cast<int>(hit.what));
  if (hit.what == CastHit::What::nothing) return json;
  json.update({{"distance", hit.distance},
               {"normal", json_array(hit.normal)},
               {"name", name_of(hit, world.ephemeris(), world.objects)},
               {"position", json_array(hit.position - Position{})}});
  if (hit.body != Frame::no_body)
    json.update({{"lat", hit.where.lat},
                 {"lon", hit.where.lon},
                 {"height", hit.height},
                 {"body", world.bodies[hit.body].name}});
  if (hit.id != 0) json["id"] = hit.id;
  return json;
}

struct RaycastCommand : Command {
  using Command::Command;

  WorldOptions source{*this};
  Text rays{parser, "--rays", "FILE", "A CSV file with lat, lon, alt, heading and pitch; - for standard input"};
  Option<double> max_range{parser, "--max-range", "METERS", number(1000.0, 0.0), "How far to look (default: no limit)"};
  Option<double> radius{parser, "--radius", "METERS", number(0.0, 0.0, ColliderShape::max_size),
                        "Sweep a sphere instead of a ray"};
  Option<double> tolerance{parser, "--tolerance", "METERS", number(0.02, 0.0, 1e5),
                           "How closely to follow the ground, for speed (default: a ray is exact)"};
  Option<double> spread{parser, "--spread", "RATIO", number(0.001, 0.0, 1.0), "What each meter adds to the tolerance"};
  Flag sea{parser, "--sea", "Stop at water, and not at its bed"};
  Flag no_scatter{parser, "--no-scatter", "Pass through rocks and plants"};
  CameraOptions camera{*this};

  void run() const {
    camera.allow_one_place(rays);
    World world = source.open(rays.given);
    if (camera.time) world.time = world_time(*camera.time);
    Cast cast{.frame = {static_cast<int>(body_index(world)), true},
              .range = max_range.value_or(HUGE_VAL),
              .radius = radius.value_or(0.0),
              .sea = sea,
              .tolerance = tolerance.value_or(0.0),
              .scatter = !no_scatter,
              .spread = spread.value_or(0.0)};
    check_cast(cast, world.bodies.size());
    if (rays) {
      const Attitude attitude{angle_or(camera.heading, 0.0), angle_or(camera.pitch, 0.0)};
      PointFile file(*this, *rays, world.bodies[cast.frame.body].ground.shape(), &camera.above);
      ThreadPool pool(thread_count());
      write_ray_table(world, {cast, attitude, camera.altitude_reference()}, file.list, pool, std::cout);
      return;
    }
    const Viewpoint viewpoint = camera.resolve_viewpoint(world);
    if (viewpoint.time && !camera.time) world.time = *viewpoint.time;
    cast.frame.body = static_cast<int>(viewpoint.body);
    cast = aim_cast(world.bodies[viewpoint.body].ground.shape(), cast, viewpoint.place, viewpoint.attitude);
    CastHit hit;
    cast_at_objects(world.ephemeris(), world.objects, {&cast, 1}, {&hit, 1});
    cast_at_ground(world.ephemeris(), {&cast, 1}, {&hit, 1});
    std::cout << describe_hit(world, hit).dump(2) << '\n';
  }
};

}  // namespace

void add_raycast_command(const Parser& program) {
  program.add_command<RaycastCommand>("raycast", "Print what the middle of a camera's view meets",
                                      "earthlike --at 42.5,-60.7,400000 --heading 90 --pitch -60");
}

}  // namespace stillpoint::engine::app
