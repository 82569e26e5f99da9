#pragma once

#include "world/scene/objects.h"

// Rays and moving spheres against all that a world has. Objects and ground are two steps, since the first needs the
// object system to stand still and the second, which takes far longer, only a copy of the bodies.
namespace stillpoint::engine {

struct Cast {
  Frame frame;
  Position origin;
  glm::dvec3 direction{0.0, 0.0, -1.0};
  double range = HUGE_VAL;
  double radius = 0.0;  ///< Zero for a ray.
  ObjectId ignore;
  bool objects = true;
  bool sea = false;
  double tolerance = 0.0;  ///< Of a sweep against the ground; zero for the default.
  bool scatter = true;
  bool sight = false;  ///< It passes through an object that holds its end, as through one that holds its start.
};

struct CastHit {
  enum class What : std::uint8_t { nothing, ground, sea, object, scatter };

  What what = What::nothing;
  double distance = HUGE_VAL;
  Position position;  ///< Of the point touched. This and the normal are in the cast's frame.
  glm::dvec3 normal{0.0};
  int body = Frame::no_body;  ///< That was hit, or whose frame the object is in.
  Coordinates where;
  double height = 0.0;  ///< Of the point, above that body's datum.
  ObjectId object;
  std::uint64_t tag = 0;
  ScatterKind kind = ScatterKind::rock;  ///< Of scatter.
};
inline constexpr std::array<std::string_view, 5> hit_names{"nothing", "ground", "sea", "object", "scatter"};

/// The object's, the kind of scatter, or the body's.
std::string name_of(const CastHit& hit, const Ephemeris& ephemeris, const Objects& objects);

/// Throws for a number that is past its limit, and normalizes the direction.
void check_cast(Cast& cast, std::size_t bodies);

/// The cast that hits whatever stands between two points. Either may be on the ground.
Cast sight_line(Frame frame, const Position& from, const Position& to);

/// Each replaces a hit with a nearer one, if it finds one.
void cast_at_objects(const Ephemeris& ephemeris, const Objects& objects, std::span<const Cast> casts,
                     std::span<CastHit> hits);
void cast_at_ground(const Ephemeris& ephemeris, std::span<const Cast> casts, std::span<CastHit> hits);

}  // namespace stillpoint::engine
