#include "app/base/params.h"

#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "app/base/params_json.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

Params sample_params() {
  return Params({
      {.key = "a.count",
       .label = "Count",
       .type = ParamType::kInt,
       .default_value = std::int64_t{4},
       .min = 1,
       .max = 64,
       .help = "How many.",
       .flag = "--count"},
      {.key = "a.gain", .default_value = 1.0, .invalidates = Invalidates::kDisplay},
      {.key = "a.on", .type = ParamType::kBool, .default_value = false},
      {.key = "a.point", .type = ParamType::kVec3, .default_value = vec3(0)},
      {.key = "a.tint", .type = ParamType::kColor, .default_value = vec3(1), .min = 0},
      {.key = "a.mode",
       .type = ParamType::kChoice,
       .default_value = std::string("fast"),
       .choices = {"fast", "slow"}},
      {.key = "a.file",
       .type = ParamType::kText,
       .default_value = std::string(),
       .invalidates = Invalidates::kScene},
  });
}

std::string complaint(std::string_view assignment) {
  try {
    sample_params().assign(assignment);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "";
}

TEST(Params, TheUserOutranksTheFileAndTheFileTheDefault) {
  Params params = sample_params();
  params.set("a.count", std::int64_t{9});
  params.set_from_file("a.count", std::int64_t{7});
  EXPECT_EQ(params.get_int("a.count"), 9);
  params.reset("a.count");
  EXPECT_EQ(params.get_int("a.count"), 7);
  EXPECT_FALSE(params.is_set("a.count"));
  params.clear_file_values();
  EXPECT_EQ(params.get_int("a.count"), 4);
}

TEST(Params, ReadsValuesAsPeopleTypeThem) {
  Params params = sample_params();
  for (const char* text : {"a.count = +12 ", "a.gain=-2.5e-1", "a.on=Yes", "a.point= 1, -2 ,.5",
                           "a.mode=SLOW\r", "a.file=My Sky=2.HDR"}) {
    params.assign(text);
  }
  EXPECT_EQ(params.get_int("a.count"), 12);
  EXPECT_EQ(params.get_double("a.gain"), -0.25);
  EXPECT_TRUE(params.get_bool("a.on"));
  EXPECT_EQ(params.get_vec3("a.point"), vec3(1, -2, 0.5F));
  EXPECT_EQ(params.get_choice("a.mode"), 1);
  EXPECT_EQ(params.get_text("a.file"), "My Sky=2.HDR");
}

TEST(Params, RejectsWhatIsMalformedOrOutOfRange) {
  for (const char* text : {"a.count=0", "a.count=65", "a.count=1.5", "a.count=4x", "a.count=",
                           "a.count=99999999999999999999", "a.gain=nan", "a.gain=inf", "a.gain=1,5",
                           "a.gain=+-1", "a.on=maybe", "a.point=1,2", "a.point=1,2,3,4", "a.point=1,,3",
                           "a.point=1,nan,3", "a.tint=1,-1,1", "a.mode=quick", "a.cuont=4", "a.count"}) {
    EXPECT_NE(complaint(text), "") << text;
  }
}

TEST(Params, AComplaintNamesTheParameterAndWhatItTakes) {
  EXPECT_EQ(complaint("a.count=65"), "--count (a.count) takes a whole number from 1 to 64, not '65'");
  EXPECT_EQ(complaint("a.mode=Quick"), "a.mode takes one of fast, slow, not 'Quick'");
}

TEST(Params, ARejectedValueChangesNothing) {
  Params params = sample_params();
  params.assign("a.count=8");
  EXPECT_THROW(params.assign("a.count=80"), UsageError);
  EXPECT_THROW(params.set("a.count", 2.0), UsageError);
  EXPECT_EQ(params.get_int("a.count"), 8);
}

TEST(Params, NumbersSurviveTextExactly) {
  std::mt19937 engine(1);
  const auto number = [&engine] {
    return std::ldexp(std::uniform_real_distribution(-1.0, 1.0)(engine),
                      static_cast<int>(engine() % 160) - 80);
  };
  Params params = sample_params();
  for (int i = 0; i < 1000; ++i) {
    const double gain = number();
    const vec3 point{number(), number(), number()};
    params.parse("a.gain", to_text(gain));
    params.parse("a.point", to_text(point));
    ASSERT_EQ(params.get_double("a.gain"), gain);
    ASSERT_EQ(params.get_vec3("a.point"), point);
  }
}

TEST(Params, AChangeInvalidatesTheMostThatAnyChangedValueDoes) {
  const Params before = sample_params();
  Params after = before;
  after.assign("a.count=4");
  EXPECT_EQ(after.changes_since(before), Invalidates::kNothing);
  after.assign("a.gain=2");
  EXPECT_EQ(after.changes_since(before), Invalidates::kDisplay);
  after.set_from_file("a.file", std::string("x"));
  EXPECT_EQ(after.changes_since(before), Invalidates::kScene);
  EXPECT_EQ(before.changes_since(after), Invalidates::kScene);
}

TEST(Params, ListsAndComparesTheUsersValuesAlone) {
  Params params = sample_params();
  params.set_from_file("a.gain", 2.0);
  EXPECT_EQ(params, sample_params());
  params.assign("a.count=4");
  EXPECT_NE(params, sample_params());
  EXPECT_EQ(params.user_values(), (Params::Values{{"a.count", std::int64_t{4}}}));
}

TEST(Params, ANewDefaultRanksLowestAndCountsAsAChange) {
  const Params before = sample_params();
  Params params = before;
  params.set_default("a.gain", 3.0);
  EXPECT_EQ(params.get_double("a.gain"), 3);
  EXPECT_EQ(before.get_double("a.gain"), 1);
  EXPECT_EQ(params.changes_since(before), Invalidates::kDisplay);
  params.set_from_file("a.gain", 2.0);
  EXPECT_EQ(params.get_double("a.gain"), 2);
  EXPECT_THROW(params.set_default("a.mode", std::string("other")), UsageError);
}

TEST(Params, ReadsSizes) {
  EXPECT_EQ(parse_size("640x480"), ivec2(640, 480));
  EXPECT_EQ(parse_size("1 X 16384"), ivec2(1, 16384));
  for (const char* text : {"", "640", "640x", "0x10", "-4x4", "4x4x4", "1.5x2", "16385x1", "99999999999x1"}) {
    EXPECT_THROW(parse_size(text), UsageError) << text;
  }
}

TEST(ParamsJson, DescribesADeclaration) {
  const Params params = sample_params();
  EXPECT_EQ(
      spec_json(params.spec("a.count")).dump(),
      R"({"key":"a.count","label":"Count","type":"int","default":4,"min":1,"max":64,"flag":"--count","help":"How many."})");
  EXPECT_EQ(spec_json(params.spec("a.tint")).dump(),
            R"({"key":"a.tint","label":"","type":"color","default":[1.0,1.0,1.0],"min":0.0,"help":""})");
  EXPECT_EQ(spec_json(params.spec("a.mode")).at("choices").dump(), R"(["fast","slow"])");
}

}  // namespace
}  // namespace lucida
