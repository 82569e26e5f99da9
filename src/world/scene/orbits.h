#pragma once

#include "world/scene/frames.h"
#include "world/scene/kepler.h"

// The orbits of objects among a world's bodies. Each function throws an `Error` for a frame that has no single center
// of attraction.
namespace stillpoint::engine {

stillpoint::Orbit orbit_of(const Ephemeris& ephemeris, Frame frame, const Motion& motion);

/// Returns the motion on an orbit, in the frame that an object there belongs in.
std::pair<Frame, Motion> motion_on_orbit(const Ephemeris& ephemeris, const stillpoint::Orbit& orbit);

struct PredictedPoint {
  double time = 0.0;
  Frame frame;
  Motion motion;
};
/// Returns `count` evenly spaced points of a coasting path, by patched conics. It ends early at the ground or the
/// water.
std::vector<PredictedPoint> predict_path(const Ephemeris& ephemeris, Frame frame, const Motion& motion, double seconds,
                                         std::size_t count);

/// Moves a freely moving object's motion up or down the tree of frames, to the frame that it belongs in.
void settle_frame(const Ephemeris& ephemeris, Frame& frame, Motion& motion);

}  // namespace stillpoint::engine
