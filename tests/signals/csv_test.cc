#include "foucault/signals/storage/csv.h"

#include <fmt/core.h>

#include <bit>
#include <cstring>

#include "foucault/signals/known.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault {
namespace {

using namespace testing;

const std::string csv_header = "case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im";

Signals parse_csv(const std::string& bytes) { return parse_signal_csv(Lines("t.csv", bytes)); }

double any_double(Random& random) {
  const double value = std::bit_cast<double>(random.bits());
  return std::isfinite(value) ? value : 1.25;
}

std::string any_text(Random& random) {
  const std::vector<std::string> parts{"a", "=", "+",  "-",  "@", "'", "\"", ",",
                                       ";", " ", "\t", "\n", "#", "1", "µ",  "%"};
  std::string text;
  for (std::size_t count = 1 + random.below(5); count > 0; --count) text += parts[random.below(parts.size())];
  return text;
}

Signals any_signals(Random& random) {
  Signals signals{.frequencies_hz = {random.uniform(1, 2), 1e6},
                  .x_mm = {-1.25, 0.1, 0.3},
                  .channels = channels_called({"a.Z", any_text(random)})};
  if (random.below(2) == 0) signals.z_mm = {0, 1, 1};
  if (random.below(2) == 0) signals.history = {"=imported \"a,b\"", "corrected"};
  for (int i = 0; i < 3; ++i)
    signals.cases.push_back({any_text(random) + std::to_string(i),
                             any_text(random),
                             i == 1 ? "" : any_text(random),
                             i == 2,
                             {{"defects.0.depth_mm", any_double(random)}, {"x_mm", 1.125}}});
  for (std::size_t i = 0; i < 3 * signals.values_per_case(); ++i) {
    signals.base.push_back(i % 5 == 0 ? not_read : Complex(any_double(random), any_double(random)));
    signals.delta.emplace_back(any_double(random), random.normal());
  }
  return signals;
}

TEST_CASE("any signals round-trip through CSV bit for bit") {
  const ScratchFolder folder;
  for (int seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Signals written = any_signals(random);
    write_signal_csv(folder / "s.csv", written);
    INFO(read_file(folder / "s.csv", largest_text_file));
    const Signals read = read_signal_csv(folder / "s.csv");
    REQUIRE(read.cases == written.cases);
    REQUIRE(std::tie(read.frequencies_hz, read.x_mm, read.z_mm, read.channels, read.history, read.delta) ==
            std::tie(written.frequencies_hz, written.x_mm, written.z_mm, written.channels, written.history,
                     written.delta));
    REQUIRE(std::memcmp(read.base.data(), written.base.data(), read.base.size() * sizeof(Complex)) == 0);
  }
}

TEST_CASE("text that a spreadsheet would run is written as text") {
  const ScratchFolder folder;
  write_signal_csv(folder / "s.csv", {.cases = {{"=1+1", "@x"}},
                                      .frequencies_hz = {1},
                                      .x_mm = {-2},
                                      .channels = channels_called({"Z"}),
                                      .base = {not_read},
                                      .delta = {{-1, 2}}});
  CHECK(read_file(folder / "s.csv", largest_text_file) ==
        csv_header +
            ",label,format_version,origin,reference,quantity,unit,history\n'=1+1,1,-2,Z,,,-1,2,'@x,2,,none,Z,"
            ",\n");
}

TEST_CASE("re-saved signal tables read the same") {
  const std::string rows = "a,1000,0.5,c.Z,1.5,2,-0.25,1e-3,crack\na,1000,1,c.Z,1.5,2,0.125,0,crack\n";
  const std::string plain = csv_header + ",label\n" + rows;
  const std::string semicolons = replaced(plain, ",", ";");
  const std::string variant = GENERATE_COPY(
      "\xef\xbb\xbf" + plain, replaced(plain, "\n", "\r\n"), replaced(plain, "\n", "\r"),
      replaced(plain, "\n", ",\n,,,\n\n"), replaced(plain, ",", "\t"), replaced(plain, ",", ", "),
      replaced(replaced(semicolons, ".", ","), "c,Z", "c.Z"),
      "Scan of 2026, bay 3, 4\nsep=;\n\n" + semicolons, replaced(plain, "-0.25", "\u22120.25"),
      "CASE,Frequency (Hz),X Mm,Channel,Base Re,BASE_IM,delta_re,delta_im,Label\n,Hz,mm,,-,-,-,-\n" + rows,
      plain + plain);
  CAPTURE(variant);
  const Signals read = parse_csv(variant);
  CHECK(read.cases == std::vector<CaseInfo>{{"a", "crack"}});
  CHECK(read.x_mm == std::vector{0.5, 1.0});
  CHECK(read.delta == std::vector<Complex>{{-0.25, 1e-3}, {0.125, 0}});
}

TEST_CASE("the order of the rows changes nothing") {
  Random random(GENERATE(range(0, 20)));
  std::vector<std::string> rows(std::size_t{3} * 2 * 5 * 2);
  for (int i = 0; i < std::ssize(rows); ++i)
    rows[i] = fmt::format("c{},{},{},{},{},0,0,{}\n", i / 20, 1 + i / 10 % 2, i / 2 % 5,
                          i % 2 == 0 ? "a.Z" : "b.Z", i, i);
  // Cases and channels keep the order in which they first come.
  std::string text = csv_header + "\n" + rows[0] + rows[1] + rows[20];
  std::rotate(rows.begin(), rows.begin() + random.below(rows.size()), rows.end());
  for (std::size_t swaps = random.below(30); swaps > 0; --swaps)
    std::swap(rows[random.below(rows.size())], rows[random.below(rows.size())]);
  for (const std::string& row : rows) text += row;
  const Signals read = parse_csv(text);
  REQUIRE(read.delta.size() == rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) CHECK(read.base[i] + read.delta[i] == Complex(i, i));
}

TEST_CASE("cases on different grids share their union") {
  const Signals read = parse_csv(csv_header + "\na,1,2,Z,,,1,0\na,1,0,Z,,,2,0\nb,1,1,Z,,,3,0\n");
  REQUIRE(read.x_mm == std::vector{0.0, 1.0, 2.0});
  CHECK(read.delta[0] == 2.0);
  CHECK(!is_known(read.delta[1]));
  CHECK(read.delta[4] == 3.0);
}

TEST_CASE("a faulty signal table is refused with its line and the cause") {
  const auto [rows, message] = GENERATE(table<std::string, std::string>(
      {{"a,1,0,Z,1,2,3,4x\n", "t.csv:2: 'delta_im' is '4x'"},
       {"a,1,0,Z,1,2,3,inf\n", "t.csv:2: 'delta_im' is 'inf'"},
       {"a,1,0,Z,1,2,3,4\na,1,1,Z,1,2,3", "t.csv:3: 'delta_im' is empty"},
       {"a,1,0,Z,1,2,3,4\na,1,1,Z,1,2", "t.csv:3: 'delta_re' is empty"},
       {"a,1,0,Z,1,2,3,4,5\n", "decimal commas need semicolons"},
       {"a,1,0,Z,1,2,3,4\na,1,0,Z,1,2,3,5\n", "t.csv:3: case 'a' already has another reading"},
       {"a,1,0,Z,1,2,3,4\na,1,1,Z,1,2,3,4\n\na,1,0,Z,1,2,3,4\na,1,1,Z,1,2,3,5\n",
        "t.csv:6: case 'a' already"},
       {"a,\"1,000\",0.5,Z,1,2,3,4\n", "decimals or thousands"},
       {"a,-1,0,Z,1,2,3,4\n", "must be 0 or more"},
       {"\"a,1,0,Z,1,2,3,4\n", "never closed"},
       {"", "no readings"}}));
  const std::string text = csv_header + "\n" + rows;
  const std::string failure = failure_of([&] { parse_csv(text); });
  CAPTURE(failure);
  CHECK(mentions(failure, message));
}

TEST_CASE("cases that share no positions are refused before memory runs out") {
  std::string text = csv_header + "\n";
  for (int i = 0; i < 5000; ++i) text += fmt::format("c{0},1,{0},Z,,,1,1\n", i);
  CHECK(mentions(failure_of([&] { parse_csv(text); }), "spread too thinly"));
}

}  // namespace
}  // namespace foucault
