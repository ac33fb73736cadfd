// Host arrays as a Device sees them: the CPU reads them in place, a GPU reads a copy.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/exec/buffer.h"

namespace lucida {

/// Valid while `host` and `copy` are left alone. Its pointer is null if `host` is empty.
template <class T>
View<const T> mirror(const Device& device, const std::vector<T>& host, Buffer<T>& copy) {
  if (host.empty()) return {};
  if (!device.is_cuda()) return {host.data(), host.size()};
  copy.reserve(device, host.size());
  copy.upload(host);
  return {copy.data(), host.size()};
}

/// Follows a host array that grows and has some elements changed, and uploads only those.
template <class T>
class Mirror {
 public:
  /// These elements have changed. New ones need no call.
  void touch(std::size_t first, std::size_t count = 1) {
    if (first >= view_.size) return;
    if (!stale_.empty() && stale_.back().end == first) {
      stale_.back().end += count;
    } else {
      stale_.push_back({first, first + count});
    }
  }

  /// The array has been replaced, by one of any size.
  void touch_all() {
    view_.size = 0;
    stale_.clear();
  }

  /// Queues the uploads. What kernels wrote to the copy stays, unless elements near it were touched.
  void update(const Device& device, std::vector<T>& host) {
    if (device.is_cuda()) upload(device, host);
    stale_.clear();
    view_ = {host.empty() ? nullptr : device.is_cuda() ? copy_.data() : host.data(), host.size()};
  }

  /// As of the last update(). Its pointer is null if the array is empty.
  View<T> view() const { return view_; }

 private:
  /// Each copy costs as much as this many bytes, so ranges that lie nearer go as one.
  static constexpr std::size_t kCopyBytes = 32768;

  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  void upload(const Device& device, const std::vector<T>& host) {
    if (host.size() > copy_.size()) {
      Buffer<T> larger(device, host.size() + view_.size / 8);
      copy(device, larger.view(), view_);
      device.synchronize();
      copy_ = std::move(larger);
    }
    if (host.size() > view_.size) upload(device, host, {view_.size, host.size()});
    std::ranges::sort(stale_, {}, &Range::begin);
    for (auto next = stale_.begin(); next != stale_.end();) {
      Range run = *next;
      for (; next != stale_.end() && next->begin <= run.end + kCopyBytes / sizeof(T); ++next)
        run.end = std::max(run.end, next->end);
      upload(device, host, run);
    }
  }

  void upload(const Device& device, const std::vector<T>& host, Range range) {
    const std::size_t count = range.end - range.begin;
    copy(device, View<T>{copy_.data() + range.begin, count}, {host.data() + range.begin, count});
  }

  Buffer<T> copy_;
  View<T> view_;
  std::vector<Range> stale_;
};

/// Sets an element, after growing the array to hold it if need be.
template <class T>
void set_mirrored(std::vector<T>& host, Mirror<T>& mirror, std::size_t index, const T& value) {
  if (index >= host.size()) host.resize(index + 1);
  host[index] = value;
  mirror.touch(index);
}

/// A host array with its Mirror.
template <class T>
struct Mirrored {
  std::vector<T> host;
  Mirror<T> mirror;

  void set(std::size_t index, const T& value) { set_mirrored(host, mirror, index, value); }
  void assign(std::vector<T> values) {
    host = std::move(values);
    mirror.touch_all();
  }
  View<T> update(const Device& device) {
    mirror.update(device, host);
    return mirror.view();
  }
};

}  // namespace lucida
