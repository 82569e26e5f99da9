#pragma once

#include "api/c/boundary.h"
#include "world/scene/field_numbers.h"

// Converts parts, wheels, wings, engines, lights and joints between C and C++.
namespace stillpoint::c {

/// Returns the C++ twin of a C struct. An absent value is a null pointer in C.
template <class Record, class Struct>
Record record_of(const Struct& given) {
  Record record;
  engine::Fields<Record>::each(
      [](std::string_view name, engine::Range limits, auto& field, const auto& own) {
        using T = std::remove_cvref_t<decltype(field)>;
        if constexpr (std::is_same_v<T, Vec3>) {
          field = from_c(own);
        } else if constexpr (engine::is_color<T>) {
          std::ranges::copy(own, field.begin());
        } else if constexpr (std::is_enum_v<T>) {
          field = checked_enum(name, own, static_cast<T>(static_cast<int>(limits.high)));
        } else if constexpr (engine::is_optional<T>) {
          if (own != nullptr) field = *own;
        } else {
          field = own;
        }
      },
      record, given);
  return record;
}

/// The result points into `record`.
template <class Struct, class Record>
Struct struct_of(const Record& record) {
  Struct result{.size = sizeof(Struct), .initialized = 1};
  engine::Fields<Record>::each(
      [](std::string_view /*name*/, engine::Range /*limits*/, const auto& field, auto& own) {
        using T = std::remove_cvref_t<decltype(field)>;
        if constexpr (std::is_same_v<T, Vec3>) {
          own = to_c(field);
        } else if constexpr (engine::is_color<T>) {
          std::ranges::copy(field, std::begin(own));
        } else if constexpr (engine::is_optional<T>) {
          own = field ? &*field : nullptr;
        } else {
          own = static_cast<std::remove_cvref_t<decltype(own)>>(field);
        }
      },
      record, result);
  return result;
}

Part part_of(const stillpoint_part& given);

/// An object, and the C struct that points into it.
class KeptObject {
 public:
  /// The result lasts until the next call.
  stillpoint_object keep(Object object);

 private:
  Object object_;
  std::vector<stillpoint_part> parts_;
  std::vector<stillpoint_wheel> wheels_;
  std::vector<stillpoint_wing> wings_;
  std::vector<stillpoint_engine> engines_;
  std::vector<stillpoint_light> lights_;
};

/// Returns an object whose strings and arrays last until this thread's next call.
stillpoint_object kept_object(Object object);

}  // namespace stillpoint::c
