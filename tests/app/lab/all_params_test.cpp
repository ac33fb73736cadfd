#include "app/lab/all_params.h"

#include <set>

#include <gtest/gtest.h>

#include "app/render/settings.h"
#include "kernels/core/error.h"

namespace lucida::lab {
namespace {

TEST(AllParams, EachHasAKeyOfItsOwnAndADefaultThatItAccepts) {
  std::set<std::string> keys;
  for (const Param param : all_params()) {
    EXPECT_TRUE(keys.insert(param->key).second) << param->key;
    EXPECT_EQ(find_param(param->key), param);
    EXPECT_EQ(parse_value(*param, to_text(param->default_value)), param->default_value) << param->key;
  }
}

TEST(AllParams, AnAssignmentReachesTheTypedField) {
  Params params;
  assign(params, " camera.fov = 33.123456789");
  assign(params, "env.source=My Sky=2.HDR");
  assign(params, "ground.mode=Matte");
  const render::Settings settings = render::settings_from(params);
  EXPECT_EQ(settings.camera.fov, 33.123456789);
  EXPECT_EQ(settings.env.source, "My Sky=2.HDR");
  EXPECT_EQ(settings.ground.mode, kernels::Ground::Mode::kMatte);
  for (const char* text : {"camera.fvo=4", "camera.fov", "camera.fov=180"})
    EXPECT_THROW(assign(params, text), UsageError) << text;
}

TEST(AllParams, ColourMayBeTypedEitherWayAndIsReadInOne) {
  Params params;
  assign(params, "ground.colour=1,0,0");
  assign(params, "view.pass=Colour");
  EXPECT_EQ(params[&render::Settings::Ground::color], vec3(1, 0, 0));
  EXPECT_EQ(params.value(&render::Settings::View::pass), ParamValue("color"));
  for (const Param param : all_params()) {
    for (const char* word : {"Color", " color"})
      EXPECT_EQ((param->label + " " + param->help).find(word), std::string::npos) << param->key;
  }
}

}  // namespace
}  // namespace lucida::lab
