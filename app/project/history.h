// Undo and redo, of whole documents.
#pragma once

#include <deque>
#include <string_view>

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
  bool undo(Document& document) { return step(document, past_, future_); }
  bool redo(Document& document) { return step(document, future_, past_); }

  /// The model's file has changed, which no step takes back: all of them get its new value.
  void set_from_file(Param param, const ParamValue& value);

 private:
  bool step(Document& document, std::deque<Document>& from, std::deque<Document>& to);

  std::deque<Document> past_;
  Document present_;
  std::deque<Document> future_;
};

}  // namespace lucida
