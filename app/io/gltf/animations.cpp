#include "app/io/gltf/animations.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "app/io/gltf/accessors.h"

namespace lucida::io::gltf {
namespace {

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

u64 keys_size(const scene::Channel& channel) {
  return sizeof(scene::Channel) + sizeof(float) * (channel.times.size() + channel.values.size());
}

/// Gives the pointee's channels their keys.
void read_keys(const Document& document, const Json& sampler, u32 clip, Pointee& pointee) {
  using enum scene::Channel::Interpolation;
  const std::string interpolation = sampler["interpolation"].text();
  for (scene::Channel& channel : pointee.channels) {
    document.loading().add_unpacked(sizeof(scene::Animation) + sizeof(scene::Channel));
    channel.clip = clip;
    channel.interpolation = interpolation == "CUBICSPLINE" ? kCubicSpline
                            : interpolation == "STEP" || pointee.owner.kind == Owner::Kind::kVisibility
                                ? kStep
                                : kLinear;
    channel.times = read_accessor<float>(document, sampler["input"]);
    channel.values = read_elements(document, sampler["output"]).values;
    if (const char* fault = channel_fault(channel, pointee.width)) sampler.fail(fault);
  }
}

/// An Error becomes a warning.
template <class Work>
void warn_of_failure(Asset& asset, const Work& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    warn(asset, error.what());
  }
}

}  // namespace

Animations::Animations(const Document& document, Asset& asset) : document_(document), asset_(asset) {
  for (const Json& animation : document["animations"].elements()) {
    const auto index = static_cast<u32>(asset.model.clips.size());
    asset.model.clips.push_back({animation["name"].name(std::to_string(index))});
    warn_of_failure(asset, [&] {
      asset.model.clips.back().seconds = clip_seconds(document, animation);
      read_clip(animation, index);
    });
  }
}

void Animations::read_clip(const Json& animation, u32 clip) {
  std::map<std::tuple<Owner, scene::Channel::Target, scene::Property, u32>, scene::Channel> found;
  const auto read = [&](const Json& channel, Pointee pointee) {
    read_keys(document_, channel["sampler"].element_of(animation["samplers"]), clip, pointee);
    for (scene::Channel& keys : pointee.channels) {
      const std::tuple key(pointee.owner, keys.target, keys.property, keys.slot);
      found[key] = std::move(keys);
    }
  };
  for (const Json& channel : animation["channels"].elements()) {
    const Json target = channel["target"];
    if (const Json pointer = target.extension("KHR_animation_pointer")["pointer"]) {
      warn_of_failure(asset_, [&] { read(channel, resolve_pointer(document_, pointer)); });
    } else if (const Json node = target["node"]) {
      if (const std::optional<Pointee> pointee =
              resolve_in_node(node.index_in(document_["nodes"]), target["path"].text()))
        read(channel, *pointee);
    }
  }
  for (auto& [key, channel] : found) channels_[std::get<Owner>(key)].push_back(std::move(channel));
}

u32 Animations::add(const std::vector<Owner>& owners, scene::Animation animation) {
  for (const Owner owner : owners) {
    const auto found = channels_.find(owner);
    if (found == channels_.end()) continue;
    if (owner.kind == Owner::Kind::kNode || owner.kind == Owner::Kind::kWeights) {
      std::ranges::move(found->second, std::back_inserter(animation.channels));
      channels_.erase(found);
      continue;
    }
    const std::size_t first = animation.channels.size();
    std::ranges::copy(found->second, std::back_inserter(animation.channels));
    add_rest_values(document_, owner, animation.channels);
    for (const scene::Channel& channel : std::span(animation.channels).subspan(first))
      document_.loading().add_unpacked(keys_size(channel));
  }
  if (animation.channels.empty()) return kNone;
  asset_.animations.push_back(std::move(animation));
  return static_cast<u32>(asset_.animations.size() - 1);
}

}  // namespace lucida::io::gltf
