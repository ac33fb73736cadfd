// Undo and redo, of whole documents.
#pragma once

#include <deque>
#include <vector>

#include "app/project/document.h"

namespace lucida {

class History {
 public:
  static constexpr std::size_t kMaxSteps = 1000;

  History() = default;
  explicit History(Document start) : present_(std::move(start)) {}

  /// Call once a frame. Makes a step of any change, but not while it is `unfinished`: so one drag is one
  /// step.
  void record(const Document& document, bool unfinished = false);

  bool can_undo() const { return !past_.empty(); }
  bool can_redo() const { return !future_.empty(); }
  /// Both first record `document`, then replace it. They return false if there is no step to take.
  bool undo(Document& document);
  bool redo(Document& document);

 private:
  std::deque<Document> past_;
  Document present_;
  std::vector<Document> future_;
};

}  // namespace lucida
