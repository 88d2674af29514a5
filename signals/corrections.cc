#include "foucault/signals/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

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

bool are_whole_readings(std::span<const Complex> base, std::span<const Complex> delta) {
  return std::ranges::any_of(base, is_known) &&
         std::ranges::all_of(delta, [](Complex change) { return change == 0.0 || !is_known(change); });
}

void require_whole_readings(const Signals& signals, std::string_view correction) {
  for (std::size_t i = 0; i < signals.base.size(); ++i)
    if (is_known(signals.delta[i]) && !is_known(signals.base[i]))
      throw InputError("{}: it holds changes, and {} needs whole readings", signals.source, correction);
}

void require_both_parts(const Signals& signals, std::string_view correction) {
  for (const ChannelInfo& channel : signals.channels)
    if (is_impedance(channel) && channel.parts != ChannelInfo::Parts::both)
      throw InputError("{}: {} has only one of resistance and reactance, and {} needs both", signals.source,
                       channel.name, correction);
}

/// The wire and its capacitance belong to one coil, as it was read.
void require_whole_impedances(const Signals& signals, std::string_view correction) {
  require_frequencies(signals, correction);
  require_whole_readings(signals, correction);
  require_both_parts(signals, correction);
  for (const ChannelInfo& channel : signals.channels)
    if (is_impedance(channel) && channel.is_derived())
      throw InputError("{}: {} is derived from {}, and {} must come before 'foucault channels'",
                       signals.source, channel.name, channel.plus, correction);
}

void record_once(Signals& signals, std::optional<double> CaseInfo::*field, double amount,
                 std::string_view what, std::string_view unit) {
  for (const CaseInfo& info : signals.cases)
    if (const auto earlier = info.*field; earlier.value_or(0) != 0)
      throw InputError(
          "{}: {} of {:.6g} {} was already taken out of case {}; to change it, import the original again",
          signals.source, what, *earlier, unit, excerpt(info.name));
  for (CaseInfo& info : signals.cases) info.*field = amount;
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

/// The capacitance lies across the wire too, so a resistance that is gone must count.
void take_out_capacitance(Signals& signals, double farad) {
  for_each_impedance(signals, [&](std::size_t i, double frequency_hz) {
    const double wire = signals.cases[i / signals.values_per_case()].wire_resistance_ohm.value_or(0);
    const Complex base = signals.base[i] + wire;
    // Z becomes Z / (1 - jωCZ); the change is written so that nothing cancels.
    const Complex admittance(0, angular_frequency(frequency_hz) * farad);
    const Complex base_factor = 1.0 - admittance * base;
    signals.delta[i] /= base_factor * (1.0 - admittance * (base + signals.delta[i]));
    signals.base[i] = base / base_factor - wire;
  });
}

/// The one case of `reference`, with the same taken out of it as of the case `like`.
Signals corrected_like(const CaseInfo& like, Signals reference) {
  const CaseInfo& own = reference.cases[0];
  const double picofarads = like.stray_capacitance_pf.value_or(0) - own.stray_capacitance_pf.value_or(0);
  const double ohm = like.wire_resistance_ohm.value_or(0) - own.wire_resistance_ohm.value_or(0);
  // What a real coil has lost, a simulated one never had.
  if ((like.origin == Origin::simulated) != (own.origin == Origin::simulated) ||
      std::ranges::none_of(reference.channels, is_impedance))
    return reference;
  if (picofarads != 0) take_out_capacitance(reference, picofarads * 1e-12);
  if (ohm != 0) for_each_impedance(reference, [&](std::size_t i, double) { reference.base[i] -= ohm; });
  return reference;
}

/// A change is known only in the parts that both readings have.
void keep_shared_parts(Signals& signals, const Signals& reference) {
  for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
    ChannelInfo& own = signals.channels[channel];
    const ChannelInfo::Parts other = reference.channels[channel].parts;
    if (other == ChannelInfo::Parts::both || other == own.parts) continue;
    if (own.parts != ChannelInfo::Parts::both)
      throw InputError("{}: of {}, it has the one part and {} the other", signals.source, own.name,
                       reference.source);
    own.parts = other;
  }
}

/// `reference` has one case, on the signals' grid or at one position.
void subtract_from_case(Signals& signals, std::size_t case_index, const Signals& reference) {
  for (std::size_t s = 0; s < signals.samples().size(); ++s)
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
      for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
        const std::size_t i = signals.index(case_index, s, p, channel);
        if (!is_known(signals.delta[i])) continue;
        const Complex value =
            whole_reading(reference, reference.index(0, s, reference.x_mm.size() == 1 ? 0 : p, channel));
        if (!is_known(value))
          throw InputError("{}: the reference has no reading at {} {} and x = {} mm", reference.source,
                           signals.samples()[s], signals.is_over_time() ? "s" : "Hz", signals.x_mm[p]);
        signals.delta[i] = signals.channels[channel].read_part(signals.delta[i] + (signals.base[i] - value));
        signals.base[i] = signals.channels[channel].read_part(value);
      }
}

/// The repeats of one specimen as one case, with the frequencies and channels of `signals`.
Signals aligned_mean(const Signals& repeats, const Signals& signals, const std::string& purpose) {
  require_one_specimen(repeats, purpose);
  require_axis(repeats, signals.is_over_time(), signals.source);
  return select_readings(mean_of_cases(repeats), signals.samples(), signals.channels, signals.source);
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

double in_digits(double value, int digits) {
  return number_or_nan(fmt::format("{:.{}g}", value, digits), '.');
}

void warn_of_stray_capacitance(const Signals& sweep, double highest_hz, const Progress& progress) {
  if (sweep.frequencies_hz.size() < 4 || sweep.channels.size() != 1 || !is_impedance(sweep.channels[0]) ||
      sweep.channels[0].parts != ChannelInfo::Parts::both || sweep.x_mm.size() != 1 || !is_absolute(sweep) ||
      std::ranges::all_of(sweep.base, [](Complex z) { return !(std::abs(z) > 0); }))
    return;
  const CoilCircuit circuit = fit_coil_circuit(sweep);
  if (circuit.capacitance > 0 && highest_hz > circuit.resonance_hz() / 10)
    progress.warn(fmt::format(
        "{}: a stray capacitance of about {:g} pF resonates at {:g} MHz and shifts readings above a "
        "tenth of that by over 1 %; 'import --stray-capacitance-pf' takes it out",
        sweep.source, in_digits(circuit.capacitance * 1e12, 2), in_digits(circuit.resonance_hz() / 1e6, 3)));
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
  const auto is_raw = [](const CaseInfo& info) { return !info.stray_capacitance_pf; };
  if (capacitance && reference && std::ranges::all_of(reference->cases, is_raw))
    remove_stray_capacitance(*reference, *capacitance);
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

bool is_absolute(const Signals& signals) { return are_whole_readings(signals.base, signals.delta); }

bool is_absolute(const Signals& signals, std::size_t case_index) {
  const std::size_t first = signals.index(case_index, 0, 0, 0), count = signals.values_per_case();
  return are_whole_readings(std::span(signals.base).subspan(first, count),
                            std::span(signals.delta).subspan(first, count));
}

void subtract_reference(Signals& signals, const Signals& reference, Reference kind) {
  require_whole_readings(signals, "subtracting a reference");
  require_whole_readings(reference, "a reference");
  Signals mean = aligned_mean(reference, signals, "a reference");
  if (mean.x_mm.size() > 1) mean = resample(mean, signals.x_mm, signals.z_mm);
  keep_shared_parts(signals, mean);
  for (std::size_t c = 0; c < signals.cases.size(); ++c) {
    CaseInfo& info = signals.cases[c];
    subtract_from_case(signals, c, corrected_like(info, mean));
    info.reference = kind;
    info.baseline_ends = 0;
  }
  signals.history.push_back(fmt::format(
      "reference: {}, from {}", kind == Reference::air ? "air" : "sound metal", source_name(reference)));
}

void remove_stray_capacitance(Signals& signals, double farad) {
  if (!(farad >= 0)) throw InputError("the stray capacitance is {} pF; it must be 0 or more", farad * 1e12);
  require_whole_impedances(signals, "removing a stray capacitance");
  record_once(signals, &CaseInfo::stray_capacitance_pf, farad * 1e12, "a stray capacitance", "pF");
  take_out_capacitance(signals, farad);
  signals.history.push_back(fmt::format("stray capacitance: {:.4g} pF removed", farad * 1e12));
}

void remove_wire_resistance(Signals& signals, double ohm) {
  require_whole_impedances(signals, "removing the wire's resistance");
  record_once(signals, &CaseInfo::wire_resistance_ohm, ohm, "a wire resistance", "ohm");
  for_each_impedance(signals, [&](std::size_t i, double) { signals.base[i] -= ohm; });
  signals.history.push_back(fmt::format("wire resistance: {:.6g} ohm removed", ohm));
}

void remove_resistance_drift(Signals& signals) {
  require_frequencies(signals, "the resistance's drift");
  require_both_parts(signals, "the resistance's drift");
  for (std::size_t i = 0; i < signals.base.size(); ++i)
    if (is_known(signals.base[i]) && signals.cases[i / signals.values_per_case()].reference != Reference::air)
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
  for (std::size_t c = 0; c < signals.cases.size(); ++c)
    for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
      for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
        if (!is_impedance(signals.channels[channel])) continue;
        auto& drift = signals.cases[c].series[signals.series_key(f, channel)].drift_ohm;
        drift = drift.value_or(0) + offsets[c * signals.channels.size() + channel];
      }
  const auto [least, most] = std::ranges::minmax(offsets);
  signals.history.push_back(
      fmt::format("resistance drift: {:.3g} to {:.3g} ohm removed, case by case", least, most));
}

void subtract_baseline(Signals& signals, double end_fraction) {
  const auto rows = group_positions(signals.z_mm, signals.x_mm.size());
  for (std::size_t sweep = 0; sweep < signals.cases.size() * signals.samples().size(); ++sweep)
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel)
      for (const auto& row : rows)
        subtract_row_baseline(signals, signals.index(0, sweep, 0, channel), row.second, end_fraction);
  for (CaseInfo& info : signals.cases) {
    info.reference = Reference::baseline;
    info.baseline_ends = end_fraction;
  }
  signals.history.push_back(
      fmt::format("reference: the line through the outer {:g} % at each end of a scan", 100 * end_fraction));
}

void calibrate_on_notch(Signals& signals, const Signals& measured_notch, const Signals& expected) {
  const Signals measured = aligned_mean(measured_notch, signals, "the reference notch");
  const Signals wanted =
      resample(aligned_mean(expected, signals, "the notch's expected signal"), measured.x_mm, measured.z_mm);
  std::vector<std::string> gains;
  // All times of a trace share one gain. They follow each other in memory as more positions would.
  const std::size_t together = signals.is_over_time() ? signals.times_s.size() : 1;
  for (std::size_t f = 0; f < signals.samples().size(); f += together) {
    const std::string at = signals.is_over_time() ? "" : " at " + signals.sample_name(f);
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
      GainFit fit;
      for (std::size_t p = 0; p < together * measured.x_mm.size(); ++p)
        fit.add(measured.delta[measured.index(0, f, p, channel)],
                measured.channels[channel].read_part(wanted.delta[measured.index(0, f, p, channel)]));
      const Complex gain = fit.gain();
      if (!(std::abs(gain) > 0))
        throw InputError(
            "{}: it and {} share no notch signal in {}{}; whole readings need --baseline or --sound",
            measured.source, expected.source, signals.channels[channel].name, at);
      if (gain.imag() != 0 && signals.channels[channel].parts != ChannelInfo::Parts::both)
        throw InputError("{}: {} has only one part, so the notch in {} must be read so too", signals.source,
                         signals.channels[channel].name, measured.source);
      for (std::size_t c = 0; c < signals.cases.size(); ++c) {
        for (std::size_t p = 0; p < together * signals.x_mm.size(); ++p)
          signals.delta[signals.index(c, f, p, channel)] *= gain;
        auto& recorded = signals.cases[c].series[signals.series_key(f, channel)].notch_gain;
        recorded = recorded.value_or(1) * gain;
      }
      gains.push_back(fmt::format("{}{} by {:.5g} and {:+.2f} degrees", signals.channels[channel].name, at,
                                  std::abs(gain), std::arg(gain) / degree));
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
      signals.cases, [](const CaseInfo& info) { return info.stray_capacitance_pf.has_value(); });
  if (!corrections.fit_stray_capacitance && !corrections.stray_capacitance && is_uncorrected &&
      !signals.is_over_time())
    warn_of_stray_capacitance(corrections.air ? *corrections.air : signals,
                              std::ranges::max(signals.frequencies_hz), progress);
  correct_readings(signals, corrections);
  if (!corrections.measured_notch) return;
  Signals notch = *corrections.measured_notch;
  if (is_absolute(notch)) correct_readings(notch, corrections);
  calibrate_on_notch(signals, notch, *corrections.expected_notch);
}

}  // namespace foucault
