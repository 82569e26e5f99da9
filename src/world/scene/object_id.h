#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace stillpoint::engine {

/// Identifies an object. Each running world draws a random issuer and counts serial numbers up, so ids are unique
/// without coordination. The objects of a world file have the same ids wherever the file is opened. An id of all zeros
/// means no object.
struct ObjectId {
  std::uint64_t issuer = 0;
  std::uint64_t serial = 0;

  /// No world has an issuer below this. The physics uses those values for the colliders of rocks and plants.
  static constexpr std::uint64_t first_issuer = 1024;

  explicit operator bool() const { return serial != 0; }
  [[nodiscard]] bool is_scatter() const { return serial != 0 && issuer != 0 && issuer < first_issuer; }
  friend bool operator==(const ObjectId&, const ObjectId&) = default;
  /// Ids are ordered by age first, because serial numbers are the same in every run and issuers are not.
  friend auto operator<=>(const ObjectId& a, const ObjectId& b) {
    return a.serial != b.serial ? a.serial <=> b.serial : a.issuer <=> b.issuer;
  }
};

struct ObjectIdHash {
  std::size_t operator()(const ObjectId& id) const { return id.issuer + id.serial; }
};

/// Returns the id as 32 hexadecimal digits.
std::string text_of(const ObjectId& id);

}  // namespace stillpoint::engine
