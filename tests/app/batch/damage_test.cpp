// Checkpoints and parts of a merge that are cut short, damaged, or whole but untrue.
#include <cstring>
#include <functional>
#include <random>

#include "app/batch/checkpoint.h"
#include "app/batch/export.h"
#include "app/batch/merge.h"
#include "app/batch/sample_record.h"
#include "app/io/image/exr.h"
#include "app/io/image/image_io.h"
#include "tests/support/files.h"

namespace lucida::batch {
namespace {

std::string with_one_mark_changed(std::string json, std::mt19937& random) {
  constexpr std::string_view kMarks = "[]{}\",:-e09. ";
  json[random() % json.size()] = kMarks[random() % kMarks.size()];
  return json;
}

/// Starts with a checkpoint and a part, both of two samples.
class SavedWork : public testing::Test {
 protected:
  SavedWork() {
    for (const char* value : {"render.spp=2", "render.denoise=fast"})
      lab::assign(job_.document.params, value);
    render();
    checkpoint_ = as_text(read_file(job_.checkpoint));
    part_ = as_text(read_file(job_.outputs[0]));
  }

  void render() const {
    Progress progress;
    export_document(device_, job_, progress);
  }

  /// The message, which names the file; empty if the file was taken.
  std::string refusal(const std::string& name, const std::string& content,
                      const std::function<void()>& use) const {
    const std::string path = folder_.write(name, content);
    try {
      use();
    } catch (const Error& error) {
      EXPECT_NE(std::string(error.what()).find(path), std::string::npos) << error.what();
      EXPECT_EQ(as_text(read_file(path)), content);
      return error.what();
    }
    return "";
  }

  std::string resume(const std::string& content) const {
    return refusal("state", content, [this] { render(); });
  }

  /// With a checksum that fits.
  std::string resume_sealed(std::string content) const {
    content.resize(content.size() - sizeof(u32));
    const u32 sum = checksum(as_bytes(content));
    return resume(content.append(reinterpret_cast<const char*>(&sum), sizeof sum));
  }

  std::string merge(const std::string& content) const {
    const MergeJob job{
        .parts = {folder_.path() / "bad.exr"}, .outputs = {folder_.path() / "all.pfm"}, .allow_gaps = true};
    return refusal("bad.exr", content, [&] { merge_parts(device_, job); });
  }

  /// A whole EXR with this header, and `value` in every channel.
  static std::string exr_of(const io::ExrHeader& header, float value = 2) {
    const Image<float> values(header.size, value);
    std::vector<io::ExrChannel> channels;
    channels.reserve(header.channels.size());
    for (const std::string& name : header.channels)
      channels.push_back({name, values.pixels.data(), sizeof(float)});
    return std::string(as_text(encode_exr(header.size, channels, header.texts)));
  }

  const test::TempFolder folder_;
  const Device device_ = Device::open("cpu");
  ExportJob job_{.document = {.source = "builtin:cornell", .size = {4, 3}},
                 .outputs = {folder_.path() / "part.exr"},
                 .part = true,
                 .checkpoint = folder_.path() / "state"};
  std::string checkpoint_;
  std::string part_;
};

TEST_F(SavedWork, ACheckpointThatIsCutOrChangedAnywhereIsRefused) {
  ASSERT_EQ(resume(checkpoint_), "");
  for (std::size_t size = 1; size < checkpoint_.size(); size += size < 30 ? 1 : 37)
    EXPECT_NE(resume(checkpoint_.substr(0, size)), "") << size;
  std::mt19937 random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::string damaged = checkpoint_;
    char& byte = damaged[random() % damaged.size()];
    byte = static_cast<char>(byte + 1 + random() % 255);
    EXPECT_NE(resume(damaged), "") << trial;
  }
}

TEST_F(SavedWork, ACheckpointsChecksumDoesNotVouchForItsNumbers) {
  ASSERT_EQ(resume_sealed(checkpoint_), "");
  const std::string nested = std::string(100'000, '[') + std::string(100'000, ']');
  for (const auto& [key, value] :
       std::vector<std::pair<std::string, std::string>>{{"frame", "-1"},
                                                        {"frame", "1"},
                                                        {"frame", "1e99"},
                                                        {"frame", "4294967296"},
                                                        {"rays", "-1"},
                                                        {"rays", nested},
                                                        {"nonfinite_samples", "0.5"},
                                                        {"render_ms", "-5"},
                                                        {"render_ms", "null"}}) {
    std::string untrue = checkpoint_;
    const std::size_t at = untrue.find(':', untrue.find('"' + key + '"')) + 1;
    EXPECT_NE(resume_sealed(untrue.replace(at, untrue.find_first_of(",}", at) - at, value)), "") << key;
  }
  // The state opens with its count of samples.
  const std::size_t state = checkpoint_.find("}\n") + 2;
  for (const u32 samples : {0U, 1U << 30U, 1U << 31U}) {
    std::string untrue = checkpoint_;
    std::memcpy(&untrue[state], &samples, sizeof samples);
    EXPECT_NE(resume_sealed(untrue), "") << samples;
  }
  EXPECT_NE(resume_sealed(std::string(checkpoint_).erase(state + 4, 16)), "");
  EXPECT_NE(resume_sealed(checkpoint_ + "more"), "");

  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::string head = with_one_mark_changed(checkpoint_.substr(0, state), random);
    refused += resume_sealed(head + checkpoint_.substr(state)).empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 150);
}

TEST_F(SavedWork, APartThatIsCutIsRefusedAndADamagedOneIsRefusedOrWhole) {
  ASSERT_EQ(merge(part_), "");
  for (std::size_t size = 0; size < part_.size(); size += 53)
    EXPECT_NE(merge(part_.substr(0, size)), "") << size;
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string damaged = part_;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    if (!merge(damaged).empty()) continue;
    EXPECT_EQ(io::read_float_image(folder_.path() / "all.pfm").size, job_.document.size) << trial;
  }
}

TEST_F(SavedWork, AWholePartWithUntrueSamplesIsRefused) {
  const io::ExrHeader sound = io::decode_exr_header(as_bytes(part_));
  ASSERT_EQ(merge(exr_of(sound)), "");
  for (const char* ranges :
       {"[]", "[[2,2]]", "[[-1,2]]", "[[0.5,2]]", "[[0]]", "[[0,1e10]]", "[[0,4294967298]]", "[[4,6],[0,2]]",
        "[[0,2],[1,3]]", "[[2000000000,2000000002]]"}) {
    io::ExrHeader untrue = sound;
    std::string& record = untrue.texts.at(kSampleRecordKey);
    record.replace(record.find("[[0,2]]"), 7, ranges);
    EXPECT_NE(merge(exr_of(untrue)), "") << ranges;
  }
  for (const float samples : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_NE(merge(exr_of(sound, samples)), "") << samples;
  io::ExrHeader no_green = sound;
  no_green.channels.erase("G");
  EXPECT_NE(merge(exr_of(no_green)), "");
}

TEST(SampleRecord, DamageGivesSoundRangesOrAnError) {
  const std::string sound = record_text({{{"a", "b"}}, {{0, 64}, {100, 2000000000}}, {{"c", "d"}}});
  ASSERT_EQ(parse_record(sound).ranges.back(), (Range{100, 2000000000}));
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    try {
      for (const Range range : parse_record(with_one_mark_changed(sound, random)).ranges)
        EXPECT_TRUE(range.begin >= 0 && range.size() > 0);
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "its record of samples is damaged");
    }
  }
}

}  // namespace
}  // namespace lucida::batch
