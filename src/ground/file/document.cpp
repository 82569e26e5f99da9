#include "ground/file/document.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/spelling.h"

namespace stillpoint::engine::world_file {
namespace {

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1 && !text.empty(); --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

/// Guesses how to fix a line that has a syntax error.
std::string_view fix_for(std::string_view line) {
  line = line.substr(0, line.find(" #"));
  for (const std::string_view curly : {"“", "”", "‘", "’"}) {
    if (line.find(curly) != std::string_view::npos) return "use straight quotes";
  }
  if (line.find("\u00A0") != std::string_view::npos) return "use a plain space for the no-break space";
  if (line.find("−") != std::string_view::npos) return "use a hyphen for minus";
  if (line.find('\\') != std::string_view::npos) return "write a path with / for each \\, or in 'single quotes'";
  if (line.find(',') != std::string_view::npos && line.find_first_of("[{\"") == std::string_view::npos) {
    return "write numbers with a decimal point and no commas";
  }
  return "write key = value once for each key, with text in \"quotes\" and lists in [brackets]";
}

}  // namespace

Document::Document(std::istream& stream, std::string name, const Encoding& encoding)
    : name_(std::move(name)), text_(read_text(stream, name_, max_file_bytes, encoding)) {
  Outline outline = outline_of(text_, name_);
  deferred_ = std::move(outline.deferred);
  root_ = parse(outline.text, 1);
}

toml::table Document::parse(std::string_view text, std::uint32_t first_line) const {
  try {
    toml::table table = toml::parse(text, std::string_view(name_));
    for_each_source(table, [&](toml::source_region& source) { source.begin.line += first_line - 1; });
    return table;
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw_error("{}, line {}: {}: {}", name_, first_line - 1 + line, error.description(), fix_for(line_of(text, line)));
  }
}

void Document::for_each(const Table& parent, std::string_view key,
                        const std::function<void(const Value&)>& visit) const {
  for (const Value& value : parent.tables(key, SIZE_MAX)) {
    const auto index = value.node().at_path(placeholder_key).value<std::size_t>().value_or(SIZE_MAX);
    if (index >= deferred_.size()) {
      visit(value);
      continue;
    }
    // A header such as [[object.part]] that is apart from its object has added a table to the placeholder.
    for (const auto& [other, node] : *value.node().as_table()) {
      if (other != placeholder_key)
        Value(node, other.str())
            .fail(fmt::format("'{}' does not directly follow a [[{}]] that can have it: move or remove it",
                              shortened(other.str()), key));
    }
    const DeferredEntries& entries = deferred_[index];
    const std::string text = text_.substr(entries.begin, entries.end - entries.begin);
    const toml::table table = parse(entries.in_braces ? fmt::format("{}=[{}]", key, text) : text, entries.line);
    const toml::node* const list = table.at_path(table.contains("body") ? "body.layer" : key).node();
    if (list == nullptr) value.fail(fmt::format("unknown key '{}' in {}: remove it", placeholder_key, key));
    for (const Value& entry : Value(*list, key).list(0, SIZE_MAX, "")) visit(entry);
  }
}

}  // namespace stillpoint::engine::world_file
