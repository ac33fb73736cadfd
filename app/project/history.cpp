#include "app/project/history.h"

#include <utility>

namespace lucida {

void History::record(const Document& document, bool unfinished) {
  if (unfinished) return;
  if (document == present_) {
    // What the scene gives the parameters is no step, but a later undo should come back to it.
    present_.params = document.params;
    return;
  }
  past_.push_back(std::exchange(present_, document));
  if (past_.size() > kMaxSteps) past_.pop_front();
  future_.clear();
}

bool History::undo(Document& document) {
  record(document);
  if (past_.empty()) return false;
  future_.push_back(std::exchange(present_, std::move(past_.back())));
  past_.pop_back();
  document = present_;
  return true;
}

bool History::redo(Document& document) {
  record(document);
  if (future_.empty()) return false;
  past_.push_back(std::exchange(present_, std::move(future_.back())));
  future_.pop_back();
  document = present_;
  return true;
}

}  // namespace lucida
