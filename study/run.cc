#include "foucault/study/run.h"

#include <algorithm>

#include "foucault/fem/simulate.h"
#include "foucault/inverse/effects.h"
#include "foucault/inverse/roles.h"
#include "foucault/inverse/study_check.h"
#include "foucault/signals/channels.h"
#include "foucault/signals/storage/database.h"
#include "foucault/study/pages/run_report.h"
#include "foucault/study/pages/run_summary.h"
#include "foucault/study/study_folder.h"
#include "foucault/study/variants.h"
#include "foucault/support/error.h"
#include "foucault/support/timing.h"

namespace foucault::study {
namespace {

const std::string single_tests_name = "single cases";

bool holds_cases_of(const std::filesystem::path& file, const Scenario& scenario) {
  try {
    const DatabaseReader reader(file);
    // Corrected, derived or filtered signals still hold the scenario that they came from.
    const CaseInfo first = reader.read_cases(0, 1).at(0);
    return !reader.is_resaved() && first.reference == Reference::none && !first.wire_resistance_ohm &&
           !first.stray_capacitance_pf && reader.header().channels == simulated_channels(scenario.setup()) &&
           reader.header().x_mm == scenario.setup().scan.x_mm &&
           reader.case_count() == scenario.case_count() &&
           parse_scenario(reader.header().scenario, file.string()).fingerprint() == scenario.fingerprint();
  } catch (const InputError&) {
    return false;  // absent or not ours: it is simulated anew
  }
}

void simulate_all(const Scenario& scenario, const std::filesystem::path& file, const Progress& progress) {
  const SimulateSummary summary = simulate_to_file(scenario, file, {.progress = progress});
  if (summary.failed > 0)
    throw Error(
        "{}: {} cases could not be solved, such as '{}'. The others are in {}, which 'foucault train' takes",
        scenario.source(), summary.failed, summary.first_failed.at(0), file.string());
}

std::vector<TestSet> test_sets_of(const Scenario& scenario, const std::vector<CaseInfo>& all_cases) {
  std::vector<TestSet> sets{{single_tests_name}};
  std::size_t place = 0;
  for (const CaseFamily& family : scenario.families()) {
    if (!all_cases.at(family.first).is_test) continue;
    TestSet& set = family.count == 1 ? sets.front() : sets.emplace_back(TestSet{family.name});
    for (std::size_t i = 0; i < family.count; ++i) set.cases.push_back(place++);
  }
  if (sets.front().cases.empty()) sets.erase(sets.begin());
  return sets;
}

void test_model(Study& study) {
  const inverse::Model& model = study.training.model;
  study.known_scores =
      inverse::score(model.infer(study.known), study.known.cases, inverse::classes_of(model));
  if (study.tests.cases.empty()) return;
  study.test_answers = model.infer(study.tests);
  for (TestSet& set : study.test_sets) {
    std::vector<inverse::Answer> answers;
    std::vector<CaseInfo> cases;
    for (const std::size_t i : set.cases) {
      answers.push_back(study.test_answers[i]);
      cases.push_back(study.tests.cases[i]);
    }
    set.scores = inverse::score(answers, cases, inverse::classes_of(model));
  }
}

}  // namespace

const TestSet* Study::single_tests() const {
  return !test_sets.empty() && test_sets.front().name == single_tests_name ? &test_sets.front() : nullptr;
}

double Study::pitch_mm() const {
  const auto [low, high] = std::ranges::minmax(known.x_mm);
  return (high - low) / static_cast<double>(known.x_mm.size() - 1);
}

Study run_study(const Scenario& scenario, const std::filesystem::path& folder, const Progress& progress,
                bool force) {
  inverse::check_study(scenario);
  const TrainingPlan& plan = scenario.study().training;
  const StudyFolder results(folder, scenario.source(), force);
  Study study{.scenario = scenario, .reused_signals = holds_cases_of(results.signals(), scenario)};
  const std::filesystem::path database = study.reused_signals ? results.signals() : results.new_signals();
  study.simulation_seconds = seconds_of([&] {
    if (!holds_cases_of(database, scenario)) simulate_all(scenario, database, progress);
  });

  Signals signals = read_database(database);
  signals.source = scenario.source();
  add_named_differences(signals, plan.channels);
  study.learning_seconds = seconds_of([&] {
    study.training = inverse::train(signals, plan, scenario.seed(), progress);
    Signals measured = inverse::with_effects(signals, plan.effects, scenario.seed());
    study.tests = inverse::cases_with_role(measured, true);
    study.known = inverse::cases_with_role(std::move(measured), false);
    study.test_sets = test_sets_of(scenario, signals.cases);
    test_model(study);
    study.variants = train_variants(scenario, signals, progress);
  });
  study.fitted = fit_single_tests(study, signals, progress);

  results.write(database, study.training.model, summary_json(study), report_html(study, signals, progress),
                scenario.resolved());
  return study;
}

}  // namespace foucault::study
