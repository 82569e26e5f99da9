#include "base/space/centimeters.h"

#include "base/errors.h"

namespace stillpoint::engine {

Centimeters to_centimeters(const Position& position, const Position& zero, bool is_signed) {
  const double low = is_signed ? INT32_MIN : 0.0;
  const double high = low + UINT32_MAX;
  // The arithmetic is exact wherever the result fits in 32 bits.
  const glm::dvec3 nearest = glm::floor((position - zero) * 100.0 + 0.5);
  Centimeters centimeters{};
  for (int axis = 0; axis < 3; ++axis) {
    if (nearest[axis] < low || nearest[axis] > high) {
      throw_error(
          "{} is {:.2f} m, past what {} 32-bit centimeters hold, which is {:.2f} to {:.2f} m: count from another zero",
          "xyz"[axis], nearest[axis] / 100, is_signed ? "signed" : "unsigned", low / 100, high / 100);
    }
    centimeters[axis] = static_cast<std::int64_t>(nearest[axis]);
  }
  return centimeters;
}

Position from_centimeters(const Centimeters& centimeters, const Position& zero) {
  return zero + glm::dvec3(centimeters[0], centimeters[1], centimeters[2]) / 100.0;
}

}  // namespace stillpoint::engine
