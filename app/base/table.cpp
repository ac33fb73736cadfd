#include "app/base/table.h"

#include <algorithm>
#include <array>

namespace lucida::detail {
namespace {

using Entry = RadixTree::Entry;
using Visit = std::function<void(u32, const void*, const void*)>;

constexpr int kBits = 4;
constexpr u32 kWidth = 1U << kBits;
/// Its slots hold branches, or at the lowest level entries.
using Branch = std::array<Entry, kWidth>;

const Entry kEmpty;

u32 slot_of(u32 index, int level) { return index >> (kBits * (level - 1)) & (kWidth - 1); }
bool fits(u32 index, int levels) { return levels > 0 && u64{index} >> (kBits * levels) == 0; }

/// A tree with `levels` levels, seen from a level that may lie above its root.
struct Subtree {
  const void* node;
  int levels;

  Subtree child(int level, u32 slot) const {
    if (level > levels) return {slot == 0 ? node : nullptr, levels};
    return {node == nullptr ? nullptr : (*static_cast<const Branch*>(node))[slot].get(), level - 1};
  }
};

void compare_subtrees(Subtree was, Subtree now, int level, u32 prefix, const Visit& visit) {
  if (was.node == now.node) return;
  if (level == 0) return visit(prefix, was.node, now.node);
  for (u32 slot = 0; slot < kWidth; ++slot)
    compare_subtrees(was.child(level, slot), now.child(level, slot), level - 1, prefix << kBits | slot,
                     visit);
}

}  // namespace

bool RadixTree::unique(const Entry& entry) {
  if (entry.use_count() > 1) return false;
  // use_count() is a relaxed load. Dropping a copy orders this thread after those that dropped theirs.
  Entry(entry).reset();
  return true;
}

const Entry& RadixTree::at(u32 index) const {
  if (!fits(index, levels_)) return kEmpty;
  const Entry* node = &root_;
  for (int level = levels_; level > 0 && *node; --level)
    node = &(*static_cast<const Branch*>(node->get()))[slot_of(index, level)];
  return *node;
}

Entry& RadixTree::own(u32 index) {
  for (; !fits(index, levels_); ++levels_) {
    if (root_) root_ = std::make_shared<Branch>(Branch{std::move(root_)});
  }
  Entry* node = &root_;
  for (int level = levels_; level > 0; --level) {
    if (!*node) {
      *node = std::make_shared<Branch>();
    } else if (!unique(*node)) {
      *node = std::make_shared<Branch>(*static_cast<const Branch*>(node->get()));
    }
    node = &(*static_cast<Branch*>(node->get()))[slot_of(index, level)];
  }
  return *node;
}

void RadixTree::put(u32 index, Entry entry) {
  if (at(index) == entry) return;
  Entry& slot = own(index);
  size_ += (entry ? 1 : 0) - (slot ? 1 : 0);
  end_ = std::max(end_, index + 1);
  slot = std::move(entry);
}

void RadixTree::compare(const RadixTree& earlier, const Visit& visit) const {
  compare_subtrees({earlier.root_.get(), earlier.levels_}, {root_.get(), levels_},
                   std::max(levels_, earlier.levels_), 0, visit);
}

}  // namespace lucida::detail
