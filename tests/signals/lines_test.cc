#include "foucault/signals/lines.h"

#include <array>

#include "foucault/support/files.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {

TEST_CASE("a long file gives its lines in any encoding, wherever its pieces are cut") {
  struct Spelling {
    std::string mark, letter, micro, omega, line_end;
  };
  using namespace std::string_literals;
  const Spelling spelling = GENERATE(
      Spelling{"", "a", "µ", "Ω", "\n"}, Spelling{"\xef\xbb\xbf", "a", "µ", "Ω", "\r\n"},
      Spelling{"", "a", "\xb5", "", "\r"}, Spelling{"\xff\xfe", "a\0"s, "\xb5\0"s, "\xa9\x03", "\r\0\n\0"s},
      Spelling{"\xfe\xff", "\0a"s, "\0\xb5"s, "\x03\xa9", "\0\n"s});
  Random random(1);
  std::string bytes = spelling.mark;
  std::vector<std::string> written(20000);
  for (std::string& line : written) {
    // The start is plain ASCII, and one line is longer than a piece.
    const std::size_t place = &line - written.data();
    for (std::size_t count = place == 9000 ? 100000 : random.below(60); count > 0; --count) {
      const std::size_t kind = place < 4000 ? 0 : random.below(spelling.omega.empty() ? 2 : 3);
      line += std::array{"a", "µ", "Ω"}[kind];
      bytes += std::array{spelling.letter, spelling.micro, spelling.omega}[kind];
    }
    bytes += spelling.line_end;
  }
  const ScratchFolder folder;
  write_file(folder / "long.txt", bytes);
  Lines lines(folder / "long.txt");
  Lines left_behind = lines;
  for (Lines* walk : {&lines, &left_behind}) {
    std::vector<std::string> read;
    while (const auto line = walk->next()) read.emplace_back(*line);
    CHECK((read == written));
    CHECK(walk->number() == written.size());
  }
}

TEST_CASE("a last letter in Windows-1252 is not taken for cut UTF-8") {
  CHECK(Lines("t.csv", "caf\xe9").peek() == "café");
}

TEST_CASE("a line without end is refused") {
  const ScratchFolder folder;
  write_file(folder / "t.csv", "a\n" + std::string(5 << 20, 'x'));
  Lines lines(folder / "t.csv");
  lines.next();
  CHECK(mentions(failure_of([&] { lines.next(); }), "t.csv:2: the line is over the limit"));
}

}  // namespace foucault::testing
