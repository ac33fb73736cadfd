// The values of parameters in three layers: the default gives way to the open file's, and that to the user's.
#pragma once

#include <array>
#include <map>
#include <stdexcept>

#include "app/base/field.h"

namespace lucida {

/// Stands for one parameter: a declared member of a group, which is a struct with a static fields().
class Param {
 public:
  /// `spec` lives as long as the program.
  explicit Param(const ParamSpec& spec) : spec_(&spec) {}
  template <class Group, class V>
  Param(V Group::* member) {  // NOLINT(google-explicit-constructor): a member is its parameter's name
    for (const Field<Group>& field : Group::fields()) {
      const auto* declared = std::any_cast<V Group::*>(&field.member);
      if (declared != nullptr && *declared == member) spec_ = &field.spec;
    }
    if (spec_ == nullptr) throw std::logic_error("a parameter is missing from its group's fields()");
  }

  const ParamSpec& operator*() const { return *spec_; }
  const ParamSpec* operator->() const { return spec_; }
  bool operator==(const Param&) const = default;
  bool operator<(const Param& other) const { return spec_->key < other.spec_->key; }

 private:
  const ParamSpec* spec_ = nullptr;
};

/// In the order of their declarations.
template <class... Groups>
std::vector<Param> params_of() {
  std::vector<Param> list;
  const auto append = [&list](const auto& fields) {
    for (const auto& field : fields) list.emplace_back(field.spec);
  };
  (append(Groups::fields()), ...);
  return list;
}

/// Holds only the values that were given, so it is cheap to copy. Setting a value that its declaration
/// refuses throws a UsageError, which names the key and what it accepts.
class Params {
 public:
  enum Layer { kDefault, kFile, kUser };
  using Values = std::map<Param, ParamValue>;

  /// A whole group, as its plain struct.
  template <class Group>
  Group get() const {
    Group group;
    for (const Field<Group>& field : Group::fields()) {
      if (const ParamValue* given = find(Param(field.spec), kUser)) field.set(group, *given);
    }
    return group;
  }

  template <class Group, class V>
  V operator[](V Group::* member) const {
    const Param param = member;
    return from_value<V>(param->choices, value(param));
  }

  template <class Group, class V>
  void set(V Group::* member, const std::type_identity_t<V>& value, Layer layer = kUser) {
    const Param param = member;
    set_value(param, to_value(param->choices, value), layer);
  }

  /// From the highest layer that has one, up to `top`; else the declared default.
  const ParamValue& value(Param param, Layer top = kUser) const;
  void set_value(Param param, ParamValue value, Layer layer = kUser);
  /// Makes the present value the user's, so that no file changes it.
  void pin(Param param) { set_value(param, value(param)); }

  bool is_set(Param param) const { return layers_[kUser].contains(param); }
  /// Drops the user's value.
  void reset(Param param) { layers_[kUser].erase(param); }
  template <class Group>
  void reset() {
    for (const Field<Group>& field : Group::fields()) reset(Param(field.spec));
  }
  const Values& values(Layer layer = kUser) const { return layers_[layer]; }
  void clear(Layer layer) { layers_[layer].clear(); }

  /// Compares the user's values alone: the rest follows from the declarations and the file.
  bool operator==(const Params& other) const { return layers_[kUser] == other.layers_[kUser]; }
  /// Those whose value() is not what it was.
  std::vector<Param> changed_since(const Params& before) const;
  /// The most that is stale after going from `before` to these values.
  Invalidates invalidated_since(const Params& before) const;

 private:
  const ParamValue* find(Param param, Layer top) const;

  std::array<Values, 3> layers_;
};

}  // namespace lucida
