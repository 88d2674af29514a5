#include "foucault/signals/processing/resample.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/scans.h"

namespace foucault {
namespace {

/// Positions this near are one: a grid made by adding steps ends a rounding error from a typed one.
constexpr double same_position_mm = 1e-9;

/// A not-a-knot cubic spline, which unlike the natural one keeps fourth-order accuracy up to the ends.
class ScanSpline {
 public:
  ScanSpline(std::span<const double> x, std::span<const Complex> values) {
    std::vector<std::size_t> order(x.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::ranges::is_sorted(x)) std::ranges::stable_sort(order, {}, [&](std::size_t i) { return x[i]; });
    for (const std::size_t i : order) {
      if (!is_known(values[i]) || (!x_.empty() && x[i] - x_.back() <= same_position_mm)) continue;
      x_.push_back(x[i]);
      y_.push_back(values[i]);
    }
  }

  Complex operator()(double x) {
    const std::size_t right = std::ranges::lower_bound(x_, x - same_position_mm) - x_.begin();
    if (right < x_.size() && x_[right] - x <= same_position_mm) return y_[right];
    if (right == 0 || right == x_.size()) return not_read;
    if (slopes_.empty()) find_slopes();
    const std::size_t i = right - 1;
    const double t = (x - x_[i]) / step(i);
    const Complex bend = (1 - t) * (slopes_[i] - secant(i)) - t * (slopes_[i + 1] - secant(i));
    return y_[i] + (x - x_[i]) * (secant(i) + (1 - t) * bend);
  }

 private:
  [[nodiscard]] double step(std::size_t i) const { return x_[i + 1] - x_[i]; }
  [[nodiscard]] Complex secant(std::size_t i) const { return (y_[i + 1] - y_[i]) / step(i); }

  /// Two readings at nearly one place differ by their noise alone, a slope that must not spread to long
  /// steps.
  [[nodiscard]] bool is_lopsided(std::size_t knot) const {
    constexpr double widest_step_ratio = 10;
    return std::max(step(knot - 1), step(knot)) > widest_step_ratio * std::min(step(knot - 1), step(knot));
  }

  [[nodiscard]] Complex chord_round(std::size_t knot) const {
    return (y_[knot + 1] - y_[knot - 1]) / (x_[knot + 1] - x_[knot - 1]);
  }

  /// The right-hand side that makes the two outermost pieces one cubic.
  [[nodiscard]] Complex end_condition(std::size_t outer, std::size_t inner) const {
    const double both = step(outer) + step(inner);
    return ((step(outer) + 2 * both) * step(inner) * secant(outer) +
            step(outer) * step(outer) * secant(inner)) /
           both;
  }

  void find_slopes() {
    const std::size_t last = x_.size() - 1;
    if (last == 2 && is_lopsided(1)) {
      slopes_ = {secant(0), chord_round(1), secant(1)};
      return;
    }
    if (last < 3) {  // a line or a parabola
      const Complex curvature = last == 1 ? 0 : (secant(1) - secant(0)) / (x_[2] - x_[0]);
      for (const double x : x_) slopes_.push_back(secant(0) + curvature * (2 * x - x_[0] - x_[1]));
      return;
    }
    std::vector<double> upper(last + 1);
    slopes_.resize(last + 1);
    upper[0] = is_lopsided(1) ? 0 : (step(0) + step(1)) / step(1);
    slopes_[0] = is_lopsided(1) ? secant(0) : end_condition(0, 1) / step(1);
    const auto eliminate = [&](std::size_t i, double below, double diagonal, double above,
                               Complex right_side) {
      const double pivot = diagonal - below * upper[i - 1];
      upper[i] = above / pivot;
      slopes_[i] = (right_side - below * slopes_[i - 1]) / pivot;
    };
    for (std::size_t i = 1; i < last; ++i) {
      if (is_lopsided(i))
        slopes_[i] = chord_round(i);
      else
        eliminate(i, step(i), 2 * (step(i - 1) + step(i)), step(i - 1),
                  3.0 * (step(i) * secant(i - 1) + step(i - 1) * secant(i)));
    }
    if (is_lopsided(last - 1))
      slopes_[last] = secant(last - 1);
    else
      eliminate(last, step(last - 1) + step(last - 2), step(last - 2), 0, end_condition(last - 1, last - 2));
    for (std::size_t i = last; i-- > 0;) slopes_[i] -= upper[i] * slopes_[i + 1];
  }

  std::vector<double> x_;
  std::vector<Complex> y_;
  std::vector<Complex> slopes_;
};

template <class Item>
std::vector<Item> picked(std::span<const Item> items, const std::vector<std::size_t>& places) {
  std::vector<Item> chosen;
  chosen.reserve(places.size());
  for (const std::size_t i : places) chosen.push_back(items[i]);
  return chosen;
}

std::vector<Complex> interpolate_raster(const Signals& from, std::span<const Complex> values,
                                        const Signals& to) {
  std::vector<double> row_z;
  std::vector<ScanSpline> rows;
  for (const auto& [z, places] : group_positions(from.z_mm, from.x_mm.size())) {
    row_z.push_back(z);
    rows.emplace_back(picked<double>(from.x_mm, places), picked(values, places));
  }
  std::vector<Complex> result(to.x_mm.size());
  std::vector<Complex> across(rows.size());
  for (const auto& [x, places] : group_positions(to.x_mm, to.x_mm.size())) {
    for (std::size_t row = 0; row < rows.size(); ++row) across[row] = rows[row](x);
    ScanSpline column(row_z, across);
    for (const std::size_t i : places) result[i] = column(to.z_mm.empty() ? 0 : to.z_mm[i]);
  }
  return result;
}

using Gap = std::pair<double, double>;

/// The gaps among rising positions that are too wide to bridge. Each step is held against those around it, as
/// a scan may be finer near a defect. Steps under `least_step`, such as a resting probe's, count as that.
std::vector<Gap> wide_gaps(const std::vector<double>& x, double least_step) {
  constexpr double widest_bridged = 3.01;  // two missing readings
  constexpr std::size_t neighbours = 4;
  std::vector<Gap> steps;
  double reached = x.empty() ? 0 : x[0];
  for (std::size_t i = 1; i < x.size(); ++i) {
    if (x[i] - reached < least_step) continue;
    steps.emplace_back(x[i - 1], x[i]);
    reached = x[i];
  }
  std::vector<Gap> gaps;
  const auto width = [&](std::size_t i) { return std::max(steps[i].second - steps[i].first, least_step); };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::vector<double> around{least_step, least_step};
    for (std::size_t k = i - std::min(i, neighbours); k < std::min(i + neighbours + 1, steps.size()); ++k)
      if (k != i) around.push_back(width(k));
    std::ranges::nth_element(around, around.begin() + 1, std::greater());  // the widest may be another gap
    if (width(i) > widest_bridged * around[1]) gaps.push_back(steps[i]);
  }
  return gaps;
}

}  // namespace

std::vector<Complex> interpolate(std::span<const double> x, std::span<const Complex> values,
                                 std::span<const double> wanted_x) {
  std::vector<Complex> result(wanted_x.size());
  std::ranges::transform(wanted_x, result.begin(), ScanSpline(x, values));
  return result;
}

Signals resample(const Signals& signals, const std::vector<double>& x_mm, const std::vector<double>& z_mm) {
  const bool is_same_grid = x_mm == signals.x_mm && z_mm == signals.z_mm;
  if (is_same_grid && std::ranges::all_of(signals.delta, is_known)) return signals;
  Signals result = select_cases(signals, {});
  result.cases = signals.cases;
  result.x_mm = x_mm;
  result.z_mm = z_mm;
  const bool is_line = z_mm.empty() && signals.z_mm.empty();
  const std::size_t channels = signals.channels.size();
  std::vector<Complex> scan(signals.x_mm.size());
  for (const auto part : {&Signals::base, &Signals::delta}) {
    (result.*part).resize(result.cases.size() * result.values_per_case());
    for (std::size_t sweep = 0; sweep < signals.cases.size() * signals.samples().size(); ++sweep) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        for (std::size_t p = 0; p < scan.size(); ++p)
          scan[p] = (signals.*part)[signals.index(0, sweep, p, channel)];
        const auto values =
            is_line ? interpolate(signals.x_mm, scan, x_mm) : interpolate_raster(signals, scan, result);
        for (std::size_t p = 0; p < values.size(); ++p)
          (result.*part)[result.index(0, sweep, p, channel)] = values[p];
      }
    }
  }
  return result;
}

Signals resample_on_grid(const Signals& signals, const std::vector<double>& grid, const Progress& progress) {
  auto lines = group_positions(signals.z_mm, signals.x_mm.size());
  std::vector<double> x_mm, z_mm;
  for (auto& [z, places] : lines) {
    std::ranges::stable_sort(places, {}, [&](std::size_t p) { return signals.x_mm[p]; });
    x_mm.insert(x_mm.end(), grid.begin(), grid.end());
    if (!signals.z_mm.empty()) z_mm.resize(x_mm.size(), z);
  }
  Signals result = resample(signals, x_mm, z_mm);
  const double grid_step = grid.size() > 1 ? grid[1] - grid[0] : 0;
  std::optional<Gap> first_gap;
  const auto empty_gaps = [&](std::size_t sweep, std::size_t channel, const std::vector<std::size_t>& places,
                              std::size_t line_start) {
    std::vector<double> read;
    for (const std::size_t p : places)
      if (is_known(signals.delta[signals.index(0, sweep, p, channel)])) read.push_back(signals.x_mm[p]);
    std::vector<Gap> gaps = read.empty() ? std::vector<Gap>() : wide_gaps(read, grid_step);
    if (!gaps.empty() && !first_gap) first_gap = gaps[0];
    // Nor is a raster's line filled in from the lines beside it.
    gaps.emplace_back(-infinity, read.empty() ? infinity : read.front());
    if (!read.empty()) gaps.emplace_back(read.back(), infinity);
    for (const auto& [from, to] : gaps)
      for (auto x = std::ranges::upper_bound(grid, from + same_position_mm);
           x != grid.end() && *x < to - same_position_mm; ++x) {
        const std::size_t i = result.index(0, sweep, line_start + (x - grid.begin()), channel);
        result.base[i] = result.delta[i] = not_read;
      }
  };
  for (std::size_t sweep = 0; sweep < signals.cases.size() * signals.samples().size(); ++sweep)
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
      for (std::size_t line = 0; const auto& [z, places] : lines)
        empty_gaps(sweep, channel, places, grid.size() * line++);
  if (first_gap)
    progress.warn(fmt::format("{}: nothing was read between x = {} and {} mm; a gap so wide is left empty",
                              signals.source, first_gap->first, first_gap->second));
  return result;
}

}  // namespace foucault
