#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "stillpoint/view.h"

// Converts values between C++ and JavaScript. The package's JavaScript has checked the types of all arguments, and has
// filled in every default. A position is an array of meters, which doubles hold exactly out to 137 million km.
namespace stillpoint::js {

using emscripten::val;

/// Returns the exception that is being handled as an `Error`. JavaScript throws it, because an exception that left
/// WebAssembly would not restore its stack.
val current_error();

/// Wraps a function so that it returns its exceptions.
template <auto Function>
struct Guard;
template <class... Arguments, val (*Function)(Arguments...)>
struct Guard<Function> {
  static val call(Arguments... arguments) {
    try {
      return Function(std::forward<Arguments>(arguments)...);
    } catch (...) {
      return current_error();
    }
  }
};
template <auto Function>
inline constexpr auto guarded = &Guard<Function>::call;

/// Copies numbers, or structs that consist only of them, into a new typed array.
template <class Number, class Range>
val typed_array(const Range& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return val(emscripten::typed_memory_view(bytes.size() / sizeof(Number),
                                           reinterpret_cast<const Number*>(bytes.data())))
      .template call<val>("slice");
}

/// Makes a typed array of one field of each element. `field` returns a number, or an array of them.
template <class Number, class Range, class Field>
val column(const Range& elements, const Field& field) {
  using Value = std::remove_cvref_t<std::invoke_result_t<Field, decltype(*std::begin(elements))>>;
  std::vector<Value> values;
  values.reserve(std::size(elements));
  for (const auto& element : elements) values.push_back(std::invoke(field, element));
  return typed_array<Number>(values);
}

/// Copies a typed array into structs that consist only of its kind of number.
template <class T, class Number>
std::vector<T> elements_of(const val& array) {
  const auto length = array["length"].as<std::size_t>();
  std::vector<T> elements(length * sizeof(Number) / sizeof(T));
  val(emscripten::typed_memory_view(length, reinterpret_cast<Number*>(elements.data()))).call<void>("set", array);
  return elements;
}

template <class Range, class Convert>
val list(const Range& elements, const Convert& convert) {
  val result = val::array();
  for (const auto& element : elements) result.call<void>("push", convert(element));
  return result;
}

template <class Range>
val numbers(const Range& values) {
  return list(values, [](auto value) { return static_cast<double>(value); });
}

/// A property of an object that is being made.
struct Property {
  const char* name;
  val value;

  template <class T>
  Property(const char* key, T given) : name(key), value(std::move(given)) {}
};
val object(std::initializer_list<Property> properties);

inline double number(const val& source, const char* key) { return source[key].as<double>(); }
inline int whole(const val& source, const char* key) { return source[key].as<int>(); }
inline Vec3 meters(const Position& position) { return position - Position{}; }

Vec3 vec3_of(const val& array);
Quat quat_of(const val& array);
inline Position position_of(const val& array) { return Position{} + vec3_of(array); }
Camera camera_of(const val& camera);

inline val to_js(const Vec3& vector) { return numbers(std::array{vector.x, vector.y, vector.z}); }
inline val to_js(const Quat& rotation) { return numbers(std::array{rotation.x, rotation.y, rotation.z, rotation.w}); }
inline val to_js(const Position& position) { return to_js(meters(position)); }
val to_js(const CollisionMesh& mesh);

}  // namespace stillpoint::js
