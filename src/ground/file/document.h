#pragma once

#include <functional>

#include "base/text_input.h"
#include "base/toml_table.h"
#include "ground/file/outline.h"

namespace stillpoint::engine::world_file {

/// A world file's text as UTF-8. Throws if it is past the limit on size.
std::string read_text(std::istream& stream, const std::string& name, const Encoding& encoding = {});

/// A parsed world file. The parser's tree takes up to 50 times the memory of its text, so in a large file the objects,
/// pads and roads stay as text until they are read, and placeholders stand for them in `root`.
class Document {
 public:
  /// Throws for a mistake in the syntax, or a file that is past a limit. `name` is for messages.
  Document(std::istream& stream, std::string name, const Encoding& encoding = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] toml::table& root() { return root_; }

  /// Calls `visit` for each table under the key `object` or `layer`, in order. A value lasts only for its call.
  void for_each(const Table& parent, std::string_view key, const std::function<void(const Value&)>& visit) const;

 private:
  [[nodiscard]] toml::table parse(std::string_view text, std::uint32_t first_line) const;

  std::string name_;
  std::string text_;
  std::vector<DeferredEntries> deferred_;
  toml::table root_;
};

}  // namespace stillpoint::engine::world_file
