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

void check_probe(const ModelInputs& inputs, const Signals& signals) {
  for (const auto& [key, value] : signals.probe)
    if (const auto own = inputs.probe.find(key);
        own != inputs.probe.end() && std::abs(own->second - value) > 1e-6 * std::abs(own->second))
      throw InputError("{}: it comes from another probe: {} is {:g}, and the model was trained with {:g}",
                       signals.source, key, value, own->second);
}

void check_parts(const ModelInputs& inputs, const Signals& signals) {
  for (std::size_t c = 0; c < inputs.channels.size(); ++c) {
    if (!same_frequency(signals.channels[c].carrier_hz, inputs.channels[c].carrier_hz))
      throw InputError("{}: {} is {}, and the model was trained on {}", signals.source,
                       signals.channels[c].name, describe(signals.channels[c]), describe(inputs.channels[c]));
    const ChannelInfo::Parts read = signals.channels[c].parts;
    if (read == ChannelInfo::Parts::both || read == inputs.channels[c].parts) continue;
    const std::string_view part = component_names[read == ChannelInfo::Parts::real ? 0 : 1];
    throw InputError(
        "{}: of {} it holds only the {} part, and the model needs more; train one with --component {}",
        signals.source, signals.channels[c].name, part, part);
  }
}

/// Readings in mV that are headed V would otherwise pass for a sound specimen.
void check_unit(const ModelInputs& inputs, const Signals& signals) {
  const auto needed_parts = [&](const std::vector<double>& readings) {
    Eigen::RowVectorXcd values(readings.size() / 2);
    for (Index pair = 0; pair < values.size(); ++pair)
      values[pair] = inputs.channels[pair % inputs.channels.size()].read_part(
          {readings[2 * pair], readings[2 * pair + 1]});
    return values;
  };
  const Eigen::RowVectorXcd found = needed_parts(mean_sound_readings(signals));
  const Eigen::RowVectorXcd known = needed_parts(inputs.sound_readings);
  for (const double factor : {1e-6, 1e-3, 1e3, 1e6})
    if ((found - factor * known).norm() < 0.2 * factor * known.norm())
      throw InputError(
          "{}: over sound metal it reads {:g} times what the model was trained on; check the units of its "
          "columns",
          signals.source, factor);
}

/// A longer step than this, between readings, is a gap to a model with these positions.
double longest_plain_step(std::vector<double> x_mm) {
  std::ranges::sort(x_mm);
  double longest = 0;
  for (std::size_t i = 1; i < x_mm.size(); ++i) longest = std::max(longest, x_mm[i] - x_mm[i - 1]);
  return 1.5 * longest;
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

/// The spline's values, but a straight line's within a step that is longer than `longest_step`.
std::vector<Complex> bridged(const std::vector<double>& x, const std::vector<Complex>& values,
                             const std::vector<double>& wanted, double longest_step) {
  std::vector<Complex> result = interpolate(x, values, wanted);
  if (std::isinf(longest_step) || !std::ranges::is_sorted(x)) return result;
  for (std::size_t p = 0; p < wanted.size(); ++p) {
    const std::size_t right = std::ranges::upper_bound(x, wanted[p]) - x.begin();
    if (right == 0 || right == x.size() || x[right] - x[right - 1] <= longest_step) continue;
    const double share = (wanted[p] - x[right - 1]) / (x[right] - x[right - 1]);
    result[p] = (1 - share) * values[right - 1] + share * values[right];
  }
  return result;
}

}  // namespace

Signals with_readings(Signals signals, const std::vector<double>& samples,
                      const std::vector<ChannelInfo>& channels, std::string_view user) {
  if (signals.samples() == samples && names_of(signals.channels) == names_of(channels)) return signals;
  add_named_differences(signals, names_of(channels));
  return select_readings(signals, samples, channels, user);
}

void check_complete(const Signals& signals, std::string_view remedy) {
  const auto gap = std::find_if_not(signals.delta.begin(), signals.delta.end(), is_known);
  if (gap == signals.delta.end()) return;
  const std::size_t index = gap - signals.delta.begin();
  const std::size_t size = signals.values_per_case();
  const std::size_t channels = signals.channels.size();
  const auto first = signals.delta.begin() + static_cast<std::ptrdiff_t>(index / size * size);
  throw InputError(
      "{}: case '{}' has no value for {} at x = {:g} mm and {}, and {} of {} readings in all; {}",
      signals.source, signals.cases[index / size].name, signals.channels[index % channels].name,
      signals.x_mm[index / channels % signals.x_mm.size()],
      signals.sample_name(index % size / channels / signals.x_mm.size()),
      std::count_if(first, first + static_cast<std::ptrdiff_t>(size), is_known), size, remedy);
}

Signals resample_line(Signals signals, const std::vector<double>& x_mm, Bridge bridge) {
  if (signals.x_mm == x_mm && std::all_of(signals.delta.begin(), signals.delta.end(), is_known))
    return signals;
  const double longest_step = bridge == Bridge::chord ? longest_plain_step(x_mm) : infinity;
  Signals result = select_cases(signals, {});
  result.cases = signals.cases;
  result.x_mm = x_mm;
  result.base.resize(result.cases.size() * result.values_per_case());
  result.delta.resize(result.base.size());
  for (std::size_t scan = 0; scan < signals.cases.size(); ++scan)
    for (std::size_t f = 0; f < signals.samples().size(); ++f)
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
        base = bridged(read_x, base, wanted, longest_step);
        delta = bridged(read_x, delta, wanted, longest_step);
        for (std::size_t p = 0; p < x_mm.size(); ++p) {
          result.base[result.index(scan, f, p, c)] = base[p];
          result.delta[result.index(scan, f, p, c)] = delta[p];
        }
      }
  return result;
}

bool has_varying_base(const Signals& signals, std::size_t case_index) {
  for (std::size_t f = 0; f < signals.samples().size(); ++f)
    for (std::size_t c = 0; c < signals.channels.size(); ++c) {
      Complex last = not_read;
      for (std::size_t p = 0; p < signals.x_mm.size(); ++p) {
        const Complex base = signals.base[signals.index(case_index, f, p, c)];
        if (std::norm(base - last) > 1e-20 * std::norm(base)) return true;
        if (is_known(base)) last = base;
      }
    }
  return false;
}

void take_ends_as_reference(Signals& signals, std::size_t case_index) {
  for (std::size_t f = 0; f < signals.samples().size(); ++f)
    for (std::size_t c = 0; c < signals.channels.size(); ++c) {
      const auto at = [&](std::size_t position) { return signals.index(case_index, f, position, c); };
      const Complex reference = (signals.base[at(0)] + signals.base[at(signals.x_mm.size() - 1)]) / 2.0;
      for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
        signals.delta[at(p)] = std::exchange(signals.base[at(p)], reference) - reference;
    }
}

std::vector<double> mean_sound_readings(const Signals& signals) {
  std::vector<double> parts;
  for (std::size_t f = 0; f < signals.samples().size(); ++f)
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

double widest_step(const std::vector<double>& x_mm) {
  const auto [low, high] = std::ranges::minmax(x_mm);
  return std::max((high - low) / 10, longest_plain_step(x_mm));
}

std::vector<std::size_t> cases_with_gaps(const ModelInputs& inputs, const Signals& signals) {
  std::vector<std::size_t> cases;
  if (!inputs.z_mm.empty() || !signals.z_mm.empty() || inputs.x_mm.size() < 2) return cases;
  const auto ends = std::ranges::minmax(inputs.x_mm);
  const double longest_step = longest_plain_step(inputs.x_mm);
  const auto has_gap = [&](std::size_t scan, std::size_t f, std::size_t c) {
    double last = infinity;
    for (std::size_t p = 0; p < signals.x_mm.size(); ++p) {
      if (!is_known(signals.delta[signals.index(scan, f, p, c)])) continue;
      const double x = signals.x_mm[p];
      if (x - last > longest_step && x > ends.min && last < ends.max) return true;
      last = x;
    }
    return false;
  };
  const std::size_t channels = signals.channels.size();
  for (std::size_t scan = 0; scan < signals.cases.size(); ++scan)
    for (std::size_t pair = 0; pair < signals.samples().size() * channels; ++pair)
      if (has_gap(scan, pair / channels, pair % channels)) {
        cases.push_back(scan);
        break;
      }
  return cases;
}

// A sound specimen's simulated scan has no delta either, but its base varies only where it has features.
bool lacks_reference(const ModelInputs& inputs, const Signals& signals, std::size_t case_index) {
  if (inputs.has_features && signals.cases[case_index].origin == Origin::simulated) return false;
  return is_absolute(signals, case_index) && has_varying_base(signals, case_index);
}

Signals select_model_readings(const ModelInputs& inputs, Signals signals) {
  require_axis(signals, inputs.is_over_time(), "the model");
  signals = with_readings(std::move(signals), inputs.samples(), inputs.channels, "the model");
  check_parts(inputs, signals);
  check_probe(inputs, signals);
  check_unit(inputs, signals);
  return signals;
}

Signals conform(const ModelInputs& inputs, Signals signals, bool ignores_offsets, Bridge bridge) {
  signals = select_model_readings(inputs, std::move(signals));
  std::vector<std::size_t> without_reference;
  for (std::size_t i = 0; i < signals.cases.size() && !inputs.uses_whole_readings; ++i) {
    const bool is_whole = lacks_reference(inputs, signals, i);
    if (is_whole) without_reference.push_back(i);
    if (!ignores_offsets && (is_whole || signals.cases[i].reference == Reference::air))
      throw InputError(
          "{}: its readings still hold the sound metal's signal, and the model needs the change from sound "
          "metal; use 'foucault import' with --sound FILE or --baseline, or train with --baseline offset",
          signals.source);
  }

  if (inputs.z_mm.empty() && signals.z_mm.empty())
    signals = resample_line(std::move(signals), inputs.x_mm, bridge);
  else if (signals.x_mm != inputs.x_mm || signals.z_mm != inputs.z_mm)
    signals = resample(signals, inputs.x_mm, inputs.z_mm);
  check_complete(signals, "the scan does not cover the model's positions");

  for (const std::size_t i : without_reference) take_ends_as_reference(signals, i);
  for (std::size_t i = 0; inputs.uses_whole_readings && i < signals.base.size(); ++i) {
    signals.base[i] = whole_reading(signals, i);
    if (!is_known(signals.base[i]))
      throw InputError("{}: it holds changes only, and the model needs whole readings", signals.source);
  }
  return signals;
}

}  // namespace foucault::inverse
