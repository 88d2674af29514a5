#include "foucault/detection/output/summaries.h"

#include <algorithm>

#include "foucault/detection/curves/response_fit.h"
#include "foucault/report/signal_plots.h"

namespace foucault::detection {

using report::per_cent;
using report::rounded;

std::vector<report::KeyFigure> size_figures(const PodCurve& curve, const Trials& trials) {
  return {{"a50", rounded(curve.a50, 4), trials.size_name + " at which half are found"},
          {"a90", rounded(curve.a90, 4), "at which nine in ten are found"},
          {"a90/95", rounded(curve.a90_95, 4), "the upper confidence bound on a90"}};
}

std::string method_text(const PodCurve& curve, const Trials& trials, const PodOptions& options) {
  const auto named = [](const std::string& name, Scale scale) {
    return scale == Scale::log ? "ln " + name : name;
  };
  const std::string size = named(trials.size_name, options.size_scale);
  std::string text = fmt::format("{} trials of {:.0f} flaws. ", trials.flawed.size(), trials.flaw_count());
  if (const auto& line = curve.line) {
    const auto censored = std::ranges::count_if(
        trials.flawed, [&](const Trial& trial) { return is_censored(trial.outcome, options); });
    text += fmt::format(
        "{} = {:.5g} + {:.5g} {}, with a scatter of {:.4g}; {} responses are censored. The handbook's "
        "Wald bound, which runs low with few flaws, is {:.4g}.",
        named(trials.outcome_name, options.response_scale), line->intercept, line->slope, size, line->scatter,
        censored, curve.a90_95_wald.value_or(not_a_number));
  } else {
    double largest_miss = 0;
    for (const Trial& trial : trials.flawed)
      if (trial.outcome < 1) largest_miss = std::max(largest_miss, trial.size);
    text += fmt::format(
        "A logistic curve in {}, bounded by its profile likelihood. The largest flaw missed is {:g}.", size,
        largest_miss);
  }
  if (curve.false_calls)
    text += fmt::format(" Of {} trials with no flaw, {} were called.", trials.unflawed.size(),
                        per_cent(*curve.false_calls, 2));
  return text;
}

std::string setting_text(const Setting& setting) {
  return fmt::format("{} at {}", setting.channel.name, report::frequency_text(setting.frequency_hz));
}

std::string method_text(const ModelAssistedPod& result) {
  return fmt::format(
      "{} flaws, each scanned {} times. The response is {}, peak to peak{}{}. The threshold of {:.3g} {} "
      "calls {} of {} sound scans.",
      result.trials.flawed.size(), result.scans_per_flaw, setting_text(result.setting),
      result.is_across_lift_off ? " at right angles to lift-off" : "",
      result.subtracts_features ? ", less the usual signal of the features" : "", result.threshold,
      result.setting.channel.unit(), per_cent(result.false_calls), result.sound_scans);
}

report::Table check_table(const PodCurve& curve) {
  report::Table table{"Assumptions", {"Assumption", "p", "Verdict"}};
  for (const Check& check : curve.checks)
    table.rows.push_back(
        {check.assumption, rounded(check.p_value, 2), check.holds() ? "not refuted" : "in doubt"});
  return table;
}

report::Table setting_table(const ModelAssistedPod& result) {
  report::Table table{"Channels and frequencies",
                      {"Reading", "a90"},
                      {},
                      "From a first round of scans, by which the best was chosen."};
  for (const Setting& setting : result.settings)
    table.rows.push_back({setting_text(setting), rounded(setting.a90)});
  return table;
}

report::Table cost_table(const ModelAssistedPod& result) {
  report::Table table{
      "What costs most",
      {"Number or effect", "a90 without it", "Saving", "Best at", "Worst at", "a90 at worst"},
      {},
      "Without a number means with it always at its best value, under the same threshold. Without an "
      "effect, the threshold is set anew. Savings under 1 % are left out."};
  const auto text_of = [](const std::optional<double>& value) { return value ? rounded(*value) : ""; };
  for (const Cost& cost : result.costs)
    if (const double saving = 1 - cost.a90_without / result.curve.a90; saving >= 0.01)
      table.rows.push_back({cost.name, rounded(cost.a90_without), per_cent(saving, 2),
                            text_of(cost.best_value), text_of(cost.worst_value), text_of(cost.a90_at_worst)});
  return table;
}

report::Table operating_table(const ModelAssistedPod& result) {
  report::Table table{"Detection against false calls",
                      {"False calls", fmt::format("Threshold ({})", result.setting.channel.unit()), "a90"}};
  for (const OperatingPoint& point : result.operating_points)
    table.rows.push_back({per_cent(point.false_calls), rounded(point.threshold), rounded(point.a90)});
  return table;
}

}  // namespace foucault::detection
