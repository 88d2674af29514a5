#include "foucault/study/scenario_page.h"

#include <fmt/core.h>

#include "foucault/fem/field_pictures.h"
#include "foucault/fem/simulate.h"
#include "foucault/report/setup_drawing.h"
#include "foucault/report/signal_plots.h"
#include "foucault/report/signals_report.h"

namespace foucault {

void add_flux_picture(report::Page& page, const Inspection& inspection) {
  double probe_x = inspection.slots.empty() ? 0 : inspection.slots.front().x;
  if (!inspection.flaws.empty()) {
    const SectionBox box = bounding_box(inspection.flaws.front());
    probe_x = (box.left + box.right) / 2;
  }
  const double frequency_hz = inspection.setup.frequencies_hz.front();
  const auto lines = flux_lines(inspection, frequency_hz, probe_x);
  if (lines.empty()) return;
  report::Plot picture = report::flux_picture(inspection, probe_x, lines);
  picture.caption =
      fmt::format("At {} and the instant of peak current, with equal flux between neighbours.{}",
                  report::frequency_text(frequency_hz),
                  inspection.slots.empty() ? "" : " They are those of the sound plate.");
  page.figure(picture, report::Page::Width::full);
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
  add_flux_picture(page, first.inspection);
  page.section("Signals");
  report::add_signal_figures(page, signals);
  report::add_signal_details(page, signals);
  return page;
}

}  // namespace foucault
