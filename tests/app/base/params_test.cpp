#include "app/base/params.h"

#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "app/base/params_json.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

struct Sample {
  enum class Mode { kFast, kSlow };

  int count = 4;
  double gain = 1;
  bool on = false;
  vec3 point{0};
  vec3 tint{1};
  Mode mode = Mode::kFast;
  unsigned block = 64;
  std::string file;
  int undeclared = 0;

  static const Fields<Sample>& fields() {
    static const Fields<Sample> fields = [] {
      Declarations<Sample> d;
      d.number(&Sample::count, "a.count", "Count", 1, 64, "How many.").flag("--count");
      d.number(&Sample::gain, "a.gain", "", -kUnbounded, kUnbounded, "").invalidates(Invalidates::kDisplay);
      d.toggle(&Sample::on, "a.on", "", "");
      d.vector(&Sample::point, "a.point", "", -kUnbounded, kUnbounded, "");
      d.color(&Sample::tint, "a.tint", "", "", kUnbounded);
      d.choice(&Sample::mode, "a.mode", "", {"fast", "slow"}, "");
      d.choice(&Sample::block, "a.block", "", {"32", "64"}, "");
      d.text(&Sample::file, "a.file", "", "").invalidates(Invalidates::kScene);
      return d.take();
    }();
    return fields;
  }
};

/// Its member has the type and the offset of Sample::count.
struct Other {
  int count = 1;

  static const Fields<Other>& fields() {
    static const Fields<Other> fields =
        Declarations<Other>().number(&Other::count, "b.count", "", 0, 9, "").take();
    return fields;
  }
};

void type_in(Params& params, Param param, std::string_view text) {
  params.set_value(param, parse_value(*param, text));
}

std::string complaint(Param param, std::string_view text) {
  try {
    parse_value(*param, text);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST(Params, TheUserOutranksTheFileAndTheFileTheDefault) {
  Params params;
  params.set(&Sample::count, 9);
  params.set(&Sample::count, 7, Params::kFile);
  EXPECT_EQ(params[&Sample::count], 9);
  params.reset(&Sample::count);
  EXPECT_EQ(params[&Sample::count], 7);
  EXPECT_FALSE(params.is_set(&Sample::count));
  params.clear(Params::kFile);
  EXPECT_EQ(params[&Sample::count], 4);
}

TEST(Params, ReadsValuesAsPeopleTypeThem) {
  Params params;
  type_in(params, &Sample::count, " +12 ");
  type_in(params, &Sample::gain, "-2.5e-1");
  type_in(params, &Sample::on, "Yes");
  type_in(params, &Sample::point, " 1, -2 ,.5");
  type_in(params, &Sample::mode, "SLOW\r");
  type_in(params, &Sample::block, "32");
  type_in(params, &Sample::file, "My Sky=2.HDR");
  const auto sample = params.get<Sample>();
  EXPECT_EQ(sample.count, 12);
  EXPECT_EQ(sample.gain, -0.25);
  EXPECT_TRUE(sample.on);
  EXPECT_EQ(sample.point, vec3(1, -2, 0.5F));
  EXPECT_EQ(sample.tint, vec3(1));
  EXPECT_EQ(sample.mode, Sample::Mode::kSlow);
  EXPECT_EQ(sample.block, 32U);
  EXPECT_EQ(sample.file, "My Sky=2.HDR");
}

TEST(Params, RejectsWhatIsMalformedOrOutOfRange) {
  const std::vector<std::pair<Param, std::vector<const char*>>> cases = {
      {&Sample::count, {"0", "65", "1.5", "4x", "", "99999999999999999999"}},
      {&Sample::gain, {"nan", "inf", "1,5", "+-1"}},
      {&Sample::on, {"maybe"}},
      {&Sample::point, {"1,2", "1,2,3,4", "1,,3", "1,nan,3"}},
      {&Sample::tint, {"1,-1,1"}},
      {&Sample::block, {"48"}}};
  for (const auto& [param, texts] : cases) {
    for (const char* text : texts) EXPECT_NE(complaint(param, text), "") << text;
  }
}

TEST(Params, AComplaintNamesTheParameterAndWhatItTakes) {
  EXPECT_EQ(complaint(&Sample::count, "65"), "--count (a.count) takes a whole number from 1 to 64, not '65'");
  EXPECT_EQ(complaint(&Sample::mode, "Quick"), "a.mode takes one of fast, slow, not 'Quick'");
}

TEST(Params, ARejectedValueChangesNothing) {
  Params params;
  params.set(&Sample::count, 8);
  EXPECT_THROW(params.set(&Sample::count, 80), UsageError);
  EXPECT_THROW(params.set(&Sample::block, 48), UsageError);
  EXPECT_THROW(params.set_value(&Sample::count, 2.0), UsageError);
  EXPECT_THROW(params.set(&Sample::undeclared, 1), std::logic_error);
  EXPECT_EQ(params[&Sample::count], 8);
}

TEST(Params, ResettingAGroupLeavesTheOthersAndTheFile) {
  Params params;
  params.set(&Sample::count, 8);
  params.set(&Sample::mode, Sample::Mode::kSlow, Params::kFile);
  params.set(&Other::count, 2);
  params.reset<Sample>();
  EXPECT_EQ(params[&Sample::count], 4);
  EXPECT_EQ(params[&Sample::mode], Sample::Mode::kSlow);
  EXPECT_EQ(params[&Other::count], 2);
}

TEST(Params, NumbersSurviveTextExactly) {
  std::mt19937 engine(1);
  const auto number = [&engine] {
    return std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(engine),
                      static_cast<int>(engine() % 160) - 80);
  };
  Params params;
  for (int i = 0; i < 1000; ++i) {
    const double gain = number();
    const vec3 point{number(), number(), number()};
    type_in(params, &Sample::gain, to_text(gain));
    type_in(params, &Sample::point, to_text(point));
    ASSERT_EQ(params[&Sample::gain], gain);
    ASSERT_EQ(params[&Sample::point], point);
  }
}

TEST(Params, AChangeInvalidatesTheMostThatAnyChangedValueDoes) {
  const Params before;
  Params after = before;
  after.set(&Sample::count, 4);
  EXPECT_EQ(after.invalidated_since(before), Invalidates::kNothing);
  after.set(&Sample::gain, 2);
  EXPECT_EQ(after.invalidated_since(before), Invalidates::kDisplay);
  after.set(&Sample::file, std::string("x"), Params::kFile);
  EXPECT_EQ(after.invalidated_since(before), Invalidates::kScene);
  EXPECT_EQ(before.invalidated_since(after), Invalidates::kScene);
}

TEST(Params, ListsAndComparesTheUsersValuesAlone) {
  Params params;
  params.set(&Sample::gain, 2.0, Params::kFile);
  EXPECT_EQ(params, Params());
  params.set(&Sample::count, 4);
  EXPECT_NE(params, Params());
  EXPECT_EQ(params.values(), (Params::Values{{&Sample::count, std::int64_t{4}}}));
}

TEST(Params, ANewDefaultRanksLowestAndCountsAsAChange) {
  const Params before;
  Params params = before;
  params.set(&Sample::gain, 3.0, Params::kDefault);
  EXPECT_EQ(params[&Sample::gain], 3);
  EXPECT_EQ(before[&Sample::gain], 1);
  EXPECT_EQ(params.invalidated_since(before), Invalidates::kDisplay);
  params.set(&Sample::gain, 2.0, Params::kFile);
  EXPECT_EQ(params[&Sample::gain], 2);
  EXPECT_THROW(params.set_value(&Sample::mode, std::string("other"), Params::kDefault), UsageError);
}

TEST(Params, ReadsSizes) {
  EXPECT_EQ(parse_size("640x480"), ivec2(640, 480));
  EXPECT_EQ(parse_size("1 X 16384"), ivec2(1, 16384));
  for (const char* text : {"", "640", "640x", "0x10", "-4x4", "4x4x4", "1.5x2", "16385x1", "99999999999x1"}) {
    EXPECT_THROW(parse_size(text), UsageError) << text;
  }
}

TEST(ParamsJson, DescribesADeclaration) {
  EXPECT_EQ(
      spec_json(*Param(&Sample::count)).dump(),
      R"({"key":"a.count","label":"Count","type":"int","default":4,"min":1,"max":64,"flag":"--count","help":"How many."})");
  EXPECT_EQ(spec_json(*Param(&Sample::tint)).dump(),
            R"({"key":"a.tint","label":"","type":"color","default":[1.0,1.0,1.0],"min":0.0,"help":""})");
  EXPECT_EQ(spec_json(*Param(&Sample::mode)).at("choices").dump(), R"(["fast","slow"])");
}

}  // namespace
}  // namespace lucida
