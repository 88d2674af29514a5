#include "foucault/inverse/study_check.h"

#include <algorithm>

#include "foucault/inverse/answer.h"
#include "foucault/inverse/targets.h"
#include "foucault/signals/channels.h"
#include "foucault/signals/processing/match.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault::inverse {
namespace {

/// The first and the last training cases of each table, which show its labels and what varies in it.
std::vector<CaseInfo> some_training_cases(const Scenario& scenario) {
  const std::size_t at_each_end = std::clamp<std::size_t>(10'000 / scenario.families().size(), 1, 50);
  std::vector<CaseInfo> cases;
  for (const CaseFamily& family : scenario.families())
    for (std::size_t i = 0; i < family.count;
         i = i + 1 == at_each_end ? std::max(i + 1, family.count - at_each_end) : i + 1)
      if (const Case drawn = scenario.draw(family.first + i); !drawn.is_test)
        cases.push_back({.name = drawn.name, .label = drawn.label, .numbers = drawn.numbers});
  return cases;
}

void check_frequencies(const std::vector<double>& wanted, const Setup& setup) {
  for (const double frequency : wanted)
    if (!match_frequencies({frequency}, setup.drive.frequencies_hz)[0])
      throw InputError("frequencies_hz has {:g}, which the scenario does not simulate", frequency);
}

void check_channels(const std::vector<std::string>& wanted, const Setup& setup) {
  Signals header{.channels = channels_called(channel_names(setup))};
  add_named_differences(header, wanted);
  for (const std::string& name : wanted)
    if (!match_channels({channel_called(name)}, header.channels)[0])
      throw InputError("the probe has no channel '{}'{}", name, suggestion(name, names_of(header.channels)));
}

StudyOutline check_plan(const Scenario& scenario) {
  const StudyPlan& study = scenario.study();
  TrainingPlan plan = study.training;
  check_channels(plan.channels, scenario.setup());
  check_frequencies(plan.frequencies_hz, scenario.setup());

  const std::vector<CaseInfo> cases = some_training_cases(scenario);
  if (cases.size() * plan.effects.repeats < 2)
    throw InputError(
        "there must be two or more cases to train on; for the signals alone, use 'foucault simulate'");
  const TargetNames targets = choose_targets(cases, plan);
  for (const SizingPlan& sizing : plan.sizing) check_sizing(sizing, cases);
  StudyOutline outline{.numbers = targets.sizes};
  if (targets.position) outline.numbers.insert(outline.numbers.begin(), position_target);
  if (targets.label) outline.classes = classes_of(cases);
  for (const ComparisonPlan& comparison : study.comparisons) {
    check_frequencies(comparison.frequencies_hz, scenario.setup());
    plan.targets = comparison.targets;
    if (!plan.targets.empty()) choose_targets(cases, plan);
  }
  return outline;
}

}  // namespace

StudyOutline check_study(const Scenario& scenario) {
  for (const PublishedResult& result : scenario.study().published)
    if (!result.case_name.empty()) static_cast<void>(scenario.find_case(result.case_name));
  try {
    return check_plan(scenario);
  } catch (const InputError& fault) {
    throw InputError("{}: [study]: {}", scenario.source(), fault.what());
  }
}

}  // namespace foucault::inverse
