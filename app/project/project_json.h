// The values of a project's JSON: read with errors that say where they are, and written exactly.
#pragma once

#include <functional>
#include <optional>

#include <nlohmann/json.hpp>

#include "app/base/field.h"
#include "app/project/file_index.h"

namespace lucida::project {

using OrderedJson = nlohmann::ordered_json;

/// Short, on one line, and free of terminal escapes.
std::string json_excerpt(const nlohmann::json& json);

/// A value and where it is. Taking a member removes it, so the members that are left are the unknown ones.
struct JsonValue {
  nlohmann::json json;
  std::string place;

  /// Refuses deep nesting too, and a key that is given twice.
  static JsonValue parse(std::string_view text);

  [[noreturn]] void fail(std::string_view wanted) const;
  std::optional<JsonValue> take(const std::string& key);
  JsonValue require(const std::string& key);
  /// Calls `read` on each element of a list, if there is one.
  void each(const std::string& key, const std::function<void(JsonValue&)>& read);

  bool is_whole(double min, double max) const;
  u32 index() const;
  bool boolean() const;
  /// A string, or a list of bytes for text that is not UTF-8.
  std::string text() const;
  /// Of any finite numbers.
  glm::dvec3 point() const;
  ParamValue value(const ParamSpec& spec) const;
  /// The position of its text among the choices.
  std::size_t choice(const std::vector<std::string>& choices) const;

  // These take members, which may be missing.

  bool take_flag(const std::string& key);
  u32 take_index(const std::string& key, u32 otherwise = 0);
  std::string take_text(const std::string& key);
  /// The name under `key`, which is required, and its occurrence and position.
  Reference take_reference(const std::string& key);

  template <class T>
  Changes take_changes(const Fields<T>& fields) {
    Changes found;
    for (const Field<T>& field : fields) {
      if (const std::optional<JsonValue> member = take(field.spec.key))
        found[field.spec.key] = member->value(field.spec);
    }
    return found;
  }
};

/// Collects the members that nothing took.
class UnknownKeys {
 public:
  void note(const JsonValue& value);
  std::vector<std::string> warnings() const;

 private:
  std::vector<std::string> lines_;
  std::size_t count_ = 0;
};

/// What a camera parameter is called in a view.
inline std::string view_key(const ParamSpec& spec) { return spec.key.substr(spec.key.find('.') + 1); }

/// JSON strings hold only UTF-8, but names of files, and in them, may be any bytes.
OrderedJson text_json(const std::string& text);
OrderedJson exact_json(const ParamValue& value);
OrderedJson changes_json(const Changes& changes, OrderedJson json = OrderedJson::object());
/// As JsonValue::take_reference() reads it.
OrderedJson reference_json(const char* key, const Reference& reference);

}  // namespace lucida::project
