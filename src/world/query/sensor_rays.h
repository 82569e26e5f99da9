#pragma once

#include "ground/water/water_rays.h"
#include "world/query/casts.h"
#include "world/query/scatter_rays.h"

// Casts the rays of sensors, which all lie in one body's spinning frame. It finds the same hits as casts.h does, in the
// same two passes, but faster, because it converts no frames and computes no coordinates.
namespace stillpoint::engine {

/// The nearest hit of a sensor's ray so far.
struct SensorHit {
  double distance = HUGE_VAL;
  glm::dvec3 normal{0.0};
  std::uint64_t id = 0;  ///< As in `CastHit`.
  CastHit::What what = CastHit::What::nothing;
  ScatterKind kind = ScatterKind::rock;
};

/// Returns the one number by which files give a class: that of `what`, except that each kind of scatter has its own.
inline std::uint8_t label_number(CastHit::What what, ScatterKind kind) {
  return static_cast<int>(what) + (what == CastHit::What::scatter ? static_cast<int>(kind) : 0);
}

SensorHit sensor_hit(int body, const ScatterHit& hit);
SensorHit sensor_hit(const Shape& shape, const WaterHit& hit);

/// What a sensor's rays can hit besides the ground of their body.
struct SensorTargets {
  int body = 0;
  bool sea = true;
  bool scatter = true;
  bool objects = true;
  ObjectId ignore;
  bool stone_ids = false;
  ObjectId carrier{};  ///< As in `Cast`.
};

/// Gives each hit on the ground the id of the stone that it is on, if any. `ray(k)` returns the ray of hit k.
void add_stone_ids(const Ground& ground, int body, const std::function<const Ray&(std::size_t)>& ray,
                   std::span<SensorHit> hits);

/// Replaces each hit that an object is nearer than.
void sense_objects(const Ephemeris& ephemeris, const Objects& objects, const SensorTargets& targets,
                   std::span<const Ray> rays, std::span<SensorHit> hits);
/// Does the same for the sea, the ground and scatter, and shortens each ray to its hit.
void sense_ground(const Ground& ground, const SensorTargets& targets, std::span<Ray> rays, std::span<SensorHit> hits);

}  // namespace stillpoint::engine
