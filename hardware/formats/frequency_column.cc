#include "foucault/hardware/formats/frequency_column.h"

#include <algorithm>
#include <cmath>

#include "foucault/hardware/drivers/overload.h"
#include "foucault/support/median.h"

namespace foucault {
namespace {

/// Metal changes a coil's inductance by less than half, and so a tank's frequency by less than this factor.
constexpr double widest_tank_swing = 1.5;
/// A counter's jitter, and far below the step of any scan at several frequencies.
constexpr double widest_jitter = 1e-3;

double log_spread(const std::vector<double>& values) {
  return values.empty() ? 0 : std::log(std::ranges::max(values) / std::ranges::min(values));
}

std::vector<double> counted_frequencies(const CountedRows& rows) {
  std::vector<double> counted = rows.frequencies_hz;
  std::erase_if(counted, [](double hz) { return !(hz > 0) || is_overload_code(hz); });
  return counted;
}

std::size_t count_distinct(const std::vector<double>& values) {
  return std::set(values.begin(), values.end()).size();
}

/// Whether frequencies and positions change together, where a set of sweeps would have each at each.
bool frequency_follows_position(const CountedRows& rows) {
  const std::vector<double> counted = counted_frequencies(rows);
  std::set<std::pair<double, double>> places;
  for (const auto& place : rows.places)
    if (!std::isunordered(place.first, place.second)) places.insert(place);
  return places.size() > 1 && 2 * places.size() * count_distinct(counted) > 3 * counted.size();
}

}  // namespace

bool is_tank_frequency(const CountedRows& rows, const ReadingFormula& formula, const TableSample& sample) {
  const ReadingFormula::Term& term = formula.second;
  if (term.measure != Measure::inductance && term.measure != Measure::parallel_inductance) return false;
  const TableSample::Column& inductances = sample.columns[term.column];
  std::vector<double> frequencies, products;
  double rounding = 0;
  for (std::size_t row = 0; row < rows.frequencies_hz.size(); ++row) {
    const double hz = rows.frequencies_hz[row];
    const double inductance = inductances.values[row].real();
    if (!(hz > 0 && inductance > 0) || is_overload_code(inductance)) continue;
    frequencies.push_back(hz);
    products.push_back(hz * hz * inductance);
    rounding =
        std::max(rounding, 2 * rows.frequency_rounding + inductances.rounding.of(inductance) / inductance);
  }
  const double swing = log_spread(frequencies);
  if (swing == 0 || swing > std::log(widest_tank_swing)) return false;
  // In a sweep f²L would swing twice as much as f. In a faint scan, both are lost in the rounding of L.
  constexpr double faint_swing = 0.01;
  return log_spread(products) < swing / 2 ||
         (swing < faint_swing && log_spread(products) <= 2 * rounding && frequency_follows_position(rows));
}

double nominal_tank_frequency(const CountedRows& rows) {
  return to_digits(median(counted_frequencies(rows)), 3);
}

bool is_near_tank_frequency(double frequency_hz, double nominal_hz) {
  return frequency_hz <= widest_tank_swing * nominal_hz && nominal_hz <= widest_tank_swing * frequency_hz;
}

std::optional<SteadyFrequencies> SteadyFrequencies::of(const CountedRows& rows,
                                                       std::optional<double> given_hz) {
  std::vector<double> counted = counted_frequencies(rows);
  if (count_distinct(counted) < 2 || !frequency_follows_position(rows)) return std::nullopt;
  std::ranges::sort(counted);
  SteadyFrequencies frequencies;
  if (given_hz) frequencies.steady_hz_.insert(*given_hz);
  bool jitters = false;
  for (auto first = counted.begin(); first != counted.end();) {
    const auto end = std::upper_bound(first, counted.end(), *first * (1 + widest_jitter));
    // A fine sweep has no gaps between its frequencies.
    if (end != counted.end() && *end < end[-1] * (1 + 10 * widest_jitter)) return std::nullopt;
    jitters |= *first != end[-1];
    frequencies.steadied(median({first, end}));
    first = end;
  }
  return jitters ? std::optional(frequencies) : std::nullopt;
}

double SteadyFrequencies::steadied(double frequency_hz) {
  if (!(frequency_hz > 0)) return frequency_hz;
  const auto near = steady_hz_.lower_bound(frequency_hz * (1 - 2 * widest_jitter));
  if (near != steady_hz_.end() && *near <= frequency_hz * (1 + 2 * widest_jitter)) return *near;
  return *steady_hz_.insert(to_digits(frequency_hz, 4)).first;
}

}  // namespace foucault
