#include "foucault/inverse/conform.h"

#include <algorithm>

#include "foucault/signals/channels.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

constexpr std::size_t max_model_inputs = 100'000;

Signals with_readings(Signals signals, const std::vector<double>& frequencies_hz,
                      const std::vector<std::string>& channels, std::string_view user) {
  require_frequencies(signals, user);
  if (signals.frequencies_hz == frequencies_hz && names_of(signals.channels) == channels) return signals;
  add_named_differences(signals, channels);
  return select_readings(signals, frequencies_hz, channels_called(channels), user);
}

/// All, but mlp-lvq is a method for a field sensor's readings, so it takes those alone where there are any.
std::vector<std::string> default_channels(const std::vector<ChannelInfo>& channels,
                                          const std::string& method) {
  std::vector<ChannelInfo> fields = channels;
  std::erase_if(fields, [](const ChannelInfo& channel) {
    return !channel.is_field() || channel.quantity == ChannelInfo::Quantity::bz;
  });
  return names_of(method == "mlp-lvq" && !fields.empty() ? fields : channels);
}

void check_probe(const ModelInputs& inputs, const Signals& signals) {
  for (const auto& [key, value] : signals.probe)
    if (const auto own = inputs.probe.find(key);
        own != inputs.probe.end() && std::abs(own->second - value) > 1e-6 * std::abs(own->second))
      throw InputError("{}: it comes from another probe: {} is {:g}, and the model was trained with {:g}",
                       signals.source, key, value, own->second);
}

/// Names the first reading that is missing.
void check_complete(const Signals& signals, std::string_view remedy) {
  const auto gap = std::find_if_not(signals.delta.begin(), signals.delta.end(), is_known);
  if (gap == signals.delta.end()) return;
  const std::size_t index = gap - signals.delta.begin();
  const std::size_t size = signals.values_per_case();
  const std::size_t channels = signals.channels.size();
  const auto first = signals.delta.begin() + static_cast<std::ptrdiff_t>(index / size * size);
  throw InputError(
      "{}: case '{}' has no value for {} at x = {:g} mm and {:g} Hz, and {} of {} readings in all; {}",
      signals.source, signals.cases[index / size].name, signals.channels[index % channels].name,
      signals.x_mm[index / channels % signals.x_mm.size()],
      signals.frequencies_hz[index % size / channels / signals.x_mm.size()],
      std::count_if(first, first + static_cast<std::ptrdiff_t>(size), is_known), size, remedy);
}

/// The wanted positions, held within those at which this series was read. Its ends may fall short by a hair.
std::vector<double> reachable_positions(std::vector<double> read_x, std::vector<double> wanted,
                                        const std::string& scan_name) {
  if (read_x.empty()) throw InputError("{} has no readings", scan_name);
  std::sort(read_x.begin(), read_x.end());
  const auto [low, high] = std::ranges::minmax(wanted);
  const double slack = (high - low) * std::min(0.01, 0.5 / static_cast<double>(wanted.size())) + 1e-6;
  if (read_x.front() > low + slack || read_x.back() < high - slack)
    throw InputError("{} runs from x = {:g} to {:g} mm, and the model needs {:g} to {:g} mm: the scan {}",
                     scan_name, read_x.front(), read_x.back(), low, high,
                     read_x.back() - read_x.front() < high - low - 2 * slack ? "is too short"
                                                                             : "lies elsewhere; try --sweep");
  const double widest = widest_step(wanted);
  for (std::size_t i = 1; i < read_x.size(); ++i)
    if (read_x[i] > low + slack && read_x[i - 1] < high - slack && read_x[i] - read_x[i - 1] > widest)
      throw InputError(
          "{} has no reading between x = {:g} and {:g} mm, and the model needs one every {:g} mm", scan_name,
          read_x[i - 1], read_x[i], widest);
  for (double& x : wanted) x = std::clamp(x, read_x.front(), read_x.back());
  return wanted;
}

/// Each scan of a line at the wanted positions.
Signals resample_line(Signals signals, const std::vector<double>& x_mm) {
  if (signals.x_mm == x_mm && std::all_of(signals.delta.begin(), signals.delta.end(), is_known))
    return signals;
  Signals result = select_cases(signals, {});
  result.cases = signals.cases;
  result.x_mm = x_mm;
  result.base.resize(result.cases.size() * result.values_per_case());
  result.delta.resize(result.base.size());
  for (std::size_t scan = 0; scan < signals.cases.size(); ++scan)
    for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
      for (std::size_t c = 0; c < signals.channels.size(); ++c) {
        std::vector<double> read_x;
        std::vector<Complex> base;
        std::vector<Complex> delta;
        for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
          if (const std::size_t i = signals.index(scan, f, p, c); is_known(signals.delta[i])) {
            read_x.push_back(signals.x_mm[p]);
            base.push_back(signals.base[i]);
            delta.push_back(signals.delta[i]);
          }
        const std::vector<double> wanted =
            reachable_positions(read_x, x_mm,
                                fmt::format("{}: {} of case '{}'", signals.source, signals.channels[c].name,
                                            signals.cases[scan].name));
        base = interpolate(read_x, base, wanted);
        delta = interpolate(read_x, delta, wanted);
        for (std::size_t p = 0; p < x_mm.size(); ++p) {
          result.base[result.index(scan, f, p, c)] = base[p];
          result.delta[result.index(scan, f, p, c)] = delta[p];
        }
      }
  return result;
}

/// Splits whole readings by a constant, so that the offset which a model takes out is all that changes.
void take_ends_as_reference(Signals& signals) {
  const std::size_t step = signals.channels.size();
  const std::size_t length = step * signals.x_mm.size();
  for (std::size_t row = 0; row < signals.base.size(); row += length)
    for (std::size_t first = row; first < row + step; ++first) {
      const Complex reference = (signals.base[first] + signals.base[first + length - step]) / 2.0;
      for (std::size_t i = first; i < row + length; i += step)
        signals.delta[i] = std::exchange(signals.base[i], reference) - reference;
    }
}

std::vector<double> mean_sound_readings(const Signals& signals) {
  std::vector<double> parts;
  for (std::size_t f = 0; f < signals.frequencies_hz.size(); ++f)
    for (std::size_t c = 0; c < signals.channels.size(); ++c) {
      Complex sum;
      double count = 0;
      for (std::size_t scan = 0; scan < signals.cases.size(); ++scan)
        if (const Complex base = signals.base[signals.index(scan, f, 0, c)];
            is_known(base) && !signals.cases[scan].is_test) {
          sum += base;
          ++count;
        }
      parts.insert(parts.end(), {sum.real() / std::max(count, 1.0), sum.imag() / std::max(count, 1.0)});
    }
  return parts;
}

/// Readings in mV that are headed V would otherwise pass for a sound specimen.
void check_unit(const ModelInputs& inputs, const Signals& signals) {
  const std::vector<double> parts = mean_sound_readings(signals);
  const Eigen::Map<const learning::Row> found(parts.data(), std::ssize(parts));
  const Eigen::Map<const learning::Row> known(inputs.sound_readings.data(), found.size());
  for (const double factor : {1e-6, 1e-3, 1e3, 1e6})
    if ((found - factor * known).norm() < 0.2 * factor * known.norm())
      throw InputError(
          "{}: over sound metal it reads {:g} times what the model was trained on; check the units of its "
          "columns",
          signals.source, factor);
}

}  // namespace

double widest_step(const std::vector<double>& x_mm) {
  std::vector<double> sorted = x_mm;
  std::sort(sorted.begin(), sorted.end());
  double widest = (sorted.back() - sorted.front()) / 10;
  for (std::size_t i = 1; i < sorted.size(); ++i)
    widest = std::max(widest, 1.5 * (sorted[i] - sorted[i - 1]));
  return widest;
}

// A sound specimen's simulated scan has no delta either, but there the base stays the same along the scan.
bool lacks_reference(const Signals& signals) {
  if (!is_absolute(signals)) return false;
  const std::size_t step = signals.channels.size();
  for (std::size_t first = 0; first < signals.base.size(); first += step * signals.x_mm.size())
    for (std::size_t i = first + step; i < first + step * signals.x_mm.size(); ++i)
      if (std::norm(signals.base[i] - signals.base[i - step]) > 1e-20 * std::norm(signals.base[i]))
        return true;
  return false;
}

ModelInputs choose_inputs(Signals& signals, const TrainingPlan& plan) {
  const std::vector<double> frequencies =
      plan.frequencies_hz.empty() ? signals.frequencies_hz : plan.frequencies_hz;
  const std::vector<std::string> channels =
      plan.channels.empty() ? default_channels(signals.channels, plan.method) : plan.channels;
  signals = with_readings(std::move(signals), frequencies, channels, "the training");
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
  if (plan.baseline != "none" && lacks_reference(signals)) take_ends_as_reference(signals);

  ModelInputs inputs{.frequencies_hz = signals.frequencies_hz,
                     .channels = names_of(signals.channels),
                     .x_mm = signals.x_mm,
                     .z_mm = signals.z_mm,
                     .probe = signals.probe,
                     .component = static_cast<Component>(place_of(component_names, plan.component)),
                     .uses_whole_readings = is_absolute(signals),
                     .sound_readings = mean_sound_readings(signals)};
  if (inputs.uses_whole_readings) std::ranges::fill(inputs.sound_readings, 0);
  return inputs;
}

Signals select_model_readings(const ModelInputs& inputs, Signals signals) {
  signals = with_readings(std::move(signals), inputs.frequencies_hz, inputs.channels, "the model");
  check_probe(inputs, signals);
  check_unit(inputs, signals);
  return signals;
}

Signals conform(const ModelInputs& inputs, Signals signals, bool ignores_offsets) {
  signals = select_model_readings(inputs, std::move(signals));
  const bool needs_reference = !inputs.uses_whole_readings && lacks_reference(signals);
  if (!inputs.uses_whole_readings && !ignores_offsets &&
      (needs_reference || has_reference(signals, Reference::air)))
    throw InputError(
        "{}: its readings still hold the sound metal's signal, and the model needs the change from sound "
        "metal; use 'foucault import' with --sound FILE or --baseline, or train with --baseline offset",
        signals.source);

  if (inputs.z_mm.empty() && signals.z_mm.empty())
    signals = resample_line(std::move(signals), inputs.x_mm);
  else if (signals.x_mm != inputs.x_mm || signals.z_mm != inputs.z_mm)
    signals = resample(signals, inputs.x_mm, inputs.z_mm);
  check_complete(signals, "the scan does not cover the model's positions");

  if (needs_reference) take_ends_as_reference(signals);
  for (std::size_t i = 0; inputs.uses_whole_readings && i < signals.base.size(); ++i) {
    signals.base[i] = whole_reading(signals, i);
    if (!is_known(signals.base[i]))
      throw InputError("{}: it holds changes only, and the model needs whole readings", signals.source);
  }
  return signals;
}

}  // namespace foucault::inverse
