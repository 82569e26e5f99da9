#pragma once

#include "world/file/keys.h"

namespace stillpoint::engine::store {

/// Calls `visit` for each table under a key of `parent`, which is a table of the document. Entries that the document
/// keeps as text are parsed a few at a time, so a table lasts only for its call.
template <class Visit>
void for_each_table(const world_file::Document& document, const toml::table& parent, std::string_view key,
                    const Visit& visit) {
  toml::table holder;
  if (const toml::node* const node = parent.get(key)) node->visit([&](const auto& own) { holder.insert(key, own); });
  document.for_each(world_file::Table({holder, "the file"}, {key}), key, [&](const world_file::Value& value) {
    if (const toml::table* const table = value.node().as_table()) visit(*table);
  });
}

}  // namespace stillpoint::engine::store
