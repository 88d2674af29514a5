#include "foucault/inverse/long_scan.h"

#include <algorithm>

#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/conform.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"
#include "foucault/support/median.h"

namespace foucault::inverse {
namespace {

/// The first of the rising positions from `low` to `high`, and one past the last.
std::pair<std::size_t, std::size_t> places_between(const std::vector<double>& x, double low, double high) {
  return {std::ranges::lower_bound(x, low) - x.begin(), std::ranges::upper_bound(x, high) - x.begin()};
}

}  // namespace

LongScan::LongScan(const Model& model, const Signals& signals, std::size_t case_index)
    : model_(model),
      blank_{.frequencies_hz = signals.frequencies_hz,
             .times_s = signals.times_s,
             .channels = signals.channels,
             .source = signals.source},
      first_(std::ranges::min(model.inputs.x_mm)),
      span_(std::ranges::max(model.inputs.x_mm) - first_),
      series_(signals.samples().size() * signals.channels.size()) {
  const CaseInfo& info = signals.cases[case_index];
  blank_.cases = {
      {.name = info.name, .origin = is_computed(signals, case_index) ? Origin::simulated : Origin::measured}};
  const bool is_whole = lacks_reference(model.inputs, signals, case_index);
  const auto reading = [&](std::size_t pair, std::size_t p) {
    const std::size_t i =
        signals.index(case_index, pair / signals.channels.size(), p, pair % signals.channels.size());
    return is_whole ? signals.base[i] + signals.delta[i] : signals.delta[i];
  };
  std::vector<std::size_t> order(signals.x_mm.size());
  for (std::size_t p = 0; p < order.size(); ++p) order[p] = p;
  std::ranges::sort(order, {}, [&](std::size_t p) { return signals.x_mm[p]; });
  for (const std::size_t p : order) {
    bool was_read = false;
    for (std::size_t pair = 0; pair < series_.size(); ++pair) was_read |= is_known(reading(pair, p));
    if (!was_read) continue;
    x_.push_back(signals.x_mm[p]);
    for (std::size_t pair = 0; pair < series_.size(); ++pair) series_[pair].push_back(reading(pair, p));
  }
  for (std::vector<Complex>& series : series_) {
    check_coverage(series);
    if (is_whole || info.reference == Reference::air || model.ignores_offsets()) level(series);
  }
  measure_power();
}

void LongScan::check_coverage(const std::vector<Complex>& series) {
  std::vector<double> read;
  for (std::size_t p = 0; p < x_.size(); ++p)
    if (is_known(series[p])) read.push_back(x_[p]);
  if (!read.empty()) {
    start_ = std::max(start_, read.front());
    end_ = std::min(end_, read.back());
  }
  const std::string& name = blank_.cases[0].name;
  if (const double length = read.empty() ? 0 : std::max(end_ - start_, 0.0); length < 0.99 * span_)
    throw InputError("{}: case '{}' is {:g} mm long, and the model needs {:g} mm: the scan is too short",
                     blank_.source, name, length, span_);
  const double widest = widest_step(model_.inputs.x_mm);
  for (std::size_t i = 1; i < read.size(); ++i)
    if (read[i] - read[i - 1] > widest)
      throw InputError(
          "{}: case '{}' has no reading between x = {:g} and {:g} mm, and the model needs one every {:g} mm",
          blank_.source, name, read[i - 1], read[i], widest);
}

// A running median over six windows follows drift and passes over defects.
void LongScan::level(std::vector<Complex>& series) const {
  const double length = x_.back() - x_.front();
  const auto count = static_cast<int>(std::max(1.0, std::round(length / (2 * span_))));
  std::vector<double> knots;
  std::vector<Complex> medians;
  for (int i = 0; i <= count; ++i) {
    const double middle = std::clamp(x_.front() + length * i / count, start_, end_);
    const auto [first, last] = places_between(x_, middle - 3 * span_, middle + 3 * span_);
    knots.push_back((x_[first] + x_[last - 1]) / 2);
    std::vector<double> real;
    std::vector<double> imaginary;
    for (std::size_t p = first; p < last; ++p) {
      if (!is_known(series[p])) continue;
      real.push_back(series[p].real());
      imaginary.push_back(series[p].imag());
    }
    medians.emplace_back(median(real), median(imaginary));
  }
  // Towards the ends the mean drift goes on, if the medians lie far enough apart to show it.
  const double reach = knots.back() - knots.front();
  const Complex slope = reach > 3 * span_ ? (medians.back() - medians.front()) / reach : 0;
  medians.insert(medians.begin(), medians.front() - slope * (knots.front() - x_.front()));
  medians.push_back(medians.back() + slope * (x_.back() - knots.back()));
  knots.insert(knots.begin(), x_.front());
  knots.push_back(x_.back());
  const std::vector<Complex> ground = interpolate(knots, medians, x_);
  for (std::size_t p = 0; p < series.size(); ++p) series[p] -= ground[p];
}

void LongScan::measure_power() {
  const ModelInputs& inputs = model_.inputs;
  std::vector<double> within = x_;
  for (double& x : within) x = std::clamp(x, start_, end_);
  Matrix readings(inputs.series_count(), x_.size());
  for (std::size_t pair = 0; pair < series_.size(); ++pair) {
    const std::vector<Complex> values = interpolate(x_, series_[pair], within);
    for (Index part = 0; part < inputs.parts(); ++part)
      for (Index p = 0; p < readings.cols(); ++p)
        readings(static_cast<Index>(pair) * inputs.parts() + part, p) =
            inputs.part_of(values[p], inputs.component_of(part), pair);
  }
  inputs.wobble_filter.apply(readings);
  readings.array().colwise() /= model_.familiarity.scales().transpose().array();
  const learning::Row power = readings.colwise().squaredNorm();
  power_.assign(power.begin(), power.end());
}

double LongScan::nearest_position(double x) const {
  const auto after = std::clamp(std::ranges::lower_bound(x_, x), x_.begin() + 1, x_.end() - 1);
  return *after - x < x - *(after - 1) ? *after : *(after - 1);
}

std::vector<double> LongScan::smoothed_power(double width, double step) const {
  // A bell that is narrower than the scan's own step would make a hump of each reading.
  width = std::max(width, 0.7 * (x_.back() - x_.front()) / static_cast<double>(x_.size() - 1));
  std::vector<double> smoothed(static_cast<std::size_t>((end_ - start_) / step) + 1);
  const Index reach = std::lround(4 * width / step);
  for (std::size_t p = 1; p < x_.size(); ++p) {
    const double energy = (power_[p] + power_[p - 1]) / 2 * (x_[p] - x_[p - 1]) / (width * std::sqrt(2 * pi));
    const double place = ((x_[p] + x_[p - 1]) / 2 - start_) / step;
    const Index last = std::min<Index>(std::lround(place) + reach, std::ssize(smoothed) - 1);
    for (Index k = std::max<Index>(std::lround(place) - reach, 0); k <= last; ++k)
      smoothed[k] += energy * std::exp(-std::pow((static_cast<double>(k) - place) * step / width, 2) / 2);
  }
  return smoothed;
}

Signals LongScan::window(double offset, const Stretch& own) const {
  const double margin = 2 * widest_step(model_.inputs.x_mm);  // for the spline
  const auto [first, last] = places_between(x_, first_ + offset - margin, first_ + span_ + offset + margin);
  Signals window = blank_;
  window.x_mm.assign(x_.begin() + static_cast<Index>(first), x_.begin() + static_cast<Index>(last));
  window.base.assign(window.values_per_case(), not_read);
  window.delta = window.base;
  const std::vector<double> edges{std::max(own.low, window.x_mm.front()),
                                  std::min(own.high, window.x_mm.back())};
  for (std::size_t pair = 0; pair < series_.size(); ++pair) {
    const std::span<const Complex> values(series_[pair].data() + first, last - first);
    const std::vector<Complex> at_edges = interpolate(window.x_mm, values, edges);
    for (std::size_t p = 0; p < values.size(); ++p) {
      const double beyond = std::max(own.low - window.x_mm[p], window.x_mm[p] - own.high);
      const Complex faded = at_edges[window.x_mm[p] < own.low ? 0 : 1] * std::exp(-beyond / own.fade);
      window.delta[window.index(0, pair / window.channels.size(), p, pair % window.channels.size())] =
          beyond > 0 && is_known(faded) ? faded : values[p];
    }
  }
  // A scan may be a hair shorter than the model's window.
  if (window.x_mm.back() == x_.back()) window.x_mm.back() = std::max(x_.back(), first_ + span_ + offset);
  for (double& x : window.x_mm) x -= offset;
  return window;
}

}  // namespace foucault::inverse
