#include "foucault/signals/tables/lines.h"

#include <array>

#include "foucault/support/files.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault::testing {

TEST_CASE("a long file gives its lines with any line end, wherever its pieces are cut") {
  const std::string line_end = GENERATE("\n", "\r\n", "\r");
  std::string bytes = GENERATE("", "\ufeff");
  Random random(1);
  std::vector<std::string> written(20000);
  for (std::string& line : written) {
    // One line is longer than a piece.
    for (std::size_t count = &line == &written[9000] ? 100000 : random.below(60); count > 0; --count)
      line += std::array{"a", "µ", "Ω"}[random.below(3)];
    bytes += line + line_end;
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

TEST_CASE("a line without end is refused") {
  const ScratchFolder folder;
  write_file(folder / "t.csv", "a\n" + std::string(5 << 20, 'x'));
  Lines lines(folder / "t.csv");
  lines.next();
  CHECK(mentions(failure_of([&] { lines.next(); }), "t.csv:2: the line is over the limit"));
}

}  // namespace foucault::testing
