#include <algorithm>
#include <numeric>

#include "foucault/hardware/import.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"
#include "harness.h"
#include "random_table.h"

namespace foucault {
namespace {

using namespace testing;

Signals import_table(const std::string& text, bool is_voltage = false) {
  return import_text(Lines("table.csv", text), {.channel = is_voltage ? "pickup.V" : "coil"});
}

/// The first way in which they differ from the rows; empty if in none.
std::string difference_from(const std::vector<RandomTable::Row>& rows, const Signals& signals) {
  if (signals.base.size() != rows.size())
    return fmt::format("{} readings for {} rows", signals.base.size(), rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const RandomTable::Row& row = rows[i];
    const std::size_t places = signals.x_mm.size();
    const bool is_same =
        signals.cases[i / signals.values_per_case()].name == row.case_name &&
        std::abs(signals.frequencies_hz[i / places % signals.frequencies_hz.size()] / row.frequency_hz - 1) <
            1e-9 &&
        std::abs(signals.x_mm[i % places] - row.x_mm) < 1e-9 &&
        std::abs(signals.base[i] - row.value) < 1e-6 * std::abs(row.value);
    if (!is_same)
      return fmt::format("row {} reads {}{:+}j", i, signals.base[i].real(), signals.base[i].imag());
  }
  return "";
}

TEST_CASE("a random table in any spelling reads as its clean twin") {
  constexpr int tables = 1500;
  int refused = 0;
  for (int seed = 0; seed < tables; ++seed) {
    RandomTable table(seed);
    const std::string text = table.text();
    CAPTURE(seed, text);
    try {
      const std::string difference = difference_from(table.rows, import_table(text, table.is_voltage));
      CAPTURE(difference);
      CHECK(difference.empty());
    } catch (const InputError& refusal) {
      ++refused;
      CAPTURE(refusal.what());
      CHECK(mentions(refusal.what(), "may set off decimals or thousands"));
    }
  }
  CHECK(refused < tables / 100);
}

TEST_CASE("a column that contradicts the others is never passed over") {
  int refused = 0;
  for (int seed = 0; seed < 600; ++seed) {
    RandomTable table(seed);
    if (table.readings.size() < 3 || !table.readings.back().number) continue;
    // As if its unit's prefix were wrong.
    table.readings.back().number = [right = table.readings.back().number](const auto& row) {
      return 1000 * right(row);
    };
    const std::string text = table.text();
    CAPTURE(seed, text);
    std::string said;
    try {
      import_text(Lines("table.csv", text), {.channel = table.is_voltage ? "pickup.V" : "coil"},
                  {.warn = [&](std::string_view warning) { said += warning; }});
      CHECK(mentions(said, "it is not used"));
    } catch (const InputError& refusal) {
      ++refused;
      CAPTURE(refusal.what());
      CHECK(mentions(refusal.what(), "contradict each other"));
    }
  }
  CHECK(refused > 200);
}

TEST_CASE("a scan that rests and dithers stays one scan, and its repeats stay apart") {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int places = 8 + random.below(30), passes = 1 + random.below(3);
    const bool returns = random.below(2) == 0;
    std::string text = "f (Hz),x (mm),R (ohm),X (ohm)\n";
    // The real part tells the pass, and the imaginary parts at a place average to that place.
    for (int pass = 0; pass < passes; ++pass) {
      const auto read = [&](int step, double error) {
        const int x = returns && pass % 2 == 1 ? places - 1 - step : step;
        text += fmt::format("1000,{},{},{}\n", x, pass, x + error);
      };
      for (int step = 0; step < places; ++step) {
        const bool is_at_turn = returns && passes > 1 && (step == 0 || step == places - 1);
        read(step, 0);
        const std::size_t habit = is_at_turn ? 9 : random.below(6);
        if (habit == 0 || (habit == 1 && step > 1)) read(step, 0.25);
        if (habit == 1 && step > 1) read(step - 1, 0);
        if (habit == 0 || (habit == 1 && step > 1)) read(step, -0.25);
      }
    }
    CAPTURE(seed, text);
    const Signals signals = import_table(text);
    REQUIRE(std::ssize(signals.cases) == passes);
    for (int i = 0; i < passes * places; ++i) {
      const int pass = i / places;
      REQUIRE(std::abs(signals.base[i] - Complex(pass, i % places)) < 1e-12);
    }
  }
}

TEST_CASE("rows in no order keep each place's n-th reading in the n-th repeat") {
  for (int seed = 0; seed < 50; ++seed) {
    std::vector<int> places(60);
    for (int i = 0; i < 60; ++i) places[i] = i / 2;
    Random(seed).shuffle(places);
    std::vector<int> visits(30);
    std::string text = "f (Hz),x (mm),R (ohm),X (ohm)\n";
    for (const int x : places) text += fmt::format("1000,{},{},1\n", x, visits[x]++);
    const Signals signals = import_table(text);
    REQUIRE(signals.cases.size() == 2);
    for (int i = 0; i < 60; ++i) REQUIRE(signals.base[i].real() == (i < 30 ? 0 : 1));
  }
}

TEST_CASE("a grid bridges a scan's own steps, however uneven, but no wide gap") {
  const auto unread_on_grid = [](const std::vector<double>& x_mm, double step) {
    Signals scan{.cases = {{"a"}}, .frequencies_hz = {1}, .x_mm = x_mm, .channels = {channel_called("Z")}};
    scan.base = scan.delta = {x_mm.begin(), x_mm.end()};
    std::vector<double> grid;
    for (int i = 0; i * step <= x_mm.back(); ++i) grid.push_back(i * step);
    return std::ranges::count(resample_on_grid(scan, grid).delta, false,
                              [](Complex value) { return is_known(value); });
  };
  CHECK(unread_on_grid({0, 20}, 1) == 19);
  CHECK(unread_on_grid({0, 1, 2, 3, 10, 11, 12}, 1) == 6);
  CHECK(unread_on_grid({0, 1, 2, 10, 18, 19, 20}, 1) == 14);
  CHECK(unread_on_grid({0, 1, 2, 5, 6, 7}, 0.25) == 0);
  CHECK(unread_on_grid({0, 2, 4, 6, 6.25, 6.5, 6.75, 7, 7.25, 7.5, 7.75, 8, 10, 12, 14}, 0.25) == 0);
  CHECK(unread_on_grid({0, 0.001, 0.002, 0.003, 1, 1.001, 1.002, 1.003, 2, 2.001, 2.002, 2.003, 3, 3.001},
                       0.125) == 0);
}

}  // namespace
}  // namespace foucault
