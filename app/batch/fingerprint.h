// A summary of all that decides a render's samples, so that samples of different pictures are never mixed.
#pragma once

#include <span>
#include <utility>

#include "app/project/document.h"

namespace lucida {

/// Names and values, the weightiest first. Files count by their content, so they may move.
using Fingerprint = std::vector<std::pair<std::string, std::string>>;

/// Of the parameters it holds those that make at least `least` stale, but for render.first_sample. The
/// document's parameters have had the scene's defaults. Reads the scene's files again.
Fingerprint fingerprint_of(Document document, const Scene* scene, Invalidates least);

/// The first difference in words, such as "render.seed is 1, not 0"; empty if there is none.
std::string difference(const Fingerprint& found, const Fingerprint& expected);

/// CRC-32, continued from `earlier`.
u32 checksum(std::span<const u8> bytes, u32 earlier = 0);

}  // namespace lucida
