#pragma once

#include "base/space/orbit.h"
#include "formats/models/model.h"
#include "ground/appearance.h"
#include "ground/lod/eye.h"
#include "ground/lod/selection.h"
#include "world/scene/frames.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

/// What a renderer needs to know about a body, besides its patches.
struct BodyParameters {
  Shape shape = Shape::sphere(6371000.0);
  /// The sea level under the eye. The whole sea is drawn at this level, except for its shores.
  std::optional<double> sea_level;
  /// The height of the bottom of the atmosphere: the sea's, or roughly that of the lowest ground.
  double floor = 0.0;
  Appearance appearance;
  std::int64_t seed = 0;
  double geoid = 0.0;             ///< The geoid height under the eye. `sea_level` includes it.
  bool has_inland_water = false;  ///< As in `Ground`.
  double eye_depth = 0.0;         ///< How far the eye is under water, or zero.
  bool eye_in_fresh_water = false;
};

/// One placed copy of a model. The vertex shader reads this struct directly.
struct Instance {
  glm::vec3 offset{0.0F};  ///< Relative to the batch's anchor.
  /// The distance at which the instance has shrunk to nothing, in multiples of the batch's range.
  float range = 1.0F;
  glm::vec4 rotation{0.0F, 0.0F, 0.0F, 1.0F};
  glm::vec3 scale{1.0F};
  Texel tint{255};  ///< An sRGB color.
  /// The instance covers only the samples whose dither noise is in this range. Two levels of detail of one instance
  /// have complementary ranges, so the transition does not pop.
  glm::vec2 dissolve{0.0F, 1.0F};
};

/// A depth picture draws up to this many triangles of objects at their finest level, and as many of rocks and plants.
inline constexpr std::size_t max_depth_triangles = 40'000'000;

/// Instances that share a model and a level of detail. Offsets and rotations are on the body's axes.
struct InstanceBatch {
  std::shared_ptr<const Model> model;
  int level = 0;
  /// A renderer may cache its copy of the instances for as long as another owner holds them.
  std::shared_ptr<const std::vector<Instance>> instances;
  int count = 0;           ///< Only the first `count` instances are drawn.
  glm::vec3 anchor{0.0F};  ///< Relative to the eye.
  float radius = 0.0F;     ///< The radius of a bounding sphere around the anchor.
  float nearest = 0.0F;    ///< A lower bound on the distance from the eye to any instance.
  float largest = 0.0F;    ///< The largest scale of any instance.
  float range = 1e30F;
  float growth = 1.0F;  ///< Multiplies the scales, so that newly loaded instances grow in.
  bool in_view = true;  ///< False for a batch that is listed only for its shadows.
  /// Whether a depth picture draws the finest level instead of `level`. That is the shape that rays meet.
  bool finest_in_depth = false;

  /// Returns the factor on an instance's scale, which falls to zero over the last fifth of its range. It must match
  /// `model_vertex.glsl`.
  [[nodiscard]] float visible_scale(const Instance& instance) const {
    return growth *
           glm::clamp(5.0F - 5.0F * glm::length(anchor + instance.offset) / (range * instance.range), 0.0F, 1.0F);
  }
};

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
  std::vector<PlacedModel> object_models;  ///< It is filled only if `ground` is set.
  int objects = 0;                         ///< The number of objects in view.
  int scattered = 0;                       ///< The number of rocks and plants in the batches that are in view.
  bool settled = false;                    ///< Whether all of the terrain and the scatter has loaded.
  /// Whether the patches lag so far behind that the eye is under them. Such a frame should not be shown.
  bool eye_buried = false;

  std::optional<Background> background;
  /// The other bodies in view, each in its own frame, sorted from back to front.
  std::vector<DrawList> distant_bodies;
};

/// Settings that affect how a draw list is rendered, but not what it contains.
struct RenderOptions {
  static constexpr int max_samples = 4;

  int samples = 2;  ///< The number of anti-aliasing samples along each side of a pixel.
  bool wireframe = false;
  bool levels = false;  ///< Whether to tint each level of detail with its own color.
  bool shadows = true;
};

}  // namespace stillpoint::engine
