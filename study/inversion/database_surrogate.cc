#include "foucault/study/inversion/database_surrogate.h"

#include <algorithm>
#include <optional>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// Where a simulated case lies among the model's unknowns, if it is one of the model's.
std::optional<fit::Point> point_of(const Case& simulated, const SolverModel& model) {
  std::vector<double> values;
  fit::Point point;
  for (const Range& range : model.unknowns()) {
    const auto found = simulated.numbers.find(range.key);
    if (found == simulated.numbers.end() || found->second < range.min || found->second > range.max)
      return std::nullopt;
    values.push_back(found->second);
    point.push_back(fit::fraction_of(range, found->second));
  }
  Inspection own = model.case_at(values).inspection;
  Drive& drive = own.setup.drive;
  (drive.pulse ? drive.pulse->times_s : drive.frequencies_hz) = simulated.inspection.setup.drive.samples();
  own.setup.scan = simulated.inspection.setup.scan;
  return own == simulated.inspection ? std::optional(point) : std::nullopt;
}

}  // namespace

std::unique_ptr<fit::Surrogate> surrogate_from(const Signals& database, const SolverModel& model) {
  const Signals& signals = model.form().solved();
  if (database.scenario.empty() || !is_simulated(database))
    throw InputError("{}: a surrogate needs the HDF5 database that 'foucault simulate' writes",
                     database.source);
  const Scenario made_from = parse_scenario(database.scenario, database.source);
  std::vector<std::size_t> chosen;
  std::vector<fit::Point> points;
  for (std::size_t i = 0; i < database.cases.size() && chosen.size() < fit::Surrogate::most_cases; ++i)
    if (auto point = point_of(made_from.draw(made_from.find_case(database.cases[i].name)), model)) {
      chosen.push_back(i);
      points.push_back(std::move(*point));
    }

  Signals cases =
      select_readings(select_cases(database, chosen), signals.samples(), signals.channels, signals.source);
  if (cases.x_mm != signals.x_mm || cases.z_mm != signals.z_mm)
    cases = resample(cases, signals.x_mm, signals.z_mm);
  if (!std::ranges::all_of(cases.delta, is_known))
    throw InputError("{}: its scans do not cover the positions of {}", database.source, signals.source);
  std::vector<fit::Readings> readings;
  readings.reserve(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Case solved = model.case_at(fit::values_at(model.unknowns(), points[i]));
    readings.push_back(model.formed(fit::readings_of_case(cases, i), solved.inspection.setup));
  }
  return std::make_unique<fit::Surrogate>(model.unknowns(), points, readings, made_from.tolerance(),
                                          database.source);
}

}  // namespace foucault
