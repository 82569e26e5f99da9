#pragma once

#include <functional>

#include "base/text_input.h"
#include "base/toml_table.h"
#include "ground/file/outline.h"

namespace stillpoint::engine::world_file {

/// The largest size of a world file, once it is converted to UTF-8.
inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20;

/// A parsed world file. The tree that toml++ builds takes up to 50 times the memory of its text. In a large file, the
/// objects, pads and roads therefore stay as text, with placeholders in `root`, and `for_each` parses them a batch at a
/// time.
class Document {
 public:
  /// Throws an `Error` for a syntax error, or if the file exceeds a limit. `name` is the file's name in error messages.
  Document(std::istream& stream, std::string name, const Encoding& encoding = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] toml::table& root() { return root_; }

  /// Calls `visit` for each table under `key`, which is `object` or `layer`, in the file's order. A value is valid only
  /// during its call.
  void for_each(const Table& parent, std::string_view key, const std::function<void(const Value&)>& visit) const;

 private:
  /// Parses a part of the file, and numbers its lines from `first_line`.
  [[nodiscard]] toml::table parse(std::string_view text, std::uint32_t first_line) const;

  std::string name_;
  std::string text_;
  std::vector<DeferredEntries> deferred_;
  toml::table root_;
};

}  // namespace stillpoint::engine::world_file
