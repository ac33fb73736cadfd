// A summary of all that decides a render's samples, so that samples of different pictures are never mixed.
#pragma once

#include <map>
#include <span>
#include <utility>

#include "app/project/document.h"

namespace lucida::batch {

/// Names and values, the weightiest first. Files count by their content, so they may move.
using Fingerprint = std::vector<std::pair<std::string, std::string>>;

/// Makes the fingerprints of one document's frames.
class Fingerprinter {
 public:
  /// Reads the files of a loaded document, for the only time.
  /// `animates` says that its frames are those of an animation.
  Fingerprinter(const project::Document& document, bool animates);

  /// `params` name the document's files, and have had the scene's defaults. Of them it holds those that make
  /// at least `least` stale, but for render.first_sample.
  Fingerprint of(const Params& params, Invalidates least) const;

 private:
  const lab::DemoInfo* demo_;
  bool animated_;
  /// In the rest pose the shutter blurs no animation.
  bool playing_;
  Fingerprint head_;
  /// By path, for the files that parameters name.
  std::map<std::string, std::string> digests_;
};

/// The first difference in words, such as "render.seed is 1, not 0"; empty if there is none. An entry that
/// one lacks counts as its default. The versions of Lucida may differ, and then so may the last digits of the
/// numbers that it works out from a scene.
std::string difference(const Fingerprint& found, const Fingerprint& expected);

/// Of the Lucida that made it.
std::string version_of(const Fingerprint& fingerprint);

/// CRC-32, continued from `earlier`.
u32 checksum(std::span<const u8> bytes, u32 earlier = 0);

}  // namespace lucida::batch
