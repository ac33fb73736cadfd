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

TEST(Wording, ControlsOfEveryKindBecomeSpaces) {
  EXPECT_EQ(without_controls("a\x1b[2J\a\x7f"), "a [2J  ");
  // CSI in UTF-8, alone as a terminal of 8 bits takes it, and after a sequence that is cut short.
  EXPECT_EQ(without_controls("\xc2\x9bm \x9bm \xe2\x9bm"), " m  m \xe2 m");
  // An override, an isolate and a line separator.
  EXPECT_EQ(without_controls("x\xe2\x80\xaey\xe2\x80\xacz\xe2\x81\xa6\xe2\x81\xa9\xe2\x80\xa8"), "x y z   ");
  // These hold the bytes of C1, but as parts of characters.
  for (const char* name : {"\xc4\x9b", "\xe6\x9d\x9f", "\xf0\x9f\x8c\x8d", "caf\xe9"})
    EXPECT_EQ(without_controls(name), name);
}

TEST(Wording, JsonSpellsItsControlsOut) {
  EXPECT_EQ(with_escaped_controls("[\n\"\x7f\xc2\x9b\xe2\x80\xac\xc3\xa9\\n\"]"),
            "[\n\"\\u007f\\u009b\\u202c\xc3\xa9\\n\"]");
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
