#pragma once

#include <vector>

#include "ground/ground.h"
#include "ground/lod/box.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine {

/// An occlusion horizon: the elevation of the ground around an eye, by bearing and range. At eye level in mountains,
/// nearer ridges hide many of the patches in the frustum.
///
/// The skyline is sampled, so it can miss a narrow gap. It is therefore used only to make a patch coarser, and never to
/// remove one.
class Skyline {
 public:
  /// Samples the bearings that the eye sees, which takes a few milliseconds. The skyline of an eye high above the
  /// ground hides nothing.
  Skyline(const Ground& ground, const Eye& eye);

  [[nodiscard]] bool hides(const Box& box) const;

 private:
  Position eye_;
  glm::dmat3 axes_{1.0};     ///< The columns point ahead, left and up.
  double half_angle_ = 0.0;  ///< The bearings extend this many radians to each side of the first axis.
  double nearest_ = 0.0;     ///< The shortest range that is sampled.
  /// The slope of the steepest sight line to the ground within each range, indexed by bearing and then by range.
  std::vector<float> slopes_;
};

}  // namespace stillpoint::engine
