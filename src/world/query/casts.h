#pragma once

#include "world/scene/objects.h"

// Ray casts and sphere casts against a whole world. There are two passes, because the pass over the objects needs them
// not to change, while the much slower pass over the ground needs only a copy of the bodies and so no lock.
namespace stillpoint::engine {

/// A ray, or a sphere swept along a ray. The flags choose what it can hit besides the ground.
struct Cast {
  Frame frame;
  Position origin;
  glm::dvec3 direction{0.0, 0.0, -1.0};
  double range = HUGE_VAL;
  double radius = 0.0;  ///< It is zero for a ray.
  ObjectId ignore;
  bool objects = true;
  bool sea = false;
  /// The error allowed against the ground. Zero makes a ray exact, and gives a sphere its default.
  double tolerance = 0.0;
  bool scatter = true;
  double spread = 0.0;         ///< What each meter adds to a ray's tolerance.
  bool is_sensor = false;      ///< Whether it meets every model, even one whose collision shape contains its start.
  bool is_sight_line = false;  ///< Whether it also ignores shapes that contain its end, and not only its start.
  std::uint32_t layers = all_layers;
  ObjectId carrier{};  ///< What a sensor is mounted on. It is passed through, as `ignore` is.
};

/// The nearest hit of a cast so far.
struct CastHit {
  enum class What : std::uint8_t { nothing, ground, sea, object, scatter };

  What what = What::nothing;
  double distance = HUGE_VAL;
  Position position;  ///< The point of contact. It and the normal are in the cast's frame.
  glm::dvec3 normal{0.0};
  int body = Frame::no_body;  ///< The body that was hit, or whose frame the object is in.
  Coordinates where;
  double height = 0.0;  ///< The height of the point above that body's datum.
  ObjectId object;
  std::uint64_t tag = 0;
  std::uint64_t id = 0;  ///< The `scatter_id` of a rock or a plant, or the serial number of an object.
  // These are valid only for a hit on scatter.
  ScatterKind kind = ScatterKind::rock;
  int rule = -1;
  std::uint64_t key = 0;
};
inline constexpr std::array<std::string_view, 5> hit_names{"nothing", "ground", "sea", "object", "scatter"};

/// Returns the name of the object, the kind of scatter or the body that was hit.
std::string name_of(const CastHit& hit, const Ephemeris& ephemeris, const Objects& objects);

/// Throws an `Error` if a value is out of range, and normalizes the direction.
void check_cast(Cast& cast, std::size_t bodies);

/// Returns a cast that hits whatever blocks the line of sight between two points. Either point may lie on the ground.
Cast sight_line(Frame frame, const Position& from, const Position& to);

/// Each of these replaces `hits[k]` if it finds a nearer hit for `casts[k]`. `cast_at_ground` also tests the sea and
/// scatter.
void cast_at_objects(const Ephemeris& ephemeris, const Objects& objects, std::span<const Cast> casts,
                     std::span<CastHit> hits);
void cast_at_ground(const Ephemeris& ephemeris, std::span<const Cast> casts, std::span<CastHit> hits);

}  // namespace stillpoint::engine
