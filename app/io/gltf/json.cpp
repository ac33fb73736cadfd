#include "app/io/gltf/json.h"

#include <nlohmann/json.hpp>

#include "app/base/wording.h"
#include "kernels/core/error.h"

namespace lucida::io::gltf {

Json::Json(const nlohmann::json* value, std::string place)
    : value_(value != nullptr && !value->is_null() ? value : nullptr), place_(std::move(place)) {}

Json Json::parse(std::string_view text, std::shared_ptr<const nlohmann::json>& owner) {
  try {
    owner = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
  } catch (const nlohmann::json::exception& error) {
    // The library's message opens with its own error code, and ends with a quote of any length.
    std::string_view message = error.what();
    message.remove_prefix(message.find("] ") + 2);
    throw Error("not valid UTF-8 JSON: " + short_name(message.substr(0, message.find("; last read"))));
  }
  if (!owner->is_object()) throw Error("not a glTF file: its JSON is not an object");
  return {owner.get(), ""};
}

void Json::fail(const std::string& problem) const { throw Error(place_ + " " + problem); }

Json Json::operator[](const std::string& key) const {
  std::string place = place_.empty() ? key : place_ + "." + key;
  if (!*this) return {nullptr, std::move(place)};
  if (!value_->is_object()) fail("should be an object");
  const auto member = value_->find(key);
  return {member == value_->end() ? nullptr : &*member, std::move(place)};
}

std::size_t Json::size() const {
  if (!*this) return 0;
  if (!value_->is_array()) fail("should be an array");
  return value_->size();
}

Json Json::at(std::size_t index) const {
  Json element(index < size() ? &(*value_)[index] : nullptr, place_ + "[" + std::to_string(index) + "]");
  // A null member counts as missing, but an element has no default to fall back on.
  if (index < size() && !element) element.fail("is null");
  return element;
}

std::vector<Json> Json::elements() const {
  std::vector<Json> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = at(i);
  return all;
}

u32 Json::index_in(const Json& array) const {
  const u64 index = integer();
  if (index >= array.size()) fail("names " + array.at(index).place() + ", which does not exist");
  return static_cast<u32>(index);
}

u64 Json::integer() const {
  if (!*this) fail("is missing");
  // This limit keeps sums and products of sizes far from overflow.
  constexpr double kMax = 0x1p40;
  const double value = number(0);
  if (value < 0 || value != std::floor(value)) fail("should be a whole number, 0 or more");
  if (value > kMax) fail("is too large");
  return static_cast<u64>(value);
}

double Json::number(double fallback) const {
  if (!*this) return fallback;
  if (!value_->is_number()) fail("should be a number");
  const auto value = value_->get<double>();
  if (std::abs(value) > std::numeric_limits<float>::max()) fail("is too large");
  return value;
}

bool Json::boolean(bool fallback) const {
  if (!*this) return fallback;
  if (!value_->is_boolean()) fail("should be true or false");
  return value_->get<bool>();
}

std::string Json::text(const std::string& fallback) const {
  if (long_text().size() > 256) fail("is too long");
  return *this ? std::string(long_text()) : fallback;
}

std::string Json::name(const std::string& fallback) const {
  return *this ? short_name(long_text()) : fallback;
}

std::string_view Json::long_text() const {
  if (!*this) return {};
  if (!value_->is_string()) fail("should be a string");
  return value_->get_ref<const std::string&>();
}

std::vector<float> Json::numbers() const {
  std::vector<float> all(size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<float>(at(i).number(0));
  return all;
}

std::string Json::fingerprint() const {
  // Writing JSON recurses, so nested values are left to their place, which is unique.
  if (!*this) return ";";
  const bool flat =
      std::all_of(value_->begin(), value_->end(), [](const auto& v) { return v.is_primitive(); });
  return (flat ? value_->dump() : place_) + ";";
}

u64 nesting_depth(std::string_view text) {
  std::int64_t depth = 0;
  std::int64_t deepest = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') deepest = std::max(deepest, ++depth);
    if (c == ']' || c == '}') --depth;
  }
  return deepest;
}

}  // namespace lucida::io::gltf
