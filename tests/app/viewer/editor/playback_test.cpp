#include "app/viewer/editor/playback.h"

#include <gtest/gtest.h>

namespace lucida::viewer::edit {
namespace {

TEST(Playback, WithoutLoopItStopsAtTheEndAndPlaysAgainFromTheStart) {
  Playback playback;
  playback.loop = false;
  playback.play(100, 1, 2);
  EXPECT_EQ(playback.advance(100.5, 1, 2), 1.5);
  EXPECT_EQ(playback.advance(107, 1.5, 2), 2);
  EXPECT_FALSE(playback.playing());
  playback.play(200, 2, 2);
  EXPECT_EQ(playback.advance(200.25, 2, 2), 0.25);
}

TEST(Playback, GoesOnFromATimeThatWasSetElsewhereAndFinishesItsLapOnceLoopIsOff) {
  Playback playback;
  playback.play(0, -1, 2);
  EXPECT_EQ(playback.advance(5, -1, 2), 1);
  EXPECT_EQ(playback.advance(6, 0.25, 2), 0.25);
  EXPECT_EQ(playback.advance(8.5, 0.25, 2), 0.75);
  playback.loop = false;
  EXPECT_EQ(playback.advance(9, 0.75, 2), 1.25);
  // The last model with clips has been deleted.
  EXPECT_EQ(playback.advance(10, 1.25, 0), 1.25);
  EXPECT_FALSE(playback.playing());
}

}  // namespace
}  // namespace lucida::viewer::edit
