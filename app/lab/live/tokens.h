// Cuts CUDA C++ into tokens, as far as finding a file's kernels, constants and comments needs.
#pragma once

#include <string_view>
#include <vector>

namespace lucida::lab::live {

/// A word, a number, a literal, a comment or one other character.
struct Token {
  /// Part of the text that was cut.
  std::string_view text;
  int line = 1;
  /// The braces that are open around it.
  int depth = 0;
};

struct Tokens {
  std::vector<Token> code;
  /// Those that begin with two slashes, without them.
  std::vector<Token> comments;
};

Tokens tokenize(std::string_view text);
bool is_word_character(char c);

}  // namespace lucida::lab::live
