// Table against std::map.
#include "app/base/table.h"

#include <map>
#include <optional>
#include <random>
#include <set>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

namespace lucida {
namespace {

/// Each value is written once, so two entries are the same entry just if they are equal.
struct TableAndMap {
  Table<int> table;
  std::map<u32, int> map;
  u32 end = 0;

  std::optional<int> at(u32 index) const {
    const auto found = map.find(index);
    return found == map.end() ? std::nullopt : std::optional(found->second);
  }
};

std::optional<int> value_of(const int* entry) {
  return entry == nullptr ? std::nullopt : std::optional(*entry);
}

void expect_same_entries(const TableAndMap& both) {
  std::vector<std::pair<u32, int>> visited;
  both.table.for_each([&visited](Id<int> id, int value) { visited.emplace_back(id.index, value); });
  EXPECT_EQ(visited, (std::vector<std::pair<u32, int>>(both.map.begin(), both.map.end())));
  EXPECT_EQ(both.table.size(), both.map.size());
  EXPECT_EQ(both.table.end_index(), both.end);
  EXPECT_EQ(both.table.find({}), nullptr);
  for (const auto& [index, value] : both.map) {
    EXPECT_EQ(both.table[{index}], value);
    EXPECT_EQ(value_of(both.table.find({index + 1})), both.at(index + 1));
  }
}

void expect_same_changes(const TableAndMap& was, const TableAndMap& now) {
  std::set<u32> expected;
  for (const TableAndMap* side : {&was, &now}) {
    for (const auto& [index, value] : side->map) {
      if (was.at(index) != now.at(index)) expected.insert(index);
    }
  }
  std::vector<u32> visited;
  now.table.for_each_change(was.table, [&](Id<int> id, const int* before, const int* after) {
    visited.push_back(id.index);
    EXPECT_EQ(value_of(before), was.at(id.index));
    EXPECT_EQ(value_of(after), now.at(id.index));
  });
  EXPECT_EQ(visited, std::vector(expected.begin(), expected.end()));
  EXPECT_TRUE(expected.empty() || was.table != now.table);
}

void change_at_random(TableAndMap& both, int value, std::mt19937& random) {
  const auto near = both.map.lower_bound(random() % (both.end + 1));
  const u32 choice = near == both.map.end() ? 0 : random() % 16;
  if (choice < 6) {
    EXPECT_EQ(both.table.add(value).index, both.end);
    both.map[both.end++] = value;
  } else if (choice < 7) {
    const u32 index = random() % (std::min(both.end, 1U << 26U) * 4 + 1);  // often makes the tree taller
    both.table.set({index}, value);
    both.map[index] = value;
    both.end = std::max(both.end, index + 1);
  } else if (choice < 13) {
    both.table.edit({near->first}) = near->second = value;
  } else {
    both.table.erase({near->first});
    both.map.erase(near);
  }
}

TEST(Table, SnapshotsKeepTheirEntriesAndKnowTheirDifferences) {
  for (u32 seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    TableAndMap now;
    std::vector<TableAndMap> snapshots(1);
    for (int step = 0; step < 600; ++step) {
      change_at_random(now, step, random);
      if (random() % 20 == 0) snapshots.push_back(now);
      if (random() % 150 == 0) now = snapshots[random() % snapshots.size()];
    }
    for (const TableAndMap& snapshot : snapshots) {
      expect_same_entries(snapshot);
      expect_same_changes(snapshot, now);
      expect_same_changes(snapshots[random() % snapshots.size()], snapshot);
    }
  }
}

TEST(Table, AnEntryIsEditedInPlaceUnlessSomethingElseHoldsIt) {
  Table<int> table;
  for (int i = 0; i < 1000; ++i) table.add(i);
  const int* first = table.find({7});
  EXPECT_EQ(&table.edit({7}), first);

  const std::shared_ptr<const int> held = table.share({7});
  table.edit({7}) = -1;
  EXPECT_EQ(*held, 7);

  const Table<int> snapshot = table;
  table.erase({5000});
  table.set({8}, table.share({8}));
  EXPECT_TRUE(table == snapshot);
  table.edit({7}) = -2;
  EXPECT_EQ(snapshot[{7}], -1);
  EXPECT_EQ(table.find({8}), snapshot.find({8}));
}

TEST(Table, ASnapshotIsReadOnAnotherThreadWhileTheTableChanges) {
  Table<int> table;
  for (int i = 0; i < 500; ++i) table.add(0);
  std::vector<std::jthread> readers;
  for (int round = 0; round < 8; ++round) {
    readers.emplace_back([snapshot = table, round] {
      snapshot.for_each([round](Id<int> /*id*/, int value) { EXPECT_EQ(value, round); });
    });
    for (u32 i = 0; i < table.end_index(); ++i) ++table.edit({i});
  }
}

}  // namespace
}  // namespace lucida
