#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "ground/elevation/reader.h"
#include "ground/layers/survey.h"
#include "ground/noise/gradient.h"
#include "ground/noise/stripes.h"
#include "ground/water/inland_water.h"

namespace stillpoint::engine::drainage {
class Valleys;
}

namespace stillpoint::engine::terrain {

class BrushTiles;
class EditIndex;

using Plane = noise::Plane<double>;
using Planes3 = noise::Planes3<double>;

/// What a layer carries from one octave to the next. Tiles also interpolate it from a coarse grid to a finer grid, so
/// every plane in it must vary smoothly.
struct LayerState {
  Plane value;     ///< The sum of the octaves so far.
  Plane landform;  ///< The sum so far of the octaves that are at least `landform_wavelength` long.
  Plane weight;    ///< The factor on the next octave, from 0 to 1.
  Plane mark;      ///< The kind's second output, which `NAME.mark` reads.
  Planes3 flow;    ///< A horizontal vector that steers or damps the next octave.
  Planes3 slope;   ///< The gradient of `value`, for the octaves that have `exports_slope`.
};

/// One layer's working memory and results for a block.
struct LayerPlanes {
  LayerState state;
  Plane output;
  Plane output_mark;
  std::unique_ptr<elevation::Reader> reader;  ///< Null unless the layer has elevation data.
};

/// Temporary planes for a kind to use within one octave.
template <class T>
struct Scratch {
  noise::Cells<T> cells;
  noise::Noise<T> noise;
  noise::Stripes<T> stripes;
};

/// The working memory for one block of sites, which one thread uses at a time. Each quantity is a *plane*: an array
/// with one lane for each site. Vectors are on the body's axes. `count` is `used` rounded up by `noise::whole_lanes`,
/// or 1 for a single site.
struct Block : noise::ActiveLanes {
  Planes3 site;
  Planes3 up;
  Plane latitude;
  Plane distance;
  std::vector<std::pair<const PathDistance*, Plane>> paths;  ///< The distance to each of `Program::paths`.

  // The result of the layers so far. `steepness` is the length of `slope`.
  Plane height;
  Plane landform_height;
  Planes3 slope;
  Plane steepness;

  // Temporary values of the current layer.
  Plane coverage;  ///< The product of the layer's masks, or the weight of an overlay.
  Plane sum;
  Plane input;
  Plane curve_slope;
  Plane overlay_height;  ///< The height that an overlay pulls toward, times `coverage`.
  Plane overlay_gain;    ///< The factor on an overlay's octaves, times `coverage`.
  Planes3 warped;
  Planes3 dragged;
  noise::Points points;
  std::pair<Scratch<float>, Scratch<double>> scratches;
  struct {
    noise::FineCells cells;
    noise::Plane<float> sum;
    noise::Plane<float> weight;
  } fine;

  // These are in use only if the ground has a drainage layer.
  drainage::Valleys* valleys = nullptr;
  std::array<InlandWater, noise::block_size> water;
  bool wants_flow = false;

  std::vector<LayerPlanes> layers;
  Survey* survey = nullptr;  ///< If not null, it collects the ranges of the layers' values.
  const noise::GradientKernels* gradient = nullptr;
  const EditIndex* edits = nullptr;
  const BrushTiles* brushes = nullptr;
  float* readings = nullptr;  ///< If not null, it receives `reading_count` readings for each site.
  int reading_count = 0;
  int used = 0;                 ///< How many sites were asked for.
  bool requires_tiles = false;  ///< A copy of `Ground::requires_tiles`.

  template <class T>
  Scratch<T>& scratch() {
    return std::get<Scratch<T>>(scratches);
  }

  [[nodiscard]] Site site_at(int i) const { return {{site[0][i], site[1][i], site[2][i]}}; }

  /// Repeats the value of the last site in the spare lanes.
  void pad(Plane& plane) const { std::fill(plane.begin() + used, plane.begin() + count, plane[used - 1]); }

  void copy(const Plane& from, Plane& to) const {
    each([&from, &to](int i) { to[i] = from[i]; });
  }

  /// Records `(plane - zero) * scale` as a reading of each site, if readings are wanted and the index is not negative.
  void record(int reading, const Plane& plane, double zero = 0.0, double scale = 1.0) const {
    if (readings == nullptr || reading < 0) return;
    for (int i = 0; i < used; ++i)
      readings[i * reading_count + reading] = static_cast<float>((plane[i] - zero) * scale);
  }

  /// Extends a range to hold all values of a plane. The block must not be a single site.
  void widen(Range& range, const Plane& plane) const {
    // Four separate ranges let the comparisons overlap, where a single chain would wait on itself.
    std::array<Range, 4> parts{range, range, range, range};
    for (int i = 0; i < count; i += 4) {
      for (int k = 0; k < 4; ++k) parts[k].include(plane[i + k]);
    }
    for (const Range& part : parts) range = {noise::lesser(range.low, part.low), noise::greater(range.high, part.high)};
  }

  [[nodiscard]] const Plane& plane(const Signal& signal) const {
    switch (signal.source) {
      case Signal::Source::height:
        return height;
      case Signal::Source::latitude:
        return latitude;
      case Signal::Source::slope:
        return steepness;
      case Signal::Source::distance:
        return distance;
      case Signal::Source::layer:
        return layers[signal.layer].output;
      case Signal::Source::path:
        return std::ranges::find(paths, signal.path.get(), &decltype(paths)::value_type::first)->second;
      default:
        return layers[signal.layer].output_mark;
    }
  }
};

}  // namespace stillpoint::engine::terrain
