// The expected values are from Unicode's mapping tables and normalization charts.
#include "app/base/unicode.h"

#include <gtest/gtest.h>

namespace lucida {
namespace {

TEST(Unicode, ReadsCodePages) {
  EXPECT_EQ(to_utf8("\x80 T\xfcr", "CP1252"), "€ Tür");
  EXPECT_EQ(to_utf8("T\x81r \xe1", "CP437"), "Tür ß");
  EXPECT_EQ(to_utf8("T\x81r", "CP1252"), std::nullopt);
  EXPECT_EQ(to_utf8("", "CP437"), "");
}

TEST(Unicode, ReadsLongUtf16InEitherByteOrder) {
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  std::string expected;
  for (int i = 0; i < 5000; ++i) {
    little += "\x28\x67\x3d\xd8\xa1\xdc";
    big += "\x67\x28\xd8\x3d\xdc\xa1";
    expected += "木\U0001f4a1";
  }
  EXPECT_EQ(to_utf8(little, "UTF-16"), expected);
  EXPECT_EQ(to_utf8(big, "UTF-16"), expected);
}

TEST(Unicode, ComposesAnyScript) {
  EXPECT_EQ(composed("Tu\u0308r"), "T\u00fcr");
  EXPECT_EQ(composed("go\u0302\u0303"), "g\u1ed7");
  EXPECT_EQ(composed("\u30ab\u3099"), "\u30ac");
  EXPECT_EQ(composed("\u1102\u1161"), "\ub098");
  EXPECT_EQ(composed("T\xfcr"), std::nullopt);
}

TEST(Unicode, FoldsCaseAndNormalFormOnly) {
  EXPECT_EQ(folded("TU\u0308R.PNG"), "t\u00fcr.png");
  EXPECT_EQ(folded("ДУБ"), "дуб");
  EXPECT_NE(folded("Tür"), folded("Tur"));
  EXPECT_EQ(folded("T\xdcR"), "t\xdcr");
}

}  // namespace
}  // namespace lucida
