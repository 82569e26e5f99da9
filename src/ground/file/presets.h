#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// The presets are world files that are compiled into the library. The functions that edit one work on its text, which
// keeps its comments, and rely on the way that the presets are laid out.
namespace stillpoint::engine {

struct Body;

inline constexpr std::array<std::string_view, 6> preset_names{"earthlike", "moon", "desert", "flat", "terra", "system"};
/// The key `preset` of a body may name this many presets, from the start of `preset_names`. It takes their first body.
inline constexpr std::size_t body_presets = 5;

/// Returns a preset's world file. For an unknown name, it throws an `Error` that lists the presets.
std::string_view preset_text(std::string_view name);

/// Returns a preset with another seed for its first body. That body's viewpoints are removed, because they were chosen
/// for the original ground. With the preset's own seed, the text is unchanged.
std::string reseeded_preset(std::string_view name, std::int64_t seed);

/// Writes out the seed of each layer and scatter rule in a preset's text, which may be reseeded, so that editing one
/// does not change its noise. `bodies` must have been read from `text`. The result gives the same ground.
std::string with_explicit_seeds(std::string_view text, std::span<const Body> bodies);

/// Inserts a viewpoint's entry before the other viewpoints in a preset's text, which may be reseeded.
std::string with_first_viewpoint(std::string text, std::string_view entry);

}  // namespace stillpoint::engine
