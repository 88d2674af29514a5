#include "foucault/jobs/jobs.h"
#include "foucault/report/signals_report.h"

namespace foucault::jobs {

Findings draw_report(const Request& request) {
  const std::string& input = request.operands.at(0);
  const report::Page page = request.is_scenario(input)
                                ? request.solver().scenario_page(request.scenario(input), request.progress)
                                : report::signals_page(request.signals(input));
  return {.html = [page] { return page.html(); }};
}

}  // namespace foucault::jobs
