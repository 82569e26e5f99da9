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
  fern,
  broad_herb,
  heath,
  pebbles
};
inline constexpr int cover_kinds = 11;

inline bool is_grass(CoverKind kind) { return kind <= CoverKind::bunch_grass; }

/// Returns the model of one tuft, in meters, which is built once and then shared. It has no textures, and is meant to
/// be tinted with the color of the ground. No ray meets it, so its bits may differ between machines.
const std::shared_ptr<const Model>& cover_model(CoverKind kind);

}  // namespace stillpoint::engine
