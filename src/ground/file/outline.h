#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace stillpoint::engine::world_file {

/// The one key of a placeholder, whose value is an index in `Outline::deferred`.
inline constexpr std::string_view placeholder_key = "(deferred entries)";

/// Consecutive objects, or consecutive pads and roads, that can be parsed apart from the rest of their file.
struct DeferredEntries {
  std::size_t begin = 0;  ///< In bytes from the start of the file's text.
  std::size_t end = 0;
  std::uint32_t line = 0;  ///< Of `begin`.
  bool in_braces = false;  ///< They are inline tables in a list, and not sections under [[headers]].
};

struct Outline {
  std::string text;  ///< The file's, with a placeholder table for each of `deferred`. Lines keep their numbers.
  std::vector<DeferredEntries> deferred;
};

/// Scans a world file for the entries that can be parsed later, and so bounds the memory that parsing takes. Nothing in
/// the first mebibyte is deferred. Throws if the file is past the limit on nesting or on values.
Outline outline_of(std::string_view text, const std::string& name);

}  // namespace stillpoint::engine::world_file
