#include "foucault/signals/processing/lift_off_angles.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "foucault/signals/corrections.h"
#include "foucault/signals/known.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

const std::string gap_key = "probe.lift_off_mm";

/// A coil this much larger turns lift-off by about a degree, so a probe's scatter passes and another probe
/// not.
constexpr double same_probe_within = 0.1;
/// A balanced pair sees less of lift-off than this share of what its coils see.
constexpr double balanced_share = 0.01;

/// A case's numbers are named by their path in a scenario.
bool is_number_of_probe(const std::string& key) { return key.starts_with("probe.") && key != gap_key; }

std::optional<double> number_in(const std::map<std::string, double>& numbers, const std::string& key) {
  const auto found = numbers.find(key);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

struct GapReading {
  double gap;  ///< Or its place in the order of the readings.
  Complex value;
};

/// Less their mean, which is taken from the first so that equal readings leave exactly 0.
std::vector<GapReading> centred_readings(const Signals& lift_off, const std::vector<std::size_t>& cases,
                                         std::size_t frequency, std::size_t channel) {
  std::vector<GapReading> readings;
  for (const std::size_t c : cases)
    for (std::size_t p = 0; p < lift_off.x_mm.size(); ++p)
      if (const std::size_t i = lift_off.index(c, frequency, p, channel); is_known(lift_off.delta[i]))
        readings.push_back({number_in(lift_off.cases[c].numbers, gap_key).value_or(readings.size()),
                            is_known(lift_off.base[i]) ? whole_reading(lift_off, i) : lift_off.delta[i]});
  const Complex first = readings.empty() ? 0 : readings.front().value;
  Complex mean = 0;
  for (GapReading& reading : readings)
    mean += (reading.value -= first) / static_cast<double>(readings.size());
  for (GapReading& reading : readings) reading.value -= mean;
  return readings;
}

bool show_a_change(const Signals& lift_off, const std::vector<std::size_t>& cases) {
  for (std::size_t channel = 0; channel < lift_off.channels.size(); ++channel)
    for (const GapReading& reading : centred_readings(lift_off, cases, 0, channel))
      if (reading.value != 0.0) return true;
  return false;
}

bool have_two_gaps(const Signals& lift_off, const std::vector<std::size_t>& cases) {
  return std::ranges::any_of(cases, [&](std::size_t c) {
    return number_in(lift_off.cases[c].numbers, gap_key) !=
           number_in(lift_off.cases[cases[0]].numbers, gap_key);
  });
}

}  // namespace

LiftOffAngles::LiftOffAngles(const Signals& lift_off)
    : lift_off_(lift_off), setups_{Cases(lift_off.cases.size())} {
  std::iota(setups_[0].begin(), setups_[0].end(), 0);
  std::set<std::string> keys;
  for (const CaseInfo& info : lift_off.cases)
    for (const auto& number : info.numbers) keys.insert(number.first);
  for (const bool is_of_probe : {true, false})
    for (const std::string& key : keys)
      if (key != gap_key && is_number_of_probe(key) == is_of_probe) split_by(key);
}

/// A number that leaves no lift-off among the cases that share it is what sets the gap, as a shim or a bore
/// does.
void LiftOffAngles::split_by(const std::string& key) {
  std::vector<Cases> finer;
  std::set<std::optional<double>> values;
  for (const Cases& setup : setups_) {
    std::map<std::optional<double>, Cases> by_value;
    for (const std::size_t c : setup) by_value[number_in(lift_off_.cases[c].numbers, key)].push_back(c);
    for (auto& [value, cases] : by_value) {
      if (!(is_number_of_probe(key) ? show_a_change(lift_off_, cases) : have_two_gaps(lift_off_, cases)))
        return;
      values.insert(value);
      finer.push_back(std::move(cases));
    }
  }
  if (values.size() < 2) return;
  setups_ = std::move(finer);
  keys_.push_back(key);
}

double LiftOffAngles::number_of(const Cases& setup, const std::string& key) const {
  return number_in(lift_off_.cases[setup.front()].numbers, key).value_or(not_a_number);
}

std::vector<std::size_t> LiftOffAngles::setups_for(const Signals& signals, std::size_t case_index) const {
  const CaseInfo& info = signals.cases[case_index];
  const auto require_same_probe = [&](const std::string& key, double own, double read) {
    if (std::abs(own - read) > same_probe_within * std::max(std::abs(own), std::abs(read)))
      throw InputError(
          "{}: case {} has {} = {:g}, and the nearest probe in {} has {:g}; each probe needs lift-off "
          "readings of its own",
          signals.source, excerpt(info.name), key, own, lift_off_.source, read);
  };
  std::vector<std::size_t> chosen(setups_.size());
  std::iota(chosen.begin(), chosen.end(), 0);
  for (const std::string& key : keys_) {
    const double own =
        number_in(info.numbers, key).value_or(number_in(signals.probe, key).value_or(not_a_number));
    const auto value_in = [&](std::size_t setup) { return number_of(setups_[setup], key); };
    if (std::isnan(own) && is_number_of_probe(key))
      throw InputError(
          "{}: its probes differ in {}, and case {} of {} does not say which is its own; choose the "
          "readings with --lift-off-case",
          lift_off_.source, key, excerpt(info.name), signals.source);
    const double nearest = value_in(std::ranges::min(
        chosen, {}, [&](std::size_t setup) { return std::fmin(std::abs(value_in(setup) - own), infinity); }));
    if (std::isnan(own - nearest)) continue;
    if (is_number_of_probe(key)) require_same_probe(key, own, nearest);
    std::erase_if(chosen, [&](std::size_t setup) { return value_in(setup) != nearest; });
  }
  // One probe's lift-off does not serve a file of several either.
  for (const auto& [key, own] : info.numbers)
    if (const auto read = number_in(lift_off_.probe, key); read && *read != 0 && is_number_of_probe(key))
      require_same_probe(key, own, *read);
  return chosen;
}

/// The main axis of the readings in the impedance plane, as long as their spread, pointing towards larger
/// gaps.
Complex LiftOffAngles::direction(const std::vector<std::size_t>& setups, std::size_t frequency,
                                 std::size_t channel) const {
  Complex squares = 0;  // squaring makes opposite directions add up
  Complex trend = 0;
  for (const std::size_t setup : setups)
    for (const auto& [gap, value] : centred_readings(lift_off_, setups_[setup], frequency, channel)) {
      squares += value * value;
      trend += gap * value;
    }
  const Complex axis = std::sqrt(squares);
  return (trend * std::conj(axis)).real() < 0 ? -axis : axis;
}

/// A balanced pair of coils barely sees lift-off, so it takes the angle of the strongest channel of its kind.
std::vector<double> LiftOffAngles::angles_over(const std::vector<std::size_t>& setups) const {
  const std::vector<ChannelInfo>& channels = lift_off_.channels;
  std::vector<double> angles;
  for (std::size_t f = 0; f < lift_off_.frequencies_hz.size(); ++f) {
    std::vector<Complex> directions(channels.size());
    for (std::size_t channel = 0; channel < channels.size(); ++channel)
      directions[channel] = direction(setups, f, channel);
    if (std::ranges::all_of(directions, [](Complex each) { return each == 0.0; }))
      throw InputError("{}: nothing changes at {} Hz; lift-off needs readings at two gaps or more",
                       lift_off_.source, lift_off_.frequencies_hz[f]);
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
      Complex own = directions[channel];
      for (std::size_t other = 0; other < channels.size(); ++other)
        if (channels[other].quantity == channels[channel].quantity &&
            balanced_share * std::abs(directions[other]) > std::abs(own))
          own = directions[other];
      angles.push_back(own == 0.0 ? 0 : -std::arg(-own));
    }
  }
  return angles;
}

const std::vector<double>& LiftOffAngles::of_case(const Signals& signals, std::size_t case_index) {
  const std::vector<std::size_t> setups = setups_for(signals, case_index);
  if (!angles_.contains(setups)) angles_.emplace(setups, angles_over(setups));
  return angles_.at(setups);
}

}  // namespace foucault
