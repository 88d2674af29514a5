#include "foucault/inverse/choose_inputs.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "foucault/inverse/conform.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

constexpr std::size_t max_model_inputs = 100'000;

/// All, but mlp-lvq is a method for a field sensor's readings, so it takes those alone where there are any.
std::vector<ChannelInfo> default_channels(const std::vector<ChannelInfo>& channels,
                                          const std::string& method) {
  std::vector<ChannelInfo> fields = channels;
  std::erase_if(fields, [](const ChannelInfo& channel) {
    return !channel.is_field() || channel.quantity == ChannelInfo::Quantity::bz;
  });
  return method == "mlp-lvq" && !fields.empty() ? fields : channels;
}

/// A frequency or a channel that a case lacks altogether cannot be resampled; it must be left out.
void check_shared_readings(const Signals& signals) {
  const std::size_t channels = signals.channels.size();
  const auto lacks = [&](std::size_t scan, std::size_t f, std::size_t c) {
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
      if (is_known(signals.delta[signals.index(scan, f, p, c)])) return false;
    return true;
  };
  std::string fault;
  std::vector<double> shared_frequencies;
  std::vector<std::string> shared_channels = names_of(signals.channels);
  for (std::size_t f = 0; f < signals.samples().size(); ++f) {
    bool is_shared = true;
    for (std::size_t scan = 0; scan < signals.cases.size(); ++scan)
      for (std::size_t c = 0; c < channels; ++c) {
        if (!lacks(scan, f, c)) continue;
        is_shared = false;
        std::erase(shared_channels, signals.channels[c].name);
        if (fault.empty())
          fault = fmt::format("{}: case '{}' is missing {} at {}", signals.source, signals.cases[scan].name,
                              signals.channels[c].name, signals.sample_name(f));
      }
    if (is_shared) shared_frequencies.push_back(signals.samples()[f]);
  }
  if (fault.empty()) return;
  if (signals.is_over_time() && shared_channels.empty())
    throw InputError("{}: the cases differ in their times. 'foucault import --gates' gives all the same",
                     fault);
  if (!shared_frequencies.empty() && !signals.is_over_time())
    throw InputError(
        "{}: the cases differ in their frequencies. Train on those that all have, with --set "
        "'frequencies_hz=[{}]'",
        fault, fmt::join(shared_frequencies, ","));
  if (!shared_channels.empty())
    throw InputError(
        "{}: the cases differ in their channels. Train on those that all have, with --channel {}", fault,
        fmt::join(shared_channels, ","));
  throw InputError(
      "{}, and no frequency or channel is whole in all cases; train a model for each set of them", fault);
}

/// The plan's, but for `both` the one part that all channels read.
Component choose_component(const Signals& signals, const TrainingPlan& plan) {
  const auto wanted = static_cast<Component>(place_of(component_names, plan.component));
  if (wanted == Component::both) {
    for (const Component part : {Component::real, Component::imaginary})
      if (std::ranges::count(signals.channels, parts_for(part), &ChannelInfo::parts) ==
          std::ssize(signals.channels))
        return part;
    return wanted;
  }
  for (const ChannelInfo& channel : signals.channels)
    if (!tells(channel.parts, wanted))
      throw InputError("{}: of {} it holds one part only, which does not tell the component '{}'",
                       signals.source, channel.name, plan.component);
  return wanted;
}

/// What the model keeps of the channels. One that learns from one part needs no more of a later scan.
std::vector<ChannelInfo> needed_channels(const Signals& signals, const TrainingPlan& plan,
                                         Component component) {
  const bool sizes_by_another = std::ranges::any_of(plan.sizing, [&](const SizingPlan& sizing) {
    return !sizing.component.empty() && sizing.component != plan.component;
  });
  std::vector<ChannelInfo> channels;
  for (const ChannelInfo& channel : signals.channels) {
    const bool keeps_parts = sizes_by_another || channel.parts != ChannelInfo::Parts::both;
    channels.push_back({channel.name, channel.quantity, channel.extent,
                        keeps_parts ? channel.parts : parts_for(component), channel.carrier_hz});
  }
  return channels;
}

bool has_features(const Signals& signals) {
  for (std::size_t i = 0; i < signals.cases.size(); ++i)
    if (signals.cases[i].origin == Origin::simulated && !is_absolute(signals, i) &&
        has_varying_base(signals, i))
      return true;
  return false;
}

RasterThinning thinning_for(const ModelInputs& inputs, const Signals& signals) {
  constexpr Index few_inputs = 600;  // these are quick to learn from as they are
  if (inputs.z_mm.empty() || inputs.series_count() * inputs.length() <= few_inputs) return {};
  constexpr std::size_t most_examples = 100;
  const std::size_t count = std::min(signals.cases.size(), most_examples);
  Matrix examples(count * inputs.series_count(), inputs.length());
  for (std::size_t i = 0; i < count; ++i)
    examples.middleRows(i * inputs.series_count(), inputs.series_count()) =
        inputs.series_of(signals, i * signals.cases.size() / count);
  return {inputs.x_mm, inputs.z_mm, examples};
}

}  // namespace

ModelInputs choose_inputs(Signals& signals, const TrainingPlan& plan) {
  if (!plan.frequencies_hz.empty()) require_frequencies(signals, "a choice of frequencies");
  const std::vector<double> samples = plan.frequencies_hz.empty() ? signals.samples() : plan.frequencies_hz;
  const std::vector<ChannelInfo> channels = plan.channels.empty()
                                                ? default_channels(signals.channels, plan.method)
                                                : channels_called(plan.channels);
  signals = with_readings(std::move(signals), samples, channels, "the training");
  check_shared_readings(signals);
  if (!plan.x_mm.values.empty()) {
    if (!signals.z_mm.empty()) throw InputError("{}: x_mm resamples line scans, not rasters", signals.source);
    signals = resample_line(std::move(signals), plan.x_mm.values);
  }
  check_complete(signals,
                 "a value is missing or the scans are ragged. Mend the table, or resample all scans with "
                 "--set 'x_mm={from=A,to=B,step=C}'");
  if (signals.values_per_case() > max_model_inputs)
    throw InputError(
        "{}: a case has {} readings, and a model takes at most {}; choose channels, frequencies or x_mm",
        signals.source, signals.values_per_case(), max_model_inputs);

  const Component component = choose_component(signals, plan);
  ModelInputs inputs{.frequencies_hz = signals.frequencies_hz,
                     .times_s = signals.times_s,
                     .channels = needed_channels(signals, plan, component),
                     .x_mm = signals.x_mm,
                     .z_mm = signals.z_mm,
                     .probe = signals.probe,
                     .component = component,
                     .has_features = has_features(signals)};
  for (std::size_t i = 0; i < signals.cases.size() && plan.baseline != "none"; ++i)
    if (lacks_reference(inputs, signals, i)) take_ends_as_reference(signals, i);
  inputs.uses_whole_readings = is_absolute(signals);
  inputs.sound_readings = mean_sound_readings(signals);
  if (inputs.uses_whole_readings) std::ranges::fill(inputs.sound_readings, 0);
  inputs.thinning = thinning_for(inputs, signals);
  return inputs;
}

}  // namespace foucault::inverse
