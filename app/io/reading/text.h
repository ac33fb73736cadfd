// Lines, words and numbers in the text formats.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "app/io/reading/loading.h"

namespace lucida::io {

/// How many lines or rows a reader takes between two reports of progress.
constexpr u64 kRowsPerReport = 4096;

/// The file as UTF-8 without a byte order mark. UTF-16 is converted in place.
std::string_view as_utf8(Bytes& file);

/// Removes the first word from `text` and returns it; empty when there is none.
std::string_view take_word(std::string_view& text);
/// A finite number, written with a decimal point or comma, that fills the whole word.
std::optional<double> to_number(std::string_view word);
/// The shortest spelling of the nearest float.
std::string to_text(double number);

/// Steps through the lines that are not blank, whichever way they end.
class Lines {
 public:
  /// Reports to `loading`, if there is one, how much of the text has been parsed.
  explicit Lines(std::string_view text, Loading* loading = nullptr)
      : rest_(text), size_(text.size()), loading_(loading) {}

  /// The next line, stripped; empty at the end.
  std::string_view next();
  /// What follows the last line and its line end.
  std::string_view rest() const { return rest_; }
  /// Throws an Error that gives the number of the last line.
  [[noreturn]] void fail(const std::string& problem) const;
  /// The word as a number, or fail().
  double number(std::string_view word) const;

 private:
  std::string_view rest_;
  std::size_t size_;
  Loading* loading_;
  std::size_t number_ = 0;
};

}  // namespace lucida::io
