#include "app/io/reading/loading.h"

#include <algorithm>
#include <array>
#include <utility>

#include "app/base/wording.h"

namespace lucida::io {
namespace {

namespace fs = std::filesystem;

/// Where each stage starts in the whole load, and where the last one ends.
constexpr std::array kStageStarts = {0.0F, 0.35F, 0.9F, 1.0F};

/// While loading, a node is in the asset and in the scene. Its table and a PosedScene take the rest.
constexpr u64 kBytesPerNode = sizeof(Asset::FileNode) + sizeof(Asset::Primitive) + sizeof(scene::Node) + 224;

void add_within(std::atomic<u64>& total, u64 count, u64 limit, const char* what) {
  if (count > limit || total.fetch_add(count) + count > limit)
    throw Error("the model has more than the limit of " + std::to_string(limit) + " " + what);
}

std::string mebibytes(u64 bytes) { return std::to_string(bytes >> 20U) + " MiB"; }

}  // namespace

Loading::Loading(fs::path path, LoadOptions options, Progress* progress, const Limits& limits)
    : path_(std::move(path)), options_(std::move(options)), progress_(progress), limits_(limits) {}

Loading::Inside::Inside(Loading& loading, const FileTree& archive, fs::path model, LoadOptions options)
    : loading_(loading), outer_options_(std::exchange(loading.options_, std::move(options))) {
  loading.archive_ = &archive;
  loading.archive_path_ = std::exchange(loading.path_, std::move(model));
}

Loading::Inside::~Inside() {
  loading_.archive_ = nullptr;
  loading_.path_ = std::move(loading_.archive_path_);
  loading_.options_ = std::move(outer_options_);
}

u32 Loading::chosen_variant(const std::vector<std::string>& names) const {
  if (options_.variant.empty()) return kNone;
  if (const u32 found = scene::find_choice(names, options_.variant); found != kNone) return found;
  std::string list;
  for (const std::string& name : names) add_to_list(list, in_quotes(name));
  throw UsageError("no material variant " + in_quotes(options_.variant) + "; the file has " +
                   (list.empty() ? "none" : list));
}

Bytes Loading::read(const fs::path& file) {
  check_cancelled();
  if (archive_ != nullptr) return archive_->read(file);
  std::error_code error;
  if (const u64 size = fs::file_size(file, error); !error) check_file_size(file.string(), size);
  Bytes bytes = content(file);
  const fs::path identity = fs::canonical(file, error);
  const std::scoped_lock lock(mutex_);
  if (seen_.insert(identity).second) {
    files_.push_back(file.string());
    bytes_read_ += bytes.size();
  }
  return bytes;
}

std::vector<std::string> Loading::files() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> files = files_;
  if (!files.empty()) std::sort(files.begin() + 1, files.end());
  return files;
}

void Loading::add_triangles(u64 count) {
  add_within(triangles_, count, limits_.triangles, "triangles");
  add_unpacked(count * (sizeof(uvec3) + sizeof(vec3)));
}

void Loading::add_instances(u64 count) {
  add_within(instances_, count, limits_.instances, "instances");
  add_nodes(count);
}

void Loading::add_nodes(u64 count) { add_unpacked(count * kBytesPerNode); }

void Loading::add_texels(u64 count) { add_within(texels_, count, limits_.texels, "pixels of texture"); }

void Loading::add_unpacked(u64 bytes) {
  check_cancelled();
  if (bytes > allowance() || unpacked_.fetch_add(bytes) + bytes > allowance()) {
    throw Error("the model unpacks to more than " + mebibytes(allowance()) + ", the limit for " +
                std::to_string(bytes_read_) + " bytes of files");
  }
}

void Loading::check_file_size(const std::string& name, u64 bytes) const {
  if (bytes > limits_.file_bytes)
    throw Error(name + ": is larger than the limit of " + mebibytes(limits_.file_bytes));
}

void Loading::check_depth(u64 depth, const std::string& what) const {
  if (depth > limits_.depth)
    throw Error(what + " nest deeper than the limit of " + std::to_string(limits_.depth));
}

void Loading::report(Stage stage, u64 done, u64 total) {
  if (progress_ == nullptr) return;
  const auto index = static_cast<std::size_t>(stage);
  const float part = done >= total ? 1 : static_cast<float>(done) / static_cast<float>(total);
  const std::scoped_lock lock(mutex_);
  share_ = std::max(share_, std::lerp(kStageStarts[index], kStageStarts[index + 1], part));
  progress_->report(share_);
}

void Loading::check_cancelled() const {
  if (progress_ != nullptr && progress_->cancelled()) throw Cancelled();
}

}  // namespace lucida::io
