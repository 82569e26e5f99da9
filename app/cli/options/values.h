#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "base/range.h"
#include "base/space/shape.h"
#include "cli/command_line.h"

// The `ValueParser`s that options are declared with. Each throws an `Error` that names the option and says what to
// give.
namespace stillpoint::engine::app {

/// Parses a finite number from `low` to `high`. The message for text that is not a number suggests `example`, or the
/// nearer limit if the example lies outside them.
ValueParser<double> number(double example, double low = -1e300, double high = 1e300);

/// Parses a whole number from `low` to `high`. It suits an option of any integer type that holds both limits.
ValueParser<std::int64_t> integer(std::int64_t low, std::int64_t high);

/// Returns the index of the option's text in `names`.
std::size_t parse_choice(const OptionBase& option, std::span<const std::string_view> names);

/// Parses one of `names`, which must be in the order of the values of `T` and must outlive the parser.
template <class T>
ValueParser<T> choice(std::span<const std::string_view> names) {
  return [=](const OptionBase& option) { return static_cast<T>(parse_choice(option, names)); };
}

/// Parses up to four comma-separated finite numbers, one for each part of the option's placeholder. Any components
/// that are left over are zero.
glm::dvec4 numbers(const OptionBase& option);
/// Parses any number of comma-separated finite numbers.
std::vector<double> number_list(const OptionBase& option);
Coordinates lat_lon(const OptionBase& option);

/// Parses WxH, with each side from `low` to `high`.
ValueParser<glm::ivec2> dimensions(const char* example, int low, int high);
/// Parses the size of a picture, in pixels.
ValueParser<glm::ivec2> picture_size();

/// Throws an `Error` if more than one of the options was given.
void allow_one(std::initializer_list<const OptionBase*> options);

/// Parses two numbers, of which the first is the lower.
Range rising_pair(const OptionBase& option);

}  // namespace stillpoint::engine::app
