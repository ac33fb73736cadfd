#include "app/base/params.h"

#include <algorithm>

namespace lucida {

const ParamValue* Params::find(Param param, Layer top) const {
  for (int layer = top; layer >= kDefault; --layer) {
    if (const auto found = layers_[layer].find(param); found != layers_[layer].end()) return &found->second;
  }
  return nullptr;
}

const ParamValue& Params::value(Param param, Layer top) const {
  const ParamValue* given = find(param, top);
  return given != nullptr ? *given : param->default_value;
}

void Params::set_value(Param param, ParamValue value, Layer layer) {
  check_value(*param, value);
  layers_[layer].insert_or_assign(param, std::move(value));
}

std::vector<Param> Params::changed_since(const Params& before) const {
  std::vector<Param> list;
  for (const Params* side : {this, &before}) {
    for (const Values& layer : side->layers_) {
      for (const auto& [param, ignored] : layer) {
        if (value(param) != before.value(param) && std::ranges::count(list, param) == 0)
          list.push_back(param);
      }
    }
  }
  return list;
}

Invalidates Params::invalidated_since(const Params& before) const {
  Invalidates most = Invalidates::kNothing;
  for (const Param param : changed_since(before)) most = std::max(most, param->invalidates);
  return most;
}

}  // namespace lucida
