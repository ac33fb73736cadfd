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

bool History::step(Document& document, std::deque<Document>& from, std::deque<Document>& to) {
  record(document);
  if (from.empty()) return false;
  to.push_back(std::exchange(present_, std::move(from.back())));
  from.pop_back();
  document = present_;
  return true;
}

void History::set_from_file(Param param, const ParamValue& value) {
  present_.params.set_value(param, value, Params::kFile);
  for (std::deque<Document>* steps : {&past_, &future_}) {
    for (Document& document : *steps) document.params.set_value(param, value, Params::kFile);
  }
}

}  // namespace lucida
