#include "app/io/gltf/animations.h"

#include <algorithm>
#include <array>

#include "app/io/gltf/accessors.h"

namespace lucida::io::gltf {
namespace {

/// In the order of Channel::Target.
constexpr auto kPaths = std::to_array<std::string_view>({"translation", "rotation", "scale", "weights"});

/// The time of its last key.
double clip_seconds(const Document& document, const Json& animation) {
  float seconds = 0;
  for (const Json& sampler : animation["samplers"].elements()) {
    const Json input = sampler["input"];
    const u64 keys = element_count(document, input);
    if (keys == 0) continue;
    const std::array last = {static_cast<u32>(keys - 1)};
    const float time = read_elements(document, input, last).as<float>(input)[0];
    if (!is_finite(time)) input.fail("has a time that is not finite");
    seconds = std::max(seconds, time);
  }
  return seconds;
}

scene::Channel read_channel(const Document& document, const Json& sampler, u32 clip,
                            scene::Channel::Target target) {
  using enum scene::Channel::Interpolation;
  const std::string interpolation = sampler["interpolation"].text();
  document.loading().add_unpacked(sizeof(scene::Animation) + sizeof(scene::Channel));
  scene::Channel channel{.clip = clip,
                         .target = target,
                         .interpolation = interpolation == "CUBICSPLINE" ? kCubicSpline
                                          : interpolation == "STEP"      ? kStep
                                                                         : kLinear,
                         .times = read_accessor<float>(document, sampler["input"]),
                         .values = read_elements(document, sampler["output"]).values};
  if (const char* fault = channel_fault(channel)) sampler.fail(fault);
  return channel;
}

void read_clip(const Document& document, const Json& animation, u32 clip, Channels& channels) {
  std::map<std::pair<u32, scene::Channel::Target>, scene::Channel> found;
  for (const Json& channel : animation["channels"].elements()) {
    const Json node = channel["target"]["node"];
    const auto* path = std::ranges::find(kPaths, channel["target"]["path"].text());
    if (!node || path == kPaths.end()) continue;
    const auto target = static_cast<scene::Channel::Target>(path - kPaths.begin());
    found[{node.index_in(document["nodes"]), target}] =
        read_channel(document, channel["sampler"].element_of(animation["samplers"]), clip, target);
  }
  for (auto& [key, channel] : found) channels[key.first].push_back(std::move(channel));
}

}  // namespace

Channels read_animations(const Document& document, Asset& asset) {
  Channels channels;
  for (const Json& animation : document["animations"].elements()) {
    const auto index = static_cast<u32>(asset.model.clips.size());
    scene::Clip& clip =
        asset.model.clips.emplace_back(scene::Clip{animation["name"].name(std::to_string(index))});
    try {
      clip.seconds = clip_seconds(document, animation);
      read_clip(document, animation, index, channels);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      warn(asset, error.what());
    }
  }
  return channels;
}

}  // namespace lucida::io::gltf
