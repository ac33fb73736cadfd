// One model's load, as its reader sees it: the files it reads, the limits it is held to, and its progress.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "app/base/file_bytes.h"
#include "app/io/reading/load.h"
#include "app/io/reading/size_limits.h"

namespace lucida {

/// Any thread may call any member.
class Loading {
 public:
  enum class Stage { kParse, kBuild, kFinish };

  Loading(std::filesystem::path path, LoadOptions options, Progress* progress = nullptr,
          const Limits& limits = {});
  virtual ~Loading() = default;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path folder() const { return path_.parent_path(); }
  const LoadOptions& options() const { return options_; }

  /// A regular file's content.
  Bytes read(const std::filesystem::path& file);
  /// Each file that was read, once: the first, then the others in order of name.
  std::vector<std::string> files() const;

  /// Each throws an Error that states its limit once the total passes it.
  void add_triangles(u64 count);
  void add_instances(u64 count);
  void add_texels(u64 count);
  void add_unpacked(u64 bytes);
  void check_depth(u64 depth, const std::string& what) const;
  /// How many bytes the files read so far may unpack to.
  u64 allowance() const { return limits_.unpacked_bytes + limits_.expansion * bytes_read_; }

  /// `done` of the stage's `total` work. Both throw Cancelled once the user has asked to stop.
  void report(Stage stage, u64 done, u64 total);
  void check_cancelled() const;

 private:
  virtual Bytes content(const std::filesystem::path& file) const { return read_file(file); }

  std::filesystem::path path_;
  LoadOptions options_;
  Progress* progress_;
  Limits limits_;
  std::atomic<u64> bytes_read_ = 0;
  std::atomic<u64> triangles_ = 0;
  std::atomic<u64> instances_ = 0;
  std::atomic<u64> texels_ = 0;
  std::atomic<u64> unpacked_ = 0;

  mutable std::mutex mutex_;
  std::set<std::filesystem::path> seen_;
  std::vector<std::string> files_;
  float share_ = 0;
};

/// Notes each warning once, and after the first hundred only that there are more.
void warn(Scene& scene, const std::string& warning);

}  // namespace lucida
