#include "foucault/signals/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/gain_fit.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"
#include "foucault/support/line_fit.h"

namespace foucault {
namespace {

// The history's last step that starts so tells what `delta` is the change from.
constexpr std::string_view reference_step = "reference: ";
constexpr std::string_view air_step = "reference: air";
constexpr std::string_view sound_metal_step = "reference: sound metal";
constexpr std::string_view baseline_step = "reference: the line";

std::string_view last_reference(const Signals& signals) {
  const auto step = std::find_if(signals.history.rbegin(), signals.history.rend(),
                                 [](const std::string& text) { return text.starts_with(reference_step); });
  return step == signals.history.rend() ? std::string_view() : *step;
}

void require_whole_readings(const Signals& signals, std::string_view correction) {
  for (std::size_t i = 0; i < signals.base.size(); ++i)
    if (is_known(signals.delta[i]) && !is_known(signals.base[i]))
      throw InputError("{}: it holds changes, and {} needs whole readings", signals.source, correction);
}

/// Calls `change(index, frequency_hz)` for each reading of an impedance.
template <class Change>
void for_each_impedance(const Signals& signals, Change change) {
  if (std::ranges::none_of(signals.channels, is_impedance))
    throw InputError("{}: there is no impedance channel to correct", signals.source);
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
    if (!is_impedance(signals.channels[channel])) continue;
    for (std::size_t c = 0; c < signals.cases.size(); ++c)
      for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
        for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
          change(signals.index(c, f, p, channel), signals.frequencies_hz[f]);
  }
}

/// The repeats of one specimen as one case, with the frequencies and channels of `signals`.
Signals aligned_mean(const Signals& repeats, const Signals& signals, const std::string& purpose) {
  require_one_specimen(repeats, purpose);
  return select_readings(mean_of_cases(repeats), signals.frequencies_hz, signals.channels, signals.source);
}

/// A half-space's ΔR starts as f² and then grows as f, so the lowest two octaves are taken to follow f^1.5.
double resistance_offset(const Signals& signals, std::size_t case_index, std::size_t channel) {
  const double lowest = std::ranges::min(signals.frequencies_hz);
  LineFit<double> line;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f) {
    for (std::size_t p = 0; p < signals.x_mm.size() && signals.frequencies_hz[f] <= 4 * lowest; ++p) {
      const Complex change = signals.delta[signals.index(case_index, f, p, channel)];
      if (is_known(change)) line.add(std::pow(signals.frequencies_hz[f] / lowest, 1.5), change.real());
    }
  }
  return line.at(0);
}

/// `row` holds the positions of one line of the scan, and `first` the index of the scan's first reading.
void subtract_row_baseline(Signals& signals, std::size_t first, std::vector<std::size_t> row,
                           double end_fraction) {
  const auto index = [&](std::size_t p) { return first + p * signals.channels.size(); };
  std::erase_if(row, [&](std::size_t p) { return !is_known(signals.delta[index(p)]); });
  if (row.empty()) return;
  if (row.size() < 3)
    throw InputError("{}: a baseline needs a scan of 3 points or more; it has {}", signals.source,
                     row.size());
  const auto reading = [&](std::size_t p) {
    return is_known(signals.base[index(p)]) ? whole_reading(signals, index(p)) : signals.delta[index(p)];
  };
  const auto [low, high] = std::ranges::minmax(row, {}, [&](std::size_t p) { return signals.x_mm[p]; });
  const double end_length = end_fraction * (signals.x_mm[high] - signals.x_mm[low]) * (1 + 1e-9);
  LineFit<Complex> line;
  for (const std::size_t p : row)
    if (std::min(signals.x_mm[p] - signals.x_mm[low], signals.x_mm[high] - signals.x_mm[p]) <= end_length)
      line.add(signals.x_mm[p], reading(p));
  for (const std::size_t p : row) {
    signals.delta[index(p)] = reading(p) - line.at(signals.x_mm[p]);
    if (is_known(signals.base[index(p)])) signals.base[index(p)] = line.at(signals.x_mm[p]);
  }
}

void warn_of_stray_capacitance(const Signals& sweep, double highest_hz, const Progress& progress) {
  if (sweep.frequencies_hz.size() < 4 || sweep.channels.size() != 1 || !is_impedance(sweep.channels[0]) ||
      sweep.x_mm.size() != 1 || !is_absolute(sweep) ||
      std::ranges::all_of(sweep.base, [](Complex z) { return !(std::abs(z) > 0); }))
    return;
  const CoilCircuit circuit = fit_coil_circuit(sweep);
  if (highest_hz > circuit.resonance_hz() / 10)
    progress.warn(fmt::format(
        "{}: a stray capacitance of about {:.2g} pF resonates at {:.3g} MHz and shifts readings above a "
        "tenth of that by over 1 %; 'import --stray-capacitance-pf' takes it out",
        sweep.source, circuit.capacitance * 1e12, circuit.resonance_hz() / 1e6));
}

CoilCircuit circuit_in_air(const Corrections& corrections) {
  if (!corrections.air)
    throw InputError("fitting the coil's circuit needs its sweep in air; give --air FILE");
  return fit_coil_circuit(*corrections.air);
}

void correct_readings(Signals& signals, const Corrections& corrections) {
  std::optional<Signals> reference = corrections.sound_metal ? corrections.sound_metal : corrections.air;
  const auto capacitance = corrections.fit_stray_capacitance ? circuit_in_air(corrections).capacitance
                                                             : corrections.stray_capacitance;
  if (capacitance) remove_stray_capacitance(signals, *capacitance);
  if (capacitance && reference) remove_stray_capacitance(*reference, *capacitance);
  if (reference)
    subtract_reference(signals, *reference,
                       corrections.sound_metal ? Reference::sound_metal : Reference::air);
  const auto resistance =
      corrections.fit_wire_resistance ? circuit_in_air(corrections).resistance : corrections.wire_resistance;
  if (resistance) remove_wire_resistance(signals, *resistance);
  if (corrections.resistance_drift) remove_resistance_drift(signals);
  if (corrections.baseline) subtract_baseline(signals);
}

}  // namespace

bool is_absolute(const Signals& signals) {
  return std::ranges::any_of(signals.base, is_known) &&
         std::ranges::all_of(signals.delta,
                             [](Complex change) { return change == 0.0 || !is_known(change); });
}

bool is_change_from_air(const Signals& signals) { return last_reference(signals).starts_with(air_step); }

bool is_change_from_sound_metal(const Signals& signals) {
  return last_reference(signals).starts_with(sound_metal_step);
}

bool is_change_from_baseline(const Signals& signals) {
  return last_reference(signals).starts_with(baseline_step);
}

void subtract_reference(Signals& signals, const Signals& reference, Reference kind) {
  require_whole_readings(signals, "subtracting a reference");
  require_whole_readings(reference, "a reference");
  Signals mean = aligned_mean(reference, signals, "a reference");
  const bool is_one_point = mean.x_mm.size() == 1;
  if (!is_one_point) mean = resample(mean, signals.x_mm, signals.z_mm);
  for (std::size_t i = 0; i < signals.base.size(); ++i) {
    if (!is_known(signals.delta[i])) continue;
    const std::size_t scan_point = i % signals.values_per_case() / signals.channels.size();
    const std::size_t f = scan_point / signals.x_mm.size();
    const std::size_t p = scan_point % signals.x_mm.size();
    const Complex value =
        whole_reading(mean, mean.index(0, f, is_one_point ? 0 : p, i % signals.channels.size()));
    if (!is_known(value))
      throw InputError("{}: the reference has no reading at {} Hz and x = {} mm", reference.source,
                       signals.frequencies_hz[f], signals.x_mm[p]);
    signals.delta[i] += signals.base[i] - value;
    signals.base[i] = value;
  }
  signals.history.push_back(fmt::format("{}, from {}", kind == Reference::air ? air_step : sound_metal_step,
                                        source_name(reference)));
}

void remove_stray_capacitance(Signals& signals, double farad) {
  if (!(farad >= 0)) throw InputError("the stray capacitance is {} pF; it must be 0 or more", farad * 1e12);
  require_whole_readings(signals, "removing a stray capacitance");
  for_each_impedance(signals, [&](std::size_t i, double frequency_hz) {
    // Z becomes Z / (1 - jωCZ); the change is written so that nothing cancels.
    const Complex admittance(0, angular_frequency(frequency_hz) * farad);
    const Complex base_factor = 1.0 - admittance * signals.base[i];
    signals.delta[i] /= base_factor * (1.0 - admittance * whole_reading(signals, i));
    signals.base[i] /= base_factor;
  });
  signals.history.push_back(fmt::format("stray capacitance: {:.4g} pF removed", farad * 1e12));
}

void remove_wire_resistance(Signals& signals, double ohm) {
  require_whole_readings(signals, "removing the wire's resistance");
  for_each_impedance(signals, [&](std::size_t i, double) { signals.base[i] -= ohm; });
  signals.history.push_back(fmt::format("wire resistance: {:.6g} ohm removed", ohm));
}

void remove_resistance_drift(Signals& signals) {
  if (!is_change_from_air(signals) && std::ranges::any_of(signals.base, is_known))
    throw InputError("{}: the resistance's drift shows in the change from air; give --air FILE",
                     signals.source);
  const auto [lowest, highest] = std::ranges::minmax(signals.frequencies_hz);
  const double low_end = 4 * lowest;
  if (highest < 10 * lowest ||
      std::ranges::count_if(signals.frequencies_hz, [&](double f) { return f <= low_end; }) < 3)
    throw InputError(
        "{}: the resistance's drift needs a sweep over a decade or more, with 3 points in its lowest two "
        "octaves",
        signals.source);
  std::vector<double> offsets;
  for (std::size_t c = 0; c < signals.cases.size(); ++c)
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
      offsets.push_back(is_impedance(signals.channels[channel]) ? resistance_offset(signals, c, channel) : 0);
  for_each_impedance(signals, [&](std::size_t i, double) {
    signals.delta[i] -=
        offsets[i / signals.values_per_case() * signals.channels.size() + i % signals.channels.size()];
  });
  const auto [least, most] = std::ranges::minmax(offsets);
  signals.history.push_back(
      fmt::format("resistance drift: {:.3g} to {:.3g} ohm removed, case by case", least, most));
}

void subtract_baseline(Signals& signals, double end_fraction) {
  const auto rows = group_positions(signals.z_mm, signals.x_mm.size());
  for (std::size_t sweep = 0; sweep < signals.cases.size() * signals.frequencies_hz.size(); ++sweep)
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
      for (const auto& row : rows)
        subtract_row_baseline(signals, signals.index(0, sweep, 0, channel), row.second, end_fraction);
  signals.history.push_back(
      fmt::format("{} through the outer {:g} % at each end of a scan", baseline_step, 100 * end_fraction));
}

void calibrate_on_notch(Signals& signals, const Signals& measured_notch, const Signals& expected) {
  const Signals measured = aligned_mean(measured_notch, signals, "the reference notch");
  const Signals wanted =
      resample(aligned_mean(expected, signals, "the notch's expected signal"), measured.x_mm, measured.z_mm);
  std::vector<std::string> gains;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f) {
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
      GainFit fit;
      for (std::size_t p = 0; p < measured.x_mm.size(); ++p)
        fit.add(measured.delta[measured.index(0, f, p, channel)],
                wanted.delta[measured.index(0, f, p, channel)]);
      const Complex gain = fit.gain();
      if (!(std::abs(gain) > 0))
        throw InputError(
            "{}: it and {} share no notch signal in {} at {} Hz; whole readings need --baseline or --sound",
            measured.source, expected.source, signals.channels[channel], signals.frequencies_hz[f]);
      for (std::size_t c = 0; c < signals.cases.size(); ++c)
        for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
          signals.delta[signals.index(c, f, p, channel)] *= gain;
      gains.push_back(fmt::format("{} at {:g} Hz by {:.5g} and {:+.2f} degrees", signals.channels[channel],
                                  signals.frequencies_hz[f], std::abs(gain), std::arg(gain) / degree));
    }
  }
  signals.history.push_back(
      fmt::format("gain and phase from the notch in {}: {}", source_name(measured), fmt::join(gains, "; ")));
}

void correct(Signals& signals, const Corrections& corrections, const Progress& progress) {
  if (corrections.measured_notch.has_value() != corrections.expected_notch.has_value())
    throw InputError(
        "calibrating needs both the notch's scan (--notch) and its expected signal (--notch-expected)");
  const bool is_uncorrected = std::ranges::none_of(
      signals.history, [](const std::string& step) { return step.starts_with("stray"); });
  if (!corrections.fit_stray_capacitance && !corrections.stray_capacitance && is_uncorrected)
    warn_of_stray_capacitance(corrections.air ? *corrections.air : signals,
                              std::ranges::max(signals.frequencies_hz), progress);
  correct_readings(signals, corrections);
  if (!corrections.measured_notch) return;
  Signals notch = *corrections.measured_notch;
  if (is_absolute(notch)) correct_readings(notch, corrections);
  calibrate_on_notch(signals, notch, *corrections.expected_notch);
}

}  // namespace foucault
