#include "foucault/inspection/job_size.h"

#include <algorithm>
#include <cmath>

#include "foucault/inspection/work_units.h"

namespace foucault {
namespace {

double unit_seconds(const Inspection& inspection, std::size_t shifts, double tolerance) {
  const double frequencies = inspection.setup.frequencies_hz.size();
  return frequencies * (5e-3 * inspection.flaws.size() + inspection.slots.size()) + 0 * shifts * tolerance;
}

}  // namespace

JobSize estimate_job(const Scenario& scenario) {
  // The cases of a long run are sampled: a few stretches, spread over it.
  const std::size_t total = scenario.case_count();
  const std::size_t readings = readings_per_case(scenario.setup());
  const std::size_t stretch = std::clamp<std::size_t>(20'000'000 / readings, 1, WorkUnits::window);
  const std::size_t stretches = std::min<std::size_t>((total + stretch - 1) / stretch, 5);
  JobSize size;
  double sampled = 0;
  for (std::size_t i = 0; i < stretches; ++i) {
    const std::size_t first = total * i / stretches;
    for (const WorkUnit& unit :
         group_shifted_cases(scenario, first, std::min(first + stretch, total * (i + 1) / stretches))) {
      sampled += static_cast<double>(unit.cases.size());
      size.distinct_specimens += 1;
      size.core_seconds +=
          unit_seconds(scenario.draw(unit.cases[0]).centred, unit.cases.size(), scenario.tolerance());
    }
  }
  size.distinct_specimens *= total / sampled;
  size.core_seconds *= total / sampled;
  constexpr double name_bytes = 140;
  size.bytes = total * (2.0 * sizeof(Complex) * readings + sizeof(double) * scenario.number_keys().size() +
                        name_bytes);
  return size;
}

}  // namespace foucault
