#include "app/batch/compositing.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "app/batch/matte_names.h"
#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"

namespace lucida::batch {
namespace {

constexpr std::array<const char*, kernels::kMatteKinds> kMatteLayers = {"CryptoObject", "CryptoMaterial"};

std::string metadata_key(int kind, std::string_view entry) {
  return formatted("cryptomatte/{:07x}/{}", std::bit_cast<u32>(matte_id(kMatteLayers[kind])) >> 4U, entry);
}

kernels::PixelMatte blended(const kernels::PixelMatte& a, kernels::PixelMatte b, float share) {
  kernels::PixelMatte sum{};
  for (const kernels::MatteRank rank : a) {
    if (rank.id == 0) break;
    auto* same = std::ranges::find(b, rank.id, &kernels::MatteRank::id);
    const float other = same != b.end() ? std::exchange(same->coverage, 0) : 0;
    insert_rank(sum, {rank.id, rank.coverage + (other - rank.coverage) * share});
  }
  for (const kernels::MatteRank rank : b) insert_rank(sum, {rank.id, rank.coverage * share});
  return sum;
}

}  // namespace

std::vector<io::ExrChannel> compositing_channels(const kernels::IdMattes& mattes) {
  std::vector<io::ExrChannel> channels = {{"Z", mattes.z.data(), sizeof(float)}};
  for (int kind = 0; kind < kernels::kMatteKinds; ++kind) {
    for (int rank = 0; rank < kernels::kMatteRanks; ++rank) {
      const kernels::MatteRank& first = mattes.kinds[kind][0][rank];
      const std::string layer = formatted("{}{:02}.", kMatteLayers[kind], rank / 2);
      channels.push_back({layer + "RB"[rank % 2], &first.id, sizeof(kernels::PixelMatte)});
      channels.push_back({layer + "GA"[rank % 2], &first.coverage, sizeof(kernels::PixelMatte)});
    }
  }
  return channels;
}

io::ExrTexts compositing_texts(const Compositing& layers) {
  io::ExrTexts texts;
  for (int kind = 0; kind < kernels::kMatteKinds; ++kind) {
    texts[metadata_key(kind, "name")] = kMatteLayers[kind];
    texts[metadata_key(kind, "hash")] = "MurmurHash3_32";
    texts[metadata_key(kind, "conversion")] = "uint32_to_float32";
    texts[metadata_key(kind, "manifest")] = layers.manifests[kind];
  }
  return texts;
}

bool has_compositing(const io::ExrHeader& header) {
  for (int kind = 0; kind < kernels::kMatteKinds; ++kind) {
    if (!header.texts.contains(metadata_key(kind, "manifest"))) return false;
  }
  return std::ranges::all_of(
      compositing_channels(kernels::IdMattes(1)),
      [&header](const io::ExrChannel& channel) { return header.channels.contains(channel.name); });
}

Compositing blank_compositing(const io::ExrHeader& header) {
  Compositing layers{kernels::IdMattes(pixel_count(header.size))};
  for (int kind = 0; kind < kernels::kMatteKinds; ++kind)
    layers.manifests[kind] = header.texts.at(metadata_key(kind, "manifest"));
  return layers;
}

void blend_mattes(kernels::IdMattes& mattes, const kernels::IdMattes& other, float share) {
  parallel_ranges(mattes.z.size(), [&](std::size_t begin, std::size_t end) {
    for (int kind = 0; kind < kernels::kMatteKinds; ++kind) {
      for (std::size_t i = begin; i < end; ++i)
        mattes.kinds[kind][i] = blended(mattes.kinds[kind][i], other.kinds[kind][i], share);
    }
  });
}

}  // namespace lucida::batch
