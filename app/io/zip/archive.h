// A zip archive in memory. Nothing in it is ever written to disk, so its names are only keys.
#pragma once

#include <map>
#include <memory>

#include "app/io/reading/loading.h"

namespace lucida::io::zip {

/// Any thread may read.
class Archive {
 public:
  Archive(Bytes bytes, Loading& loading);
  ~Archive();

  /// Of its regular files, in UTF-8, with forward slashes, and without "." and "..".
  std::vector<std::string> names() const;
  /// A name may have another letter case, and a leading slash.
  bool contains(const std::string& name) const { return find(name) != nullptr; }
  /// Unpacked, of a file that it contains.
  u64 size(const std::string& name) const { return find(name)->size; }
  /// Of a file that it contains: the last part of its name in the local code page, if it has such a second
  /// name.
  const std::string& alias(const std::string& name) const { return find(name)->alias; }
  /// A file counts against the load's limits once, before it is unpacked.
  Bytes read(const std::string& name) const;

 private:
  struct Entry {
    u32 index = 0;
    u64 size = 0;
    std::string alias;
    mutable std::atomic<bool> counted = false;
  };
  struct Directory;

  const Entry* find(const std::string& name) const;

  Bytes bytes_;
  Loading& loading_;
  std::unique_ptr<Directory> directory_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, const Entry*> by_folded_name_;
};

}  // namespace lucida::io::zip
