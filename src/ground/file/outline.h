#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A scan of a world file's text that runs before toml++, and bounds the memory and the stack that parsing takes. It is
// written by hand because toml++ 3.3 can do none of this:
//
// It has no streaming interface and no limit on the number of values. It builds the whole tree, at up to 50 times the
// size of the text, and reports source positions only afterward. So it cannot say where to split a 64 MiB file.
//
// Its TOML_MAX_NESTED_VALUES limits arrays and inline tables, but not dotted keys, so a long key such as `a.a.a`
// overflows the stack. That limit is also fixed at 256 when the shared library is built.
//
// The scan follows only strings, comments and brackets. It decodes no value, and leaves every syntax error to toml++.
namespace stillpoint::engine::world_file {

/// The only key of a placeholder table. Its value is an index into `Outline::deferred`.
inline constexpr std::string_view placeholder_key = "(deferred entries)";

/// A run of objects, or of pads and roads, that can be parsed separately from the rest of the file.
struct DeferredEntries {
  std::size_t begin = 0;  ///< The offsets are in bytes from the start of the file's text.
  std::size_t end = 0;
  std::uint32_t line = 0;  ///< The number of the line that contains `begin`.
  bool in_braces = false;  ///< Whether they are inline tables in an array, instead of [[sections]].
};

struct Outline {
  std::string text;  ///< The file's text with a placeholder for each of `deferred`. Line numbers are unchanged.
  std::vector<DeferredEntries> deferred;
};

/// Finds the entries that can be parsed later, and replaces them with placeholders. Nothing in the first mebibyte is
/// deferred. Throws an `Error` if the file exceeds the limit on nesting or on the number of values.
Outline outline_of(std::string_view text, const std::string& name);

}  // namespace stillpoint::engine::world_file
