#pragma once

#include "ground/definition.h"

// A field of rocks has far more small rocks than large ones. A single rule would need slots as narrow as the spacing of
// the smallest, and a ray would have to search them as widely as the largest reach. Such an entry of the world file is
// therefore divided into rules for classes of sizes, each with its own spacing. The functions return them from the
// largest sizes down, and there is always at least one.
namespace stillpoint::engine {

/// Divides a rule so that the number of rocks longer than L falls as L to the power of minus `exponent`, and their
/// total is that of the rule's spacing.
std::vector<ScatterRule> classes_by_power(const ScatterRule& rule, double exponent);

/// Divides a rule so that rocks with a diameter over D cover the fraction `coverage * exp(-decay * D)` of the ground,
/// less what the law gives to rocks above the rule's sizes. The law is that of Golombek and Rapp, "Size-Frequency
/// Distributions of Rocks on Mars and Earth Analog Sites".
std::vector<ScatterRule> classes_by_area(const ScatterRule& rule, double coverage, double decay);

/// Returns the decay per meter that Golombek and Rapp fitted to a coverage.
inline double standard_decay(double coverage) { return 1.79 + 0.152 / coverage; }

}  // namespace stillpoint::engine
