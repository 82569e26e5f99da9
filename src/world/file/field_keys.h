#pragma once

#include "world/file/keys.h"
#include "world/scene/field_numbers.h"

namespace stillpoint::engine::world_file {

/// Returns a table whose keys are a record's fields, or are among `others`.
template <class Record>
Table record_table(const Value& value, std::vector<std::string_view> others = {}) {
  Record record;
  Fields<Record>::each([&](std::string_view name, Range /*limits*/, auto& /*field*/) { others.push_back(name); },
                       record);
  return {value, others};
}

/// Reads a wheel, a wing, an engine, a light or a joint from such a table.
template <class Record>
Record read_record(const Table& table) {
  Record record;
  Fields<Record>::each(
      [&](std::string_view name, Range limits, auto& field) {
        using T = std::remove_cvref_t<decltype(field)>;
        const std::optional<Value> value = table.find(name);
        if (!value) return;
        if constexpr (std::is_same_v<T, Vec3>) {
          field = vec3_of(read_vector(*value, {limits.low, limits.high}, "[0, 1, 0]"));
        } else if constexpr (is_color<T>) {
          const glm::vec3 color = read_color(*value);
          field = {color.r, color.g, color.b};
        } else if constexpr (std::is_enum_v<T>) {
          field = static_cast<T>(value->choice(names_of(T{})));
        } else if constexpr (std::is_same_v<T, std::optional<bool>>) {
          field = value->boolean();
        } else {
          field = value->number({limits.low, limits.high});
        }
      },
      record);
  return record;
}

}  // namespace stillpoint::engine::world_file
