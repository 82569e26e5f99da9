#pragma once

#include <vector>

#include "ground/ground.h"
#include "ground/lod/box.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {

/// How high the ground stands around an eye, by bearing and range. At eye level in mountains, nearer ridges hide many
/// of the patches in view.
///
/// It is sampled, so it can miss a narrow gap. It only ever makes a patch coarser, and never removes one.
class Skyline {
 public:
  /// Samples the bearings that the eye sees, in a few milliseconds. From high above the ground it hides nothing.
  Skyline(const Ground& ground, const Eye& eye);

  [[nodiscard]] bool hides(const Box& box) const;

 private:
  Position eye_;
  glm::dmat3 axes_{1.0};       ///< Ahead, left and up.
  double half_angle_ = 0.0;    ///< Of the bearings, about the first axis.
  double nearest_ = 0.0;       ///< The first range.
  std::vector<float> slopes_;  ///< By bearing, then range: the steepest sight line to the ground within that range.
};

}  // namespace stillpoint::engine
