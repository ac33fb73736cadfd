// Entries with stable ids. A copy of a table is a snapshot: it costs nothing, and knows what has changed
// since.
#pragma once

#include <compare>
#include <functional>
#include <memory>

#include "kernels/core/vec.h"

namespace lucida {

/// Names one entry of a Table<T> for as long as that exists, whatever else is added or erased.
template <class T>
struct Id {
  u32 index = kNone;

  explicit operator bool() const { return index != kNone; }
  auto operator<=>(const Id&) const = default;
};

namespace detail {

/// A persistent radix tree of shared entries. A change copies the branches that lead to its entry, unless no
/// other tree has them.
class RadixTree {
 public:
  using Entry = std::shared_ptr<void>;

  u32 end() const { return end_; }
  u32 size() const { return size_; }
  const Entry& at(u32 index) const;
  /// A null entry erases.
  void put(u32 index, Entry entry);
  /// Of an entry that exists, in branches that no other tree has.
  Entry& own(u32 index);
  /// True if nothing else holds `entry`, nor is still reading it on another thread.
  static bool unique(const Entry& entry);
  void compare(const RadixTree& earlier,
               const std::function<void(u32, const void*, const void*)>& visit) const;
  bool operator==(const RadixTree& other) const { return root_ == other.root_; }

 private:
  Entry root_;
  int levels_ = 0;
  u32 end_ = 0;
  u32 size_ = 0;
};

}  // namespace detail

/// Snapshots may be used on different threads. References to entries last until this table next changes.
template <class T>
class Table {
 public:
  u32 size() const { return tree_.size(); }
  bool empty() const { return size() == 0; }
  /// Above every id that was ever given. The next add() takes this index.
  u32 end_index() const { return tree_.end(); }

  /// Null if there is no such entry.
  const T* find(Id<T> id) const { return static_cast<const T*>(tree_.at(id.index).get()); }
  const T& operator[](Id<T> id) const { return *find(id); }
  /// The entry itself, which stays as it is for as long as it is held.
  std::shared_ptr<const T> share(Id<T> id) const {
    return std::static_pointer_cast<const T>(tree_.at(id.index));
  }

  Id<T> add(T value) {
    const Id<T> id{end_index()};
    set(id, std::move(value));
    return id;
  }
  void set(Id<T> id, T value) { tree_.put(id.index, std::make_shared<T>(std::move(value))); }
  /// Takes an entry that share() gave, without copying it.
  void set(Id<T> id, const std::shared_ptr<const T>& entry) {
    tree_.put(id.index, std::const_pointer_cast<T>(entry));
  }
  /// The entry to change in place. It is copied first if anything else holds it, so the reference must not be
  /// used once a snapshot has been taken.
  T& edit(Id<T> id) {
    detail::RadixTree::Entry& entry = tree_.own(id.index);
    if (!detail::RadixTree::unique(entry)) entry = std::make_shared<T>(*static_cast<const T*>(entry.get()));
    return *static_cast<T*>(entry.get());
  }
  void erase(Id<T> id) { tree_.put(id.index, nullptr); }

  /// Calls visit(id, entry) in the order of the ids. `visit` must not change this table: go over a copy.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_change({}, [&visit](Id<T> id, const T* /*was*/, const T* now) { visit(id, *now); });
  }
  /// Calls visit(id, was, now) for each entry that was added, set, edited or erased between the two
  /// snapshots, in the order of the ids. A missing entry is null. The time is in proportion to the number of
  /// calls.
  template <class Visit>
  void for_each_change(const Table& earlier, const Visit& visit) const {
    tree_.compare(earlier.tree_, [&visit](u32 index, const void* was, const void* now) {
      visit(Id<T>{index}, static_cast<const T*>(was), static_cast<const T*>(now));
    });
  }
  /// True for snapshots with no change between them. Entries are not compared by value.
  bool operator==(const Table&) const = default;

 private:
  detail::RadixTree tree_;
};

}  // namespace lucida
