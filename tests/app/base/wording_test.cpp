#include "app/base/wording.h"

#include <gtest/gtest.h>

namespace lucida {
namespace {

TEST(Wording, OnlyOneIsSingular) {
  EXPECT_EQ(counted(0, "sample"), "0 samples");
  EXPECT_EQ(counted(1, "sample"), "1 sample");
  EXPECT_EQ(counted(999, "sample"), "999 samples");
  EXPECT_EQ(counted(1'000'001, "sample"), "1,000,001 samples");
}

TEST(Wording, AQuotedNameIsOneShortLineOfWholeCharacters) {
  EXPECT_EQ(in_quotes(std::string("a\r\n\x1b\x7f\0"
                                  "caf\xc3\xa9",
                                  11)),
            "\"a     caf\xc3\xa9\"");
  const std::string start(199, 'x');
  EXPECT_EQ(in_quotes(start + "y"), '"' + start + "y\"");
  EXPECT_EQ(in_quotes(start + "\xc3\xa9"), '"' + start + "...\"");
}

TEST(Wording, APlainNumberHasNoExponent) {
  EXPECT_EQ(plain_number(10234.4, 3), "10234");
  EXPECT_EQ(plain_number(1e7, 5), "10000000");
  EXPECT_EQ(plain_number(-0.000012345, 3), "-0.0000123");
  EXPECT_EQ(plain_number(0.25, 5), "0.25");
  EXPECT_EQ(plain_number(99.96, 3), "100");
  EXPECT_EQ(plain_number(-1e-30, 3), "0");
  EXPECT_EQ(plain_number(0, 3), "0");
}

}  // namespace
}  // namespace lucida
