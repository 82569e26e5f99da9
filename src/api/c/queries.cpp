// The C API's ground and rays.

#include "api/c/boundary.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

std::vector<Coordinates> places_of(const stillpoint_coordinates* places, std::size_t count) {
  const auto given = array(places, count, "places");
  std::vector<Coordinates> own(count);
  std::ranges::transform(given, own.begin(), [](const stillpoint_coordinates& where) { return cpp(where); });
  return own;
}

/// What the caller sees, and behind it what that points to.
struct OwnedMesh : stillpoint_collision_mesh {
  CollisionMesh data;
};

}  // namespace

stillpoint_status stillpoint_height(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                    double* height) {
  return giving(height, [&] { return world_of(world).ground(body).height(cpp(where)); });
}

stillpoint_status stillpoint_heights(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                     size_t count, double* heights) {
  return guarded(
      [&] { world_of(world).ground(body).heights(places_of(places, count), array(heights, count, "heights")); });
}

stillpoint_status stillpoint_normals(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                     size_t count, double scale, stillpoint_vec3* normals) {
  return guarded([&] {
    const auto room = array(normals, count, "normals");
    std::vector<Vec3> found(count);
    world_of(world).ground(body).normals(places_of(places, count), scale, found);
    copy_out(found, room);
  });
}

stillpoint_status stillpoint_surfaces(const stillpoint_world* world, int32_t body, const stillpoint_coordinates* places,
                                      size_t count, stillpoint_surface* surfaces) {
  return guarded([&] {
    const Sized room(surfaces, "surfaces", count);
    std::vector<Surface> found(count);
    world_of(world).ground(body).surfaces(places_of(places, count), found);
    for (std::size_t k = 0; k < count; ++k) {
      const Surface& one = found[k];
      room.set({.type = static_cast<int>(one.type), .color = {one.color[0], one.color[1], one.color[2]}}, k);
    }
  });
}

stillpoint_status stillpoint_scatter(const stillpoint_world* world, int32_t body, stillpoint_coordinates center,
                                     double radius, stillpoint_scatter_instance* found, size_t capacity,
                                     size_t* count) {
  return giving(count, [&] {
    const Sized room(found, "found", capacity);
    const std::vector<ScatterInstance> all = world_of(world).ground(body).scatter(cpp(center), radius);
    for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k) {
      const ScatterInstance& one = all[k];
      room.set({0,
                one.rule,
                one.key,
                static_cast<int>(one.kind),
                one.variant,
                {one.color[0], one.color[1], one.color[2]},
                plain(one.position),
                plain(one.rotation),
                plain(one.scale)},
               k);
    }
    return all.size();
  });
}

stillpoint_status stillpoint_sun(const stillpoint_world* world, int32_t body, stillpoint_vec3* direction) {
  return giving(direction, [&] { return plain(world_of(world).sun(body)); });
}

stillpoint_status stillpoint_ground_hash(const stillpoint_world* world, int32_t body, uint64_t* hash) {
  return giving(hash, [&] { return world_of(world).ground(body).hash(); });
}

stillpoint_status stillpoint_motion_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                       double altitude, int32_t above, stillpoint_attitude attitude,
                                       stillpoint_motion* motion) {
  return giving(motion, [&] {
    return plain(world_of(world).ground(body).motion(cpp(where), altitude, std::bit_cast<Attitude>(attitude),
                                                     choice("'above'", above, Above::ground)));
  });
}

stillpoint_status stillpoint_position_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         double altitude, int32_t above, stillpoint_position* position) {
  return giving(position, [&] {
    return plain(world_of(world).ground(body).position(cpp(where), altitude, choice("'above'", above, Above::ground)));
  });
}

stillpoint_status stillpoint_locate(const stillpoint_world* world, int32_t body, stillpoint_position position,
                                    stillpoint_location* location) {
  return giving(location, [&] { return plain(world_of(world).ground(body).locate(cpp(position))); });
}

stillpoint_status stillpoint_rotation_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         stillpoint_attitude attitude, stillpoint_quat* rotation) {
  return giving(rotation, [&] {
    return plain(world_of(world).ground(body).rotation(cpp(where), std::bit_cast<Attitude>(attitude)));
  });
}

stillpoint_status stillpoint_attitude_at(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         stillpoint_quat rotation, stillpoint_attitude* attitude) {
  return giving(attitude, [&] {
    return std::bit_cast<stillpoint_attitude>(world_of(world).ground(body).attitude(cpp(where), cpp(rotation)));
  });
}

stillpoint_status stillpoint_make_collision_mesh(const stillpoint_world* world, int32_t body,
                                                 const stillpoint_region* region, double spacing,
                                                 const stillpoint_collision_mesh** mesh) {
  return giving(mesh, [&] {
    const stillpoint_region given = Sized(region, "region").get();
    const Region own = given.extent == 0.0 ? Region(Bounds{given.west, given.south, given.east, given.north})
                                           : Square{cpp(given.center), given.extent};
    CollisionMesh data = world_of(world).ground(body).collision_mesh(own, spacing);
    // Moving a vector leaves its elements where they are.
    const stillpoint_collision_mesh seen{sizeof(stillpoint_collision_mesh),
                                         plain(data.origin),
                                         plain(data.rotation),
                                         data.columns,
                                         data.rows,
                                         data.vertices.data(),
                                         data.indices.data(),
                                         data.indices.size(),
                                         data.error};
    return new OwnedMesh{seen, std::move(data)};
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
    const Sized room(hits, "hits", count);
    std::vector<Ray> own(count);
    for (std::size_t k = 0; k < count; ++k) {
      const stillpoint_ray ray = given.get(k);
      own[k] = {cpp(ray.origin), cpp(ray.direction), ray.range, ray.radius,    cpp(ray.frame),
                cpp(ray.ignore), ray.objects,        ray.sea,   ray.tolerance, ray.scatter};
    }
    std::vector<Hit> found(count);
    world_of(world).cast(own, found);
    for (std::size_t k = 0; k < count; ++k) {
      const Hit& hit = found[k];
      room.set({0, static_cast<int>(hit.what), static_cast<int>(hit.kind), hit.body, hit.distance, plain(hit.position),
                plain(hit.normal), plain(hit.location), plain(hit.object), hit.tag},
               k);
    }
  });
}

stillpoint_status stillpoint_lines_of_sight(const stillpoint_world* world, stillpoint_frame frame,
                                            const stillpoint_position* from, const stillpoint_position* to,
                                            size_t count, bool* clear) {
  return guarded([&] {
    const auto starts = array(from, count, "from");
    const auto ends = array(to, count, "to");
    const auto room = array(clear, count, "clear");
    std::vector<SightLine> lines(count);
    for (std::size_t k = 0; k < count; ++k) lines[k] = {cpp(starts[k]), cpp(ends[k])};
    std::ranges::copy(world_of(world).lines_of_sight(lines, cpp(frame)), room.begin());
  });
}
