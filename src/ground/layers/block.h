#pragma once

#include <cstdint>
#include <vector>

#include "ground/elevation/reader.h"
#include "ground/layers/survey.h"
#include "ground/noise/gradient.h"
#include "ground/noise/stripes.h"

namespace stillpoint::engine::terrain {

class EditIndex;

using Plane = noise::Plane<double>;
using Planes3 = noise::Planes3<double>;

/// What a layer carries from one octave to the next, and so from a coarse grid to a finer one.
struct LayerState {
  Plane value;    ///< The sum of the octaves so far.
  Plane broad;    ///< The same, up to the last octave that counts as landform.
  Plane weight;   ///< How strongly the next octave shows.
  Plane mark;     ///< The kind's second output.
  Planes3 flow;   ///< The level vector that steers or damps the next octave.
  Planes3 slope;  ///< The gradient of `value`, up to the last octave that a later layer sees.
};

struct LayerPlanes {
  LayerState state;
  Plane output;
  Plane output_mark;
  std::unique_ptr<elevation::Reader> reader;  ///< Of an elevation layer.
};

template <class T>
struct Scratch {
  noise::Cells<T> cells;
  noise::Noise<T> noise;
  noise::Stripes<T> stripes;
};

/// The working memory for one block of sites.
struct Block {
  Planes3 site;
  Planes3 up;
  Plane latitude;
  Plane distance;

  // The layers so far.
  Plane height;
  Plane broad_height;
  Planes3 slope;
  Plane steepness;

  // The layer in hand.
  Plane gate;  ///< The product of its masks.
  Plane sum;
  Plane input;
  Plane curve_slope;
  Plane real_height;  ///< Of elevation data. Both are times its weight, which is the gate.
  Plane real_roughness;
  Planes3 warped;
  Planes3 dragged;
  noise::Points points;
  Scratch<float> floats;
  Scratch<double> doubles;
  struct {
    noise::FineCells cells;
    noise::Plane<float> sum;
    noise::Plane<float> weight;
  } fine;

  std::vector<LayerPlanes> layers;
  Survey* survey = nullptr;  ///< Told what the layers do, if there is one.
  const noise::GradientKernels* gradient = nullptr;
  const EditIndex* edits = nullptr;
  float* readings = nullptr;  ///< If there are any, filled with `reading_count` for each site.
  int reading_count = 0;
  int used = 0;   ///< How many sites were asked for.
  int count = 0;  ///< That, rounded up to a multiple of `noise::lane_multiple`, unless it is one.
  Simd simd = Simd::scalar;
  bool insists = false;  ///< As the ground does.

  template <class T>
  Scratch<T>& scratch() {
    if constexpr (sizeof(T) == 4) {
      return floats;
    } else {
      return doubles;
    }
  }

  template <class Body>
  void each(const Body& body) const {
    noise::for_lanes(simd, count, body);
  }

  void fill(Plane& plane, double value) const {
    each([&plane, value](int i) { plane[i] = value; });
  }

  void copy(const Plane& from, Plane& to) const {
    each([&from, &to](int i) { to[i] = from[i]; });
  }

  /// Keeps `(plane - zero) * scale` as a reading, if the block has readings and `reading` is one.
  void note(int reading, const Plane& plane, double zero = 0.0, double scale = 1.0) const {
    if (readings == nullptr || reading < 0) return;
    for (int i = 0; i < used; ++i)
      readings[i * reading_count + reading] = static_cast<float>((plane[i] - zero) * scale);
  }

  void widen(Range& range, const Plane& plane) const {
    // In separate running extremes: one chain of comparisons would wait on itself.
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
      default:
        return layers[signal.layer].output_mark;
    }
  }
};

}  // namespace stillpoint::engine::terrain
