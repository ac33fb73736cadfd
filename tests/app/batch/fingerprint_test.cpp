#include "app/batch/fingerprint.h"

#include <gtest/gtest.h>

namespace lucida::batch {
namespace {

Fingerprint made_by(const char* version, Fingerprint entries) {
  entries.emplace_back("Lucida's version", version);
  return entries;
}

TEST(Fingerprint, EntriesMatchByKeyAndAMissingOneIsItsDefault) {
  const Fingerprint old = made_by("0.1.0", {{"render.seed", "3"}, {"the size", "4x4"}});
  EXPECT_EQ(
      difference(made_by("0.2.0", {{"the size", "4x4"}, {"fog.density", "0"}, {"render.seed", "3"}}), old),
      "");
  const Fingerprint foggy =
      made_by("0.2.0", {{"the size", "4x4"}, {"fog.density", "2"}, {"render.seed", "3"}});
  EXPECT_EQ(difference(foggy, old), "fog.density is '2', not '0'");
  EXPECT_EQ(difference(old, foggy), "fog.density is '0', not '2'");
}

TEST(Fingerprint, OnlyAnotherVersionMayRoundWhatTheSceneGives) {
  const Fingerprint first = {{"camera.eye", "0,0,1000"}, {"ground.height", "0"}, {"env.strength", "1"}};
  const Fingerprint rounded = {{"camera.eye", "1e-4,0,1000.0001"}, {"ground.height", "-1e-4"}};
  EXPECT_EQ(difference(made_by("0.2.0", rounded), made_by("0.1.0", first)), "");
  EXPECT_NE(difference(made_by("0.2.0", rounded), made_by("0.2.0", first)), "");
  EXPECT_NE(difference(made_by("0.2.0", {{"camera.eye", "0,0,1000.1"}}), made_by("0.1.0", first)), "");
  EXPECT_NE(difference(made_by("0.2.0", {first[0], {"env.strength", "1.000001"}}), made_by("0.1.0", first)),
            "");
}

TEST(Fingerprint, TheShutterOfASceneWithNoAnimationCountsAcrossVersions) {
  EXPECT_NE(
      difference(made_by("0.2.0", {{"camera.shutter", "0"}}), made_by("0.1.0", {{"camera.shutter", "1"}})),
      "");
}

}  // namespace
}  // namespace lucida::batch
