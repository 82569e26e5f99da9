// The C API's sites and sensors.

#include "stillpoint/site.h"

#include <map>
#include <mutex>

#include "api/c/boundary.h"
#include "ground/definition.h"
#include "stillpoint/scatter_model.h"

using namespace stillpoint;
using namespace stillpoint::c;

namespace {

Pose pose_of(const stillpoint_pose* pose) { return std::bit_cast<Pose>(*non_null(pose, "pose")); }

/// Copies a caller's array to one of the C++ type that has the same layout.
template <class To, class From>
std::vector<To> copied(const From* values, std::size_t count, std::string_view name) {
  std::vector<To> copy(count);
  std::ranges::transform(span_of(values, count, name), copy.begin(),
                         [](const From& value) { return std::bit_cast<To>(value); });
  return copy;
}

/// Does the reverse, unless the caller's array is null.
template <class From, class To>
void copy_out(const std::vector<From>& values, To* target) {
  if (target != nullptr)
    std::ranges::transform(values, target, [](const From& value) { return std::bit_cast<To>(value); });
}

Targets targets_of(const stillpoint_targets* targets) {
  const stillpoint_targets given = read_options(targets);
  return {!given.no_sea, !given.no_scatter, !given.no_objects, from_c(given.ignore), given.stone_ids};
}

Pinhole pinhole_of(const stillpoint_pinhole* camera) {
  const stillpoint_pinhole lens = Sized(camera, "camera").get();
  return {std::to_array(lens.intrinsics),
          lens.width,
          lens.height,
          {std::begin(lens.distortion), std::end(lens.distortion)}};
}

std::optional<Vec3> sun_of(const stillpoint_vec3& sun) {
  return from_c(sun) == Vec3{} ? std::nullopt : std::optional(from_c(sun));
}

void store_returns(const stillpoint_returns& target, const Returns& returns) {
  copy_out(returns.distance, target.distance);
  copy_out(returns.normal, target.normal);
  copy_out(returns.what, target.what);
  copy_out(returns.id, target.id);
  copy_out(returns.kind, target.kind);
  copy_out(returns.point, target.point);
}

stillpoint_lidar numbers_of(const Lidar& lidar) {
  return {sizeof(stillpoint_lidar),
          nullptr,
          nullptr,
          0,
          lidar.range,
          lidar.min_range,
          lidar.period,
          lidar.tolerance,
          lidar.spread,
          lidar.noise,
          lidar.dropout};
}

/// The C struct, together with the arrays that it points to.
struct OwnedLidar : stillpoint_lidar {
  explicit OwnedLidar(const Lidar& lidar)
      : stillpoint_lidar(numbers_of(lidar)), beams(lidar.directions.size()), own_times(lidar.times) {
    copy_out(lidar.directions, beams.data());
    directions = beams.data();
    times = own_times.data();
    count = beams.size();
    initialized = 1;
  }

  std::vector<stillpoint_vec3> beams;
  std::vector<double> own_times;
};

const ScatterModel& kept_model(int kind, int variant) {
  static std::mutex mutex;
  static std::map<std::pair<int, int>, ScatterModel> models;
  const std::scoped_lock lock(mutex);
  const auto found = models.find({kind, variant});
  if (found != models.end()) return found->second;
  ScatterModel model = scatter_model(checked_enum("the kind", kind, engine::last_built_in_kind), variant);
  return models[{kind, variant}] = std::move(model);
}

}  // namespace

stillpoint_status stillpoint_site_create(const stillpoint_world* world, int32_t body, stillpoint_coordinates where,
                                         const double* height, stillpoint_site** site) {
  return guarded(site, [&] {
    return new stillpoint_site{
        Site(world_of(world), from_c(where), {body, height != nullptr ? std::optional(*height) : std::nullopt})};
  });
}

void stillpoint_site_destroy(stillpoint_site* site) { delete site; }

stillpoint_status stillpoint_pose_at(stillpoint_vec3 position, stillpoint_quat rotation, stillpoint_pose* pose) {
  return guarded(pose, [&] { return std::bit_cast<stillpoint_pose>(Pose::at(from_c(position), from_c(rotation))); });
}

stillpoint_status stillpoint_pose_of_camera(stillpoint_vec3 position, stillpoint_attitude attitude,
                                            stillpoint_pose* pose) {
  return guarded(pose,
                 [&] { return std::bit_cast<stillpoint_pose>(Pose::of_camera(from_c(position), from_c(attitude))); });
}

stillpoint_status stillpoint_site_motion(const stillpoint_site* site, const stillpoint_pose* pose,
                                         stillpoint_motion* motion) {
  return guarded(motion, [&] { return site_of(site).motion(pose_of(pose)); });
}

stillpoint_status stillpoint_site_pose(const stillpoint_site* site, const stillpoint_motion* motion,
                                       stillpoint_pose* pose) {
  return guarded(
      pose, [&] { return std::bit_cast<stillpoint_pose>(site_of(site).pose(from_c(*non_null(motion, "motion")))); });
}

stillpoint_status stillpoint_site_locations(const stillpoint_site* site, const stillpoint_vec3* points, size_t count,
                                            stillpoint_location* locations) {
  return guarded([&] {
    copy_out(site_of(site).locations(copied<Vec3>(points, count, "points")),
             span_of(locations, count, "locations").data());
  });
}

stillpoint_status stillpoint_site_points(const stillpoint_site* site, const stillpoint_location* locations,
                                         size_t count, stillpoint_vec3* points) {
  return guarded([&] {
    copy_out(site_of(site).points(copied<Location>(locations, count, "locations")),
             span_of(points, count, "points").data());
  });
}

stillpoint_status stillpoint_site_gravity(const stillpoint_site* site, stillpoint_vec3 point,
                                          stillpoint_vec3* gravity) {
  return guarded(gravity, [&] { return site_of(site).gravity(from_c(point)); });
}

stillpoint_status stillpoint_site_drop(const stillpoint_site* site, stillpoint_vec3* points, size_t count) {
  return guarded([&] {
    std::vector<EastNorth> places;
    for (const stillpoint_vec3& point : span_of(points, count, "points")) places.push_back({point.x, point.y});
    for (std::size_t k = 0; const double height : site_of(site).heights(places)) points[k++].z = height;
  });
}

stillpoint_status stillpoint_site_height_grid(const stillpoint_site* site, double west, double south, double spacing,
                                              int32_t columns, int32_t rows, double* heights) {
  return guarded([&] {
    non_null(heights, "heights");
    copy_out(site_of(site).heights(SiteGrid{{west, south}, spacing, columns, rows}), heights);
  });
}

stillpoint_status stillpoint_site_scatter(const stillpoint_site* site, double east, double north, double radius,
                                          stillpoint_site_instance* found, size_t capacity, size_t* count) {
  return guarded(count, [&] {
    const Sized results(found, "found", capacity);
    const std::vector<SiteInstance> all = site_of(site).scatter(radius, {east, north});
    for (std::size_t k = 0; k < std::min(all.size(), capacity); ++k) {
      const SiteInstance& one = all[k];
      results.set({0,
                   one.id,
                   static_cast<int>(one.kind),
                   one.variant,
                   {one.color[0], one.color[1], one.color[2]},
                   to_c(one.position),
                   to_c(one.rotation),
                   to_c(one.scale),
                   one.rule},
                  k);
    }
    return all.size();
  });
}

stillpoint_status stillpoint_scatter_model(int32_t kind, int32_t variant, stillpoint_model_part* parts, size_t capacity,
                                           size_t* count) {
  return guarded(count, [&] { return store_parts(kept_model(kind, variant).parts, parts, capacity); });
}

stillpoint_status stillpoint_scatter_hull(int32_t kind, int32_t variant, stillpoint_model_part* hull) {
  return guarded(hull, [&] { return hull_of(kept_model(kind, variant)); });
}

stillpoint_status stillpoint_site_cast(const stillpoint_site* site, const stillpoint_vec3* origins, size_t origin_count,
                                       const stillpoint_vec3* directions, size_t count, double range, double tolerance,
                                       double spread, const stillpoint_targets* targets,
                                       const stillpoint_returns* returns) {
  return guarded([&] {
    const stillpoint_returns target = Sized(returns, "returns").get();
    store_returns(target, site_of(site).cast(copied<Vec3>(origins, origin_count, "origins"),
                                             copied<Vec3>(directions, count, "directions"),
                                             {range, tolerance, spread, targets_of(targets)}));
  });
}

template <>
stillpoint_lidar stillpoint::c::defaults() {
  return numbers_of(Lidar());
}

stillpoint_status stillpoint_lidar_init(stillpoint_lidar* lidar, size_t size) { return initialize(lidar, size); }

stillpoint_status stillpoint_make_spinning_lidar(int32_t channels, int32_t columns, double lowest, double highest,
                                                 stillpoint_lidar** lidar) {
  return guarded(lidar, [&] { return new OwnedLidar(Lidar::spinning(channels, columns, lowest, highest)); });
}

stillpoint_status stillpoint_make_named_lidar(const char* name, stillpoint_lidar** lidar) {
  return guarded(lidar, [&] { return new OwnedLidar(Lidar::named(non_null(name, "name"))); });
}

void stillpoint_free_lidar(stillpoint_lidar* lidar) { delete static_cast<OwnedLidar*>(lidar); }

stillpoint_status stillpoint_site_scan(const stillpoint_site* site, const stillpoint_lidar* lidar,
                                       const stillpoint_pose* pose, const stillpoint_pose* end, uint64_t seed,
                                       const stillpoint_targets* targets, const stillpoint_returns* returns) {
  return guarded([&] {
    const stillpoint_returns target = Sized(returns, "returns").get();
    const stillpoint_lidar given = Sized(lidar, "lidar").get();
    const Lidar sensor{copied<Vec3>(given.directions, given.count, "directions"),
                       given.range,
                       given.min_range,
                       copied<double>(given.times, given.times == nullptr ? 0 : given.count, "times"),
                       given.period,
                       given.tolerance,
                       given.spread,
                       given.noise,
                       given.dropout};
    const std::optional<Pose> last = end != nullptr ? std::optional(pose_of(end)) : std::nullopt;
    store_returns(target, site_of(site).scan(sensor, pose_of(pose), {last, seed, targets_of(targets)}));
  });
}

stillpoint_status stillpoint_project(const stillpoint_pinhole* camera, const stillpoint_pose* pose,
                                     const stillpoint_vec3* points, size_t count, stillpoint_vec3* pixels) {
  return guarded([&] {
    copy_out(pinhole_of(camera).project(pose_of(pose), copied<Vec3>(points, count, "points")),
             span_of(pixels, count, "pixels").data());
  });
}

stillpoint_status stillpoint_site_render(const stillpoint_site* site, const stillpoint_pinhole* camera,
                                         const stillpoint_pose* pose, const stillpoint_picture* picture) {
  return guarded([&] {
    const stillpoint_picture target = Sized(picture, "picture").get();
    const Picture taken =
        site_of(site).render(pinhole_of(camera), pose_of(pose),
                             {target.color != nullptr, target.radiance != nullptr,
                              target.exposure != 0.0 ? std::optional(target.exposure) : std::nullopt,
                              !target.no_shadows, target.samples == 0 ? 1 : target.samples, sun_of(target.sun),
                              !target.no_sea, from_c(target.unseen), target.stone_ids});
    copy_out(taken.color, target.color);
    copy_out(taken.radiance, target.radiance);
    copy_out(taken.depth, target.depth);
    copy_out(taken.normal, target.normal);
    copy_out(taken.what, target.what);
    copy_out(taken.id, target.id);
    copy_out(taken.kind, target.kind);
  });
}

stillpoint_status stillpoint_site_sun(const stillpoint_site* site, stillpoint_vec3* direction) {
  return guarded(direction, [&] { return site_of(site).sun(); });
}

stillpoint_status stillpoint_site_horizon(const stillpoint_site* site, stillpoint_vec3 point, const double* azimuths,
                                          size_t count, double spread, const stillpoint_targets* targets,
                                          double* elevations) {
  return guarded([&] {
    HorizonOptions options;
    if (spread != 0.0) options.spread = spread;
    if (targets != nullptr) options.targets = targets_of(targets);
    double* const results = span_of(elevations, count, "elevations").data();
    copy_out(site_of(site).horizon(from_c(point), span_of(azimuths, count, "azimuths"), options), results);
  });
}

stillpoint_status stillpoint_site_sunlight(const stillpoint_site* site, const stillpoint_vec3* points, size_t count,
                                           stillpoint_vec3 sun, double spread, const stillpoint_targets* targets,
                                           double* shares) {
  return guarded([&] {
    const SunlightOptions options{sun_of(sun), spread != 0.0 ? spread : SunlightOptions().spread, targets_of(targets)};
    double* const results = span_of(shares, count, "shares").data();
    copy_out(site_of(site).sunlight(copied<Vec3>(points, count, "points"), options), results);
  });
}
