#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "core/records.h"

// Converts the library's values to Python's and back, by the descriptions in records.h. Everything here needs the GIL.
namespace stillpoint::python {

namespace nb = nanobind;

template <class T>
concept PlainNumbers = requires { Numbers<T>::width; };
template <class T>
concept Record = !std::is_null_pointer_v<decltype(fields<T>)>;
template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// A string that is `bytes` in Python.
struct Bytes {
  std::string value;
};

/// A vector of records that becomes a dict with one array for each field.
template <class T>
struct Columns {
  std::vector<T> rows;
};

/// Returns an attribute of the package, such as one of its classes.
nb::object from_package(const char* name);
/// Decodes UTF-8, and replaces whatever is invalid.
nb::str decoded(std::string_view text);

// Each of these raises `TypeError` or `ValueError`, with the name of the argument, if the value does not fit.
double read_number(nb::handle value, const char* name);
bool read_flag(nb::handle value, const char* name);
std::uint64_t read_integer(nb::handle value, const char* name, std::int64_t low, std::uint64_t high);
std::string read_string(nb::handle value, const char* name);
using DoubleArray = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
/// Accepts anything that NumPy can turn into `count` real numbers, or into a multiple of `count` with `repeated`.
DoubleArray read_doubles(nb::handle value, const char* name, std::size_t count, bool repeated);
/// Returns a key of a dict, or an attribute of an instance of the package's class. A missing key is None.
nb::object read_field(nb::handle record, const char* record_name, const char* class_name, const char* field);

/// Returns an array's numbers as the type that they stand for. The span must not outlive the array.
template <PlainNumbers T>
std::span<const T> span_of(const DoubleArray& array) {
  static_assert(std::is_same_v<typename Numbers<T>::Scalar, double>);
  return {reinterpret_cast<const T*>(array.data()), array.size() / Numbers<T>::width};
}

/// Sets `target` from a Python value. A field that is None keeps its value, which is the library's default.
template <class T>
void read(nb::handle value, const char* name, T& target) {
  if constexpr (std::is_same_v<T, bool>) {
    target = read_flag(value, name);
  } else if constexpr (std::is_floating_point_v<T>) {
    target = read_number(value, name);
  } else if constexpr (std::is_integral_v<T>) {
    target = static_cast<T>(read_integer(value, name, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
  } else if constexpr (std::is_enum_v<T>) {
    target = static_cast<T>(nb::cast<int>(from_package(python_class<T>)(value).attr("value")));
  } else if constexpr (std::is_same_v<T, std::string>) {
    target = read_string(value, name);
  } else if constexpr (std::is_same_v<T, Position>) {
    Vec3 meters;
    read(value, name, meters);
    target = Position{} + meters;
  } else if constexpr (PlainNumbers<T>) {
    std::array<typename Numbers<T>::Scalar, Numbers<T>::width> numbers{};
    std::copy_n(read_doubles(value, name, numbers.size(), false).data(), numbers.size(), numbers.begin());
    target = std::bit_cast<T>(numbers);
  } else if constexpr (is_a<T, std::optional>) {
    if (!value.is_none()) read(value, name, target.emplace());
  } else if constexpr (Record<T>) {
    const auto read_one = [&](const auto& field) {
      const nb::object given = read_field(value, name, python_class<T>, field.name);
      if (!given.is_none()) read(given, field.name, target.*field.member);
    };
    std::apply([&](const auto&... each) { (read_one(each), ...); }, fields<T>);
  } else if constexpr (std::is_same_v<T, std::vector<std::uint32_t>>) {
    for (const nb::handle element : from_package("_arrays").attr("flat_list")(value))
      read(element, name, target.emplace_back());
  } else if constexpr (PlainNumbers<typename T::value_type>) {
    const DoubleArray array = read_doubles(value, name, Numbers<typename T::value_type>::width, true);
    const std::span elements = span_of<typename T::value_type>(array);
    target.assign(elements.begin(), elements.end());
  } else {
    for (const nb::handle element : value) read(element, name, target.emplace_back());
  }
}

/// Returns a NumPy array that owns the vector's memory. With `single`, it has the shape of one element.
template <PlainNumbers T>
nb::object array_of(std::vector<T> values, bool single = false) {
  using Scalar = Numbers<T>::Scalar;
  // NumPy needs an address even for an empty array.
  values.reserve(1);
  auto* const kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  const std::array shape{kept->size(), Numbers<T>::width};
  return nb::ndarray<nb::numpy, Scalar>(kept->data(), single || Numbers<T>::width == 1 ? 1 : 2, &shape[single ? 1 : 0],
                                        owner)
      .cast();
}

template <class T>
nb::object to_python(T value);

template <class Row, class Value>
nb::object column_of(const std::vector<Row>& rows, Value Row::* member) {
  const auto gathered = [&](const auto& convert) {
    std::vector<decltype(convert(Value{}))> values(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) values[k] = convert(rows[k].*member);
    return array_of(std::move(values));
  };
  if constexpr (std::is_same_v<Value, Position>) {
    return gathered([](const Position& position) { return position - Position{}; });
  } else if constexpr (std::is_same_v<Value, bool>) {
    return gathered([](bool flag) { return static_cast<std::uint8_t>(flag); }).attr("view")("bool");
  } else {
    return gathered([](const Value& value) { return value; });
  }
}

template <Record T>
nb::object record_to_python(T& value) {
  // The id of no object is None.
  if constexpr (std::is_same_v<T, ObjectId>) {
    if (!value) return nb::none();
  }
  nb::dict values;
  const auto add = [&](const auto& field) {
    auto& own = value.*field.member;
    if constexpr (std::is_same_v<decltype(own), std::string&>) {
      values[field.name] = field.is_bytes ? nb::object(nb::bytes(own.data(), own.size())) : decoded(own);
    } else {
      values[field.name] = to_python(std::move(own));
    }
  };
  std::apply([&](const auto&... each) { (add(each), ...); }, fields<T>);
  if constexpr (python_class<T> == nullptr) {
    return values;
  } else {
    return from_package(python_class<T>)(**values);
  }
}

template <class T>
nb::object to_python(T value) {  // NOLINT(performance-unnecessary-value-param): an array takes over a vector.
  if constexpr (std::is_enum_v<T>) {
    if constexpr (requires { T::automatic; }) {
      if (value == T::automatic) return nb::none();
    }
    return from_package(python_class<T>)(static_cast<int>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return decoded(value);
  } else if constexpr (std::is_same_v<T, Bytes>) {
    return nb::bytes(value.value.data(), value.value.size());
  } else if constexpr (std::is_same_v<T, Position>) {
    return to_python(value - Position{});
  } else if constexpr (PlainNumbers<T> && !std::is_arithmetic_v<T>) {
    return array_of(std::vector{value}, true);
  } else if constexpr (is_a<T, std::optional>) {
    return value ? to_python(std::move(*value)) : nb::none();
  } else if constexpr (is_a<T, Columns>) {
    nb::dict columns;
    using Row = decltype(value.rows)::value_type;
    std::apply([&](const auto&... each) { ((columns[each.name] = column_of(value.rows, each.member)), ...); },
               fields<Row>);
    return columns;
  } else if constexpr (Record<T>) {
    return record_to_python(value);
  } else if constexpr (!is_a<T, std::vector>) {
    // It is a number, or one of the module's classes.
    return nb::cast(std::move(value));
  } else if constexpr (PlainNumbers<typename T::value_type>) {
    return array_of(std::move(value));
  } else {
    nb::list list;
    for (auto& element : value) list.append(to_python(std::move(element)));
    return list;
  }
}

}  // namespace stillpoint::python
