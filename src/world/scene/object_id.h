#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace stillpoint::engine {

/// Each running world draws its own issuer at random and counts up, so ids need no agreement to be unique. The objects
/// of a world file have the same ids wherever it is opened. All zero is no object.
struct ObjectId {
  std::uint64_t issuer = 0;
  std::uint64_t serial = 0;

  /// Issuers below this are no world's, and number the limbs of scatter.
  static constexpr std::uint64_t first_issuer = 1024;

  explicit operator bool() const { return serial != 0; }
  [[nodiscard]] bool is_scatter() const { return serial != 0 && issuer != 0 && issuer < first_issuer; }
  friend bool operator==(const ObjectId&, const ObjectId&) = default;
  /// By age, which unlike the issuer is the same in every run.
  friend auto operator<=>(const ObjectId& a, const ObjectId& b) {
    return a.serial != b.serial ? a.serial <=> b.serial : a.issuer <=> b.issuer;
  }
};

struct ObjectIdHash {
  std::size_t operator()(const ObjectId& id) const { return id.issuer + id.serial; }
};

/// 32 hexadecimal digits.
std::string text_of(const ObjectId& id);

}  // namespace stillpoint::engine
