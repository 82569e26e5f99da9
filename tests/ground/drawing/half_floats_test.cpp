#include "ground/drawing/half_floats.h"

#include <glm/gtc/packing.hpp>
#include <gtest/gtest.h>

namespace stillpoint::engine::test {
namespace {

TEST(HalfFloats, KeepEveryFiniteHalfAndClampTheRest) {
  for (int bits = 0; bits < 0x10000; ++bits) {
    if ((bits & 0x7c00) == 0x7c00) continue;
    ASSERT_EQ(to_half(glm::unpackHalf1x16(static_cast<std::uint16_t>(bits))), bits);
  }
  EXPECT_EQ(glm::unpackHalf1x16(to_half(1.0007F)), 1.0F + 0x1p-10F);
  EXPECT_EQ(glm::unpackHalf1x16(to_half(-1e9F)), -65504.0F);
}

}  // namespace
}  // namespace stillpoint::engine::test
