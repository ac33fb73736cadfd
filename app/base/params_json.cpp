#include "app/base/params_json.h"

#include <nlohmann/json.hpp>

namespace lucida {
namespace {

using Json = nlohmann::ordered_json;

const char* type_name(ParamType type) {
  switch (type) {
    case ParamType::kBool:
      return "bool";
    case ParamType::kInt:
      return "int";
    case ParamType::kFloat:
      return "float";
    case ParamType::kVec3:
      return "vec3";
    case ParamType::kColor:
      return "color";
    case ParamType::kChoice:
      return "choice";
    case ParamType::kText:
      break;
  }
  return "text";
}

}  // namespace

Json value_json(const ParamValue& value) {
  return std::visit(
      []<class T>(const T& v) -> Json {
        if constexpr (ParamVector<T>) {
          return Json::array({v.x, v.y, v.z});
        } else {
          return v;
        }
      },
      value);
}

Json spec_json(const ParamSpec& spec) {
  Json json = {{"key", spec.key},
               {"label", spec.label},
               {"type", type_name(spec.type)},
               {"default", value_json(spec.default_value)}};
  const auto bound = [&spec](double x) {
    return spec.type == ParamType::kInt ? Json(std::llround(x)) : Json(x);
  };
  if (spec.min > -kUnbounded) json["min"] = bound(spec.min);
  if (spec.max < kUnbounded) json["max"] = bound(spec.max);
  if (!spec.choices.empty()) json["choices"] = spec.choices;
  if (!spec.flag.empty()) json["flag"] = spec.flag;
  json["help"] = spec.help;
  return json;
}

}  // namespace lucida
