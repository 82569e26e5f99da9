#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

// All text in Stillpoint is UTF-8. On Windows, `path::string()` and a path made from a `std::string` use the ANSI code
// page instead, so conversions between the two go through these functions.
namespace stillpoint::engine {

/// Returns the path as UTF-8, with forward slashes.
inline std::string utf8(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

inline std::filesystem::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

/// Resolves a path that a world file in `folder` names. The path may have backslashes, if it was written on Windows.
inline std::filesystem::path file_in(const std::filesystem::path& folder, std::string path) {
  std::ranges::replace(path, '\\', '/');
  return (folder / path_from_utf8(path)).lexically_normal();
}

/// Returns a file's bytes, or throws an `Error` that names the file.
using ReadFile = std::function<std::string(const std::filesystem::path&)>;

}  // namespace stillpoint::engine
