#pragma once

#include <span>
#include <string_view>

namespace stillpoint::engine {

/// Returns the Levenshtein distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// Returns the candidate with the smallest edit distance from `word`. There must be at least one candidate.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);
/// Returns the start of UTF-8 text, for a message: at most `bytes` of it, and no part of a character.
std::string_view shortened(std::string_view text, std::size_t bytes = 64);

}  // namespace stillpoint::engine
