#include "foucault/study/inversion/inversion_signals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "foucault/inspection/reading/limits.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/pulse_features.h"
#include "foucault/study/inversion/signal_form.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// The scenario's own, where the signals have them all. Else the scenario only gives a band, and an
/// instrument's rounded or finer steps are solved as they are. A surrogate cannot do that.
std::vector<double> samples_to_fit(const Scenario& scenario, const Signals& signals,
                                   const InvertOptions& options) {
  const std::vector<double>& listed = scenario.setup().drive.samples();
  // A trace that is denser than the scenario's has less noise to give, so all of it is used.
  const bool has_all =
      !signals.is_over_time() && std::ranges::all_of(match_frequencies(listed, signals.frequencies_hz),
                                                     [](const auto& match) { return match.has_value(); });
  const std::vector<double> in_band = frequencies_within(signals.samples(), listed);
  if (signals.is_over_time() && in_band.size() > scenario_limit::frequencies)
    throw InputError("{}: {} times are over the limit of {} for a fit; --gates averages them into fewer",
                     signals.source, in_band.size(), scenario_limit::frequencies);
  return has_all || in_band.empty() || options.surrogate_database ? listed : in_band;
}

/// A fit would take a coil's self-resonance for the specimen's doing, so that is corrected unasked.
Corrections with_self_resonance(Corrections corrections, const Signals& signals) {
  const auto is_corrected = [](const CaseInfo& info) { return info.stray_capacitance_pf.has_value(); };
  const auto is_unfit = [](const ChannelInfo& channel) {
    return channel.is_derived() || channel.parts != ChannelInfo::Parts::both;
  };
  if (corrections.air && !corrections.stray_capacitance &&
      std::ranges::none_of(signals.cases, is_corrected) && std::ranges::none_of(signals.channels, is_unfit) &&
      std::ranges::count_if(corrections.air->channels, is_impedance) == 1 &&
      std::ranges::any_of(signals.channels, is_impedance))
    corrections.fit_stray_capacitance = true;
  return corrections;
}

/// Whether the base is one reading that stands for the whole scan.
bool has_flat_base(const Signals& signals, std::size_t case_index) {
  for (std::size_t frequency = 0; frequency < signals.samples().size(); ++frequency)
    for (std::size_t channel = 0; channel < signals.channels.size(); ++channel) {
      const auto base_at = [&](std::size_t position) {
        return signals.base[signals.index(case_index, frequency, position, channel)];
      };
      for (std::size_t position = 1; position < signals.x_mm.size(); ++position)
        if (std::abs(base_at(position) - base_at(position - 1)) > 0) return false;
    }
  return true;
}

/// Makes a case's reference one that the scenario's solver can reproduce.
void settle_reference(Signals& signals, std::size_t case_index, bool has_defects, bool has_features) {
  const std::size_t first = signals.index(case_index, 0, 0, 0), count = signals.values_per_case();
  const std::span base = std::span(signals.base).subspan(first, count),
                  delta = std::span(signals.delta).subspan(first, count);
  Reference& reference = signals.cases[case_index].reference;
  // Without a defect to give the change from sound metal, the specimen differs from that metal all over; and
  // one reading of it lacks the features' signal. Either way only the whole reading can be modelled.
  if (reference == Reference::sound_metal &&
      (!has_defects || (has_features && has_flat_base(signals, case_index)))) {
    for (std::size_t i = 0; i < count; ++i)
      if (is_known(delta[i])) base[i] += std::exchange(delta[i], 0);
    reference = Reference::none;
  }
  // Over plain layers, a change at one place, or one with no base, can only be that from air.
  if (reference == Reference::none && !has_defects && !has_features && !is_absolute(signals, case_index) &&
      (signals.x_mm.size() == 1 || std::ranges::none_of(base, is_known)))
    reference = Reference::air;
}

void keep_component(Signals& signals, ChannelInfo::Parts parts) {
  for (ChannelInfo& channel : signals.channels) {
    if (channel.parts != ChannelInfo::Parts::both && channel.parts != parts)
      throw InputError("{}: that component of {} was not read", signals.source, channel.name);
    channel.parts = parts;
  }
  for (std::vector<Complex>* values : {&signals.base, &signals.delta})
    for (Complex& value : *values)
      if (is_known(value)) value = signals.channels.front().read_part(value);
}

/// From the reactances alone, as the resistances also drift.
fit::Repeatability repeatability_of(const Signals& repeats, const Signals& mean) {
  double sum = 0, freedom = 0;
  for (std::size_t i = 0; i < mean.delta.size(); ++i) {
    const ChannelInfo& channel = mean.channels[i % mean.channels.size()];
    if (!is_impedance(channel) || channel.is_derived() || !(mean.base[i].imag() > 0)) continue;
    double squares = 0, count = 0;
    for (std::size_t k = i; k < repeats.delta.size(); k += mean.delta.size())
      if (const Complex scatter = whole_reading(repeats, k) - whole_reading(mean, i); is_known(scatter)) {
        squares += std::norm(scatter.imag()) / std::norm(mean.base[i]);
        ++count;
      }
    sum += squares / std::max(count, 1.0);
    freedom += std::max(count - 1, 0.0);
  }
  // Repeats that agree to the last digit show only how coarse that digit is.
  return sum > 1e-24 * freedom && freedom > 0 ? fit::Repeatability{std::sqrt(sum / freedom), freedom}
                                              : fit::Repeatability{};
}

/// One case for each group, named after it. Repeats that were corrected in different ways stay apart.
PreparedSignals average_repeats(const Signals& signals) {
  std::map<std::tuple<std::string, Reference, std::optional<double>, std::optional<double>>, std::size_t>
      places;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    const CaseInfo& info = signals.cases[i];
    const std::tuple kind{info.group, info.reference, info.stray_capacitance_pf, info.wire_resistance_ohm};
    const std::size_t place =
        info.group.empty() ? groups.size() : places.try_emplace(kind, groups.size()).first->second;
    groups.resize(std::max(groups.size(), place + 1));
    groups[place].push_back(i);
  }
  Signals all = select_cases(signals, {});
  std::vector<fit::Repeatability> repeatabilities;
  for (const auto& repeats : groups) {
    const Signals each = select_cases(signals, repeats), mean = mean_of_cases(each);
    repeatabilities.push_back(repeatability_of(each, mean));
    CaseInfo& info = all.cases.emplace_back(signals.cases[repeats[0]]);
    if (!info.group.empty()) info.name = info.group;
    all.base.insert(all.base.end(), mean.base.begin(), mean.base.end());
    all.delta.insert(all.delta.end(), mean.delta.begin(), mean.delta.end());
  }
  if (all.cases.size() < signals.cases.size())
    all.history.push_back(
        fmt::format("repeats: {} cases averaged into {}", signals.cases.size(), all.cases.size()));
  return {std::move(all), std::move(repeatabilities)};
}

}  // namespace

bool has_defects(const Scenario& scenario) {
  return std::ranges::any_of(scenario.families(), [&](const CaseFamily& family) {
    const Inspection inspection = scenario.draw(family.first).inspection;
    return !inspection.defects.empty();
  });
}

Signals readings_to_fit(const Scenario& scenario, const Signals& signals, const InvertOptions& options,
                        const Progress& progress) {
  require_axis(signals, scenario.setup().drive.pulse.has_value(), "a fit of " + scenario.source());
  if (signals.is_over_time() && !are_pulses(signals))
    throw InputError("{}: it holds phasors over time, and {} simulates pulses", signals.source,
                     scenario.source());
  Signals chosen = select_shared_readings(signals, samples_to_fit(scenario, signals, options),
                                          channels_to_fit(scenario.setup(), signals), scenario.source());
  if (chosen.samples().size() < signals.samples().size())
    progress.warn(fmt::format("{}: fitting the {} of its {} {} that {} asks for", signals.source,
                              chosen.samples().size(), signals.samples().size(),
                              signals.is_over_time() ? "times" : "frequencies", scenario.source()));
  return chosen;
}

PreparedSignals prepare_for_fit(const Scenario& scenario, Signals signals, const InvertOptions& options,
                                const Progress& progress) {
  correct(signals, with_self_resonance(options.corrections, signals), progress);
  const bool is_flawed = has_defects(scenario), has_features = !scenario.setup().specimen.features.empty();
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    settle_reference(signals, i, is_flawed, has_features);
  if (options.component != ChannelInfo::Parts::both) keep_component(signals, options.component);
  // Repeated scans may each start at another place, which repeated sweeps cannot.
  const bool is_sweep = signals.x_mm.size() == 1;
  if (options.average_repeats.value_or(is_sweep && is_measured(signals))) return average_repeats(signals);
  const std::size_t count = signals.cases.size();
  return {std::move(signals), std::vector<fit::Repeatability>(count)};
}

}  // namespace foucault
