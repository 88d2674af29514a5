#include "foucault/study/inversion/inversion_signals.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/study/inversion/solver_model.h"

namespace foucault {
namespace {

bool has_defects(const Scenario& scenario) {
  return std::ranges::any_of(scenario.families(), [&](const CaseFamily& family) {
    const Inspection inspection = scenario.draw(family.first).inspection;
    return !inspection.defects.empty();
  });
}

/// The scenario's own, where the signals have them all. Else the scenario only gives a band, and an
/// instrument's rounded or finer steps are solved as they are. A surrogate cannot do that.
std::vector<double> frequencies_to_fit(const Scenario& scenario, const Signals& signals,
                                       const InvertOptions& options) {
  const std::vector<double>& listed = scenario.setup().drive.frequencies_hz;
  const bool has_all = std::ranges::all_of(match_frequencies(listed, signals.frequencies_hz),
                                           [](const auto& match) { return match.has_value(); });
  const std::vector<double> in_band = frequencies_within(signals.frequencies_hz, listed);
  return has_all || in_band.empty() || options.surrogate_database ? listed : in_band;
}

Signals readings_to_fit(const Scenario& scenario, const Signals& signals, const InvertOptions& options,
                        const Progress& progress) {
  std::vector<ChannelInfo> channels;
  for (const ModelChannel& channel : model_channels(scenario.setup(), signals))
    channels.push_back(channel_called(channel.name));
  Signals chosen = select_shared_readings(signals, frequencies_to_fit(scenario, signals, options), channels,
                                          scenario.source());
  if (chosen.frequencies_hz.size() < signals.frequencies_hz.size())
    progress.warn(fmt::format("{}: fitting the {} of its {} frequencies that {} asks for", signals.source,
                              chosen.frequencies_hz.size(), signals.frequencies_hz.size(),
                              scenario.source()));
  return chosen;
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

/// Undoes a reference on sound metal. Without a defect to give the change from it, the specimen differs from
/// that metal all over, and only its whole reading can be modelled.
void restore_whole_readings(Signals& signals) {
  for (std::size_t i = 0; i < signals.delta.size(); ++i)
    if (is_known(signals.delta[i])) signals.base[i] += std::exchange(signals.delta[i], 0);
}

/// One case for each group, named after it.
Signals average_repeats(const Signals& signals) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    const std::string& group = signals.cases[i].group;
    const std::size_t place =
        group.empty() ? groups.size() : places.try_emplace(group, groups.size()).first->second;
    groups.resize(std::max(groups.size(), place + 1));
    groups[place].push_back(i);
  }
  Signals all = select_cases(signals, {});
  for (const auto& repeats : groups) {
    const Signals mean = mean_of_cases(select_cases(signals, repeats));
    CaseInfo& info = all.cases.emplace_back(signals.cases[repeats[0]]);
    if (!info.group.empty()) info.name = info.group;
    all.base.insert(all.base.end(), mean.base.begin(), mean.base.end());
    all.delta.insert(all.delta.end(), mean.delta.begin(), mean.delta.end());
  }
  if (all.cases.size() < signals.cases.size())
    all.history.push_back(
        fmt::format("repeats: {} cases averaged into {}", signals.cases.size(), all.cases.size()));
  return all;
}

}  // namespace

PreparedSignals prepare_for_fit(const Scenario& scenario, Signals signals, const InvertOptions& options,
                                const Progress& progress) {
  signals = readings_to_fit(scenario, signals, options, progress);
  correct(signals, with_self_resonance(options.corrections, signals), progress);
  const bool is_sound = !has_defects(scenario);
  if (is_sound && has_reference(signals, Reference::sound_metal)) restore_whole_readings(signals);
  // Repeated scans may each start at another place, which repeated sweeps cannot.
  const bool is_sweep = signals.x_mm.size() == 1;
  if (options.average_repeats.value_or(is_sweep && is_measured(signals))) signals = average_repeats(signals);
  // With no defect in the scenario, a change at one place, or one with no base, can only be that from air.
  const bool is_from_air =
      has_reference(signals, Reference::air) ||
      (is_sound && !is_absolute(signals) && (is_sweep || std::ranges::none_of(signals.base, is_known)));
  return {std::move(signals), is_from_air};
}

}  // namespace foucault
