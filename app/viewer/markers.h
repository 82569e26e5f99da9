#pragma once

#include "viewer/session.h"

// What the overlay draws at places in the picture.
namespace stillpoint::engine::viewer {

/// Converts a number of text lines to ImGui's units, so that the layout scales with the font.
float lines(float count);

void draw_player_names(Session& session, const Lens& lens);
/// Circles what was picked and, seen from space, labels the bodies that look too small to recognize.
void draw_markers(Session& session, const Lens& lens);
/// Draws the edge of a brush on the ground.
void draw_brush(Session& session, const Lens& lens, const CastHit& target, double radius);

}  // namespace stillpoint::engine::viewer
