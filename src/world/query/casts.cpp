#include "world/query/casts.h"

#include <algorithm>

#include "base/checks.h"
#include "ground/query/ray_march.h"
#include "ground/query/sweep.h"
#include "ground/scatter/scatter_search.h"

namespace stillpoint::engine {
namespace {

/// A line of sight is shortened by this many meters at each end.
constexpr double sight_line_inset = 0.02;

/// A cast's origin and direction, converted to another frame.
struct ConvertedCast {
  Motion motion;
  glm::dvec3 direction;

  ConvertedCast(const Ephemeris& ephemeris, const Cast& cast, Frame frame)
      : motion(ephemeris.convert({cast.origin}, cast.frame, frame)),
        direction(frame == cast.frame ? cast.direction : motion.rotation * cast.direction) {}
};

/// Sets the hit's position and normal by converting them from `frame` to the cast's frame.
void set_hit_point(const Ephemeris& ephemeris, const Cast& cast, Frame frame, const Position& position,
                   const glm::dvec3& normal, CastHit& hit) {
  const Motion motion = ephemeris.convert({position}, frame, cast.frame);
  hit.position = motion.position;
  hit.normal = motion.rotation * normal;
}

void cast_in_frame(const Ephemeris& ephemeris, const Objects& objects, Frame frame, const ObjectIndex& index,
                   const Cast& cast, CastHit& hit) {
  const ConvertedCast converted(ephemeris, cast, frame);
  const auto range = [&] { return std::min(cast.range, hit.distance); };
  const auto enter = [&](const glm::dvec3& low, const glm::dvec3& high, double max_radius) {
    const double margin = max_radius + cast.radius;
    const Range span = box_span({.direction = converted.direction, .range = range()}, low - margin, high + margin);
    return span.low <= span.high;
  };
  index.search(converted.motion.position, enter, [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
    const double nearest = glm::clamp(glm::dot(offset, converted.direction), 0.0, range());
    if (entry.id == cast.ignore || glm::distance(converted.direction * nearest, offset) > entry.reach + cast.radius)
      return;
    const Object& object = objects.at(entry.id);
    const auto separation_at = [&](double distance) {
      return object.signed_distance(converted.direction * distance - offset, cast.radius);
    };
    if (separation_at(0.0).distance < -cast.radius || (cast.is_sight_line && separation_at(cast.range).distance <= 0.0))
      return;
    const std::optional<SweepHit> impact = first_contact(converted.direction, range(), separation_at);
    if (!impact || impact->distance >= hit.distance || glm::dot(impact->normal, converted.direction) >= 0.0) return;

    const Position position =
        converted.motion.position + (converted.direction * impact->distance - impact->normal * cast.radius);
    hit = {.what = CastHit::What::object,
           .distance = impact->distance,
           .body = frame.body,
           .object = object.id,
           .tag = object.tag};
    set_hit_point(ephemeris, cast, frame, position, impact->normal, hit);
    if (frame.body == Frame::no_body) return;
    const Shape& shape = ephemeris.bodies[frame.body].ground.shape();
    const Location location = shape.locate(ephemeris.convert({position}, frame, {frame.body, true}).position);
    hit.where = shape.coordinates(location.site);
    hit.height = location.height;
  });
}

/// Tests the sea, the ground and the scatter of one body. Rays and scatter searches are gathered and run in batches.
void cast_at_body(const Ephemeris& ephemeris, int body, std::span<const Cast> casts, std::span<CastHit> hits) {
  const Ground& ground = ephemeris.bodies[body].ground;
  const Shape& shape = ground.shape();
  const Frame frame{body, true};
  const auto keep = [&](std::size_t k, CastHit::What what, const GroundHit& found) {
    if (found.distance >= hits[k].distance) return false;
    hits[k] = {.what = what,
               .distance = found.distance,
               .body = body,
               .where = shape.coordinates(found.location.site),
               .height = found.location.height};
    set_hit_point(ephemeris, casts[k], frame, shape.position(found.location), found.normal, hits[k]);
    return true;
  };

  std::vector<Ray> rays;
  std::vector<std::size_t> ray_casts;
  std::vector<Probe> probes;
  std::vector<std::size_t> probe_casts;
  for (std::size_t k = 0; k < casts.size(); ++k) {
    const Cast& cast = casts[k];
    if (cast.range < 0.0 || !ephemeris.share_space(cast.frame, frame)) continue;
    const ConvertedCast converted(ephemeris, cast, frame);
    Ray ray{converted.motion.position - Position{}, converted.direction, std::min(cast.range, hits[k].distance)};
    if (const std::optional<double> distance = cast.sea ? sea_distance(ground, ray, cast.radius) : std::nullopt) {
      const Location center = shape.locate(ray.at(*distance));
      keep(k, CastHit::What::sea, {*distance, {center.site, center.height - cast.radius}, shape.up(center.site)});
      ray.range = *distance;
    }
    if (cast.scatter && !ground.definition().scatter.empty()) {
      probes.push_back({ray, cast.radius});
      probe_casts.push_back(k);
    }
    if (cast.radius == 0.0) {
      rays.push_back(ray);
      ray_casts.push_back(k);
      continue;
    }
    const double tolerance = cast.tolerance > 0.0 ? cast.tolerance : sweep_tolerance(cast.radius);
    Collider collider(ground, tolerance);
    if (const auto found = sweep_sphere(collider, ray, cast.radius, tolerance)) keep(k, CastHit::What::ground, *found);
  }
  std::vector<std::optional<GroundHit>> found(rays.size());
  cast_rays(ground, rays, found);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const auto& hit = found[k]) keep(ray_casts[k], CastHit::What::ground, *hit);
  }

  for (std::size_t k = 0; k < probes.size(); ++k)
    probes[k].ray.range = std::min(probes[k].ray.range, hits[probe_casts[k]].distance);
  search_scatter(ground, probes, [&](std::size_t k, const ScatterInstance& instance) {
    Probe& probe = probes[k];
    const std::optional<SweepHit> impact = sweep_instance(shape, instance, probe, casts[probe_casts[k]].is_sight_line);
    if (!impact) return;
    const Location point = shape.locate(probe.ray.at(impact->distance) - impact->normal * probe.radius);
    if (keep(probe_casts[k], CastHit::What::scatter, {impact->distance, point, impact->normal}))
      hits[probe_casts[k]].kind = instance.kind;
    // A line of sight keeps its length, because its end decides which shapes it ignores.
    if (!casts[probe_casts[k]].is_sight_line) probe.ray.range = impact->distance;
  });
}

}  // namespace

std::string name_of(const CastHit& hit, const Ephemeris& ephemeris, const Objects& objects) {
  if (hit.what == CastHit::What::scatter) return std::string(scatter_kind_names.at(static_cast<int>(hit.kind)));
  return hit.object ? objects.at(hit.object).name : ephemeris.bodies[hit.body].name;
}

void check_cast(Cast& cast, std::size_t bodies) {
  check_frame(cast.frame, bodies);
  cast.direction = check_direction("the direction", cast.direction);
  check_range("the range", cast.range, 0.0, HUGE_VAL);
  check_range("the radius", cast.radius, 0.0, ColliderShape::max_size);
  if (cast.tolerance != 0.0)
    check_range("the tolerance", cast.tolerance, sweep_tolerance(cast.radius) / 10, ColliderShape::max_size);
}

Cast sight_line(Frame frame, const Position& from, const Position& to) {
  const double length = glm::length(to - from);
  if (length <= 2 * sight_line_inset) return {.frame = frame, .origin = from, .range = -1.0, .objects = false};
  const glm::dvec3 direction = (to - from) / length;
  return {.frame = frame,
          .origin = from + direction * sight_line_inset,
          .direction = direction,
          .range = length - 2 * sight_line_inset,
          .is_sight_line = true};
}

void cast_at_objects(const Ephemeris& ephemeris, const Objects& objects, std::span<const Cast> casts,
                     std::span<CastHit> hits) {
  for (const auto& [frame, index] : objects.indexes()) {
    for (std::size_t k = 0; k < casts.size(); ++k) {
      if (casts[k].objects && ephemeris.share_space(casts[k].frame, frame))
        cast_in_frame(ephemeris, objects, frame, index, casts[k], hits[k]);
    }
  }
}

void cast_at_ground(const Ephemeris& ephemeris, std::span<const Cast> casts, std::span<CastHit> hits) {
  for (int body = 0; body < std::ssize(ephemeris.bodies); ++body) cast_at_body(ephemeris, body, casts, hits);
}

}  // namespace stillpoint::engine
