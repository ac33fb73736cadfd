// The code editor's text and colours, without ImGui.
#include "app/viewer/widgets/code_buffer.h"

#include <random>

#include <gmock/gmock.h>

#include "app/viewer/widgets/code_syntax.h"

namespace lucida::viewer {
namespace {

using Motion = CodeBuffer::Motion;

/// In these texts | is the cursor, and ^ the other end of a selection.
CodeBuffer buffer_of(std::string text) {
  std::size_t anchor = text.find('^');
  if (anchor != std::string::npos) text.erase(anchor, 1);
  const std::size_t cursor = text.find('|');
  text.erase(cursor, 1);
  if (anchor == std::string::npos) anchor = cursor;
  CodeBuffer buffer;
  buffer.set_text(text);
  buffer.move_to(anchor);
  buffer.move_to(cursor, true);
  return buffer;
}

std::string shown(const CodeBuffer& buffer) {
  return std::string(buffer.text()).insert(buffer.cursor(), "|");
}

template <class... Parameters, class... Arguments>
std::string after(const char* text, void (CodeBuffer::*action)(Parameters...), Arguments... arguments) {
  CodeBuffer buffer = buffer_of(text);
  (buffer.*action)(arguments...);
  return shown(buffer);
}

TEST(CodeBuffer, MovesByCharactersWordsAndLines) {
  const auto move = [](const char* text, Motion motion) {
    return after(text, &CodeBuffer::move, motion, false);
  };
  EXPECT_EQ(move("a|αb", Motion::kRight), "aα|b");
  EXPECT_EQ(move("a\r\n|b", Motion::kLeft), "a|\r\nb");
  EXPECT_EQ(move("a|\r\nb", Motion::kRight), "a\r\n|b");
  EXPECT_EQ(move("a^bc|d", Motion::kLeft), "a|bcd");
  EXPECT_EQ(move("sum| += in_1[i]", Motion::kWordRight), "sum +=| in_1[i]");
  EXPECT_EQ(move("sum += in_1  |[i]", Motion::kWordLeft), "sum += |in_1  [i]");
  EXPECT_EQ(move("  ab|", Motion::kLineStart), "  |ab");
  EXPECT_EQ(move("  |ab", Motion::kLineStart), "|  ab");
  EXPECT_EQ(move("\ufeffx|", Motion::kTextStart), "\ufeff|x");

  CodeBuffer buffer = buffer_of("01234|5\nab\n\txyz");
  buffer.move_lines(1);
  EXPECT_EQ(shown(buffer), "012345\nab|\n\txyz");
  buffer.move_lines(1);
  EXPECT_EQ(shown(buffer), "012345\nab\n\tx|yz");
  buffer.select_word();
  EXPECT_EQ(buffer.selection(), "xyz");
}

TEST(CodeBuffer, IndentsAsTheFileDoes) {
  EXPECT_EQ(after("  a;|", &CodeBuffer::new_line), "  a;\n  |");
  EXPECT_EQ(after("x\r\n\tf() {|}", &CodeBuffer::new_line), "x\r\n\tf() {\r\n\t\t|\r\n\t}");
  EXPECT_EQ(after("{\n    |", &CodeBuffer::type, "}"), "{\n  }|");
  EXPECT_EQ(after("a|b", &CodeBuffer::indent), "a |b");
  EXPECT_EQ(after("^a\n\nb\n|c", &CodeBuffer::indent), "  a\n\n  b\n|c");
  EXPECT_EQ(after(" ^a\r\n    b|c", &CodeBuffer::unindent), "a\r\n  b|c");
  EXPECT_EQ(after("  ^a\n    b|", &CodeBuffer::toggle_comment), "  // a\n  //   b|");
  EXPECT_EQ(after("  // a|b", &CodeBuffer::toggle_comment), "  a|b");
  EXPECT_EQ(after("a\r\n|", &CodeBuffer::paste, "b\nc\r\n"), "a\r\nb\r\nc\r\n|");
}

TEST(CodeBuffer, UndoesAWordOrARunOfErasingOrAReplacedTextAtATime) {
  CodeBuffer buffer = buffer_of("|");
  for (const char letter : std::string_view("int sum")) buffer.type({&letter, 1});
  for (int i = 0; i < 2; ++i) buffer.erase(Motion::kLeft);
  buffer.set_text("from disk");
  EXPECT_EQ(shown(buffer), "from |disk");
  for (const char* expected : {"int s|", "int sum|", "int|", "|"}) {
    buffer.undo();
    EXPECT_EQ(shown(buffer), expected);
  }
  CodeBuffer opened = buffer_of("first|");
  opened.undo();
  EXPECT_EQ(opened.text(), "first");
}

TEST(CodeBuffer, KeepsEveryByteThatIsNotEditedAndUndoesAnyHistory) {
  const std::vector<std::string> pieces = {"a",  "_x",   " ",        "\t",   "\n",     "\r\n",
                                           "\r", "{",    "}",        "//",   "é",      "語",
                                           "😀", "\xff", "\xe8\xaa", "\x9e", "\ufeff", std::string(1, '\0')};
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto some_text = [&](std::size_t count) {
      std::string text;
      while (count-- > 0) text += pieces[random() % pieces.size()];
      return text;
    };
    const std::string original = some_text(1 + random() % 30);
    CodeBuffer buffer;
    buffer.set_text(original);
    ASSERT_EQ(buffer.text(), original);
    for (int step = 0; step < 40; ++step) {
      const auto motion = static_cast<Motion>(random() % 8);
      const bool extend = random() % 2 == 0;
      const std::string before = buffer.text();
      const std::string head = before.substr(0, buffer.selection_start());
      const std::string tail = before.substr(buffer.selection_end());
      const std::function<void()> actions[] = {
          [&] { buffer.move(motion, extend); },
          [&] { buffer.move_to(random() % (before.size() + 2), extend); },
          [&] { buffer.move_lines(static_cast<int>(random() % 5) - 2, extend); },
          [&] { extend ? buffer.select_word() : buffer.select_line(); },
          [&] {
            buffer.type("é");
            EXPECT_EQ(buffer.text(), std::string(head).append("é").append(tail));
          },
          [&] { buffer.type("}"); },
          [&] { buffer.paste(some_text(3)); },
          [&] { buffer.new_line(); },
          [&] { buffer.erase(motion); },
          [&] { extend ? buffer.indent() : buffer.unindent(); },
          [&] { buffer.toggle_comment(); },
          [&] { buffer.set_text(some_text(9)); },
          [&] { buffer.undo(); }};
      const std::size_t action = random() % std::size(actions);
      actions[action]();
      ASSERT_TRUE(action > 3 || buffer.text() == before);
      ASSERT_LE(buffer.selection_end(), buffer.text().size());
      ASSERT_EQ(buffer.line_count(), std::ranges::count(buffer.text(), '\n') + 1);
      const std::size_t cursor = buffer.cursor();
      ASSERT_EQ(buffer.place_at(buffer.line_of(cursor), static_cast<float>(buffer.column_of(cursor))),
                cursor);
    }
    buffer.type("z");
    const std::string edited = buffer.text();
    for (int step = 0; step < 50; ++step) buffer.undo();
    ASSERT_EQ(buffer.text(), original);
    for (int step = 0; step < 50; ++step) buffer.redo();
    ASSERT_EQ(buffer.text(), edited);
  }
}

TEST(CodeSyntax, TellsCodeFromCommentsAndStrings) {
  bool in_comment = false;
  const auto kinds = [&in_comment](std::string_view line) {
    std::string letters;
    for (const Syntax kind : classify_line(line, in_comment)) letters += ".ktcns/#"[static_cast<int>(kind)];
    return letters;
  };
  EXPECT_EQ(kinds("__device__ float4 f(u32 u) // if"), "cccccccccc.tttttt...ttt..../////");
  EXPECT_EQ(kinds(R"(if (1.5e-3F) p("\"/*");)"), "kk..nnnnnnn....ssssss..");
  EXPECT_EQ(kinds("#pragma x1 /*/ for"), "#######....///////");
  EXPECT_EQ(kinds("for */ for"), "//////.kkk");
  EXPECT_EQ(kinds("// @block 32"), "############");
}

}  // namespace
}  // namespace lucida::viewer
