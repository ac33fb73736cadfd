#include "app/base/params.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

[[noreturn]] void reject(const ParamSpec& spec, std::string_view text) {
  const std::string name = spec.flag.empty() ? spec.key : spec.flag + " (" + spec.key + ")";
  throw UsageError(formatted("{} takes {}, not '{}'", name, accepted(spec), text));
}

bool is_valid(const ParamSpec& spec, const ParamValue& value) {
  if (value.index() != spec.default_value.index()) return false;
  const auto in_range = [&spec](double x) { return x >= spec.min && x <= spec.max; };
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return in_range(static_cast<double>(*whole));
  if (const auto* number = std::get_if<double>(&value)) return in_range(*number);
  if (const auto* v = std::get_if<vec3>(&value)) return in_range(v->x) && in_range(v->y) && in_range(v->z);
  return spec.type != ParamType::kChoice ||
         std::ranges::count(spec.choices, std::get<std::string>(value)) > 0;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::optional<ParamValue> parse_value(ParamType type, std::string_view text) {
  std::string word(trim(text));
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  switch (type) {
    case ParamType::kBool:
      if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
      if (word == "false" || word == "off" || word == "no" || word == "0") return false;
      return std::nullopt;
    case ParamType::kInt:
      return parse_number<std::int64_t>(text);
    case ParamType::kFloat:
      return parse_number<double>(text);
    case ParamType::kVec3:
    case ParamType::kColor:
      return parse_vec3(text);
    case ParamType::kChoice:
      return word;
    case ParamType::kText:
      break;
  }
  return std::string(text);
}

}  // namespace

std::string accepted(const ParamSpec& spec) {
  const std::string range = spec.max < ParamSpec{}.max
                                ? formatted(" from {:.15g} to {:.15g}", spec.min, spec.max)
                            : spec.min > ParamSpec{}.min ? formatted(" of at least {:.15g}", spec.min)
                                                         : "";
  switch (spec.type) {
    case ParamType::kBool:
      return "true or false";
    case ParamType::kInt:
      return "a whole number" + range;
    case ParamType::kFloat:
      return "a number" + range;
    case ParamType::kVec3:
    case ParamType::kColor:
      return "three comma-separated numbers" + range;
    case ParamType::kChoice: {
      std::string list;
      for (const std::string& choice : spec.choices) list += (list.empty() ? "one of " : ", ") + choice;
      return list;
    }
    case ParamType::kText:
      break;
  }
  return "text";
}

template <class T>
std::optional<T> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  T value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

template std::optional<int> parse_number(std::string_view);
template std::optional<double> parse_number(std::string_view);

std::optional<vec3> parse_vec3(std::string_view text) {
  vec3 result;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t end = axis < 2 ? text.find(',') : text.size();
    const std::optional<float> number = parse_number<float>(text.substr(0, end));
    if (!number || end == std::string_view::npos) return std::nullopt;
    result[axis] = *number;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return result;
}

ivec2 parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  ivec2 size{0};
  if (cross != std::string_view::npos) {
    size = {parse_number<int>(text.substr(0, cross)).value_or(0),
            parse_number<int>(text.substr(cross + 1)).value_or(0)};
  }
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > kLongestSide) {
    throw UsageError(formatted("a size is WIDTHxHEIGHT, each from 1 to {}, not '{}'", kLongestSide, text));
  }
  return size;
}

std::string to_text(const ParamValue& value) {
  return std::visit(
      []<class T>(const T& v) {
        if constexpr (std::is_same_v<T, vec3>) {
          return formatted("{},{},{}", v.x, v.y, v.z);
        } else {
          return formatted("{}", v);
        }
      },
      value);
}

Params::Params(std::vector<ParamSpec> specs)
    : specs_(std::make_shared<const std::vector<ParamSpec>>(std::move(specs))) {}

const ParamSpec& Params::spec(std::string_view key) const {
  const auto found = std::ranges::find(*specs_, key, &ParamSpec::key);
  if (found == specs_->end()) {
    throw UsageError(formatted("unknown parameter '{}': `lucida list` shows them all", key));
  }
  return *found;
}

const ParamValue& Params::value(std::string_view key) const {
  for (const Values* layer : {&user_, &file_}) {
    if (const auto found = layer->find(key); found != layer->end()) return found->second;
  }
  return spec(key).default_value;
}

int Params::get_choice(std::string_view key) const {
  const std::vector<std::string>& choices = spec(key).choices;
  return static_cast<int>(std::ranges::find(choices, get_text(key)) - choices.begin());
}

void Params::store(Values& layer, std::string_view key, ParamValue value) const {
  const ParamSpec& declared = spec(key);
  if (!is_valid(declared, value)) reject(declared, to_text(value));
  layer.insert_or_assign(declared.key, std::move(value));
}

void Params::set(std::string_view key, ParamValue value) { store(user_, key, std::move(value)); }

void Params::set_from_file(std::string_view key, ParamValue value) { store(file_, key, std::move(value)); }

void Params::set_default(std::string_view key, ParamValue value) {
  if (!is_valid(spec(key), value)) reject(spec(key), to_text(value));
  std::vector<ParamSpec> specs = *specs_;
  std::ranges::find(specs, key, &ParamSpec::key)->default_value = std::move(value);
  specs_ = std::make_shared<const std::vector<ParamSpec>>(std::move(specs));
}

void Params::parse(std::string_view key, std::string_view text) {
  const std::optional<ParamValue> parsed = parse_value(spec(key).type, text);
  if (!parsed || !is_valid(spec(key), *parsed)) reject(spec(key), text);
  set(key, *parsed);
}

void Params::assign(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw UsageError(formatted("expected KEY=VALUE, not '{}'", assignment));
  parse(trim(assignment.substr(0, equals)), assignment.substr(equals + 1));
}

void Params::reset(std::string_view key) { user_.erase(spec(key).key); }

void Params::reset_group(std::string_view prefix) {
  std::erase_if(user_, [prefix](const auto& entry) { return entry.first.starts_with(prefix); });
}

Invalidates Params::changes_since(const Params& before) const {
  Invalidates most = Invalidates::kNothing;
  const auto compare = [&](const std::string& key) {
    if (value(key) != before.value(key)) most = std::max(most, spec(key).invalidates);
  };
  for (const Values* layer : {&user_, &file_, &before.user_, &before.file_}) {
    for (const auto& [key, ignored] : *layer) compare(key);
  }
  if (specs_ != before.specs_) {
    for (const ParamSpec& declared : *specs_) compare(declared.key);
  }
  return most;
}

}  // namespace lucida
