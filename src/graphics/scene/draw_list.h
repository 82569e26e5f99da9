#pragma once

#include "base/space/orbit.h"
#include "ground/drawing/body_parameters.h"
#include "ground/drawing/instances.h"
#include "ground/lod/eye.h"
#include "ground/lod/selection.h"
#include "world/scene/frames.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

/// A model of an object, for the ray caster. A capsule has three.
struct PlacedModel {
  std::shared_ptr<const Model> model;
  Instance instance;  ///< Its offset is relative to the eye.
  ObjectId id;
  bool only_shadow = false;  ///< Whether the camera sees through it.
};

/// A body that is drawn as a point, because it is about a pixel wide or less.
struct PointLight {
  glm::vec3 direction{0.0F};
  float radiance = 0.0F;  ///< The radiance that one pixel would have if it received all of the body's light.
};

/// A light that an object carries.
struct Lamp {
  glm::vec3 offset{0.0F};  ///< Relative to the eye.
  float range = 0.0F;
  glm::vec3 axis{0.0F, 0.0F, 1.0F};
  float cone_cosine = -1.0F;  ///< Of the angle between the axis and the edge of the beam. It is -1 for a point light.
  glm::vec3 intensity{0.0F};  ///< The linear irradiance at one meter, where full sunlight is 1.
};
/// A frame has at most this many lamps. It is the size of the array in `light.glsl`.
inline constexpr std::size_t max_lamps = 32;

/// The star field, and the bodies that are drawn as points.
struct Background {
  glm::dmat3 stars_from_body{1.0};
  std::vector<PointLight> point_lights;  ///< Sorted with the brightest first.
};

/// Everything that a renderer needs to draw one frame. Positions and directions are in the body's spinning frame.
struct DrawList {
  BodyParameters body;
  Eye eye;
  glm::dvec3 sun{0.0, 0.0, 1.0};  ///< The direction toward the sun.
  Selection terrain;
  /// The ray caster draws this, with its scatter, instead of `terrain` and `batches`.
  std::optional<Ground> ground;
  int body_index = 0;
  glm::dvec3 eye_from_origin{0.0};         ///< Zero, except to demonstrate an origin that does not float.
  double sun_radius = default_sun_radius;  ///< The sun's angular radius, in radians.
  WorldTime time{};                        ///< Animates the waves and the clouds.
  bool realtime = false;  ///< Whether more frames follow. A renderer then keeps its caches, and must not block.

  std::vector<InstanceBatch> batches;
  /// The grass, flowers, undergrowth and pebbles, which only a color picture shows. A list for sensors has none.
  std::vector<InstanceBatch> ground_cover;
  bool windy = false;  ///< Whether plants sway in a color picture. They never do in a list for sensors.
  std::vector<PlacedModel> object_models;  ///< It is filled only if `ground` is set.
  int objects = 0;                         ///< The number of objects in view.
  int scattered = 0;                       ///< The number of rocks and plants in the batches that are in view.
  bool settled = false;                    ///< Whether all of the terrain and the scatter has loaded.
  /// Whether the patches lag so far behind that the eye is under them. Such a frame should not be shown.
  bool eye_buried = false;

  std::vector<Lamp> lamps;
  std::optional<Background> background;
  /// The other bodies in view, each in its own frame, sorted from back to front.
  std::vector<DrawList> distant_bodies;

  [[nodiscard]] BodyView body_view() const { return {body, eye, sun, time}; }
};

/// Settings that affect how a draw list is rendered, but not what it contains.
struct RenderOptions {
  static constexpr int max_samples = 4;

  int samples = 2;  ///< The number of anti-aliasing samples along each side of a pixel.
  bool wireframe = false;
  bool levels = false;  ///< Whether to tint each level of detail with its own color.
  bool shadows = true;
  bool ground_cover = true;

  /// The cover is left out of the debugging views, because it would hide the mesh.
  [[nodiscard]] bool shows_ground_cover() const { return ground_cover && !wireframe && !levels; }
};

}  // namespace stillpoint::engine
