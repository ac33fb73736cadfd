#include "app/base/builders.h"

#include <utility>

namespace lucida {
namespace {

ParamSpec typed(ParamType type, std::string key, std::string label, ParamValue value, std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .type = type,
          .default_value = std::move(value),
          .help = std::move(help)};
}

ParamSpec within(double min, double max, bool wide, ParamSpec spec) {
  spec.min = min;
  spec.max = max;
  spec.logarithmic = wide && min >= 0;
  return spec;
}

}  // namespace

ParamSpec number_param(std::string key, std::string label, double value, double min, double max,
                       std::string help) {
  return within(min, max, max >= 1000,
                typed(ParamType::kFloat, std::move(key), std::move(label), value, std::move(help)));
}

ParamSpec whole_param(std::string key, std::string label, std::int64_t value, double min, double max,
                      std::string help) {
  return within(min, max, max > 256,
                typed(ParamType::kInt, std::move(key), std::move(label), value, std::move(help)));
}

ParamSpec switch_param(std::string key, std::string label, bool value, std::string help) {
  return typed(ParamType::kBool, std::move(key), std::move(label), value, std::move(help));
}

ParamSpec choice_param(std::string key, std::string label, std::string value,
                       std::vector<std::string> choices, std::string help) {
  ParamSpec spec =
      typed(ParamType::kChoice, std::move(key), std::move(label), std::move(value), std::move(help));
  spec.choices = std::move(choices);
  return spec;
}

ParamSpec vector_param(std::string key, std::string label, vec3 value, std::string help) {
  return typed(ParamType::kVec3, std::move(key), std::move(label), value, std::move(help));
}

ParamSpec color_param(std::string key, std::string label, vec3 value, double max, std::string help) {
  return within(0, max, false,
                typed(ParamType::kColor, std::move(key), std::move(label), value, std::move(help)));
}

ParamSpec text_param(std::string key, std::string label, std::string value, std::string help) {
  return typed(ParamType::kText, std::move(key), std::move(label), std::move(value), std::move(help));
}

ParamSpec flagged(std::string flag, ParamSpec spec) {
  spec.flag = std::move(flag);
  return spec;
}

ParamSpec invalidating(Invalidates level, ParamSpec spec) {
  spec.invalidates = level;
  return spec;
}

}  // namespace lucida
