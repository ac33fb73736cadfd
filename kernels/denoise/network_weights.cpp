#include "kernels/denoise/network_weights.h"

#include <map>
#include <string>

#include <glm/gtc/packing.hpp>

#include "kernels/core/error.h"

namespace lucida::kernels::unet {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) throw Error("Open Image Denoise's weights have an unknown " + std::string(what));
}

/// Little-endian values, one after another.
class Cursor {
 public:
  Cursor(std::span<const std::byte> bytes, u64 offset) : rest_(bytes) { take(offset); }

  const std::byte* take(u64 count) {
    require(count <= rest_.size(), "length");
    const std::byte* first = rest_.data();
    rest_ = rest_.subspan(count);
    return first;
  }
  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value), sizeof value);
    return value;
  }
  std::string text(u64 length) { return {reinterpret_cast<const char*>(take(length)), length}; }

 private:
  std::span<const std::byte> rest_;
};

class Archive {
 public:
  explicit Archive(std::span<const std::byte> bytes) : bytes_(bytes) {
    Cursor header(bytes, 0);
    require(header.read<u16>() == 0x41D7 && header.read<u8>() == 2, "format");
    header.take(1);  // the minor version
    Cursor table(bytes, header.read<u64>());
    for (u32 count = table.read<u32>(); count > 0; --count) {
      Entry& entry = entries_[table.text(table.read<u16>())];
      entry.shape.resize(table.read<u8>());
      for (u32& extent : entry.shape) extent = table.read<u32>();
      entry.layout_and_type = table.text(entry.shape.size() + 1);
      entry.offset = table.read<u64>();
    }
  }

  int channels(const std::string& layer) const {
    const Entry& bias = find(layer + ".bias");
    require(bias.shape.size() == 1 && bias.shape[0] > 0 && bias.shape[0] <= 1024, "shape in " + layer);
    return static_cast<int>(bias.shape[0]);
  }

  std::vector<float> values(const std::string& name, const std::vector<u32>& shape) const {
    const Entry& entry = find(name);
    require(entry.shape == shape, "shape in " + name);
    require(entry.layout_and_type == (shape.size() == 1 ? "xh" : "oihwh"), "type in " + name);
    std::size_t count = 1;
    for (const u32 extent : shape) count *= extent;
    std::vector<float> result(count);
    Cursor data(bytes_, entry.offset);
    for (float& value : result) value = glm::unpackHalf1x16(data.read<u16>());
    return result;
  }

 private:
  struct Entry {
    std::vector<u32> shape;
    std::string layout_and_type;
    u64 offset = 0;
  };

  const Entry& find(const std::string& name) const {
    const auto found = entries_.find(name);
    require(found != entries_.end(), "set of layers, without " + name);
    return found->second;
  }

  std::span<const std::byte> bytes_;
  std::map<std::string, Entry> entries_;
};

/// `kernel` is 3x3, row by row, and `index` is its place in each of a plane's taps.
void pack_fine(const float* kernel, Tap* taps, int index) {
  for (int k = 0; k < kFineTaps; ++k)
    taps[fine_tap(k % 3, k / 3)].halves[index] = glm::packHalf1x16(kernel[k]);
}

void pack_coarse(const float* kernel, Tap* taps, int index) {
  std::array<float, kCoarseTaps> sums{};
  for (const ivec2 parity : {ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)}) {
    for (int k = 0; k < kFineTaps; ++k) {
      const ivec2 offset = (ivec2(k % 3, k / 3) + 1 - parity) / 2;
      sums[coarse_tap(parity.x, offset.x, parity.y, offset.y)] += kernel[k];
    }
  }
  for (int tap = 0; tap < kCoarseTaps; ++tap) taps[tap].halves[index] = glm::packHalf1x16(sums[tap]);
}

int planes_of(int channels) { return ceil_div(channels, kPlaneChannels); }

/// The archive lists a layer's coarse inputs before its fine ones.
void append_layer(const Archive& archive, const std::string& name, int coarse, int fine, int outputs,
                  Weights& weights) {
  const auto extent = [](int count) { return static_cast<u32>(count); };
  std::vector<float> biases = archive.values(name + ".bias", {extent(outputs)});
  biases.resize(planes_of(outputs) * kPlaneChannels);
  weights.biases.insert(weights.biases.end(), biases.begin(), biases.end());

  const std::vector<float> kernels =
      archive.values(name + ".weight", {extent(outputs), extent(coarse + fine), 3, 3});
  const int stride = taps_per_plane(planes_of(coarse), planes_of(fine));
  const std::size_t first = weights.taps.size();
  weights.taps.resize(first + planes_of(outputs) * stride);
  const float* kernel = kernels.data();
  for (int out = 0; out < outputs; ++out) {
    Tap* taps = &weights.taps[first + out / kPlaneChannels * stride];
    const auto index = [out](int in) { return Tap::index(in % kPlaneChannels, out % kPlaneChannels); };
    for (int in = 0; in < coarse; ++in, kernel += kFineTaps)
      pack_coarse(kernel, taps + taps_per_plane(in / kPlaneChannels, 0), index(in));
    for (int in = 0; in < fine; ++in, kernel += kFineTaps)
      pack_fine(kernel, taps + taps_per_plane(planes_of(coarse), in / kPlaneChannels), index(in));
  }
}

}  // namespace

Weights read_weights(std::span<const std::byte> archive) {
  const Archive tensors(archive);
  Weights weights{.planes = {planes_of(kInputChannels)}};
  PerTensor<int> channels{kInputChannels};
  for (int i = 0; i < kLayerCount; ++i) {
    const Layer& layer = kLayers[i];
    channels[i + 1] = tensors.channels(layer.name);
    weights.planes[i + 1] = planes_of(channels[i + 1]);
    append_layer(tensors, layer.name, layer.kind == Kind::kUpsampling ? channels[i] : 0,
                 channels[layer.source], channels[i + 1], weights);
  }
  require(channels.back() == 3, "number of outputs");
  return weights;
}

}  // namespace lucida::kernels::unet
