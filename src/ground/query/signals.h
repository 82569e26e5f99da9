#pragma once

#include <span>
#include <string>

#include "ground/ground.h"

// Names the signals of a ground, and evaluates them.
namespace stillpoint::engine {

/// The names of the built-in signals, in the order of `Signal::Source`.
inline constexpr std::array<std::string_view, 4> built_in_signals{"height", "latitude", "slope", "distance"};
inline constexpr std::string_view mark_suffix = ".mark";

struct NamedSignal {
  std::string name;
  Signal signal;
};
/// Returns the built-in signals, and then those of the layers that have names.
std::vector<NamedSignal> named_signals(const std::vector<Layer>& layers);
/// Throws `NotFound` if the ground has no signal of that name.
Signal signal_named(const Ground& ground, std::string_view name);

/// Returns a signal at each site, without the octaves that samples `spacing` meters apart cannot show. The slope
/// is always exact.
std::vector<double> signal_values(const Ground& ground, const Signal& signal, std::span<const Site> sites,
                                  double spacing = 0.0);

}  // namespace stillpoint::engine
