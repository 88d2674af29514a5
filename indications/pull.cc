#include "foucault/indications/pull.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "foucault/signals/known.h"
#include "foucault/support/error.h"
#include "foucault/support/median.h"

namespace foucault::indications {
namespace {

constexpr std::size_t fewest_positions = 8;
/// A step this many times the usual one is a gap.
constexpr double widest_step = 6;

std::vector<Complex> readings_of(const Signals& signals, std::size_t case_index, std::size_t series) {
  const std::size_t channels = signals.channels.size();
  const std::size_t first = signals.index(case_index, series / channels, 0, series % channels);
  const bool has_reference = signals.cases[case_index].reference != Reference::none;
  std::vector<Complex> values(signals.x_mm.size());
  for (std::size_t p = 0, i = first; p < values.size(); ++p, i += channels)
    values[p] =
        has_reference || !is_known(signals.base[i]) ? signals.delta[i] : signals.base[i] + signals.delta[i];
  if (std::ranges::none_of(values, is_known)) values.clear();
  return values;
}

/// Adds the readings at `places` as one line. Straight lines between uneven ones add no noise, as a spline
/// would.
void add_line(Pull& pull, const Signals& signals, const std::vector<std::vector<Complex>>& read,
              std::span<const std::size_t> places) {
  const double start = signals.x_mm[places.front()], length = signals.x_mm[places.back()] - start;
  if (places.size() < 2 || length == 0) return;
  const auto steps = static_cast<std::size_t>(std::max(1.0, std::round(length / pull.step_mm)));
  pull.lines.push_back(
      {pull.x_mm.size(), pull.x_mm.size() + steps + 1, signals.z_mm.empty() ? 0 : signals.z_mm[places[0]]});
  for (std::size_t k = 0, after = 1; k <= steps; ++k) {
    const double x = start + length * static_cast<double>(k) / steps;
    while (after + 1 < places.size() && signals.x_mm[places[after]] < x) ++after;
    const std::size_t a = places[after - 1], b = places[after];
    const double width = signals.x_mm[b] - signals.x_mm[a],
                 share = width > 0 ? (x - signals.x_mm[a]) / width : 0;
    pull.x_mm.push_back(x);
    for (std::size_t s = 0; s < read.size(); ++s)
      if (!read[s].empty()) pull.series[s].push_back(read[s][a] + share * (read[s][b] - read[s][a]));
  }
}

}  // namespace

Pull pull_of(const Signals& signals, std::size_t case_index, const Progress& progress) {
  std::vector<std::vector<Complex>> read(signals.frequencies_hz.size() * signals.channels.size());
  for (std::size_t s = 0; s < read.size(); ++s) read[s] = readings_of(signals, case_index, s);
  std::vector<std::size_t> places;
  for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
    if (std::ranges::all_of(read, [&](const auto& values) { return values.empty() || is_known(values[p]); }))
      places.push_back(p);
  const auto position = [&](std::size_t p) {
    return std::pair(signals.z_mm.empty() ? 0 : signals.z_mm[p], signals.x_mm[p]);
  };
  if (!std::ranges::is_sorted(places, {}, position)) std::ranges::stable_sort(places, {}, position);

  // NaN from one line to the next.
  const auto step_before = [&](std::size_t i) {
    const auto here = position(places[i]), before = position(places[i - 1]);
    return here.first == before.first ? here.second - before.second : not_a_number;
  };
  std::vector<double> steps;
  for (std::size_t i = 1; i < places.size(); ++i)
    if (step_before(i) > 0) steps.push_back(step_before(i));
  const std::string& name = signals.cases[case_index].name;
  if (steps.size() + 1 < fewest_positions || std::ranges::all_of(read, &std::vector<Complex>::empty))
    throw InputError(
        "{}: case '{}' needs a scan along x of {} positions or more, with all its channels read at each",
        signals.source, name, fewest_positions);

  Pull pull{.step_mm = median(std::move(steps)),
            .is_raster = position(places.front()).first != position(places.back()).first,
            .series = std::vector<std::vector<Complex>>(read.size())};
  std::vector<std::size_t> gaps;
  for (std::size_t first = 0, i = 1; i <= places.size(); ++i) {
    if (i < places.size() && step_before(i) <= widest_step * pull.step_mm) continue;
    if (i < places.size() && step_before(i) > 0) gaps.push_back(i);
    add_line(pull, signals, read, std::span(places).subspan(first, i - first));
    first = i;
  }
  if (!gaps.empty())
    progress.warn(
        fmt::format("{}: case '{}' has no readings from x = {:g} to {:g} mm{}, where a flaw would go unseen",
                    signals.source, name, signals.x_mm[places[gaps[0] - 1]], signals.x_mm[places[gaps[0]]],
                    gaps.size() > 1 ? fmt::format(", nor in {} more gaps", gaps.size() - 1) : ""));
  return pull;
}

Complex mean_of(std::span<const Complex> values) {
  return std::accumulate(values.begin(), values.end(), Complex()) / static_cast<double>(values.size());
}

Complex median_of(std::span<const Complex> values) {
  std::vector<double> real, imaginary;
  for (const Complex value : values) {
    real.push_back(value.real());
    imaginary.push_back(value.imag());
  }
  return {median(std::move(real)), median(std::move(imaginary))};
}

}  // namespace foucault::indications
