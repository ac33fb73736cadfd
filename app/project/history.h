// Undo and redo. A step is a whole document, which shares all that is unchanged with its neighbours.
#pragma once

#include <deque>
#include <functional>

#include "app/project/document.h"

namespace lucida::project {

/// scene.time is no part of a step, so that an animation can play while the user edits.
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
  bool undo(Document& document) { return step(document, past_, future_); }
  bool redo(Document& document) { return step(document, future_, past_); }

  /// For what no step takes back, such as a model's file being saved again.
  void for_each(const std::function<void(Document&)>& change);

 private:
  bool step(Document& document, std::deque<Document>& from, std::deque<Document>& to);

  std::deque<Document> past_;
  Document present_;
  std::deque<Document> future_;
};

}  // namespace lucida::project
