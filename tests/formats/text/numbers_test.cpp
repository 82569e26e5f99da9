#include "formats/text/numbers.h"

#include <limits>

#include <gtest/gtest.h>

namespace stillpoint::engine::test {
namespace {

TEST(PlainNumber, IsRoundedCorrectly) {
  EXPECT_EQ(parse_plain_number("-1.5e3"), -1500.0);
  EXPECT_EQ(parse_plain_number(".1"), 0.1);
  EXPECT_EQ(parse_plain_number("9007199254740993"), 9007199254740992.0);
  EXPECT_EQ(parse_plain_number("5e-324"), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(parse_plain_number("0.00e-999"), 0.0);
}

TEST(PlainNumber, RejectsOtherSpellingsAndNumbersOutOfRange) {
  for (const char* text : {"", "-", ".", "+1", " 1", "1 ", "1e", "1,5", "0x10", "inf", "nan", "1e999", "1e-999"})
    EXPECT_EQ(parse_plain_number(text), std::nullopt) << text;
}

}  // namespace
}  // namespace stillpoint::engine::test
