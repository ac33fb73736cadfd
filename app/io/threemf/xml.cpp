#include "app/io/threemf/xml.h"

#include <charconv>
#include <memory>

#include <expat.h>

#include "app/base/text.h"
#include "app/base/wording.h"
#include "app/io/reading/text.h"

namespace lucida::io::threemf {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

std::optional<u32> to_index(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  u32 value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() && value != kNone ? std::optional(value)
                                                                                    : std::nullopt;
}

template <class T>
T converted(const Tag& tag, std::string_view attribute, const std::optional<T>& value) {
  if (!value) tag.fail(attribute, std::is_integral_v<T> ? "an index" : "a finite number");
  return *value;
}

template <class T>
std::vector<T> list_of(const Tag& tag, std::string_view attribute,
                       std::optional<T> (*convert)(std::string_view)) {
  std::vector<T> values;
  for (std::string_view rest = tag.text(attribute); !rest.empty();)
    values.push_back(converted(tag, attribute, convert(take_word(rest))));
  return values;
}

class TagReader {
 public:
  TagReader(Loading& loading, const std::function<void(const Tag&)>& visit)
      : loading_(loading), visit_(visit) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  void read(std::string_view xml) {
    constexpr std::size_t kChunk = 1 << 18;
    for (std::size_t at = 0; at <= xml.size(); at += kChunk) {
      loading_.report(Loading::Stage::kParse, at, xml.size() + kChunk);
      const std::string_view chunk = xml.substr(at, kChunk);
      if (XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), chunk.size() < kChunk) ==
          XML_STATUS_OK)
        continue;
      if (failure_) std::rethrow_exception(failure_);
      throw Error(std::string("the XML is broken: ") + XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
  }

  u64 line() const { return XML_GetCurrentLineNumber(parser_.get()); }

 private:
  /// Exceptions must not pass through expat, which is C.
  template <class Work>
  static void guarded(void* data, const Work& work) {
    auto& self = *static_cast<TagReader*>(data);
    try {
      if (!self.failure_) work(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_start(void* data, const char* name, const char** attributes) {
    guarded(data, [&](TagReader& self) {
      if (self.open_.size() > 16) self.loading_.check_depth(self.open_.size(), "the elements");
      self.visit_({local_name(name), self.open_.back(), attributes});
      self.open_.emplace_back(local_name(name));
    });
  }

  static void on_end(void* data, const char* /*name*/) {
    guarded(data, [](TagReader& self) { self.open_.pop_back(); });
  }

  static void on_doctype(void* data, const char* /*name*/, const char* /*system*/, const char* /*id*/,
                         int /*subset*/) {
    guarded(data, [](TagReader& /*self*/) { throw Error("3MF allows no DOCTYPE"); });
  }

  Loading& loading_;
  const std::function<void(const Tag&)>& visit_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<std::string> open_{""};
  std::exception_ptr failure_;
};

}  // namespace

std::string_view Tag::text(std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == attribute) return stripped(pair[1]);
  }
  return {};
}

double Tag::number(std::string_view attribute, std::optional<double> fallback) const {
  const std::string_view word = text(attribute);
  return converted(*this, attribute, word.empty() ? fallback : to_number(word));
}

u32 Tag::index(std::string_view attribute, std::optional<u32> fallback) const {
  const std::string_view word = text(attribute);
  return converted(*this, attribute, word.empty() ? fallback : to_index(word));
}

std::vector<double> Tag::numbers(std::string_view attribute) const {
  return list_of(*this, attribute, to_number);
}

std::vector<u32> Tag::indices(std::string_view attribute) const {
  return list_of(*this, attribute, to_index);
}

void Tag::fail(std::string_view attribute, const char* expected) const {
  const std::string_view value = text(attribute);
  throw Error("the " + std::string(attribute) + " of <" + short_name(name) + "> should be " + expected +
              ", but is " + (value.empty() ? "missing" : in_quotes(value)));
}

void read_tags(const std::string& name, std::span<const u8> xml, Loading& loading,
               const std::function<void(const Tag&)>& visit) {
  TagReader reader(loading, visit);
  try {
    reader.read(as_text(xml));
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error(in_quotes(name) + ", line " + std::to_string(reader.line()) + ": " + error.what());
  }
}

}  // namespace lucida::io::threemf
