#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/checks.h"
#include "base/errors.h"
#include "world/scene/fields.h"

// Checks a record's fields, and converts them to a flat list of numbers and back. A vector is three numbers, an enum or
// a boolean is one, and an absent value is NaN.
namespace stillpoint::engine {

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Throws an `Error` if a field is out of range.
template <class Record>
void check_fields(const Record& record) {
  Fields<Record>::each(
      [](std::string_view name, Range limits, const auto& field) {
        using T = std::remove_cvref_t<decltype(field)>;
        const auto check = [&](double value) {
          if (!(value >= limits.low && value <= limits.high))
            check_range(fmt::format("the {}'s {}", Fields<Record>::name, name), value, limits.low, limits.high);
        };
        if constexpr (std::is_same_v<T, Vec3>) {
          for (const double value : {field.x, field.y, field.z}) check(value);
        } else if constexpr (is_color<T>) {
          std::ranges::for_each(field, check);
        } else if constexpr (is_optional<T>) {
          if (field) check(*field);
        } else {
          check(static_cast<double>(field));
        }
      },
      record);
}

template <class Record>
std::vector<double> numbers_of(const Record& record) {
  std::vector<double> numbers;
  Fields<Record>::each(
      [&](std::string_view /*name*/, Range /*limits*/, const auto& field) {
        using T = std::remove_cvref_t<decltype(field)>;
        if constexpr (std::is_same_v<T, Vec3>) {
          for (const double number : {field.x, field.y, field.z}) numbers.push_back(number);
        } else if constexpr (is_color<T>) {
          for (const float channel : field) numbers.push_back(channel);
        } else if constexpr (is_optional<T>) {
          numbers.push_back(field ? static_cast<double>(*field) : std::nan(""));
        } else {
          numbers.push_back(static_cast<double>(field));
        }
      },
      record);
  return numbers;
}

/// Fields that the list is too short for keep their defaults. Throws an `Error` if a number is out of range.
template <class Record>
Record from_numbers(std::span<const double> numbers) {
  Record record;
  Fields<Record>::each(
      [&](std::string_view name, Range limits, auto& field) {
        using T = std::remove_cvref_t<decltype(field)>;
        constexpr std::size_t count = std::is_same_v<T, Vec3> || is_color<T> ? 3 : 1;
        if (numbers.size() < count) return;
        if constexpr (std::is_same_v<T, Vec3>) {
          field = {numbers[0], numbers[1], numbers[2]};
        } else if constexpr (is_color<T>) {
          for (std::size_t k = 0; k < count; ++k)
            field[k] = static_cast<float>(check_range(name, numbers[k], limits.low, limits.high));
        } else if constexpr (is_optional<T>) {
          if (!std::isnan(numbers[0])) field = static_cast<typename T::value_type>(numbers[0]);
        } else if constexpr (std::is_enum_v<T>) {
          field = static_cast<T>(static_cast<int>(check_range(name, numbers[0], limits.low, limits.high)));
        } else {
          field = numbers[0];
        }
        numbers = numbers.subspan(count);
      },
      record);
  check_fields(record);
  return record;
}

}  // namespace stillpoint::engine
