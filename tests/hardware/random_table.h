#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "foucault/signals/tables/text.h"
#include "foucault/support/random.h"

namespace foucault::testing {

/// A coil's readings, and a lab table of them in a random one of the spellings that the manual allows.
class RandomTable {
 public:
  struct Row {
    std::string case_name;
    double frequency_hz;
    double x_mm;
    Complex value;

    [[nodiscard]] double omega() const { return angular_frequency(frequency_hz); }
    [[nodiscard]] Complex admittance() const { return 1.0 / value; }
  };

  struct Column {
    std::string name;
    std::string unit;
    std::function<double(const Row&)> number;
    std::function<std::string(const Row&)> text;  ///< In place of a number.
  };

  explicit RandomTable(std::uint64_t seed) : random_(seed) {
    draw_rows();
    separator_ = pick<std::string>({",", ",", ", ", ";", "\t", " "});
    has_decimal_comma_ = (separator_ == ";" || separator_ == "\t") && chance(0.5);
    digits_ = pick<int>({8, 10, 17});
    draw_readings();
  }

  std::vector<Row> rows;
  std::vector<Column> readings;  ///< A pair or a complex column, and then those that repeat it.
  bool is_voltage = false;

  std::string text() {
    std::vector<Column> columns = all_columns();
    std::string table =
        chance(0.3) ? pick<std::string>({"Scan 3 of plate 12, 4 May\n\n", "# R, X against frequency\n",
                                         "Operator;Bay 2\nsep=;\n", "\xef\xbb\xbf"})
                    : "";
    table += header(columns);
    for (const Row& row : rows)
      table += line(columns, [&](const Column& column) {
        return column.text ? column.text(row) : written(column.number(row));
      });
    table += footer(columns);
    return replaced(table, "\n", pick<std::string>({"\n", "\n", "\r\n"}));
  }

 private:
  bool chance(double probability) { return random_.uniform() < probability; }

  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[random_.below(items.size())];
  }

  void draw_rows() {
    const double resistance = random_.log_uniform(0.1, 100);
    const double lowest_hz = std::round(random_.log_uniform(1e2, 1e5));
    const double inductance = resistance * random_.log_uniform(0.05, 50) / angular_frequency(lowest_hz);
    const int frequencies = pick<int>({1, 1, 3, 6}),
              places = frequencies == 1 ? pick<int>({4, 9}) : pick<int>({1, 3});
    has_cases_ = chance(0.4);
    for (const std::string& name :
         has_cases_ ? std::vector<std::string>{"min", "pit2", "max"} : std::vector<std::string>{"table"})
      for (int f = 0; f < frequencies; ++f)
        for (int p = 0; p < places; ++p) {
          const double hz = lowest_hz * (1 + 2 * f);
          rows.push_back({name,
                          hz,
                          0.25 * p - 0.5,
                          {resistance * random_.uniform(1, 1.03),
                           angular_frequency(hz) * inductance * random_.uniform(1, 1.03)}});
        }
  }

  Column measure(const std::vector<std::string>& names,
                 const std::vector<std::pair<std::string, double>>& units,
                 const std::function<double(const Row&)>& value) {
    const auto unit = pick(units);
    return {pick(names), unit.first,
            [value, scale = unit.second](const Row& row) { return value(row) / scale; }};
  }

  void draw_readings() {
    const std::vector<std::pair<std::string, double>> ohms{
        {"ohm", 1}, {"Ω", 1}, {"Ohms", 1}, {"mΩ", 1e-3}, {"kOhm", 1e3}},
        henries{{"H", 1}, {"mH", 1e-3}, {"µH", 1e-6}}, volts{{"V", 1}, {"mV", 1e-3}},
        siemens{{"S", 1}, {"mS", 1e-3}}, angles{{"deg", degree}, {"°", degree}, {"rad", 1}}, none{{"", 1}};
    const auto real = [](const Row& row) { return row.value.real(); };
    const auto imaginary = [](const Row& row) { return row.value.imag(); };
    const auto size = [](const Row& row) { return std::abs(row.value); };
    const auto series_l = [](const Row& row) { return row.value.imag() / row.omega(); };
    const auto parallel_r = [](const Row& row) { return 1 / row.admittance().real(); };
    const auto parallel_l = [](const Row& row) { return -1 / (row.omega() * row.admittance().imag()); };
    const Column r = measure({"Rs", "Re(Z)", "Z'", "Zreal", "Real"}, ohms, real);
    const Column x = chance(0.2)
                         ? measure({"-Im(Z)", "-Z''"}, ohms, [](const Row& row) { return -row.value.imag(); })
                         : measure({"Xs", "Im(Z)", "Z''", "Zimag", "Imaginary"}, ohms, imaginary);
    const Column magnitude = measure({"|Z|", "Z", "Impedance", "Zmod"}, ohms, size);
    const Column phase =
        measure({"Phase", "θ", "Theta", "Zphz"}, angles, [](const Row& row) { return std::arg(row.value); });
    const Column ls = measure({"Ls"}, henries, series_l);
    const Column rp = measure({"Rp"}, ohms, parallel_r);
    const Column lp = measure({"Lp"}, henries, parallel_l);
    const Column q = measure({"Q"}, none, [](const Row& row) { return row.value.imag() / row.value.real(); });
    const Column d = measure({"D"}, none, [](const Row& row) { return row.value.real() / row.value.imag(); });
    const Column g = measure({"G"}, siemens, [](const Row& row) { return row.admittance().real(); });
    const Column b = measure({"B"}, siemens, [](const Row& row) { return row.admittance().imag(); });
    const Column whole{pick<std::string>({"Z", "Impedance"}), "ohm", {}, complex_spelling()};
    const auto lock_in = [&](const char* name, auto value) { return measure({name}, volts, value); };
    const std::vector<Column> witnesses{r, x, magnitude, phase, ls, rp, lp, q, d};
    is_voltage = chance(0.2);
    if (is_voltage) {
      const Column vx = lock_in("X", real), vy = lock_in("Y", imaginary), vr = lock_in("R", size);
      readings = pick<std::vector<Column>>(
          {{vx, vy}, {vr, phase}, {vx, vy, vr}, {vx, vy, vr, phase}, {vr, phase, vx}, {vr, phase, vy}});
      return;
    }
    readings = pick<std::vector<Column>>(
        {{r, x},
         {magnitude, phase},
         {r, ls},
         {ls, q},
         {ls, d},
         {rp, lp},
         {lp, q},
         {g, b},
         {whole},
         {measure({"R", "Resistance"}, ohms, real), measure({"X", "Reactance"}, ohms, imaginary)},
         {measure({"R", "Resistance"}, ohms, real), measure({"L", "Inductance"}, henries, series_l)},
         {measure({"R", "Resistance"}, ohms, parallel_r), measure({"L", "Inductance"}, henries, parallel_l),
          magnitude, phase}});
    for (const Column& witness : witnesses)
      if (chance(0.15) && std::ranges::count(readings, witness.name, &Column::name) == 0)
        readings.push_back(witness);
  }

  std::function<std::string(const Row&)> complex_spelling() {
    const auto form = pick<std::string>(
        {"A+Bi", "(A+Bj)", "A + Bi", "A+jB", "A + B*I", "A + Bim", has_decimal_comma_ ? "A+Bj" : "(A,B)"});
    return [this, form](const Row& row) {
      return replaced(
          replaced(separator_ == " " && form == "(A,B)" ? "A+Bj" : form, "A", written(row.value.real())), "B",
          written(row.value.imag()));
    };
  }

  std::vector<Column> all_columns() {
    std::vector<Column> columns = readings;
    const bool has_blanks = separator_ != " ";
    const auto prefix =
        has_blanks ? pick<std::string>({"", "", "Trace ", "Trace 1: ", "CH1 ", "Demod 2 ", "LCR ", "Meas. "})
                   : "";
    for (Column& column : columns) column.name.insert(0, prefix);
    columns.push_back(measure({"f", "Freq", "Frequency", has_blanks ? "Test frequency" : "f"},
                              {{"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}},
                              [](const Row& row) { return row.frequency_hz; }));
    columns.push_back(measure({"Position", "pos", has_blanks ? "Stage X" : "Distance"},
                              {{"mm", 1}, {"µm", 1e-3}, {"m", 1e3}},
                              [](const Row& row) { return row.x_mm; }));
    const auto noise = [this](const Row&) { return random_.uniform(1, 30); };
    const auto note = [this, has_blanks](const Row&) {
      const auto words = pick<std::string>({"ok", "gap 1 mm at 20 C run 3 of 5", "1 2 3 4 5 6 7 8 9",
                                            "f; R; X; phase; 1; 2", "1,2,3,4", "a|1|2|3", "peak"});
      const bool needs_quotes = contains(words, separator_.substr(0, 1)) || (!has_blanks && words != "ok");
      return needs_quotes || chance(0.2) ? '"' + words + '"' : words;
    };
    for (const Column& extra : std::vector<Column>{{"Time", "s", noise},
                                                   {"Temperature", "°C", noise},
                                                   {"Bias", "V", noise},
                                                   {"Std_R", "ohm", noise},
                                                   {"Notes", "", {}, note},
                                                   {"Index", "", noise}})
      if (chance(0.25)) columns.push_back(extra);
    random_.shuffle(columns);
    if (has_cases_)
      columns.insert(columns.begin(), {"case", "", {}, [](const Row& row) { return row.case_name; }});
    return columns;
  }

  std::string header(const std::vector<Column>& columns) {
    if (separator_ != " " && chance(0.15))
      return line(columns, [](const Column& column) { return column.name; }) +
             line(columns, [](const Column& column) { return column.unit; });
    const auto form = pick<std::string>({"N (U)", "N [U]", "N/U", "N(U)"});
    return line(columns, [&](const Column& column) {
      return column.unit.empty() ? column.name : column.name + replaced(form.substr(1), "U", column.unit);
    });
  }

  std::string footer(const std::vector<Column>& columns) {
    std::string rows_below;
    if (chance(0.3) && readings[0].number) {
      const bool is_mean = chance(0.5);
      rows_below = line(columns, [&](const Column& column) -> std::string {
        if (&column == columns.data()) return is_mean ? "Mean" : pick<std::string>({"Total", "Sum:"});
        if (!column.number) return "-";
        double sum = 0;
        for (const Row& row : rows) sum += column.number(row);
        return written(is_mean ? sum / rows.size() : sum);
      });
    }
    if (chance(0.3))
      rows_below +=
          pick<std::string>({"</Segment1>\n", "\nEnd of data\nSaved by station B, shift two\n", "END"});
    return rows_below;
  }

  template <class Cell>
  std::string line(const std::vector<Column>& columns, Cell cell) {
    std::vector<std::string> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), cell);
    return fmt::format("{}\n", fmt::join(cells, separator_));
  }

  [[nodiscard]] std::string written(double number) const {
    return replaced(fmt::format("{:.{}g}", number, digits_), ".", has_decimal_comma_ ? "," : ".");
  }

  Random random_;
  std::string separator_;
  bool has_decimal_comma_ = false;
  bool has_cases_ = false;
  int digits_ = 0;
};

}  // namespace foucault::testing
