#include "foucault/jobs/solving/solving_jobs.h"

#include "foucault/fem/trial.h"
#include "foucault/study/lab_simulation.h"
#include "foucault/study/pages/run_summary.h"
#include "foucault/study/scenario_page.h"

namespace foucault::jobs {

const LabSolver& lab_solver() {
  static constexpr LabSolver solver{
      simulate_as_measured,
      subtract_simulated_air,
      simulate_specimen,
      [](const Scenario& scenario, const Progress& progress) { return simulate(scenario, {progress}); },
      scenario_page,
      [](const Scenario& scenario, const JobSize& job, const Progress& progress) {
        return likely_seconds(scenario, job, {progress});
      }};
  return solver;
}

Scenario scenario_to_solve(const Request& request) {
  const Scenario scenario = request.scenario(request.operands.at(0));
  const auto tolerance = request.number("tolerance");
  return tolerance ? scenario.with_tolerance(*tolerance) : scenario;
}

Findings run_study(const Request& request) {
  const std::filesystem::path folder = request.required("output");
  const std::filesystem::path page = folder / "report.html";
  const study::Study study = study::run_study(request.scenario(request.operands.at(0)), folder,
                                              request.progress, request.has("force"));
  return {.text = [text = study::summary_text(study) + "Report: " + page.string() + "\n"] { return text; },
          .json = [json = study::summary_json(study)] { return json; },
          .html = [file = absolute(page)] { return read_file(file, largest_text_file); }};
}

}  // namespace foucault::jobs
