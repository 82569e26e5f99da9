#pragma once

#include "ground/edits/edit_index.h"
#include "ground/files.h"
#include "ground/layers/block.h"
#include "ground/layers/bounds.h"

namespace stillpoint::engine {
class Ground;
}

namespace stillpoint::engine::terrain {

/// What is known about an area before an overlay is applied to it.
struct OverlayInput {
  Area area;
  double radius = 0.0;        ///< No point of the area is farther than this from a sample, in meters.
  double spacing = 0.0;       ///< The `Pass::spacing` of the samples.
  Range heights;              ///< Holds all heights of the earlier layers in the area.
  ErrorBound height;          ///< The bound on the height of the earlier layers.
  double slope = 0.0;         ///< The error of the slope of the earlier layers.
  ErrorBound octaves;         ///< The bound on the sum of the overlay's own octaves.
  double octave_slope = 0.0;  ///< The error of the slope of those octaves.
};

/// The bounds on the height, the overlay's mark and the slope, after the overlay is applied.
struct OverlayBounds {
  ErrorBound height;
  double mark = 0.0;
  double slope = 0.0;
  std::optional<ErrorBound> output{};  ///< Without this, the output is taken to be the change in height.
};

/// Ranges that hold every height after an overlay, and every value of its output.
struct OverlayRanges {
  Range heights;
  Range output;
};

/// A kind that rewrites the height of the earlier layers, instead of adding a sum of octaves to it, as `elevation`
/// does. It has none of the shared keys but `kind`, `name` and `seed`, and so it has no masks or curve, and it supplies
/// its own bounds. It may still have octaves, which are summed between `find_coverage` and `apply`. Tiles take it to be
/// as smooth as an octave of half the layer's wavelength.
///
/// In each function, `index` is the layer's index in the program and in the block.
class OverlayKind : public LayerKind {
 public:
  /// Returns the keys that `prepare` reads by itself. They must reach the ground hash through the fields of `Layer`.
  [[nodiscard]] virtual std::vector<std::string_view> prepared_keys() const { return {}; }

  /// Completes the layer once the kind's keys are read: opens its data, and chooses its wavelength and octaves. Reports
  /// a mistake through `table`, which throws an `Error` with the line.
  virtual void prepare(const world_file::Table& table, const GroundDefinition& so_far, const GroundFiles& files,
                       Layer& layer) const = 0;

  /// Returns a mask that a later layer gets, unless that is a field or an overlay. `own` is this kind's layer.
  [[nodiscard]] virtual std::optional<Mask> mask_for_later(const Layer& /*own*/, int /*index*/,
                                                           const Layer& /*later*/) const {
    return std::nullopt;
  }

  /// Computes what the layer needs from the earlier layers as a whole, while the ground is being constructed.
  virtual void build(const Ground& /*ground*/, int /*index*/, Program& /*program*/) const {}

  /// Sets `block.coverage`, and returns false if the layer leaves all of the block's sites unchanged.
  virtual bool find_coverage(const Program& program, int index, double spacing, Block& block) const = 0;

  /// Updates the block's `height`, `landform_height` and `slope`, and sets the layer's `output` and `output_mark`.
  virtual void apply(const Program& program, int index, const Pass& pass, Block& block) const = 0;

  /// `octaves` holds the sum of the layer's octaves, and `before` the height of the earlier layers.
  [[nodiscard]] virtual OverlayRanges ranges(const Program& program, int index, const Range& octaves,
                                             const Range& before) const = 0;

  /// Carries the error bounds of an area through the layer (docs/layer-kinds.md, "Overlays").
  [[nodiscard]] virtual OverlayBounds bound(const Program& program, int index, const Block& block,
                                            const OverlayInput& input) const = 0;
};

}  // namespace stillpoint::engine::terrain
