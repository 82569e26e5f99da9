#pragma once

#include "graphics/cpu/image_tile.h"
#include "graphics/cpu/lighting.h"
#include "graphics/cpu/object_bvh.h"
#include "world/query/sensor_rays.h"

namespace stillpoint::engine::raycast {

/// What the samples of a tile see of one body. They are the same rays that a range sensor casts, with a tolerance of a
/// fraction of a sample's width. `list.ground` must be set, and the arguments must outlive this object.
class TileTrace {
 public:
  /// Only the nearest body has scatter.
  TileTrace(const DrawList& list, const ObjectBvh& objects, const ImageTile& tile, bool with_scatter);

  /// Returns a sample's ray, whose range is negative if no ray comes to the sample.
  [[nodiscard]] const Ray& ray(int sample) const { return rays_[sample]; }
  /// Returns the nearest solid surface of each sample, or the `water` if that is wanted and nearer.
  [[nodiscard]] std::vector<SensorHit> hits(bool water) const;

  /// Returns the unlit surfaces. With `physical`, distant relief is not exaggerated.
  [[nodiscard]] std::vector<GBufferSample> gbuffer(const Lighting& lighting, bool physical) const;
  /// Sets each sample's `sun_visibility` from the shadows of the ground, scatter and objects.
  void add_shadows(std::span<GBufferSample> gbuffer) const;

 private:
  void settle_shores();
  void add_model_surface(int index, GBufferSample& sample) const;
  void add_ground_surfaces(bool physical, std::span<GBufferSample> gbuffer) const;
  static void set_scatter_surface(const ScatterHit& hit, double footprint, GBufferSample& sample);

  // These are in gbuffer_water.cpp.
  /// Finds the sea up to `sea_range`, and any water in front of models. It also sets each sample's location.
  void add_water(double sea_range, std::span<GBufferSample> gbuffer) const;
  /// Adds the water that comes with the shading of a sample's ground.
  void add_shaded_water(const Water& water, GBufferSample& sample) const;
  void add_reflections(const Lighting& lighting, std::span<GBufferSample> gbuffer) const;

  const DrawList& list_;
  const Ground& ground_;
  const ObjectBvh& objects_;
  const ImageTile& tile_;
  bool with_scatter_;
  std::vector<Ray> rays_;  ///< Each ends at the ground or the scatter that it meets.
  std::vector<std::optional<GroundHit>> on_ground_;
  std::vector<std::optional<ScatterHit>> on_scatter_;
};

}  // namespace stillpoint::engine::raycast
