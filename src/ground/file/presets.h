#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace stillpoint::engine {

struct Body;

inline constexpr std::array<std::string_view, 5> preset_names{"earthlike", "moon", "desert", "flat", "system"};
/// The first so many have one body each.
inline constexpr std::size_t one_body_presets = 4;

/// A preset's world file. Throws for an unknown name, and lists the known ones.
std::string_view preset_text(std::string_view name);

/// The same with another seed for its first body, and without that body's viewpoints, which were chosen for the ground
/// of the preset's own. With the preset's own seed it is the preset.
std::string reseeded_preset(std::string_view name, std::int64_t seed);

/// A preset's text, reseeded or not, with the seed of each layer and scatter rule written out, so that editing one
/// leaves its noise alone. `bodies` are what the text gives, and the result gives the same ground.
std::string with_explicit_seeds(std::string_view text, std::span<const Body> bodies);

/// A preset's text, reseeded or not, with a viewpoint's entry put before those that it has.
std::string with_first_viewpoint(std::string text, std::string_view entry);

}  // namespace stillpoint::engine
