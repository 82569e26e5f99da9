#pragma once

#include <span>
#include <string_view>

namespace stillpoint::engine {

/// Returns the Levenshtein distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// Returns the candidate with the smallest edit distance from `word`. There must be at least one candidate.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace stillpoint::engine
