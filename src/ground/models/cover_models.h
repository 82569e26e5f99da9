#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// The small plants and stones that make up the ground cover.
enum class CoverKind : std::uint8_t {
  meadow_grass,
  tall_grass,
  bunch_grass,
  daisy,
  buttercup,
  poppy,
  lupine,
  bluebell,
  heather,
  fern,
  broad_herb,
  heath,
  lichen,
  pebbles,
  fallen_branch
};
inline constexpr int cover_kinds = 15;

inline bool is_grass(CoverKind kind) { return kind <= CoverKind::bunch_grass; }
/// Whether a kind follows the slope and ignores the wind.
inline bool lies_flat(CoverKind kind) { return kind >= CoverKind::lichen; }

/// Returns the model of one tuft, in meters, which is built once and then shared. It is meant to be tinted with the
/// color of the ground. No ray meets it, so its bits may differ between machines.
const std::shared_ptr<const Model>& cover_model(CoverKind kind);

}  // namespace stillpoint::engine
