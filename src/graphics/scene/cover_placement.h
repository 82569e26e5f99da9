#pragma once

#include "ground/drawing/instances.h"
#include "ground/ground.h"
#include "ground/models/cover_models.h"

// Ground cover is the grass, flowers, undergrowth and pebbles around the eye. Like the detail textures, it is only in
// pictures: no ray or body meets it.
namespace stillpoint::engine {

/// The ground cover of one cell.
struct CoverChunk {
  Position anchor;
  float radius = 0.0F;  ///< Every root is within this distance of the anchor.
  /// An instance's z axis is the ground's normal, and its range is from 1 to 2. The longest ranges come first.
  std::vector<Instance> instances;
  std::vector<CoverKind> kinds;
};

/// Returns whether any of a ground's surfaces is grass or forest. Other bodies have no ground cover.
bool has_ground_cover(const GroundDefinition& definition);

/// Divides a cell into `side` by `side` slots, and places at most one tuft in each. The surface decides whether a slot
/// has one and gives it its color, and the kinds of scatter that could grow there decide its species.
CoverChunk place_cover(const Ground& ground, const Cell& cell, int side);

}  // namespace stillpoint::engine
