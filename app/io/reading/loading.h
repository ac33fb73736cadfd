// One model's load, as its reader sees it: the files it reads, the limits it is held to, and its progress.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "app/base/file_bytes.h"
#include "app/io/reading/asset.h"
#include "app/io/reading/file_tree.h"
#include "app/io/reading/load.h"
#include "app/io/reading/size_limits.h"

namespace lucida::io {

/// Any thread may call any member.
class Loading {
 public:
  enum class Stage { kParse, kBuild, kFinish };
  /// What another process needs, to be held to the same limits.
  struct Budget {
    Limits limits;
    u64 bytes_read = 0;
  };
  /// While it lasts, the model is a file in the archive that was being loaded, and no file outside is read.
  /// No other thread may be using the Loading when it starts or ends.
  class Inside {
   public:
    Inside(Loading& loading, const FileTree& archive, std::filesystem::path model, LoadOptions options);
    Inside(const Inside&) = delete;
    Inside& operator=(const Inside&) = delete;
    ~Inside();

   private:
    Loading& loading_;
    LoadOptions outer_options_;
  };

  Loading(std::filesystem::path path, LoadOptions options, Progress* progress = nullptr,
          const Limits& limits = {});
  explicit Loading(const Budget& budget)
      : progress_(nullptr), limits_(budget.limits), bytes_read_(budget.bytes_read) {}
  virtual ~Loading() = default;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path folder() const { return path_.parent_path(); }
  const LoadOptions& options() const { return options_; }
  /// Where the model's files are, and the folder under which those that have moved are looked for.
  const FileTree& tree() const { return archive_ != nullptr ? *archive_ : disk(); }
  std::filesystem::path search_root() const { return archive_ != nullptr ? archive_path_ : folder(); }

  /// Which of a file's material variants the options name; kNone for its default materials. Throws a
  /// UsageError if it has no such variant.
  u32 chosen_variant(const std::vector<std::string>& names) const;

  /// A regular file's content.
  Bytes read(const std::filesystem::path& file);
  /// Each file on disk that was read, once: the first, then the others in order of name.
  std::vector<std::string> files() const;

  /// Each throws an Error that states its limit once the total passes it.
  void add_triangles(u64 count);
  /// Of meshes, each with the node that holds it.
  void add_instances(u64 count);
  void add_nodes(u64 count);
  void add_texels(u64 count);
  void add_unpacked(u64 bytes);
  void check_file_size(const std::string& name, u64 bytes) const;
  void check_depth(u64 depth, const std::string& what) const;
  /// How many bytes the files read so far may unpack to.
  u64 allowance() const { return limits_.unpacked_bytes + limits_.expansion * bytes_read_; }
  Budget budget() const { return {limits_, bytes_read_}; }

  /// `done` of the stage's `total` work. Both throw Cancelled once the user has asked to stop.
  void report(Stage stage, u64 done, u64 total);
  void check_cancelled() const;

 private:
  virtual Bytes content(const std::filesystem::path& file) const { return read_file(file); }

  std::filesystem::path path_;
  LoadOptions options_;
  const FileTree* archive_ = nullptr;
  std::filesystem::path archive_path_;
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

}  // namespace lucida::io
