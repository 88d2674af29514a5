#include "foucault/signals/comparison/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "foucault/signals/comparison/comparison_fit.h"
#include "foucault/signals/comparison/comparison_parts.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/signals/processing/times.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

using Quantity = Comparison::Quantity;

class AgreementSum {
 public:
  void add(Complex simulated, Complex measured, const ChannelInfo& channel) {
    ++points_;
    squares_ += std::norm(simulated - measured);
    largest_square_ = std::max(largest_square_, std::norm(simulated - measured));
    simulated_peak_square_ = std::max(simulated_peak_square_, std::norm(simulated));
    if (std::norm(measured) <= std::norm(measured_peak_)) return;
    measured_peak_ = measured;
    simulated_there_ = channel.parts == ChannelInfo::Parts::both ? simulated : not_read;
  }

  [[nodiscard]] bool has_signal() const { return measured_peak_ != 0.0; }

  [[nodiscard]] Agreement agreement() const {
    const double peak = std::abs(measured_peak_);
    return {points_, std::sqrt(squares_ / points_) / peak, std::sqrt(largest_square_) / peak,
            std::sqrt(simulated_peak_square_) / peak - 1,
            std::arg(simulated_there_ * std::conj(measured_peak_)) / degree};
  }

 private:
  std::size_t points_ = 0;
  double squares_ = 0;
  double largest_square_ = 0;
  double simulated_peak_square_ = 0;
  Complex measured_peak_;
  Complex simulated_there_;
};

/// Files may be joined whatever their references, but one comparison is of one quantity.
void require_one_quantity(const Signals& signals) {
  const auto kind_of = [&](std::size_t c) {
    const CaseInfo& info = signals.cases[c];
    if (info.reference == Reference::air) return "a change from air";
    const bool is_as_read = info.reference == Reference::none && info.is_measured();
    return is_as_read && is_absolute(select_cases(signals, {c})) ? "whole readings" : "a defect's signal";
  };
  const std::string_view first = kind_of(0);
  for (std::size_t c = 1; c < signals.cases.size(); ++c)
    if (const std::string_view kind = kind_of(c); kind != first)
      throw InputError("{}: case {} holds {}, and case {} {}; compare them apart", signals.source,
                       excerpt(signals.cases[0].name), first, excerpt(signals.cases[c].name), kind);
}

Quantity quantity_to_compare(const Signals& simulated, const Signals& measured) {
  if (!is_absolute(simulated)) require_one_quantity(simulated);
  if (!is_absolute(measured)) require_one_quantity(measured);
  if (needs_simulated_air(simulated, measured))
    throw InputError(
        "{}: it is a change from air, which {} does not give; compare it with the scenario, or with signals "
        "in HDF5",
        measured.source, simulated.source);
  if (!is_absolute(measured)) {
    if (is_absolute(simulated) ||
        (has_reference(simulated, Reference::air) && !has_reference(measured, Reference::air) &&
         std::ranges::any_of(measured.base, is_known)))
      throw InputError("{}: it holds a defect's signal, and {} has none; give both the same reference",
                       measured.source, simulated.source);
    return has_reference(simulated, Reference::air) ? Quantity::change_from_air : Quantity::change;
  }
  if (std::ranges::none_of(simulated.base, is_known))
    throw InputError("{}: it holds whole readings, and {} only changes; give --baseline, --sound or --air",
                     measured.source, simulated.source);
  return Quantity::whole_reading;
}

Signals keep_compared_values(Signals signals, Quantity quantity) {
  if (quantity == Quantity::whole_reading)
    for (std::size_t i = 0; i < signals.delta.size(); ++i) signals.delta[i] = whole_reading(signals, i);
  std::ranges::fill(signals.base, not_read);
  return signals;
}

/// Where one side has only one part of a reading, such as the reactance, both keep just that.
void keep_shared_parts(Signals& simulated, Signals& measured, const ComparisonOptions& options) {
  for (std::size_t channel = 0; channel < measured.channels.size(); ++channel) {
    ChannelInfo::Parts& parts = measured.channels[channel].parts;
    const ChannelInfo::Parts others = simulated.channels[channel].parts;
    if (parts == ChannelInfo::Parts::both) parts = others;
    if (parts == ChannelInfo::Parts::both) continue;
    const std::string name = excerpt(measured.channels[channel].name);
    if (others != parts && others != ChannelInfo::Parts::both)
      throw InputError("{}: it and {} hold different parts of {}", measured.source, simulated.source, name);
    if (options.fit_phase)
      throw InputError("{}: only one part of {} is compared, which has no phase to fit", measured.source,
                       name);
    simulated.channels[channel].parts = parts;
    for (std::vector<Complex>* values : {&simulated.delta, &measured.delta})
      for (std::size_t i = channel; i < values->size(); i += measured.channels.size())
        if (is_known((*values)[i])) (*values)[i] = measured.channels[channel].read_part((*values)[i]);
  }
}

/// The wanted frequencies that the sweep has, or that lie in a gap of it no wider than an octave.
std::vector<double> covered_frequencies(const std::vector<double>& wanted, std::vector<double> sweep) {
  const auto matches = match_frequencies(wanted, sweep);
  std::ranges::sort(sweep);
  std::vector<double> covered;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto above = std::ranges::lower_bound(sweep, wanted[i]);
    const bool is_between =
        sweep.size() >= 4 && above != sweep.begin() && above != sweep.end() && *above <= 2.001 * above[-1];
    if (matches[i] || is_between) covered.push_back(wanted[i]);
  }
  return covered;
}

/// Of two traces, the denser is interpolated to the other's times.
std::vector<double> samples_to_compare(const Signals& simulated, const Signals& measured) {
  if (!measured.is_over_time()) return covered_frequencies(measured.frequencies_hz, simulated.frequencies_hz);
  std::vector<double> own = covered_times(measured.times_s, simulated.times_s);
  std::vector<double> others = covered_times(simulated.times_s, measured.times_s);
  return own.size() >= others.size() ? own : others;
}

/// Over the frequency, a reading is nearly an inductance: smooth and of one size on a logarithmic axis.
Signals at_frequencies(const Signals& sweep, const std::vector<double>& frequencies_hz) {
  const auto matches = match_frequencies(frequencies_hz, sweep.frequencies_hz);
  if (std::ranges::count(matches, std::optional<std::size_t>()) == 0)
    return select_readings(sweep, frequencies_hz, sweep.channels, "the comparison");
  const auto logarithms = [](std::vector<double> values) {
    for (double& value : values) value = std::log(value);
    return values;
  };
  const std::vector<double> from = logarithms(sweep.frequencies_hz);
  std::vector<double> to = logarithms(frequencies_hz);
  for (std::size_t f = 0; f < to.size(); ++f) to[f] = matches[f] ? from[*matches[f]] : to[f];
  Signals result = sweep;
  result.frequencies_hz = frequencies_hz;
  result.base.assign(result.cases.size() * result.values_per_case(), not_read);
  result.delta = result.base;
  std::vector<Complex> curve(from.size());
  for (std::size_t c = 0; c < sweep.cases.size(); ++c) {
    for (std::size_t point = 0; point < sweep.x_mm.size() * sweep.channels.size(); ++point) {
      for (std::size_t f = 0; f < from.size(); ++f)
        curve[f] = sweep.delta[sweep.index(c, f, 0, point)] / sweep.frequencies_hz[f];
      const std::vector<Complex> values = interpolate(from, curve, to);
      for (std::size_t f = 0; f < to.size(); ++f)
        result.delta[result.index(c, f, 0, point)] = values[f] * frequencies_hz[f];
    }
  }
  return result;
}

std::vector<Comparison::Curve> curves_of(const Signals& measured) {
  const bool is_sweep = measured.x_mm.size() == 1 && measured.samples().size() > 1;
  std::vector<Comparison::Curve> curves;
  for (std::size_t c = 0; c < measured.cases.size(); ++c)
    for (std::size_t f = 0; f < (is_sweep ? 1 : measured.samples().size()); ++f)
      for (std::size_t channel = 0; channel < measured.channels.size(); ++channel)
        curves.push_back({c, is_sweep ? std::nullopt : std::optional(f), channel});
  return curves;
}

/// Returns the number of points compared.
std::size_t measure_agreement(Comparison& comparison) {
  std::map<std::string_view, AgreementSum> by_kind;
  std::size_t points = 0;
  for (Comparison::Curve& curve : comparison.curves) {
    AgreementSum& kind = by_kind[comparison.measured.channels[curve.channel].base_unit()];
    AgreementSum own;
    for (const std::size_t i : compared_points(comparison, curve))
      for (AgreementSum* sum : {&own, &kind})
        sum->add(comparison.simulated.delta[i], comparison.measured.delta[i],
                 comparison.measured.channels[curve.channel]);
    curve.agreement = own.agreement();
    points += curve.agreement.points;
  }
  std::erase_if(comparison.curves,
                [](const Comparison::Curve& curve) { return curve.agreement.points == 0; });
  for (const auto& [kind, sum] : by_kind)
    if (sum.has_signal() && sum.agreement().rms_of_peak >= comparison.overall.rms_of_peak)
      comparison.overall = sum.agreement();
  comparison.worst_part = find_worst_part(comparison);
  return points;
}

bool varies_along_scan(const Signals& signals) {
  const std::size_t scan_size = signals.x_mm.size() * signals.channels.size();
  for (std::size_t i = 0; i < signals.delta.size(); ++i) {
    const Complex at_first_position = whole_reading(signals, i - i % scan_size + i % signals.channels.size());
    if (std::abs(whole_reading(signals, i) - at_first_position) > 1e-9 * std::abs(at_first_position))
      return true;
  }
  return false;
}

double error_of(const std::optional<Comparison::Part>& part) { return part ? part->rms_of_peak : 0; }

void measure_variation(Comparison& comparison) {
  if (comparison.measured.x_mm.size() < 2) return;
  Comparison centred = comparison;
  for (const Comparison::Curve& curve : centred.curves) {
    const std::vector<std::size_t> points = compared_points(centred, curve);
    for (std::vector<Complex>* values : {&centred.simulated.delta, &centred.measured.delta}) {
      const Complex mean = mean_at(*values, points);
      for (const std::size_t i : points) (*values)[i] -= mean;
    }
  }
  centred.overall = {};
  measure_agreement(centred);
  // A flat measurement lacks the simulated defect altogether.
  comparison.variation = centred.overall.points > 0 ? centred.overall : Agreement{.rms_of_peak = infinity};
  if (error_of(centred.worst_part) > error_of(comparison.worst_part))
    comparison.worst_part = centred.worst_part;
}

}  // namespace

double Comparison::worst_rms_of_peak() const {
  return std::max({overall.rms_of_peak, variation ? variation->rms_of_peak : 0, error_of(worst_part)});
}

std::string Comparison::Part::name() const {
  const std::string_view unit = is_over_time ? "s" : "Hz";
  return lowest_hz == highest_hz
             ? fmt::format("{} at {:.7g} {}", channel, lowest_hz, unit)
             : fmt::format("{} from {:.7g} to {:.7g} {}", channel, lowest_hz, highest_hz, unit);
}

std::string Comparison::quantity_name() const {
  const std::string name = quantity == Quantity::change            ? "change"
                           : quantity == Quantity::change_from_air ? "change from air"
                                                                   : "whole reading";
  const bool is_reactance = std::ranges::all_of(measured.channels, [](const ChannelInfo& channel) {
    return is_impedance(channel) && channel.parts == ChannelInfo::Parts::imaginary;
  });
  return is_reactance ? "reactance's " + name : name;
}

std::vector<std::optional<std::size_t>> pair_cases(const Signals& simulated, const Signals& measured,
                                                   const ComparisonOptions& options) {
  std::vector<std::optional<std::size_t>> partners(measured.cases.size());
  if (options.case_name) {
    const std::vector<std::size_t> chosen = find_cases(simulated, *options.case_name);
    if (chosen.size() > 1)
      throw InputError("{}: {} stands for {} cases; name one", simulated.source, excerpt(*options.case_name),
                       chosen.size());
    std::ranges::fill(partners, chosen.front());
    return partners;
  }
  std::multimap<std::string_view, std::size_t> by_name, by_label;
  for (std::size_t c = 0; c < simulated.cases.size(); ++c) {
    by_name.emplace(simulated.cases[c].name, c);
    if (!simulated.cases[c].label.empty()) by_label.emplace(simulated.cases[c].label, c);
  }
  for (std::size_t c = 0; c < partners.size(); ++c) {
    const CaseInfo& info = measured.cases[c];
    for (const std::string* name : {&info.label, &info.group, &info.name})  // the last is the surest
      if (const auto found = by_name.find(*name); found != by_name.end()) partners[c] = found->second;
  }
  const auto is_unpaired = [&] {
    return std::ranges::none_of(partners, &std::optional<std::size_t>::has_value);
  };
  if (is_unpaired() && simulated.cases.size() == 1) std::ranges::fill(partners, 0);
  if (!is_unpaired()) return partners;
  for (std::size_t c = 0; c < partners.size(); ++c)
    if (const auto [first, end] = by_label.equal_range(measured.cases[c].label);
        first != end && std::next(first) == end)
      partners[c] = first->second;
  if (is_unpaired())
    throw InputError("{}: none of its {} cases is named like one in {}; choose one with --case",
                     simulated.source, simulated.cases.size(), measured.source);
  return partners;
}

bool needs_simulated_air(const Signals& simulated, const Signals& measured) {
  if (has_reference(simulated, Reference::air)) return false;
  return has_reference(measured, Reference::air) ||
         (is_absolute(simulated) && std::ranges::none_of(measured.base, is_known));
}

Comparison compare(const Signals& simulated, const Signals& measured, const ComparisonOptions& options,
                   const Progress& progress) {
  require_axis(measured, simulated.is_over_time(), "a comparison with " + simulated.source);
  std::vector<std::size_t> simulated_cases, measured_cases;
  const auto partners = pair_cases(simulated, measured, options);
  for (std::size_t c = 0; c < partners.size(); ++c) {
    if (!partners[c]) continue;
    measured_cases.push_back(c);
    simulated_cases.push_back(*partners[c]);
  }
  Signals model = select_cases(simulated, simulated_cases);
  Comparison comparison{.measured = select_cases(measured, measured_cases)};
  comparison.quantity = quantity_to_compare(model, comparison.measured);
  const bool hides_defect = comparison.quantity != Quantity::change && varies_along_scan(model);
  std::vector<double> samples = samples_to_compare(simulated, measured);
  if (samples.empty()) samples = simulated.samples();  // refused next, with both lists
  comparison.measured =
      select_shared_readings(keep_compared_values(std::move(comparison.measured), comparison.quantity),
                             samples, simulated.channels, simulated.source);
  model = select_readings(keep_compared_values(std::move(model), comparison.quantity), simulated.samples(),
                          comparison.measured.channels, measured.source);
  keep_shared_parts(model, comparison.measured, options);
  comparison.curves = curves_of(comparison.measured);
  lay_over_measurement(comparison,
                       model.is_over_time() ? at_times(model, comparison.measured.times_s)
                                            : at_frequencies(model, comparison.measured.frequencies_hz),
                       options);
  const std::size_t points = measure_agreement(comparison);
  if (comparison.overall.points == 0)
    throw InputError("{}: it has no signal at the positions of {}, from x = {} to {} mm", measured.source,
                     simulated.source, std::ranges::min(simulated.x_mm), std::ranges::max(simulated.x_mm));
  if (hides_defect) measure_variation(comparison);
  comparison.points_left_out =
      std::max<std::size_t>(std::ranges::count_if(measured.delta, is_known), points) - points;
  if (comparison.points_left_out > 0)
    progress.warn(
        fmt::format("{}: {} of its {} points are left out, as {} lacks their case, channel, {} or position",
                    measured.source, comparison.points_left_out, comparison.points_left_out + points,
                    simulated.source, measured.is_over_time() ? "time" : "frequency"));
  return comparison;
}

}  // namespace foucault
