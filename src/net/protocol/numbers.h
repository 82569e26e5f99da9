#pragma once

#include <optional>

#include <google/protobuf/repeated_field.h>

#include "base/checks.h"
#include "base/errors.h"

// Converts the lists of numbers in messages to vectors, and back.
namespace stillpoint::engine::protocol {

template <class T>
using Numbers = google::protobuf::RepeatedField<T>;

template <int Size, class T>
glm::vec<Size, T> read_vector(const Numbers<T>& numbers, std::string_view what, glm::vec<Size, T> absent = {}) {
  if (numbers.empty()) return absent;
  if (numbers.size() != Size) throw_error("{} has {} numbers: give {}", what, numbers.size(), Size);
  for (int k = 0; k < Size; ++k) absent[k] = numbers[k];
  return absent;
}

template <int Size, class T>
void write_vector(const glm::vec<Size, T>& vector, Numbers<T>* numbers) {
  for (int k = 0; k < Size; ++k) numbers->Add(vector[k]);
}

inline std::optional<glm::vec3> read_color(const Numbers<float>& numbers) {
  if (numbers.empty()) return std::nullopt;
  return check_color(read_vector<3>(numbers, "the color"));
}

}  // namespace stillpoint::engine::protocol
