#include "app/project/history.h"

#include <utility>

namespace lucida::project {
namespace {

void copy_time(const Params& from, Params& to) {
  const Param time = &render::Settings::Scene::time;
  from.is_set(time) ? to.set_value(time, from.value(time)) : to.reset(time);
}

}  // namespace

void History::record(const Document& document, bool unfinished) {
  if (unfinished) return;
  copy_time(document.params, present_.params);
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
  copy_time(document.params, present_.params);
  document = present_;
  return true;
}

void History::for_each(const std::function<void(Document&)>& change) {
  for (Document& document : past_) change(document);
  change(present_);
  for (Document& document : future_) change(document);
}

}  // namespace lucida::project
