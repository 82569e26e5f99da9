#pragma once

#include "ground/scatter/scatter.h"

// Which rocks and plants the edits remove: those on pads and roads, those in clearings, and those that would grow
// through a fixed object.
namespace stillpoint::engine {

inline constexpr double max_clearing_radius = 10000.0;

/// The instance must have its height.
bool is_cleared(const Ground& ground, const ScatterInstance& instance);

/// Turns a clearing into an edit. Throws an `Error` if it is past its limits, and `NotFound` if it is for an instance
/// that does not stand there.
std::shared_ptr<const Edit> accept_clearing(const Ground& ground, const Clearing& clearing);

/// Returns the clearing for the pieces of a fixed object, or null if no scatter can reach them.
std::shared_ptr<const Edit> clearing_around(const Ground& ground, std::vector<Edit::Obstacle> obstacles);

}  // namespace stillpoint::engine
