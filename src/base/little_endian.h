#pragma once

#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "stillpoint/error.h"

// These helpers write and read little-endian binary formats one field at a time, so that no format depends on a
// struct's padding.
namespace stillpoint::engine {

static_assert(std::endian::native == std::endian::little);

/// Appends each number to `bytes`, in the size of its type.
template <class... Numbers>
  requires(std::is_arithmetic_v<Numbers> && ...)
void put(std::string& bytes, Numbers... numbers) {
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof(numbers)), ...);
}

template <class Number>
  requires std::is_arithmetic_v<Number>
std::string_view bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Reads fields in order from bytes that it does not own. Reading past the end throws an `Error`.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw Error("it is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Number next() {
    Number number{};
    const std::string_view bytes = take(sizeof(number));
    std::memcpy(&number, bytes.data(), bytes.size());
    return number;
  }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::string_view rest_;
};

}  // namespace stillpoint::engine
