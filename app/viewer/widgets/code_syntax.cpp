#include "app/viewer/widgets/code_syntax.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

namespace lucida::viewer {
namespace {

bool is_digit(unsigned char byte) { return std::isdigit(byte) != 0; }
bool in_name(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

Syntax kind_of_name(std::string_view name) {
  static const std::set<std::string_view> keywords = {"alignas",     "asm",
                                                      "break",       "case",
                                                      "class",       "const",
                                                      "constexpr",   "continue",
                                                      "decltype",    "default",
                                                      "delete",      "do",
                                                      "else",        "enum",
                                                      "extern",      "false",
                                                      "for",         "if",
                                                      "inline",      "namespace",
                                                      "new",         "nullptr",
                                                      "operator",    "private",
                                                      "public",      "reinterpret_cast",
                                                      "return",      "sizeof",
                                                      "static",      "static_assert",
                                                      "static_cast", "struct",
                                                      "switch",      "template",
                                                      "this",        "throw",
                                                      "true",        "typedef",
                                                      "typename",    "union",
                                                      "using",       "volatile",
                                                      "while"};
  static const std::set<std::string_view> types = {"auto", "bool",  "char", "dim",      "double", "float",
                                                   "int",  "ivec",  "long", "short",    "signed", "size_t",
                                                   "u",    "uchar", "uint", "unsigned", "vec",    "void"};
  static const std::set<std::string_view> built_in = {"blockDim", "blockIdx", "gridDim", "threadIdx",
                                                      "warpSize"};
  if (keywords.contains(name)) return Syntax::kKeyword;
  // Without its digits, float4 is float and u32 is u.
  if (name != "u" && name != "dim" && types.contains(name.substr(0, name.find_last_not_of("123468") + 1)))
    return Syntax::kType;
  const bool cuda = name.starts_with("__") || name.starts_with("atomic") || built_in.contains(name);
  return cuda ? Syntax::kCuda : Syntax::kPlain;
}

/// The length and kind of what `rest` starts with, outside a block comment.
std::pair<std::size_t, Syntax> next_token(std::string_view rest, bool starts_line) {
  const auto run = [rest](std::size_t end, auto goes_on) {
    while (end < rest.size() && goes_on(end)) ++end;
    return end;
  };
  const auto name_from = [&](std::size_t first) {
    return run(first, [&](auto i) { return in_name(rest[i]); });
  };
  if (rest.starts_with("//"))
    return {rest.size(), rest.starts_with("// @") ? Syntax::kDirective : Syntax::kComment};
  if (starts_line && (rest[0] == '#' || rest[0] == '.')) return {name_from(1), Syntax::kDirective};
  if (rest[0] == '"' || rest[0] == '\'') {
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
    return {std::min(end + 1, rest.size()), Syntax::kString};
  }
  if (is_digit(rest[0])) {
    const auto in_number = [&](std::size_t i) {
      const bool exponent =
          (rest[i] == '-' || rest[i] == '+') && std::string_view("eEpP").find(rest[i - 1]) < 4;
      return in_name(rest[i]) || rest[i] == '.' || rest[i] == '\'' || exponent;
    };
    return {run(1, in_number), Syntax::kNumber};
  }
  if (!in_name(rest[0])) return {1, Syntax::kPlain};
  return {name_from(1), kind_of_name(rest.substr(0, name_from(1)))};
}

}  // namespace

std::vector<Syntax> classify_line(std::string_view line, bool& in_comment) {
  std::vector<Syntax> kinds;
  kinds.reserve(line.size());
  const std::size_t margin = line.find_first_not_of(" \t");
  while (kinds.size() < line.size()) {
    const std::string_view rest = line.substr(kinds.size());
    if (in_comment || rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", in_comment ? 0 : 2);
      in_comment = end == std::string_view::npos;
      kinds.insert(kinds.end(), in_comment ? rest.size() : end + 2, Syntax::kComment);
    } else {
      const auto [length, kind] = next_token(rest, kinds.size() == margin);
      kinds.insert(kinds.end(), length, kind);
    }
  }
  return kinds;
}

}  // namespace lucida::viewer
