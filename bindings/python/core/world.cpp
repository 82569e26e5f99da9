// `World` and `Ground`.

#include "base/workers.h"
#include "core/calls.h"

namespace stillpoint::python {
namespace {

/// Returns a result for each input. `query(inputs, results)` takes a part at a time, so the call can be interrupted.
template <class Result, class Input, class Query>
std::vector<Result> for_each_of(std::span<const Input> inputs, const Query& query) {
  constexpr std::size_t part_size = 8192;
  std::vector<Result> results(inputs.size());
  engine::Workers{.threads = 1}.for_each_part(
      inputs.size(),
      [&](std::size_t start, std::size_t size) {
        query(inputs.subspan(start, size), std::span(results).subspan(start, size));
      },
      part_size);
  return results;
}

/// Casts a copy of `ray` from each origin, in the direction that has the same index.
template <class Caster, class AnyRay, class AnyHit>
Columns<AnyHit> cast_copies(const Caster& caster, std::span<const Vec3> origins, std::span<const Vec3> directions,
                            const AnyRay& ray) {
  if (origins.size() != directions.size()) throw Error("give as many origins as directions");
  std::vector<AnyRay> rays(origins.size(), ray);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    rays[k].origin = Position{} + origins[k];
    rays[k].direction = directions[k];
  }
  std::vector<AnyHit> hits(rays.size());
  caster.cast(rays, hits);
  return {std::move(hits)};
}

using Places = std::span<const Coordinates>;

void define_content(nb::class_<Ground>& ground) {
  define(ground, "materials", &Ground::materials);
  define(ground, "signal_names", &Ground::signal_names);
  define(
      ground, "signals",
      +[](const Ground& self, const std::string& name, Places places) {
        return for_each_of<double>(places,
                                   [&](Places part, std::span<double> found) { self.signals(name, part, found); });
      },
      "name", "places");
  define(ground, "scatter_rules", &Ground::scatter_rules);
  define(
      ground, "scatter_model",
      +[](const Ground& self, int rule, int variant) { return scatter_model(self, rule, variant); }, "rule", "variant");
  define(ground, "measure", &Ground::measure, "brush");
  define(
      ground, "edits", +[](const Ground& self) {
        std::vector<EditInfo> edits;
        for (const EditId id : self.edits()) edits.push_back(self.edit(id));
        return edits;
      });
}

void define_ground(nb::module_& module) {
  nb::class_<Ground> ground(module, "Ground");
  define_content(ground);
  define(ground, "body", &Ground::body);
  define(ground, "hash", &Ground::hash);
  define(
      ground, "height", +[](const Ground& self, double lat, double lon) { return self.height({lat, lon}); }, "lat",
      "lon");
  define(
      ground, "heights",
      +[](const Ground& self, Places places) {
        return for_each_of<double>(places, [&](Places part, std::span<double> found) { self.heights(part, found); });
      },
      "places");
  define(
      ground, "normals",
      +[](const Ground& self, Places places, double scale) {
        return for_each_of<Vec3>(places, [&](Places part, std::span<Vec3> found) { self.normals(part, scale, found); });
      },
      "places", "scale");
  define(
      ground, "surfaces",
      +[](const Ground& self, Places places) {
        return Columns<Surface>{
            for_each_of<Surface>(places, [&](Places part, std::span<Surface> found) { self.surfaces(part, found); })};
      },
      "places");
  define(
      ground, "waters",
      +[](const Ground& self, Places places) {
        return Columns<Water>{
            for_each_of<Water>(places, [&](Places part, std::span<Water> found) { self.waters(part, found); })};
      },
      "places");
  define(
      ground, "rivers",
      +[](const Ground& self, const Coordinates& center, double extent, double min_catchment) {
        return self.rivers(Square{center, extent}, min_catchment);
      },
      "lat, lon", "extent", "min_catchment");
  define(
      ground, "positions",
      +[](const Ground& self, std::span<const Location> places, Above above) {
        return for_each_of<Vec3>(places, [&](std::span<const Location> part, std::span<Vec3> found) {
          for (std::size_t k = 0; k < part.size(); ++k)
            found[k] = self.position(part[k].where, part[k].height, above) - Position{};
        });
      },
      "places", "above");
  define(
      ground, "locations",
      +[](const Ground& self, std::span<const Vec3> positions) {
        return for_each_of<Location>(positions, [&](std::span<const Vec3> part, std::span<Location> found) {
          for (std::size_t k = 0; k < part.size(); ++k) found[k] = self.locate(Position{} + part[k]);
        });
      },
      "positions");
  define(
      ground, "scatter",
      +[](const Ground& self, const Coordinates& center, double radius, double min_size) {
        return Columns<ScatterInstance>{self.scatter(center, radius, min_size)};
      },
      "lat, lon", "radius", "min_size");
  define(ground, "cast", cast_copies<Ground, GroundRay, GroundHit>, "origins", "directions", "options");
  define(
      ground, "collision_mesh",
      +[](const Ground& self, const Coordinates& center, double extent, double spacing) {
        return self.collision_mesh(Square{center, extent}, spacing);
      },
      "lat, lon", "extent", "spacing");
  define(ground, "motion", &Ground::motion, "lat, lon", "altitude", "heading, pitch, roll", "above");
  define(ground, "attitude", &Ground::attitude, "lat, lon", "rotation");
}

void define_objects(nb::class_<World>& world) {
  define(world, "add", &World::add, "object");
  define(world, "remove", &World::remove, "id");
  define(world, "contains", &World::contains, "id");
  define(world, "object", &World::object, "id");
  define(world, "state", &World::state, "id");
  define(world, "set_data", &World::set_data, "id", "data");
  define(world, "set_secret", &World::set_secret, "id", "secret");
  define(world, "objects", &World::objects);
  define(world, "find_object", &World::find_object, "name");
  define(world, "nearest", &World::nearest, "center", "count", "radius", "frame");
  define(world, "set_motion", &World::set_motion, "id", "motion");
  define(world, "move_to", &World::move_to, "id", "position", "rotation", "seconds");
  define(world, "set_control", &World::set_control, "id", "control");
  define(world, "set_thrust", &World::set_thrust, "id", "thrust");
  define(world, "apply_impulse", &World::apply_impulse, "id", "impulse");
  define(world, "advance", +[](World& self, double seconds) { return self.advance(seconds); }, "seconds");
  world.def("advance_steps", [](World& self, nb::handle seconds, nb::handle before_step) {
    const double given = read_number(seconds, "seconds");
    const auto callback = [&](double step) { LibraryCall::call_back([&] { before_step(step); }); };
    return to_python([&] {
      const LibraryCall released;
      return self.advance(given, callback);
    }());
  });
  define(world, "time", &World::time);
  define(world, "set_time", &World::set_time, "time");
  define(world, "change", &World::change, "id", "object");
  define(world, "set_mass", &World::set_mass, "id", "mass", "fuel");
  define(world, "add_part", &World::add_part, "id", "part");
  define(world, "remove_part", &World::remove_part, "id", "index");
  define(world, "within", &World::within, "center", "radius", "frame");
  define(world, "overlapping", &World::overlapping, "probe");
  define(world, "apply_force", &World::apply_force, "id", "force");
  define(world, "interpolated", &World::interpolated, "id");
  define(world, "wheels", &World::wheels, "id");
  define(world, "air_density", &World::air_density, "position", "frame");
  define(
      world, "set_parent",
      +[](World& self, ObjectId id, std::optional<ObjectId> parent) {
        self.set_parent(id, parent.value_or(ObjectId{}));
      },
      "id", "parent");
  define(world, "motion_on", &World::motion_on, "id", "relative");
  define(world, "relative_to", &World::relative_to, "id", "motion");
}

void define_joints_and_orbits(nb::class_<World>& world) {
  define(world, "add_joint", &World::add_joint, "joint");
  define(world, "remove_joint", &World::remove_joint, "id");
  define(world, "joints", &World::joints);
  define(world, "find_joint", &World::find_joint, "name");
  define(world, "joint", &World::joint, "id");
  define(world, "joint_state", &World::joint_state, "id");
  define(world, "set_motor", &World::set_motor, "id", "speed", "force", "target");
  define(world, "broken_joints", &World::broken_joints);
  define(world, "orbit", &World::orbit, "motion");
  define(world, "orbit_motion", &World::orbit_motion, "orbit");
  define(world, "predict", &World::predict, "motion", "seconds", "count");
}

}  // namespace

void define_world(nb::module_& module) {
  define_ground(module);
  nb::class_<World> world(module, "World");
  define(module, "open_world", World::open, "file_or_preset", "options");
  define(module, "world_from_memory", World::from_memory, "text", "name", "options");
  define(module, "restore_world", World::restore, "checkpoint", "options");
  define(world, "checkpoint", +[](const World& self) { return Bytes{self.checkpoint()}; });
  define(module, "load_world", World::load, "saved", "file_or_preset", "options");
  define(world, "save", &World::save, "path");
  define(world, "warnings", &World::warnings);
  define(world, "body_count", &World::body_count);
  define(world, "find_body", &World::find_body, "body");
  define(world, "ground", &World::ground, "body");
  define(world, "sun", &World::sun, "body");
  define(world, "viewpoint", &World::viewpoint, "name");
  define(world, "convert", &World::convert, "motion", "frame");
  define(world, "flatten", &World::flatten, "edit");
  define(world, "brush", &World::brush, "brush");
  define(world, "clear", &World::clear, "clearing");
  define(world, "undo", &World::undo, "edit");
  define(world, "cast", cast_copies<World, Ray, Hit>, "origins", "directions", "options");
  define(
      world, "lines_of_sight",
      +[](const World& self, std::span<const std::array<double, 6>> ends, Frame frame) {
        std::vector<SightLine> lines;
        for (const auto& end : ends)
          lines.push_back({Position{} + Vec3{end[0], end[1], end[2]}, Position{} + Vec3{end[3], end[4], end[5]}});
        const std::vector<bool> clear = self.lines_of_sight(lines, frame);
        return std::vector<std::uint8_t>(clear.begin(), clear.end());
      },
      "ends", "frame");
  define_objects(world);
  define_joints_and_orbits(world);
  define_site(module, world);
}

}  // namespace stillpoint::python
