#include <fmt/core.h>

#include "foucault/jobs/jobs.h"
#include "foucault/jobs/output/comparison_text.h"
#include "foucault/report/comparison_report.h"

namespace foucault::jobs {
namespace {

ComparisonOptions comparison_options(const Request& request) {
  const std::set<std::string> fits = request.choices("fit", {"gain", "phase", "shift", "offset"});
  ComparisonOptions options{.case_name = request.text("case")};
  options.fit_gain = fits.contains("gain");
  options.fit_phase = fits.contains("phase");
  options.fit_shift = fits.contains("shift");
  options.fit_offset = fits.contains("offset");
  return options;
}

Signals signals_to_compare(const Request& request, const Signals& measured, const ImportPlan& plan) {
  Signals signals = request.signals(request.operands[0]);
  if (!needs_simulated_air(signals, measured)) return signals;
  if (is_simulated(signals) && !signals.scenario.empty())
    request.solver().subtract_simulated_air(signals);
  else if (is_measured(signals))
    correct(signals, plan.corrections);  // of the same coil, so corrected alike
  return signals;
}

/// Empty if there is none.
std::string breach_of_limit(const Comparison& comparison, double limit) {
  const double error = comparison.worst_rms_of_peak();
  if (error <= limit) return "";
  const auto& part = comparison.worst_part;
  return fmt::format("the RMS error of {:.3g} % of the peak{} is over --max-error, {:g} %", 100 * error,
                     part && part->rms_of_peak == error ? " of " + part->name() : "", 100 * limit);
}

}  // namespace

Findings compare(const Request& request) {
  const std::string& first = request.operands.at(0);
  const ComparisonOptions options = comparison_options(request);
  const std::optional<double> limit = request.share("max-error");
  const LabSolver* solver = request.is_scenario(first) ? &request.solver() : nullptr;
  const ImportPlan plan = measurement_plan(request, {request.operands.at(1)});
  const Signals measured = import_files(plan, request.progress);
  const Signals simulated = solver != nullptr
                                ? solver->simulate_as_measured(request.scenario(first), measured, options)
                                : signals_to_compare(request, measured, plan);
  const auto comparison =
      std::make_shared<const Comparison>(foucault::compare(simulated, measured, options, request.progress));
  return {.text = [comparison] { return comparison_text(*comparison); },
          .json = [comparison] { return comparison_json(*comparison); },
          .html = [comparison] { return report::comparison_page(*comparison).html(); },
          .failure = limit ? breach_of_limit(*comparison, *limit) : ""};
}

}  // namespace foucault::jobs
