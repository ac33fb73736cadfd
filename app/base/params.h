// Parameters, each declared once: its widget, flag, JSON field and validation all come from the declaration.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida {

/// What a change makes stale. Each level includes the ones before it.
enum class Invalidates {
  kNothing,
  /// How a frame is shown: the window alone deals with it.
  kDisplay,
  /// What a demo makes of the samples that it has.
  kPicture,
  kAccumulation,
  kScene
};

enum class ParamType { kBool, kInt, kFloat, kVec3, kColor, kChoice, kText };

using ParamValue = std::variant<bool, std::int64_t, double, vec3, std::string>;

struct ParamSpec {
  /// "group.name", as --set takes it.
  std::string key;
  std::string label;
  ParamType type = ParamType::kFloat;
  /// Holds the alternative that `type` stands for: write 8.0, not 8, for a float.
  ParamValue default_value;
  /// Inclusive range of a number, or of each component.
  double min = -1e30;
  double max = 1e30;
  /// Its slider is logarithmic.
  bool logarithmic = false;
  std::vector<std::string> choices;
  /// One sentence, with the unit.
  std::string help;
  Invalidates invalidates = Invalidates::kAccumulation;
  /// A command-line flag of its own, such as "--spp".
  std::string flag;
};

/// Values for a list of declarations. Cheap to copy. An unknown key or a bad value throws a UsageError that
/// names the key and what it accepts.
class Params {
 public:
  using Values = std::map<std::string, ParamValue, std::less<>>;

  Params() : Params(std::vector<ParamSpec>{}) {}
  explicit Params(std::vector<ParamSpec> specs);

  const std::vector<ParamSpec>& specs() const { return *specs_; }
  const ParamSpec& spec(std::string_view key) const;

  /// The user's value, else the file's, else the default.
  const ParamValue& value(std::string_view key) const;
  bool get_bool(std::string_view key) const { return std::get<bool>(value(key)); }
  std::int64_t get_int(std::string_view key) const { return std::get<std::int64_t>(value(key)); }
  double get_double(std::string_view key) const { return std::get<double>(value(key)); }
  float get_float(std::string_view key) const { return static_cast<float>(get_double(key)); }
  vec3 get_vec3(std::string_view key) const { return std::get<vec3>(value(key)); }
  const std::string& get_text(std::string_view key) const { return std::get<std::string>(value(key)); }
  /// The position of a choice's value in its list.
  int get_choice(std::string_view key) const;

  void set(std::string_view key, ParamValue value);
  /// Sets a value as it is typed on the command line.
  void parse(std::string_view key, std::string_view text);
  /// Parses "KEY=VALUE".
  void assign(std::string_view assignment);
  bool is_set(std::string_view key) const { return user_.contains(key); }
  /// Drops the user's value.
  void reset(std::string_view key);
  /// Drops the user's values whose keys start so.
  void reset_group(std::string_view prefix);
  /// All that the user has set, by key.
  const Values& user_values() const { return user_; }

  /// Sets what the open file says, which ranks between the default and the user's value.
  void set_from_file(std::string_view key, ParamValue value);
  void clear_file_values() { file_.clear(); }
  /// Changes the declared default, here and in later copies. References to specs do not outlive it.
  void set_default(std::string_view key, ParamValue value);

  /// Compares the user's values alone: the rest follows from the declarations and the file.
  bool operator==(const Params& other) const { return user_ == other.user_; }

  /// The most that is stale after going from `before`, which declares the same keys, to these values.
  Invalidates changes_since(const Params& before) const;

 private:
  void store(Values& layer, std::string_view key, ParamValue value) const;

  std::shared_ptr<const std::vector<ParamSpec>> specs_;
  Values file_;
  Values user_;
};

/// A value as Params::parse() reads it.
std::string to_text(const ParamValue& value);
/// What a parameter takes, in words: "a whole number from 1 to 64".
std::string accepted(const ParamSpec& spec);
/// Reads an int or a double that, but for spaces, fills the text.
template <class T>
std::optional<T> parse_number(std::string_view text);
/// Reads "X,Y,Z".
std::optional<vec3> parse_vec3(std::string_view text);

/// Of a picture that Lucida renders, in pixels.
constexpr int kLongestSide = 16384;
/// Reads "WIDTHxHEIGHT". Throws a UsageError unless it is a picture's size.
ivec2 parse_size(std::string_view text);

}  // namespace lucida
