#include "foucault/study/scenario_page.h"

#include <fmt/core.h>

#include <algorithm>

#include "foucault/fem/field_pictures.h"
#include "foucault/fem/simulate.h"
#include "foucault/report/parameter_study.h"
#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/signals_report.h"
#include "foucault/report/thinning.h"
#include "foucault/signals/processing/scans.h"
#include "foucault/study/lab_simulation.h"
#include "foucault/study/pages/steel_figures.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

constexpr std::size_t most_tables_shown = 12;
constexpr std::size_t cases_solved_in_2d = 12;
constexpr std::size_t cases_solved_in_3d = 2;
/// A parameter study says nothing unless all of it is solved.
constexpr std::size_t study_cases_solved_in_2d = 500;
constexpr std::size_t study_cases_solved_in_3d = 30;

/// For each [[case]] table shown, some of its cases: at least one, and its share of those to solve.
std::vector<std::vector<Case>> shown_cases(const Scenario& scenario) {
  const auto tables = report::spread_evenly(scenario.families().size(), most_tables_shown);
  const bool is_3d = std::ranges::any_of(tables, [&](std::size_t table) {
    return scenario.draw(scenario.families()[table].first).inspection.has_3d_bodies();
  });
  const std::size_t total = is_3d ? cases_solved_in_3d : cases_solved_in_2d;
  std::vector<std::vector<Case>> shown;
  for (const std::size_t table : tables) {
    const CaseFamily& family = scenario.families()[table];
    const std::size_t share =
        scenario.case_count() <= total ? total : std::max<std::size_t>(total / tables.size(), 1);
    shown.emplace_back();
    for (const std::size_t i : report::spread_evenly(family.count, share))
      shown.back().push_back(scenario.draw(family.first + i));
  }
  return shown;
}

Signals signals_of_shown(const Scenario& scenario, const std::vector<std::vector<Case>>& shown) {
  Signals all = signals_header(scenario);
  for (const std::vector<Case>& cases : shown)
    for (const Case& each : cases)
      all.cases.push_back({.name = each.name,
                           .label = each.label,
                           .group = each.group,
                           .is_test = each.is_test,
                           .numbers = each.numbers,
                           .origin = Origin::simulated});
  std::vector<Signals> parts(all.cases.size());
  parallel_for(parts.size(),
               [&](std::size_t i) { parts[i] = simulate_specimen(scenario, all.cases[i].name); });
  for (const Signals& part : parts) {
    all.base.insert(all.base.end(), part.base.begin(), part.base.end());
    all.delta.insert(all.delta.end(), part.delta.begin(), part.delta.end());
  }
  return all;
}

/// So that a misplaced defect shows in any table.
void add_defects_of_tables(report::Page& page, const std::vector<std::vector<Case>>& shown) {
  for (std::size_t table = 1; table < shown.size(); ++table) {
    const Case& first = shown[table].front();
    if (first.inspection.defects.empty()) continue;
    report::Plot drawing = report::defect_drawing(first.inspection);
    drawing.title = fmt::format("The defect of {}, to scale", first.name);
    page.figure(drawing);
  }
}

double first_defect_x(const Inspection& inspection) {
  if (inspection.defects.empty()) return 0;
  const SectionBox box = bounding_box(inspection.defects.front());
  return (box.left + box.right) / 2;
}

}  // namespace

void add_flux_picture(report::Page& page, const Inspection& inspection, double probe_x,
                      const Progress& progress) {
  if (inspection.setup.drive.pulse) return;
  const double frequency_hz = inspection.setup.drive.frequencies_hz.front();
  FluxLines flux;
  try {
    flux = flux_lines(inspection, frequency_hz, probe_x);
  } catch (const Error& fault) {
    progress.warn(fmt::format("the report has no flux lines: {}", fault.what()));
  }
  if (flux.lines.empty()) return;
  report::Plot picture = report::flux_picture(inspection, probe_x, flux.lines);
  const std::string frequency = report::frequency_text(flux.frequency_hz);
  picture.caption =
      flux.per_decade > 0
          ? fmt::format(
                "At {}: lines of equal amplitude, {} to each factor of ten, as little of the flux reaches "
                "the pick-up.",
                frequency, flux.per_decade)
          : fmt::format("At {} and the instant of peak current, with equal flux between neighbours.{}",
                        frequency,
                        !inspection.has_3d_bodies() ? "" : " They are drawn without the 3D bodies.");
  if (flux.frequency_hz == 0) picture.caption = "Of the steady field, with equal flux between neighbours.";
  page.figure(picture);
  add_steel_figures(page, inspection, probe_x, flux.fields);
}

report::Page scenario_page(const Scenario& scenario, const Progress& progress) {
  const auto shown = shown_cases(scenario);
  const Case& first = shown.front().front();
  const std::size_t most_of_study = scenario.is_3d() ? study_cases_solved_in_3d : study_cases_solved_in_2d;
  const bool is_solved_whole =
      scenario.case_count() <= (report::is_parameter_study(scenario) ? most_of_study : 0) ||
      scenario.case_count() <= (scenario.is_3d() ? cases_solved_in_3d : cases_solved_in_2d);
  const Signals signals =
      is_solved_whole ? simulate(scenario, {progress}) : signals_of_shown(scenario, shown);
  report::Page page(source_name(signals), signals.cases.size() == scenario.case_count()
                                              ? "Simulated signals"
                                              : fmt::format("Simulated signals of {} of its {} cases",
                                                            signals.cases.size(), scenario.case_count()));
  report::add_signal_summary(page, signals);
  page.section("Set-up");
  report::add_setup(page, scenario, first);
  add_flux_picture(page, first.inspection, first_defect_x(first.inspection), progress);
  add_harmonic_figure(page, scenario.setup().drive, signals);
  add_defects_of_tables(page, shown);
  if (signals.cases.size() == scenario.case_count()) {
    report::add_signal_sections(page, signals);
  } else {
    page.section("Signals");
    if (report::is_parameter_study(scenario))
      page.warning(
          "This parameter study is too large to solve for a report. Simulate it, and report on its signals.");
    report::add_signal_figures(page, signals);
  }
  report::add_signal_details(page, signals);
  return page;
}

}  // namespace foucault
