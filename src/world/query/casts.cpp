#include "world/query/casts.h"

#include <algorithm>

#include "base/checks.h"
#include "ground/query/ray_cast.h"
#include "ground/query/sweep.h"
#include "ground/scatter/scatter_search.h"
#include "ground/water/water_rays.h"
#include "world/query/scatter_rays.h"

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

/// Returns where a ray meets an object's model. `offset` is the object's position relative to the ray's origin.
std::optional<SweepHit> meet_model(const Object& object, const glm::dvec3& offset, const glm::dvec3& direction,
                                   double range, double reach) {
  const ObjectAppearance& look = object.appearance;
  const glm::dquat to_own = glm::conjugate(object.motion.rotation);
  // The ray restarts beside the object, where floats are precise enough.
  const double start = std::max(glm::dot(offset, direction) - 1.01 * reach, 0.0);
  ModelBvh::Query query{.origin = (to_own * (direction * start - offset) - look.origin) / look.scale,
                        .direction = to_own * direction / look.scale,
                        .range = static_cast<float>(3.0 * reach)};
  const std::optional<ModelBvh::Hit> hit = look.model->bvh().cast(query);
  if (!hit || start + query.range > range) return std::nullopt;
  return SweepHit{start + query.range, object.motion.rotation * look.model->bvh().face_normal(*hit)};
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
    if (entry.id == cast.ignore || entry.id == cast.carrier ||
        glm::distance(converted.direction * nearest, offset) > entry.reach + cast.radius)
      return;
    const Object& object = objects.at(entry.id);
    if (object.filter.trigger || !object.filter.is_in(cast.layers)) return;
    const auto depth_at = [&](double distance) {
      return -object.signed_distance(converted.direction * distance - offset, cast.radius).distance;
    };
    // A server knows only the bounds of most models.
    const bool is_mesh = object.appearance.model && !object.appearance.model->parts.empty() && cast.radius == 0.0;
    // The box around a building's model also holds what stands in its yard, so a ray from there must still meet it.
    const bool hollow = is_mesh && !cast.is_sight_line && (cast.is_sensor || object.mobility == Mobility::fixed);
    if ((!hollow && depth_at(0.0) > 0.0) || (cast.is_sight_line && depth_at(cast.range) >= 0.0)) return;
    const std::optional<SweepHit> impact = is_mesh
                                               ? meet_model(object, offset, converted.direction, range(), entry.reach)
                                               : object.sweep(-offset, converted.direction, range(), cast.radius);
    if (!impact || impact->distance >= hit.distance || glm::dot(impact->normal, converted.direction) >= 0.0) return;

    const Position position =
        converted.motion.position + (converted.direction * impact->distance - impact->normal * cast.radius);
    hit = {.what = CastHit::What::object,
           .distance = impact->distance,
           .body = frame.body,
           .object = object.id,
           .tag = object.tag,
           .id = object.id.serial};
    set_hit_point(ephemeris, cast, frame, position, impact->normal, hit);
    if (frame.body == Frame::no_body) return;
    const Shape& shape = ephemeris.bodies[frame.body].ground.shape();
    const Location location = shape.locate(ephemeris.convert({position}, frame, {frame.body, true}).position);
    hit.where = shape.coordinates(location.site);
    hit.height = location.height;
  });
}

/// Tests the water, the ground and the scatter of one body, for a batch of casts.
class BodyCasts {
 public:
  BodyCasts(const Ephemeris& ephemeris, int body, std::span<const Cast> casts, std::span<CastHit> hits)
      : ephemeris_(ephemeris), frame_{body, true}, ground_(ephemeris.bodies[body].ground), casts_(casts), hits_(hits) {}

  void run() {
    for (std::size_t k = 0; k < casts_.size(); ++k) {
      if (casts_[k].range >= 0.0 && ephemeris_.share_space(casts_[k].frame, frame_)) add(k);
    }
    cast_thin_rays();
    sweep_spheres();
  }

 private:
  /// Puts a cast in its batch.
  void add(std::size_t k) {
    const Cast& cast = casts_[k];
    const ConvertedCast converted(ephemeris_, cast, frame_);
    Ray ray{converted.motion.position - Position{}, converted.direction, std::min(cast.range, hits_[k].distance)};
    if (cast.sea) ray.range = certain_sea_distance(ground_, ray, cast.radius).value_or(ray.range);
    if (cast.radius > 0.0) {
      spheres_.push_back({ray, cast.radius});
      sphere_casts_.push_back(k);
      return;
    }
    ray.tolerance = cast.tolerance;
    ray.spread = cast.spread;
    rays_.push_back(ray);
    ray_casts_.push_back(k);
  }

  /// Records a hit at a point if it is the nearest so far, and returns whether it is.
  bool keep(std::size_t k, CastHit::What what, double distance, const glm::dvec3& point, const glm::dvec3& normal,
            const GroundHit* on_ground = nullptr) {
    if (distance >= hits_[k].distance) return false;
    const auto [where, height] = coordinates_of(
        ground_, on_ground != nullptr ? *on_ground : GroundHit{.location = ground_.shape().locate(point)});
    hits_[k] = {.what = what, .distance = distance, .body = frame_.body, .where = where, .height = height};
    set_hit_point(ephemeris_, casts_[k], frame_, Position{} + point, normal, hits_[k]);
    return true;
  }

  /// Tests the water along a cast's ray, as far as what the cast has hit so far.
  void meet_water(std::size_t k, Ray ray, double radius) {
    if (!casts_[k].sea) return;
    ray.range = std::min(ray.range, hits_[k].distance);
    const std::optional<WaterHit> hit = cast_at_water(ground_, ray, radius);
    if (!hit) return;
    const glm::dvec3 up = ground_.shape().up(hit->site);
    keep(k, CastHit::What::sea, hit->distance, ray.at(hit->distance) - up * radius, up);
  }

  void name_scatter(std::size_t k, ScatterKind kind, int rule, const Cell& slot) {
    CastHit& hit = hits_[k];
    hit.id = scatter_id(frame_.body, rule, slot);
    hit.kind = kind;
    std::tie(hit.rule, hit.key) = public_key(ground_.definition(), rule, slot);
  }

  void cast_thin_rays() {
    std::vector<std::optional<GroundHit>> found(rays_.size());
    cast_rays(ground_, rays_, found);
    for (std::size_t n = 0; n < rays_.size(); ++n) {
      if (const auto& hit = found[n])
        keep(ray_casts_[n], CastHit::What::ground, hit->distance, hit->point(ground_.shape(), rays_[n]), hit->normal,
             &*hit);
      meet_water(ray_casts_[n], rays_[n], 0.0);
    }
    if (ground_.definition().scatter.empty()) return;
    for (const bool sight_lines : {false, true}) {
      std::vector<Ray> rays;
      std::vector<std::size_t> owners;
      for (std::size_t n = 0; n < rays_.size(); ++n) {
        const std::size_t k = ray_casts_[n];
        if (!casts_[k].scatter || casts_[k].is_sight_line != sight_lines) continue;
        rays.emplace_back(rays_[n]).range = std::min(rays_[n].range, hits_[k].distance);
        owners.push_back(k);
      }
      std::vector<std::optional<ScatterHit>> met(rays.size());
      cast_at_scatter(ground_, rays, met, sight_lines ? ScatterQuery::sight_line : ScatterQuery::nearest);
      for (std::size_t n = 0; n < rays.size(); ++n) {
        const std::optional<ScatterHit>& hit = met[n];
        if (hit && keep(owners[n], CastHit::What::scatter, hit->distance, rays[n].at(hit->distance), hit->normal()))
          name_scatter(owners[n], hit->instance.kind, hit->instance.rule, hit->instance.slot);
      }
    }
  }

  void sweep_spheres() {
    if (spheres_.empty()) return;
    Collider collider(ground_, sweep_tile_threshold);
    std::vector<Probe> probes;
    std::vector<std::size_t> owners;
    for (std::size_t n = 0; n < spheres_.size(); ++n) {
      const std::size_t k = sphere_casts_[n];
      const auto& [ray, radius] = spheres_[n];
      const double tolerance = casts_[k].tolerance > 0.0 ? casts_[k].tolerance : sweep_tolerance(radius);
      if (const std::optional<GroundHit> hit = sweep_sphere(collider, ray, radius, tolerance))
        keep(k, CastHit::What::ground, hit->distance, ground_.shape().point(hit->location), hit->normal, &*hit);
      meet_water(k, ray, radius);
      if (!casts_[k].scatter) continue;
      probes.emplace_back(spheres_[n]).ray.range = std::min(ray.range, hits_[k].distance);
      owners.push_back(k);
    }
    search_scatter(ground_, probes, [&](std::size_t n, const ScatterInstance& instance) {
      Probe& probe = probes[n];
      const std::optional<SweepHit> hit = sweep_instance(ground_.shape(), instance, probe);
      if (!hit) return;
      const glm::dvec3 point = probe.ray.at(hit->distance) - hit->normal * probe.radius;
      if (keep(owners[n], CastHit::What::scatter, hit->distance, point, hit->normal))
        name_scatter(owners[n], instance.kind, instance.rule, instance.slot);
      probe.ray.range = hit->distance;
    });
  }

  const Ephemeris& ephemeris_;
  Frame frame_;
  const Ground& ground_;
  std::span<const Cast> casts_;
  std::span<CastHit> hits_;
  std::vector<Ray> rays_;
  std::vector<std::size_t> ray_casts_;  ///< The index of each ray's cast.
  std::vector<Probe> spheres_;
  std::vector<std::size_t> sphere_casts_;
};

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
  check_tolerance(cast.tolerance, cast.spread);
  if (cast.radius > 0.0 && cast.tolerance != 0.0)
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
  for (int body = 0; body < std::ssize(ephemeris.bodies); ++body) BodyCasts(ephemeris, body, casts, hits).run();
}

}  // namespace stillpoint::engine
