#pragma once

#include "base/space/orbit.h"
#include "formats/models/model.h"
#include "ground/appearance.h"
#include "ground/lod/eye.h"
#include "ground/lod/selection.h"

namespace stillpoint::engine {

/// What a renderer needs to know of a body, besides its patches.
struct BodyParameters {
  Shape shape = Shape::sphere(6371000.0);
  std::optional<double> sea_level;  ///< Under the eye. The whole sea is drawn at this level, but for its shores.
  double floor = 0.0;               ///< The height down to which there is air: the sea's, or about the lowest ground's.
  Appearance appearance;
  std::int64_t seed = 0;
  double geoid = 0.0;  ///< Under the eye. The sea's level includes it.
};

/// One showing of a model.
struct Instance {
  glm::vec3 offset{0.0F};  ///< From its batch's anchor.
  float range = 1.0F;      ///< Times its batch's, the distance at which it has shrunk to nothing.
  glm::vec4 rotation{0.0F, 0.0F, 0.0F, 1.0F};
  glm::vec3 scale{1.0F};
  Texel tint{255};  ///< sRGB.
  /// It has the samples whose noise is in this range. Two levels of one thing share them, so that neither pops.
  glm::vec2 dissolve{0.0F, 1.0F};
};

/// Instances of one level of one model, on the body's axes.
struct Batch {
  std::shared_ptr<const Model> model;
  int level = 0;
  /// A renderer may keep a copy for as long as others hold these.
  std::shared_ptr<const std::vector<Instance>> instances;
  int count = 0;           ///< How many of the first are drawn.
  glm::vec3 anchor{0.0F};  ///< From the eye.
  float radius = 0.0F;     ///< All are within this of the anchor.
  float nearest = 0.0F;    ///< None is nearer to the eye.
  float largest = 0.0F;    ///< Of their scales.
  float range = 1e30F;
  float growth = 1.0F;  ///< A factor on their scales, while they are new.
  bool in_view = true;  ///< Otherwise it is there for its shadows.

  /// The factor on an instance's scale. `model_vertex.glsl` has the same.
  [[nodiscard]] float share_shown(const Instance& instance) const {
    return growth *
           glm::clamp(5.0F - 5.0F * glm::length(anchor + instance.offset) / (range * instance.range), 0.0F, 1.0F);
  }
};

/// A body that is under a pixel wide.
struct PointLight {
  glm::vec3 direction{0.0F};
  float light = 0.0F;  ///< Its radiance, were that spread over one pixel.
};

/// What lies beyond all bodies.
struct Background {
  glm::dmat3 stars_from_body{1.0};
  std::vector<PointLight> sparks;  ///< Brightest first.
};

/// One frame, in a body's frame.
struct DrawList {
  BodyParameters setting;
  Eye eye;
  glm::dvec3 sun{0.0, 0.0, 1.0};  ///< Toward it.
  Selection terrain;
  std::optional<Ground> ground;     ///< In place of the terrain, for the ray caster.
  glm::dvec3 eye_from_origin{0.0};  ///< Zero, but to show how an origin that does not float would draw.
  double sun_radius = 0.0047;       ///< In radians.
  WorldTime time{};                 ///< Of waves and clouds.
  bool moving = false;  ///< Whether more frames follow, for which a renderer keeps things and must not wait.

  std::vector<Batch> batches;
  int objects = 0;       ///< In view.
  int scattered = 0;     ///< Rocks and plants in the batches that are in view.
  bool settled = false;  ///< Whether all of the ground and the scatter has come.
  bool eye_buried =
      false;  ///< Whether the patches are so far behind that the eye is under them. Do not show the frame.

  std::optional<Background> firmament;
  std::vector<DrawList> beyond;  ///< The other bodies in view, each in its own frame and behind all that follow it.
};

}  // namespace stillpoint::engine
