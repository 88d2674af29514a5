#include "foucault/study/scenario_page.h"

#include <fmt/core.h>

#include "foucault/fem/field_pictures.h"
#include "foucault/fem/simulate.h"
#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/signals_report.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

double first_defect_x(const Inspection& inspection) {
  if (inspection.flaws.empty()) return inspection.slots.empty() ? 0 : inspection.slots.front().x;
  const SectionBox box = bounding_box(inspection.flaws.front());
  return (box.left + box.right) / 2;
}

}  // namespace

void add_flux_picture(report::Page& page, const Inspection& inspection, double probe_x,
                      const Progress& progress) {
  const double frequency_hz = inspection.setup.frequencies_hz.front();
  std::vector<report::Polyline> lines;
  try {
    lines = flux_lines(inspection, frequency_hz, probe_x);
  } catch (const Error& fault) {
    progress.warn(fmt::format("the report has no flux lines: {}", fault.what()));
  }
  if (lines.empty()) return;
  report::Plot picture = report::flux_picture(inspection, probe_x, lines);
  picture.caption =
      fmt::format("At {} and the instant of peak current, with equal flux between neighbours.{}",
                  report::frequency_text(frequency_hz),
                  inspection.slots.empty() ? "" : " They are those of the sound plate.");
  page.figure(picture);
}

report::Page scenario_page(const Scenario& scenario, const Progress& progress) {
  const Case first = scenario.draw(0);
  const Signals signals = simulate_first(scenario, first.inspection.slots.empty() ? 12 : 2, {progress});
  report::Page page(std::filesystem::path(scenario.source()).filename().string(),
                    signals.cases.size() == scenario.case_count()
                        ? "Simulated signals"
                        : fmt::format("Simulated signals of the first {} of its {} cases",
                                      signals.cases.size(), scenario.case_count()));
  report::add_signal_summary(page, signals);
  page.section("Set-up");
  page.paragraph(fmt::format("The first case, {}.", first.name));
  report::add_setup(page, first.inspection);
  add_flux_picture(page, first.inspection, first_defect_x(first.inspection), progress);
  page.section("Signals");
  report::add_signal_figures(page, signals);
  report::add_signal_details(page, signals);
  return page;
}

}  // namespace foucault
