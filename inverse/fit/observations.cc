#include "foucault/inverse/fit/observations.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "foucault/inverse/fit/tangent.h"
#include "foucault/signals/known.h"
#include "foucault/signals/pulse_features.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

struct UnknownKinds {
  bool of_defects = false;
  bool of_features = false;
  bool of_setup = false;
  std::size_t most = 0;
};

UnknownKinds kinds_of(std::span<const ForwardModel* const> candidates) {
  UnknownKinds kinds;
  for (const ForwardModel* model : candidates) {
    kinds.most = std::max(kinds.most, model->unknowns().size());
    for (const Range& range : model->unknowns())
      (range.meaning.is_of_defect()            ? kinds.of_defects
       : range.meaning.owner == Owner::feature ? kinds.of_features
                                               : kinds.of_setup) = true;
  }
  return kinds;
}

Vector as_pairs(const std::vector<Complex>& values) {
  return Eigen::Map<const Vector>(reinterpret_cast<const double*>(values.data()), 2 * values.size());
}

}  // namespace

Observations::Observations(const Signals& signals, std::size_t case_index, const FitOptions& options,
                           std::span<const ForwardModel* const> candidates)
    : signals_(signals), info_(signals.cases.at(case_index)), options_(options) {
  const Readings measured = readings_of_case(signals, case_index);
  const UnknownKinds unknown = kinds_of(candidates);
  const bool has_base = std::any_of(measured.base.begin(), measured.base.end(), is_known);
  const bool has_delta = std::any_of(measured.delta.begin(), measured.delta.end(),
                                     [](Complex value) { return std::abs(value) > 0; });
  // A feature's signal is in the base, so its numbers show only in the whole readings.
  is_whole_ = options.is_change_from_air || (has_base && (!has_delta || unknown.of_features));
  const bool needs_base = is_whole_ && !options.is_change_from_air;

  std::vector<Complex> values;
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
    for (std::size_t frequency = 0; frequency < signals.samples().size(); ++frequency) {
      Run scan{frequency, channel}, level{frequency, channel, true};
      for (std::size_t position = 0; position < signals.x_mm.size(); ++position) {
        const std::size_t i = signals.index(0, frequency, position, channel);
        if (!is_known(measured.delta[i])) continue;
        if (!needs_base || is_known(measured.base[i])) scan.positions.push_back(position);
        if (options.is_change_from_air || is_known(measured.base[i])) level.positions.push_back(position);
      }
      // One whole reading is all level, and the only witness of a defect.
      const bool is_all_level = is_whole_ && scan.size() == 1;
      if (unknown.of_setup || options.fits_level || is_all_level) add_run(level, measured, values);
      if (!is_all_level && (unknown.of_defects || unknown.of_features || options.fit_gains ||
                            options.fits_defect || (has_delta && !is_whole_)))
        add_run(scan, measured, values);
    }
  is_read_.resize(2 * std::ssize(values));
  for (const Run& run : runs_) {
    const Complex read = signals.channels[run.channel].read_part({1, 1});
    is_read_.segment(2 * run.first, 2 * run.size()) =
        Eigen::Vector2d(read.real(), read.imag()).replicate(run.size(), 1);
  }
  data_ = as_pairs(values).cwiseProduct(is_read_);
  set_peaks(measured);
  add_offsets(unknown.most);
  if (options.frees_inductance && !options.is_change_from_air) add_inductances(unknown.most);
  if (!options.wobble.empty()) add_wobble();
  if (free_count() >= std::max<std::size_t>(unknown.most, 1)) return;
  throw InputError(
      "{}: case '{}' has more unknowns than data: {} unknowns{}, but {} numbers were read; fix some of the "
      "scenario's ranges, or measure at more frequencies or positions",
      signals.source, info_.name, unknown.most,
      offsets_.empty() ? "" : " and the readings' offsets (--air gives the wire's resistance)", read_count());
}

void Observations::add_run(Run run, const Readings& measured, std::vector<Complex>& values) {
  if (run.positions.empty()) return;
  const ChannelInfo& channel = signals_.channels[run.channel];
  run.first = values.size();
  run.parts = channel.parts == ChannelInfo::Parts::both ? 2 : 1;
  const Complex base = measured.base[signals_.index(0, run.frequency, run.positions[0], run.channel)];
  if (is_impedance(channel) && !channel.is_derived() && base.imag() > 0) {
    run.coil_reading = base;
    run.wire_ohm = base.real() + info_.wire_resistance_ohm.value_or(0);
  }
  for (const Complex value : values_of(run, measured, !options_.is_change_from_air)) {
    values.push_back(value);
    run.peak = std::max(run.peak, std::abs(value));
  }
  runs_.push_back(std::move(run));
}

/// A run that reads next to nothing, by symmetry or for want of a defect, must not get a boundless weight.
void Observations::set_peaks(const Readings& measured) {
  const auto unit_of = [&](const Run& run) {
    return std::pair{signals_.channels[run.channel].base_unit(), run.is_level};
  };
  std::map<std::pair<std::string_view, bool>, double> largest;
  for (const Run& run : runs_) {
    const double base =
        std::abs(measured.base[signals_.index(0, run.frequency, run.positions[0], run.channel)]);
    largest[unit_of(run)] = std::max({largest[unit_of(run)], run.peak, std::fmax(1e-6 * base, 1e-30)});
  }
  if (!signals_.is_over_time()) {
    for (Run& run : runs_) run.peak = std::max(run.peak, 1e-4 * largest[unit_of(run)]);
    return;
  }
  // A wall shows in the faint end of a decay, so that counts in full until it nears its own noise.
  constexpr double deviations_of_full_weight = 30;
  std::map<std::size_t, PulseTrace> traces;
  for (const Run& run : runs_) {
    traces[run.pool()].times_s.push_back(signals_.times_s[run.frequency]);
    traces[run.pool()].values.push_back(data_[2 * run.first]);
  }
  std::map<std::size_t, double> noises;
  for (const auto& [pool, trace] : traces)
    noises[pool] = std::ranges::is_sorted(trace.times_s) ? trace.noise() : 0;
  std::map<std::size_t, double> peaks;
  for (const Run& run : runs_) peaks[run.pool()] = std::max(peaks[run.pool()], run.peak);
  for (Run& run : runs_) {
    const double whole = largest[unit_of(run)];
    const bool is_idle = peaks[run.pool()] < 1e-4 * whole;
    run.peak =
        std::max({run.peak, (is_idle ? 1e-4 : 1e-7) * whole, deviations_of_full_weight * noises[run.pool()]});
  }
}

bool Observations::holds_wire(const Run& run) const {
  const ChannelInfo& channel = signals_.channels[run.channel];
  return run.is_level && is_impedance(channel) && !channel.is_rotated && channel.auxiliary_hz == 0 &&
         is_read_[2 * run.first] > 0;
}

void Observations::add_offsets(std::size_t unknown_count) {
  std::map<std::size_t, Offset> resistances;
  for (const Run& run : runs_) {
    if (holds_wire(run))
      resistances.try_emplace(run.channel, Offset{Offset::Kind::resistance, run.channel})
          .first->second.add(2 * run.first);
    if (run.is_level || !is_whole_) continue;
    for (const std::size_t part : {0, 1}) {
      if (is_read_[2 * run.first + part] == 0) continue;
      Offset& zero = offsets_.emplace_back(Offset{Offset::Kind::zero_of_scan, run.channel});
      for (std::size_t row = 0; row < run.size(); ++row) zero.add(2 * (run.first + row) + part);
    }
  }
  if (signals_.is_over_time() && info_.has_bench_errors()) add_zeros_of_traces(unknown_count);
  // A real wire always drifts, which is worth the last spare datum. Elsewhere that one checks the fit.
  const bool can_spare =
      free_count() >= unknown_count + resistances.size() + (info_.has_bench_errors() ? 0 : 1);
  if (!needs_wire_resistance() && !can_spare) return;
  for (auto& entry : resistances) offsets_.push_back(std::move(entry.second));
}

/// One offset at each position. The peaks are then those of what is left, lest wobble excuse a misfit.
void Observations::add_wobble() {
  std::map<std::size_t, Offset> by_position;
  for (const Run& run : runs_)
    for (std::size_t row = 0; row < run.size() && run.is_scan(); ++row) {
      Offset& offset =
          by_position.try_emplace(run.positions[row], Offset{Offset::Kind::wobble}).first->second;
      const Complex direction = options_.wobble.at(pair_index(run));
      if (direction.real() != 0) offset.add(2 * (run.first + row), direction.real());
      if (direction.imag() != 0) offset.add(2 * (run.first + row) + 1, direction.imag());
    }
  for (auto& [position, offset] : by_position)
    if (!offset.entries.empty()) offsets_.push_back(std::move(offset));
  const Vector steady = Weighting(*this).left_over(Vector::Zero(data_.size()));
  for (Run& run : runs_)
    if (run.is_scan())
      run.peak = std::max(
          1e-3 * run.peak,
          steady.segment(2 * run.first, 2 * run.size()).reshaped(2, run.size()).colwise().norm().maxCoeff());
}

/// No amplifier is zeroed as well as the end of a decay needs.
void Observations::add_zeros_of_traces(std::size_t unknown_count) {
  std::map<std::size_t, Offset> zeros;
  for (const Run& run : runs_)
    if (run.is_level)
      zeros.try_emplace(run.channel, Offset{Offset::Kind::zero_of_trace, run.channel})
          .first->second.add(2 * run.first);
  if (free_count() <= unknown_count + 2 * zeros.size()) return;
  for (auto& entry : zeros) offsets_.push_back(std::move(entry.second));
}

void Observations::add_inductances(std::size_t unknown_count) {
  std::map<std::size_t, Offset> inductances;
  for (const Run& run : runs_)
    if (run.is_level && run.coil_reading != 0.0)
      inductances.try_emplace(run.channel, Offset{Offset::Kind::inductance, run.channel})
          .first->second.add(2 * run.first + 1, signals_.frequencies_hz[run.frequency]);
  if (free_count() < unknown_count + inductances.size()) return;
  for (auto& entry : inductances) offsets_.push_back(std::move(entry.second));
}

std::vector<Complex> Observations::values_of(const Run& run, const Readings& readings, bool with_base) const {
  std::vector<Complex> values;
  values.reserve(run.positions.size());
  for (const std::size_t position : run.positions) {
    const std::size_t i = signals_.index(0, run.frequency, position, run.channel);
    if (is_whole_)
      values.push_back(with_base ? readings.base[i] + readings.delta[i] : readings.delta[i]);
    else
      values.push_back(run.is_level ? readings.base[i] : readings.delta[i]);
  }
  const Complex mean = std::accumulate(values.begin(), values.end(), Complex()) / double(values.size());
  if (run.is_level) return {mean};
  if (is_whole_)
    for (Complex& value : values) value -= mean;
  return values;
}

std::size_t Observations::pair_index(const Run& run) const {
  return run.frequency * signals_.channels.size() + run.channel;
}

/// In real numbers, as only one part of the data may be known.
Complex Observations::best_gain(const Run& run, const std::vector<Complex>& values) const {
  const auto rows = Eigen::seqN(2 * run.first, 2 * run.size());
  std::vector<Complex> turned = values;
  for (Complex& value : turned) value *= Complex(0, 1);
  Eigen::MatrixX2d parts(2 * run.size(), 2);
  parts << as_pairs(values).cwiseProduct(is_read_(rows)), as_pairs(turned).cwiseProduct(is_read_(rows));
  if (parts.isZero(0)) return 1;
  const Eigen::Vector2d gain = ridge_solve(parts.transpose() * parts, 0, parts.transpose() * data_(rows));
  return {gain[0], gain[1]};
}

Vector Observations::predicted(const Readings& readings) const {
  std::vector<Complex> all;
  all.reserve(data_.size() / 2);
  for (const Run& run : runs_) {
    const auto values = values_of(run, readings, true);
    if (run.is_level) {
      all.push_back(values[0]);
      continue;
    }
    const Complex gain = options_.fit_gains       ? best_gain(run, values)
                         : options_.gains.empty() ? 1
                                                  : options_.gains.at(pair_index(run));
    for (const Complex value : values) all.push_back(gain * value);
  }
  return as_pairs(all).cwiseProduct(is_read_);
}

std::vector<Complex> Observations::best_gains(const Readings& readings) const {
  std::vector<Complex> gains(signals_.samples().size() * signals_.channels.size(), 1);
  for (const Run& run : runs_)
    if (!run.is_level) gains[pair_index(run)] = best_gain(run, values_of(run, readings, true));
  return gains;
}

}  // namespace foucault::fit
