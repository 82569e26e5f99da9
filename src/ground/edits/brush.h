#pragma once

#include "ground/ground.h"

// Accepts strokes of brushes, and measures what they move.
namespace stillpoint::engine {

/// Returns how far a stroke's paint may reach past its radius.
inline double stroke_overhang(double radius) { return 0.2 * radius; }

/// Throws an `Error` if a stroke's numbers are past their limits, or if it does nothing.
void check_brush(const Shape& shape, const Grading& grading, double amount, double smooth);

/// Turns a stroke into an edit. Throws an `Error` if it is invalid, or if it would take the ground too far from its
/// natural height.
std::shared_ptr<const Edit> accept_brush(const Ground& ground, const Brush& brush);

/// Returns what a stroke would move, on a ground that does not have it yet.
Stroke measure_stroke(const Ground& ground, const Edit& stroke);

}  // namespace stillpoint::engine
