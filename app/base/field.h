// The fields of a plain struct, each declared once. Its widget, flag, JSON key, validation and reference page
// come from that.
#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <map>
#include <type_traits>

#include "app/base/param_spec.h"

namespace lucida {

template <class T>
struct Field {
  ParamSpec spec;
  std::function<ParamValue(const T&)> get;
  std::function<void(T&, const ParamValue&)> set;
  /// Whether it has any effect on this item.
  std::function<bool(const T&)> applies = [](const T&) { return true; };
  /// The heading that it is listed under; empty for those that are always shown.
  std::string_view group;
  /// The pointer to a member that it was declared with, if it was.
  std::any member;
};

template <class T>
using Fields = std::vector<Field<T>>;

/// A member's value as widgets and files hold it. An enumeration's `choices` are in its own order, and an
/// integer's are its digits.
template <class V>
ParamValue to_value(const std::vector<std::string>& choices, const V& value) {
  if constexpr (std::is_enum_v<V>) {
    return choices.at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_same_v<V, float>) {
    return shortest_decimal(value);
  } else if constexpr (std::is_integral_v<V> && !std::is_same_v<V, bool>) {
    return choices.empty() ? ParamValue(static_cast<std::int64_t>(value)) : std::to_string(value);
  } else {
    return value;
  }
}

/// The inverse of to_value().
template <class V>
V from_value(const std::vector<std::string>& choices, const ParamValue& value) {
  if constexpr (std::is_enum_v<V>) {
    return static_cast<V>(std::find(choices.begin(), choices.end(), std::get<std::string>(value)) -
                          choices.begin());
  } else if constexpr (std::is_same_v<V, float>) {
    return static_cast<float>(std::get<double>(value));
  } else if constexpr (std::is_integral_v<V> && !std::is_same_v<V, bool>) {
    return static_cast<V>(choices.empty() ? std::get<std::int64_t>(value)
                                          : std::stoll(std::get<std::string>(value)));
  } else {
    return std::get<V>(value);
  }
}

/// Declares the fields of a T, whose defaults are those of T{}. `member` is a pointer to one, or a function
/// that returns a reference to it.
template <class T>
class Declarations {
 public:
  Fields<T> take() { return std::move(fields_); }
  /// For the fields that follow.
  void group(std::string_view name) { group_ = name; }

  Declarations& add(ParamSpec spec, decltype(Field<T>::get) get, decltype(Field<T>::set) set) {
    spec.default_value = get(T{});
    spec.logarithmic = spec.min >= 0 && ((spec.type == ParamType::kFloat && spec.max >= 1e4) ||
                                         (spec.type == ParamType::kInt && spec.max > 256));
    fields_.push_back(
        {.spec = std::move(spec), .get = std::move(get), .set = std::move(set), .group = group_});
    return *this;
  }

  /// A whole number, if the member is one.
  template <class Member>
  Declarations& number(Member member, const char* key, const char* label, double min, double max,
                       const char* help) {
    const ParamType type = std::is_integral_v<Value<Member>> ? ParamType::kInt : ParamType::kFloat;
    return plain(member, make_spec(type, key, label, help, min, max));
  }

  template <class Member>
  Declarations& vector(Member member, const char* key, const char* label, double min, double max,
                       const char* help) {
    return plain(member, make_spec(ParamType::kVec3, key, label, help, min, max));
  }

  /// Linear Rec. 709.
  Declarations& color(vec3 T::* member, const char* key, const char* label, const char* help,
                      double max = 1) {
    return plain(member, make_spec(ParamType::kColor, key, label, help, 0, max));
  }

  Declarations& toggle(bool T::* member, const char* key, const char* label, const char* help) {
    return plain(member, make_spec(ParamType::kBool, key, label, help));
  }

  Declarations& text(std::string T::* member, const char* key, const char* label, const char* help) {
    return plain(member, make_spec(ParamType::kText, key, label, help));
  }

  /// Of an enumeration, an integer or a text: see to_value().
  template <class Member>
  Declarations& choice(Member member, const char* key, const char* label,
                       const std::vector<std::string>& choices, const char* help) {
    ParamSpec spec = make_spec(ParamType::kChoice, key, label, help);
    spec.choices = choices;
    return plain(member, std::move(spec));
  }

  // These are for the field just declared.

  Declarations& only_if(std::function<bool(const T&)> applies) {
    fields_.back().applies = std::move(applies);
    return *this;
  }
  Declarations& flag(const char* name) {
    fields_.back().spec.flag = name;
    return *this;
  }
  /// If a change makes more or less stale than the accumulation.
  Declarations& invalidates(Invalidates level) {
    fields_.back().spec.invalidates = level;
    return *this;
  }
  /// For a slider that its range would make logarithmic.
  Declarations& linear() {
    fields_.back().spec.logarithmic = false;
    return *this;
  }
  Declarations& suggest(std::vector<std::string> values) {
    fields_.back().spec.suggestions = std::move(values);
    return *this;
  }
  Declarations& path_if(bool (*is_path)(std::string_view)) {
    fields_.back().spec.is_path = is_path;
    return *this;
  }

 private:
  template <class Member>
  using Value = std::remove_cvref_t<std::invoke_result_t<Member, T&>>;

  template <class Member>
  Declarations& plain(Member member, ParamSpec spec) {
    const std::vector<std::string> choices = spec.choices;
    add(
        std::move(spec),
        [member, choices](const T& item) { return to_value(choices, std::invoke(member, item)); },
        [member, choices](T& item, const ParamValue& value) {
          std::invoke(member, item) = from_value<Value<Member>>(choices, value);
        });
    if constexpr (std::is_member_pointer_v<Member>) fields_.back().member = member;
    return *this;
  }

  Fields<T> fields_;
  std::string_view group_;
};

/// Values by key.
using Changes = std::map<std::string, ParamValue, std::less<>>;

template <class T>
T changed(T item, const std::vector<Field<T>>& fields, const Changes& changes) {
  for (const Field<T>& field : fields) {
    if (const auto found = changes.find(field.spec.key); found != changes.end())
      field.set(item, found->second);
  }
  return item;
}

/// The fields in which `item` differs from `base`.
template <class T>
Changes differences(const T& item, const T& base, const std::vector<Field<T>>& fields) {
  Changes changes;
  for (const Field<T>& field : fields) {
    if (ParamValue value = field.get(item); value != field.get(base))
      changes[field.spec.key] = std::move(value);
  }
  return changes;
}

template <class T>
T clamped(T item, const std::vector<Field<T>>& fields) {
  for (const Field<T>& field : fields) field.set(item, clamped(field.spec, field.get(item)));
  return item;
}

/// The most that is stale after going from `before` to `after`.
template <class T>
Invalidates invalidated(const T& before, const T& after, const Fields<T>& fields) {
  Invalidates most = Invalidates::kNothing;
  for (const Field<T>& field : fields) {
    if (field.spec.invalidates > most && field.get(before) != field.get(after)) most = field.spec.invalidates;
  }
  return most;
}

}  // namespace lucida
