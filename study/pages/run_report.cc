#include "foucault/study/pages/run_report.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/signals_report.h"
#include "foucault/study/pages/learning_figures.h"
#include "foucault/study/pages/learning_tables.h"
#include "foucault/study/pages/published.h"
#include "foucault/study/pages/test_answers.h"
#include "foucault/study/scenario_page.h"

namespace foucault::study {
namespace {

void add_if_drawn(report::Page& page, const std::optional<report::Plot>& plot) {
  if (plot) page.figure(*plot);
}

void add_fit(report::Page& page, const Study& study) {
  if (!study.fitted) return;
  page.section("Learner and model fit, side by side");
  page.paragraph(fit_description(study));
  if (const std::optional<report::Plot> outlines = fitted_outlines(study))
    page.figure(*outlines, report::Page::Width::full);
  page.table(answer_table(study));
  if (const std::vector<std::string> remarks = answer_remarks(study); !remarks.empty()) page.list(remarks);
}

void add_results(report::Page& page, const Study& study) {
  page.section(study.fitted ? "The learner" : "Results");
  if (const TestSet* singles = study.single_tests()) page.table(single_test_table(study, *singles));
  add_if_drawn(page, class_map(study));
  for (const inverse::Estimator& estimator : study.training.model.estimators)
    add_if_drawn(page, training_curve(estimator));
  page.table(score_table(study));
  for (const std::string& note : study.training.notes) page.paragraph(note);
  const inverse::Scores& validation = study.training.validation;
  for (const inverse::NumberScore& score : validation.numbers)
    page.figure(estimates_over_truth(score, score.name + " in validation"));
  if (validation.classes) page.figure(confusion_matrix(*validation.classes, "Classes in validation"));
  add_if_drawn(page, component_scatter(study.training.model, study.known, 0, 1));
  page.table(estimator_table(study.training));
}

void add_variants(report::Page& page, const Study& study) {
  if (study.variants.empty()) return;
  page.section("Comparison");
  page.table(variant_table(study));
  for (std::size_t i = 0; i < study.scenario.study().comparisons.size(); ++i)
    for (const report::Plot& plot : score_curves(study, i)) page.figure(plot);
  // One variant for each input stands for the rest: the last, which a comparison lists as its best.
  std::set<std::string> drawn;
  for (auto variant = study.variants.rbegin(); variant != study.variants.rend(); ++variant) {
    const inverse::Model& model = variant->training.model;
    const std::optional<inverse::ClassScore>& score = variant->training.validation.classes;
    if (!score || !drawn.insert(variant->plan.component).second) continue;
    add_if_drawn(page, component_scatter(model, study.known, 0, 1));
    page.figure(confusion_matrix(*score, "Classes by " + variant->training.method() + " from " +
                                             component_title(model.inputs.component, model.inputs)));
  }
}

void add_sizing(report::Page& page, const Study& study) {
  if (study.training.sizing_fits.empty()) return;
  page.section("Sizing");
  page.table(sizing_table(study));
  for (const inverse::SizingFit& fit : study.training.sizing_fits) {
    if (!fit.is_used && !published_for_line(study, fit.sizing).correlation) continue;
    page.figure(sizing_plot(fit, study.training.model.inputs));
    page.figure(sizing_residuals(fit));
  }
}

/// A training case with a defect, from the middle of its table.
Case typical_case(const Scenario& scenario) {
  for (const CaseFamily& family : scenario.families())
    if (Case drawn = scenario.draw(family.first + (family.count - 1) / 2);
        !drawn.is_test && drawn.label != inverse::sound_label)
      return drawn;
  return scenario.draw(0);
}

/// Of each class, the training case nearest the middle of the scan; of a single class, a few.
std::vector<std::size_t> cases_to_show(const Signals& signals) {
  const auto distance = [&](std::size_t i) {
    const auto x = signals.cases[i].numbers.find(inverse::position_target);
    return x == signals.cases[i].numbers.end()
               ? 0
               : std::abs(x->second - signals.x_mm[(signals.x_mm.size() - 1) / 2]);
  };
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    if (signals.cases[i].is_test) continue;
    const auto rival = std::ranges::find(shown, signals.cases[i].label,
                                         [&](std::size_t j) { return signals.cases[j].label; });
    if (rival == shown.end())
      shown.push_back(i);
    else if (distance(i) < distance(*rival))
      *rival = i;
  }
  return shown.size() > 1 ? shown : report::representative_cases(signals, 6);
}

void add_inspection(report::Page& page, const Scenario& scenario, const Progress& progress) {
  page.section("Set-up");
  const Case typical = typical_case(scenario);
  const Inspection& inspection = typical.inspection;
  report::add_setup(page, scenario, typical);
  // The probe stands a little to one side, where the defect bends the flux most.
  const std::vector<double>& x_mm = inspection.setup.scan.x_mm;
  const double probe_x = x_mm[(x_mm.size() - 1) / 3] * millimetre;
  add_flux_picture(page, inspection, probe_x, progress);
}

}  // namespace

std::string report_html(const Study& study, const Signals& signals, const Progress& progress) {
  const StudyPlan& plan = study.scenario.study();
  const std::string file = std::filesystem::path(study.scenario.source()).filename().string();
  report::Page page(plan.title.empty() ? file : plan.title, "A study of simulated signals, from " + file);
  page.key_figures(headline_figures(study));
  for (const std::string& note : plan.notes) page.paragraph(note);
  add_fit(page, study);
  add_results(page, study);
  add_variants(page, study);
  add_sizing(page, study);
  add_inspection(page, study.scenario, progress);
  page.section("Signals");
  report::add_signal_summary(page, signals);
  const inverse::ModelInputs& used = study.training.model.inputs;
  if (used.channels.size() < signals.channels.size() || used.samples().size() < signals.samples().size())
    page.paragraph("The figures show only the channels and frequencies that the model takes.");
  report::add_signal_figures(page, readings_of_model(study, select_cases(signals, cases_to_show(signals))));
  report::add_signal_details(page, signals);
  return page.html();
}

}  // namespace foucault::study
