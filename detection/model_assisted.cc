#include "foucault/detection/model_assisted.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/detection/curves/hit_fit.h"
#include "foucault/detection/model/costs.h"
#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/effects.h"
#include "foucault/signals/known.h"
#include "foucault/signals/processing/chosen_readings.h"
#include "foucault/signals/processing/match.h"
#include "foucault/support/line_fit.h"
#include "foucault/support/spelling.h"

namespace foucault::detection {
namespace {

std::string size_key(const std::string& typed, const std::vector<std::string>& keys,
                     const std::string& source) {
  if (std::ranges::count(keys, typed) > 0) return typed;
  std::vector<std::string> matches;
  std::ranges::copy_if(keys, std::back_inserter(matches),
                       [&](const std::string& key) { return key.ends_with('.' + typed); });
  if (matches.size() == 1) return matches[0];
  if (matches.empty())
    throw InputError("{}: the cases have no number '{}'{}", source, typed, suggestion(typed, keys));
  throw InputError("{}: '{}' could be {} or {}; give the whole key", source, typed, matches[0], matches[1]);
}

std::vector<std::string> keys_of_cases(const Signals& signals) {
  std::set<std::string> keys;
  for (const CaseInfo& info : signals.cases)
    for (const auto& number : info.numbers) keys.insert(number.first);
  return {keys.begin(), keys.end()};
}

double number_of(const std::map<std::string, double>& numbers, const std::string& key) {
  return numbers.contains(key) ? numbers.at(key) : not_a_number;
}

void require_sizes(const std::set<double>& sizes, const std::string& key, const std::string& source) {
  if (sizes.size() < 3)
    throw NoBound(
        "{}: the cases have {} values of {}, and a curve needs many; give it a range, and the case a count "
        "such as 200",
        source, sizes.size(), key);
}

void check_rates(const ModelAssistedOptions& options) {
  if (!(options.false_calls >= 1e-4 && options.false_calls <= 0.2))
    throw InputError("the false-call rate is {:g}; it must be from 0.0001 to 0.2, such as 0.01 for 1 %",
                     options.false_calls);
  if (options.noise.value_or(1) <= 0 || options.wobble_mm.value_or(1) <= 0)
    throw InputError("the noise and the wobble must be above 0");
}

/// The cases that have a size, at the chosen channels and frequencies.
Signals flaws_of(Signals signals, const std::string& key, const ModelAssistedOptions& options) {
  std::vector<std::size_t> chosen;
  std::set<double> sizes;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    if (!inverse::is_computed(signals, i))
      throw InputError(
          "{}: case '{}' is not simulated; for measured scans, give 'pod' a table of sizes and responses",
          signals.source, signals.cases[i].name);
    signals.cases[i].origin = Origin::simulated;
    signals.cases[i].is_test = false;
    if (const double size = number_of(signals.cases[i].numbers, key); size > 0) {
      chosen.push_back(i);
      sizes.insert(size);
    }
  }
  require_sizes(sizes, key, signals.source);
  signals = chosen_readings(select_cases(signals, chosen), options.channel, options.frequency_hz);
  if (!std::ranges::all_of(signals.delta, is_known))
    throw InputError("{}: some cases lack readings; all need the same positions and frequencies",
                     signals.source);
  if (std::ranges::count(signals.delta, Complex()) == std::ssize(signals.delta))
    throw InputError("{}: the cases have no defects, so there is nothing to detect", signals.source);
  for (Complex& value : signals.base)
    if (!is_known(value)) value = 0;
  return signals;
}

MeasurementEffects effects_for(const Signals& signals, const std::optional<Scenario>& scenario,
                               const ModelAssistedOptions& options) {
  MeasurementEffects effects = scenario ? scenario->study().training.effects : MeasurementEffects();
  if (const auto noise = options.noise) effects.noise = {*noise, *noise, *noise};
  effects.wobble_mm = options.wobble_mm.value_or(effects.wobble_mm);
  // An inspector sets the phase, and takes the features' usual signal, with the real probe. Its drawing's
  // errors of phase and size then cancel, and count only if they are stated.
  const WrongProbe stated = effects.probe;
  if (inverse::bench_for(signals, effects) == Bench::careful)
    effects = inverse::on_careful_bench(signals, effects);
  effects.probe.phase_deg = stated.phase_deg;
  effects.probe.size = stated.size;
  // An instrument's noise is as stated on every day. The other two serve only training.
  effects.bench = "ideal";
  effects.repeats = 1;
  effects.defect_size = 0;
  // An effect in a unit that no channel has is none.
  for (Disturbance* disturbance : {&effects.noise, &effects.offset, &effects.drift})
    for (const auto unit : {&Disturbance::ohm, &Disturbance::volt, &Disturbance::tesla}) {
      Disturbance alone;
      alone.*unit = 1;
      if (std::ranges::none_of(signals.channels, [&](const ChannelInfo& channel) {
            return inverse::in_unit_of(channel, alone) > 0;
          }))
        disturbance->*unit = 0;
    }
  if (inverse::describe(effects).empty())
    throw InputError("{}: an ideal bench with no effects finds everything; give --noise, or [study.effects]",
                     signals.source);
  return effects;
}

/// The independent numbers that vary, apart from those that are the size under another name.
std::vector<UncertainNumber> uncertain_numbers(const Signals& flaws, const std::optional<Scenario>& scenario,
                                               const ModelAssistedPod& result) {
  std::set<std::string> keys;
  if (scenario) {
    for (const CaseFamily& family : scenario->families())
      for (const Range& range : family.ranges) keys.insert(range.key);
  } else {
    for (const std::string& key : keys_of_cases(flaws)) keys.insert(key);
  }
  std::vector<std::vector<double>> taken(1);
  for (const Trial& trial : result.trials.flawed) taken[0].push_back(trial.size);
  std::vector<UncertainNumber> numbers;
  for (const std::string& key : keys) {
    std::vector<double> values;
    values.reserve(flaws.cases.size());
    for (const CaseInfo& info : flaws.cases) values.push_back(number_of(info.numbers, key));
    const auto is_the_same = [&](const std::vector<double>& other) {
      LineFit<double> line;
      for (std::size_t i = 0; i < values.size(); ++i) line.add(other[i], values[i]);
      return std::abs(line.correlation()) > 0.97;
    };
    const auto is_missing = [](double value) { return std::isnan(value); };
    if (std::ranges::any_of(values, is_missing) || std::ranges::min(values) == std::ranges::max(values) ||
        std::ranges::any_of(taken, is_the_same))
      continue;
    numbers.push_back({key, values});
    taken.push_back(std::move(values));
  }
  return numbers;
}

void add_operating_points(ModelAssistedPod& result, const Responses& responses) {
  result.sample_sizes = {result.curve.a50, (result.curve.a50 + result.curve.a90) / 2, result.curve.a90};
  for (const double rate : {1e-4, 2e-4, 5e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2}) {
    if (rate * responses.sound.size() < 4) continue;
    OperatingPoint point{rate, responses.threshold(rate)};
    try {
      const HitFit fit(
          trials_to_fit(shares_called(result.trials, responses, point.threshold), result.size_scale),
          result.size_scale);
      point.a90 = fit.size_at(0.9);
      for (const double size : result.sample_sizes) point.pods.push_back(fit.pod_at(size));
    } catch (const NoBound&) {
      continue;
    }
    result.operating_points.push_back(std::move(point));
  }
}

/// Tries each channel and frequency. Where none gives a curve, the best is the one that finds most.
void choose_setting(ModelAssistedPod& result, const Signals& flaws, const MeasurementEffects& effects,
                    std::uint64_t seed) {
  const std::size_t channels = flaws.channels.size();
  result.setting = {flaws.channels[0], flaws.frequencies_hz[0]};
  if (channels * flaws.frequencies_hz.size() == 1) return;
  const Trial smallest = std::ranges::min(result.trials.flawed, {}, &Trial::size);
  std::pair<double, double> best{infinity, 0};
  for (const Responses& responses : Campaign(flaws, result.false_calls, ~seed).run(effects)) {
    const std::size_t series = result.settings.size();
    const Trials shares = shares_called(result.trials, responses, responses.threshold(result.false_calls));
    const double a90 = a90_of(shares, result.size_scale);
    result.settings.push_back(
        {flaws.channels[series % channels], flaws.frequencies_hz[series / channels], a90});
    double missed = 0;
    for (const Trial& trial : shares.flawed) missed += (1 - trial.outcome) / shares.flawed.size();
    const std::pair rank{!std::isnan(a90) ? a90 : missed < 0.1 ? smallest.size : infinity, missed};
    if (series > 0 && rank >= best) continue;
    best = rank;
    result.setting = result.settings.back();
  }
}

void add_model_doubts(ModelAssistedPod& result, const MeasurementEffects& effects) {
  // Those of the fit speak of real trials, and of the flaws that were fitted.
  std::vector<std::string>& doubts = result.curve.doubts;
  doubts.clear();
  if (result.curve.a90_95 > std::ranges::max(result.trials.flawed, {}, &Trial::size).size)
    doubts.emplace_back("a90/95 lies beyond the largest simulated flaw; widen the range of sizes.");
  if (result.curve.a50 < std::ranges::min(result.trials.flawed, {}, &Trial::size).size)
    doubts.emplace_back("a50 lies below the smallest simulated flaw; widen the range of sizes.");
  double found = 0, larger = 0;
  for (const Trial& trial : result.trials.flawed)
    if (trial.size >= result.curve.a90_95) found += trial.outcome, ++larger;
  if (found < 0.9 * larger)
    throw NoBound(
        "{}: of even the largest flaws only {:.0f} % are found, so there is no a90/95; something other than "
        "size hides them",
        result.trials.source, 100 * found / larger);
  if (effects.noise.of_peak > 0)
    doubts.push_back(
        fmt::format("The noise is {:g} % of these flaws' median peak, so the result depends on the range of "
                    "sizes. Give your instrument's own, by --noise or under [study.effects].",
                    100 * effects.noise.of_peak));
}

}  // namespace

void check_request(const Scenario& scenario, const ModelAssistedOptions& options) {
  check_rates(options);
  const std::string key = size_key(options.size, scenario.number_keys(), scenario.source());
  std::set<double> sizes;
  for (std::size_t i = 0; i < scenario.case_count() && sizes.size() < 3; ++i)
    if (const double size = number_of(scenario.draw(i).numbers, key); size > 0) sizes.insert(size);
  require_sizes(sizes, key, scenario.source());
}

ModelAssistedPod model_assisted_pod(Signals simulated, const ModelAssistedOptions& options,
                                    const Progress& progress) {
  check_rates(options);
  require_frequencies(simulated, "a detection curve");
  std::optional<Scenario> scenario = options.scenario;
  if (!scenario && !simulated.scenario.empty())
    scenario = parse_scenario(simulated.scenario, simulated.source + " (its scenario)");
  const std::uint64_t seed = scenario ? scenario->seed() : 1;
  const std::string key = size_key(options.size, keys_of_cases(simulated), simulated.source);
  const Signals all = flaws_of(std::move(simulated), key, options);

  ModelAssistedPod result{
      .trials = {.kind = Trials::Kind::hit_or_miss, .size_name = key, .source = all.source},
      .size_scale = options.size_scale,
      .false_calls = options.false_calls};
  for (const CaseInfo& info : all.cases) result.trials.flawed.push_back({info.numbers.at(key)});
  choose_setting(result, all, effects_for(all, scenario, options), seed);

  // With new draws, so that the winner's luck is not in the result.
  const Signals flaws = select_readings(all, {result.setting.frequency_hz}, {result.setting.channel}, "pod");
  const MeasurementEffects effects = effects_for(flaws, scenario, options);
  const Campaign campaign(flaws, options.false_calls, seed);
  const Responses responses = campaign.run(effects).front();
  result.effects = inverse::describe(effects);
  result.is_across_lift_off = campaign.reader(0).is_across_lift_off();
  result.subtracts_features = campaign.reader(0).subtracts_features();
  result.scans_per_flaw = responses.of_flaws[0].size();
  result.sound_scans = responses.sound.size();
  result.threshold = responses.threshold(options.false_calls);
  result.trials = shares_called(result.trials, responses, result.threshold);
  for (const std::vector<double>& scans : responses.of_flaws) result.responses.push_back(scans[0]);
  result.curve =
      fit_pod(trials_to_fit(result.trials, options.size_scale), {.size_scale = options.size_scale});
  result.setting.a90 = result.curve.a90;
  add_model_doubts(result, effects);

  add_operating_points(result, responses);
  result.costs = costs_of_numbers(uncertain_numbers(flaws, scenario, result), responses, result);
  std::ranges::copy(costs_of_effects(campaign, effects, result, progress), std::back_inserter(result.costs));
  std::ranges::stable_sort(result.costs, {}, &Cost::a90_without);
  return result;
}

}  // namespace foucault::detection
