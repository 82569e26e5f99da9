#pragma once

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"
#include "ground/layers/program.h"

// The `elevation` layer. Its octaves are the detail below the data's resolution, and it draws the height so far toward
// the data plus those, wholly within the data and less beyond its border.
namespace stillpoint::engine::terrain {

/// Fills in the octaves of a layer that has its data and its `detail`. Its wavelength is the rasters' spacing.
void choose_detail(const Shape& shape, Layer& layer);

/// Sets the block's `gate`, `real_height` and `real_roughness`, and says whether there is data anywhere.
bool read_elevation(const Program& program, int stage, double spacing, Block& block);
/// After that and the octaves, lays the data over the ground so far.
void lay_elevation(const Program& program, int stage, const Pass& pass, Block& block);

/// What an elevation layer can draw the height to, anywhere. `detail` is the range of its octaves.
Range elevation_range(const CompiledLayer& stage, const Range& detail);

/// How a signal behaves between some samples.
struct Slack {
  double change = 0.0;  ///< The most that it differs from the nearest sample.
  double miss = 0.0;    ///< The most that it differs from the samples' linear interpolation.

  void add(const Slack& other, double factor) {
    change += other.change * factor;
    miss += other.miss * factor;
  }
};

/// What an elevation layer does to the slacks of an area, no point of which is over `reach` from a sample.
class Overlay {
 public:
  /// `before` holds all the heights of the layers before it there.
  Overlay(const Program& program, int stage, elevation::Reader& reader, const Area& area, double reach,
          const Range& before);

  /// From those of the layers before it and of its own octaves. With a spacing, the samples are of a coarse pass.
  [[nodiscard]] Slack height(const Slack& before, const Slack& detail, double spacing = 0.0) const;
  /// The most that the slope which later layers see changes by, from the same of the layers before and of the octaves.
  [[nodiscard]] double turn(double before, double detail) const;
  /// Of the data's weight, which is the layer's mark.
  [[nodiscard]] double weight_change() const { return weight_change_; }

 private:
  const Shape& shape_;
  const CompiledLayer& stage_;
  double reach_;
  double curvature_;  ///< One over the radius of the data's layout, which turns meters into an outline's distances.
  elevation::DataBounds outline_;
  double weight_change_ = 0.0;
  double gap_ = 0.0;  ///< The farthest that the data is from the layers before it.
};

}  // namespace stillpoint::engine::terrain
