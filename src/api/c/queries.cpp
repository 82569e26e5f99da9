// The C API's ground and rays.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

Ground ground_of(const stillpoint_world* world, int body) { return world_of(world).ground(body); }

Above above_of(int above) { return checked_enum("'above'", above, Above::ground); }

Region region_of(const stillpoint_region* region) {
  const stillpoint_region given = Sized(region, "region").get();
  if (given.extent == 0.0) return Bounds{given.west, given.south, given.east, given.north};
  return Square{from_c(given.center), given.extent};
}

stillpoint_surface to_c_struct(const Surface& surface) {
  return {.type = static_cast<int>(surface.type), .color = {surface.color[0], surface.color[1], surface.color[2]}};
}

stillpoint_water to_c_struct(const Water& water) {
  return {
      0, static_cast<int>(water.kind), water.level, water.depth, water.flow_east, water.flow_north, to_c(water.flow)};
}

stillpoint_scatter_instance to_c_struct(const ScatterInstance& instance) {
  return {.rule = instance.rule,
          .key = instance.key,
          .kind = static_cast<int>(instance.kind),
          .variant = instance.variant,
          .color = {instance.color[0], instance.color[1], instance.color[2]},
          .position = to_c(instance.position),
          .rotation = to_c(instance.rotation),
          .scale = to_c(instance.scale),
          .id = instance.id};
}

stillpoint_hit to_c_struct(const Hit& hit) {
  return {0,
          static_cast<int>(hit.what),
          static_cast<int>(hit.kind),
          hit.body,
          hit.distance,
          to_c(hit.position),
          to_c(hit.normal),
          to_c(hit.location),
          to_c(hit.object),
          hit.tag,
          hit.id,
          hit.key,
          hit.rule};
}

/// The C struct, together with the arrays that it points to.
struct OwnedMesh : stillpoint_collision_mesh {
  CollisionMesh data;
};

}  // namespace

std::vector<Coordinates> stillpoint::c::places_of(const stillpoint_coordinates* places, std::size_t count) {
  const auto given = span_of(places, count, "places");
  std::vector<Coordinates> converted(count);
  std::ranges::transform(given, converted.begin(), [](const stillpoint_coordinates& where) { return from_c(where); });
  return converted;
}

stillpoint_status stillpoint_height(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                    double* height) {
  return guarded(height, [&] { return ground_of(world, body).height(from_c(where)); });
}

stillpoint_status stillpoint_heights(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                     size_t count, double* heights) {
  return guarded([&] { ground_of(world, body).heights(places_of(places, count), span_of(heights, count, "heights")); });
}

stillpoint_status stillpoint_normals(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                     size_t count, double scale, stillpoint_vec3* normals) {
  return guarded([&] {
    const auto results = span_of(normals, count, "normals");
    std::vector<Vec3> found(count);
    ground_of(world, body).normals(places_of(places, count), scale, found);
    copy_to_c(found, results);
  });
}

stillpoint_status stillpoint_surfaces(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                      size_t count, stillpoint_surface* surfaces) {
  return guarded([&] {
    const Sized results(surfaces, "surfaces", count);
    std::vector<Surface> found(count);
    ground_of(world, body).surfaces(places_of(places, count), found);
    for (std::size_t k = 0; k < count; ++k) results.set(to_c_struct(found[k]), k);
  });
}

stillpoint_status stillpoint_waters(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                    size_t count, stillpoint_water* waters) {
  return guarded([&] {
    const Sized results(waters, "waters", count);
    std::vector<Water> found(count);
    ground_of(world, body).waters(places_of(places, count), found);
    for (std::size_t k = 0; k < count; ++k) results.set(to_c_struct(found[k]), k);
  });
}

stillpoint_status stillpoint_rivers(const stillpoint_world* world, int32_t body, const stillpoint_region* region,
                                    double min_catchment, void (*on_reach)(void* user, const stillpoint_reach* reach),
                                    void* user) {
  return guarded([&] {
    non_null(on_reach, "on_reach");
    for (const Reach& reach : ground_of(world, body).rivers(region_of(region), min_catchment)) {
      std::vector<stillpoint_location> points(reach.points.size());
      copy_to_c(reach.points, std::span(points));
      const stillpoint_reach result{sizeof(stillpoint_reach), points.data(),  points.size(), reach.width,
                                    reach.catchment,          reach.discharge};
      on_reach(user, &result);
    }
  });
}

stillpoint_status stillpoint_scatter(const stillpoint_world* world, int32_t body, stillpoint_coordinates center,
                                     double radius, stillpoint_scatter_instance* found, size_t capacity,
                                     size_t* count) {
  return stillpoint_scatter_by_size(world, body, center, radius, 0.0, found, capacity, count);
}

stillpoint_status stillpoint_scatter_by_size(const stillpoint_world* world, int32_t body, stillpoint_coordinates center,
                                             double radius, double min_size, stillpoint_scatter_instance* found,
                                             size_t capacity, size_t* count) {
  return guarded(count, [&] {
    const Sized results(found, "found", capacity);
    const std::vector<ScatterInstance> all = ground_of(world, body).scatter(from_c(center), radius, min_size);
    for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k) results.set(to_c_struct(all[k]), k);
    return all.size();
  });
}

stillpoint_status stillpoint_sun(const stillpoint_world* world, int32_t body, stillpoint_vec3* direction) {
  return guarded(direction, [&] { return world_of(world).sun(body); });
}

stillpoint_status stillpoint_ground_hash(const stillpoint_world* world, int32_t body, uint64_t* hash) {
  return guarded(hash, [&] { return ground_of(world, body).hash(); });
}

stillpoint_status stillpoint_motion_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                       double altitude, int32_t above, stillpoint_attitude attitude,
                                       stillpoint_motion* motion) {
  return guarded(motion, [&] {
    return ground_of(world, body).motion(from_c(where), altitude, from_c(attitude), above_of(above));
  });
}

stillpoint_status stillpoint_position_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         double altitude, int32_t above, stillpoint_position* position) {
  return guarded(position, [&] { return ground_of(world, body).position(from_c(where), altitude, above_of(above)); });
}

stillpoint_status stillpoint_locate(const stillpoint_world* world, int32_t body, stillpoint_position position,
                                    stillpoint_location* location) {
  return guarded(location, [&] { return ground_of(world, body).locate(from_c(position)); });
}

stillpoint_status stillpoint_rotation_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         stillpoint_attitude attitude, stillpoint_quat* rotation) {
  return guarded(rotation, [&] { return ground_of(world, body).rotation(from_c(where), from_c(attitude)); });
}

stillpoint_status stillpoint_attitude_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         stillpoint_quat rotation, stillpoint_attitude* attitude) {
  return guarded(attitude, [&] { return ground_of(world, body).attitude(from_c(where), from_c(rotation)); });
}

stillpoint_status stillpoint_make_collision_mesh(const stillpoint_world* world, int32_t body,
                                                 const stillpoint_region* region, double spacing,
                                                 const stillpoint_collision_mesh** mesh) {
  return guarded(mesh, [&] {
    CollisionMesh data = ground_of(world, body).collision_mesh(region_of(region), spacing);
    // Moving a vector does not move its elements, so these pointers stay valid.
    const stillpoint_collision_mesh header = struct_of_mesh(data);
    return new OwnedMesh{header, std::move(data)};
  });
}

void stillpoint_free_collision_mesh(const stillpoint_collision_mesh* mesh) {
  delete static_cast<const OwnedMesh*>(mesh);
}

template <>
stillpoint_ray stillpoint::c::defaults() {
  return {.range = Ray().range, .objects = Ray().objects, .scatter = Ray().scatter};
}

stillpoint_status stillpoint_ray_init(stillpoint_ray* ray, size_t size) { return initialize(ray, size); }

stillpoint_status stillpoint_cast(const stillpoint_world* world, const stillpoint_ray* rays, size_t count,
                                  stillpoint_hit* hits) {
  return guarded([&] {
    const Sized given(rays, "rays", count);
    const Sized results(hits, "hits", count);
    std::vector<Ray> converted(count);
    for (std::size_t k = 0; k < count; ++k) {
      const stillpoint_ray ray = given.get(k);
      converted[k] = {
          from_c(ray.origin), from_c(ray.direction), ray.range,   ray.radius,
          from_c(ray.frame),  from_c(ray.ignore),    ray.objects, ray.sea,
          ray.tolerance,      ray.scatter,           ray.spread,  static_cast<std::uint32_t>(~ray.ignored_layers)};
    }
    std::vector<Hit> found(count);
    world_of(world).cast(converted, found);
    for (std::size_t k = 0; k < count; ++k) results.set(to_c_struct(found[k]), k);
  });
}

stillpoint_status stillpoint_lines_of_sight(const stillpoint_world* world, stillpoint_frame frame,
                                            const stillpoint_position* from, const stillpoint_position* to,
                                            size_t count, bool* clear) {
  return guarded([&] {
    const auto starts = span_of(from, count, "from");
    const auto ends = span_of(to, count, "to");
    const auto results = span_of(clear, count, "clear");
    std::vector<SightLine> lines(count);
    for (std::size_t k = 0; k < count; ++k) lines[k] = {from_c(starts[k]), from_c(ends[k])};
    std::ranges::copy(world_of(world).lines_of_sight(lines, from_c(frame)), results.begin());
  });
}
