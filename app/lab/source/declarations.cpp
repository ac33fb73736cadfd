#include "app/lab/source/declarations.h"

#include <algorithm>
#include <string>

#include "app/lab/live/tokens.h"
#include "embedded/lab_sources.h"

namespace lucida::lab {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

/// Words and signs, without comments and literals. "->" and "::" are one sign each.
std::vector<std::string_view> tokens_of(std::string_view code) {
  std::vector<std::string_view> tokens;
  const live::Tokens all = live::tokenize(code);
  for (const live::Token& token : all.code) {
    if (token.text[0] == '"' || token.text[0] == '\'') continue;
    const std::string_view joined(tokens.empty() ? token.text.begin() : tokens.back().begin(),
                                  token.text.end());
    if (joined == "->" || joined == "::") {
      tokens.back() = joined;
    } else {
      tokens.push_back(token.text);
    }
  }
  return tokens;
}

/// Its name stands before the first bracket, equals sign or semicolon after any template header.
Declaration named(const Excerpt& excerpt) {
  std::vector<std::string_view> tokens = tokens_of(excerpt.text);
  auto at = tokens.begin();
  if (*at == "template") {
    for (int depth = 0; *at != ">" || --depth > 0; ++at) depth += *at == "<" ? 1 : 0;
  }
  const auto ends_name = [](std::string_view token) { return token.find_first_of("([{=;") == 0; };
  at = std::find_if(at, tokens.end(), ends_name);
  while (at[-1] == "alignas" || at[-1] == "__launch_bounds__")
    at = std::find_if(at + 1, tokens.end(), ends_name);
  const bool prototype = *at == "(" && tokens.back() == ";";
  if (prototype || at[-2] == "~") return {};
  return {excerpt, at[-1], at[-2] == "::" ? at[-3] : ""};
}

std::string_view text_of(std::string_view file) {
  const auto* found = std::ranges::find(lab_sources, file, [](const auto& source) { return source.first; });
  return found != std::end(lab_sources) ? found->second : "";
}

/// The file, and the embedded ones that it includes.
std::vector<std::string_view> with_includes(std::string_view file) {
  constexpr std::string_view kInclude = "#include \"";
  std::vector<std::string_view> files = {file};
  for (std::size_t i = 0; i < files.size(); ++i) {
    const std::string_view text = text_of(files[i]);
    for (std::size_t at = text.find(kInclude); at != kNowhere; at = text.find(kInclude, at)) {
      at += kInclude.size();
      const std::string_view header = text.substr(at, text.find('"', at) - at);
      if (std::ranges::count(files, header) == 0) files.push_back(header);
    }
  }
  return files;
}

}  // namespace

std::vector<std::string_view> Excerpt::lines() const {
  std::vector<std::string_view> list;
  for (std::string_view rest = text; !rest.empty();) {
    list.push_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(list.back().size() + 1, rest.size()));
  }
  return list;
}

Excerpt Excerpt::part(std::size_t first, std::size_t last) const {
  const auto line_start = [this](std::size_t at) { return at == 0 ? 0 : text.rfind('\n', at - 1) + 1; };
  first = line_start(first);
  while (first > 0 && text.substr(text.find_first_not_of(' ', line_start(first - 1))).starts_with("//"))
    first = line_start(first - 1);
  return {file, line + static_cast<int>(std::ranges::count(text.substr(0, first), '\n')),
          text.substr(first, text.find('\n', last) + 1 - first)};
}

std::vector<Declaration> declarations_of(std::string_view file, std::string_view text) {
  const Excerpt whole{file, 1, text};
  std::vector<Declaration> list;
  std::size_t first = kNowhere;
  int depth = 0;
  for (const std::string_view line : whole.lines()) {
    const std::vector<std::string_view> tokens = tokens_of(line);
    if (tokens.empty() || tokens[0] == "#") continue;
    if (first == kNowhere && (tokens[0] == "namespace" || tokens[0] == "}")) continue;
    const std::size_t at = line.data() - text.data();
    first = std::min(first, at);
    depth += static_cast<int>(std::ranges::count(tokens, "{") - std::ranges::count(tokens, "}"));
    if (depth > 0 || (tokens.back() != ";" && tokens.back() != "}")) continue;
    if (const Declaration found = named(whole.part(first, at)); !found.name.empty()) list.push_back(found);
    first = kNowhere;
  }
  return list;
}

std::span<const Declaration> lab_declarations() {
  static const std::vector<Declaration> all = [] {
    std::vector<Declaration> list;
    for (const auto& [file, text] : lab_sources)
      std::ranges::copy(declarations_of(file, text), std::back_inserter(list));
    return list;
  }();
  return all;
}

std::vector<std::string_view> names_in(std::string_view code) {
  std::vector<std::string_view> names;
  std::string_view before;
  for (const std::string_view token : tokens_of(code)) {
    if (live::is_word_character(token[0]) && before != "." && before != "->" && before != "::")
      names.push_back(token);
    before = token;
  }
  return names;
}

std::vector<const Declaration*> used_by(const Excerpt& excerpt) {
  const std::vector<std::string_view> files = with_includes(excerpt.file);
  // A function of another file is within reach if one of these headers has its prototype.
  const auto in_reach = [&files](const Declaration& declaration) {
    return std::ranges::any_of(files, [&](std::string_view file) {
      return file == declaration.file ||
             (file.ends_with(".h") &&
              text_of(file).find(" " + std::string(declaration.name) + "(const Device") != kNowhere);
    });
  };
  std::vector<const Declaration*> used;
  for (const std::string_view name : names_in(excerpt.text)) {
    for (const Declaration& declaration : lab_declarations()) {
      // Nothing can use what comes after it in its own file.
      const bool later = declaration.file == excerpt.file && declaration.line >= excerpt.line;
      if (declaration.name == name && declaration.owner.empty() && !later && in_reach(declaration) &&
          std::ranges::count(used, &declaration) == 0)
        used.push_back(&declaration);
    }
  }
  return used;
}

}  // namespace lucida::lab
