#include "foucault/study/lab_simulation.h"

#include <algorithm>
#include <set>

#include "foucault/fem/make_solver.h"
#include "foucault/fem/simulate.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/processing/match.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

/// Beyond this, the scenario's own grid is solved and interpolated.
constexpr std::size_t most_measured_points_solved = 2000;

/// Fills in the readings of the signals' cases, on the signals' grid.
void solve_on_grid(Signals& signals, std::vector<Inspection> inspections, double tolerance) {
  signals.base.resize(inspections.size() * signals.values_per_case());
  signals.delta.resize(signals.base.size());
  parallel_for(inspections.size(), [&](std::size_t c) {
    Setup& setup = inspections[c].setup;
    sample_like(signals, setup.drive);
    setup.scan = {signals.x_mm, signals.z_mm};
    const Response response = make_solver(tolerance)->solve(inspections[c]);
    std::ranges::copy(response.base, &signals.base[signals.index(c, 0, 0, 0)]);
    std::ranges::copy(response.delta, &signals.delta[signals.index(c, 0, 0, 0)]);
  });
}

void subtract_air(Signals& simulated, const Scenario& scenario) {
  for (const Range& range : scenario.families().front().ranges)
    if (range.meaning.is_of_probe_part())
      throw InputError("{}: {} varies, so the cases have no one reading in air", scenario.source(),
                       range.key);
  Signals air = signals_header(scenario);
  air.cases = {{"air"}};
  air.frequencies_hz = simulated.frequencies_hz;
  air.times_s = simulated.times_s;
  air.x_mm = {0};
  air.z_mm.clear();
  solve_on_grid(air, {{in_air(scenario.setup())}}, scenario.tolerance());
  subtract_reference(simulated, air, Reference::air);
}

void adopt_measured_grid(Signals& simulated, const Signals& measured, const Setup& setup,
                         bool keeps_positions) {
  const std::vector<double> samples = frequencies_within(measured.samples(), setup.drive.samples());
  if (samples.empty())
    select_shared_readings(measured, setup.drive.samples(), simulated.channels,
                           simulated.source);  // refuses
  if (!samples.empty() &&
      samples.size() <= (measured.is_over_time() ? scenario_limit::frequencies : most_measured_points_solved))
    (measured.is_over_time() ? simulated.times_s : simulated.frequencies_hz) = samples;
  if (keeps_positions || measured.x_mm.size() > most_measured_points_solved) return;
  if (setup.specimen.is_endless() && !measured.z_mm.empty()) return;
  simulated.x_mm = measured.x_mm;
  simulated.z_mm = measured.z_mm;
}

}  // namespace

Signals simulate_as_measured(const Scenario& scenario, const Signals& measured,
                             const ComparisonOptions& options) {
  require_axis(measured, scenario.setup().drive.pulse.has_value(), "a comparison with " + scenario.source());
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges)
      if (range.grid.empty() && scenario.case_count() == 1)
        throw InputError("{}: {} is left open; give it a value, or fit it with 'foucault invert'",
                         scenario.source(), range.key);
  Signals all = signals_header(scenario);
  for (std::size_t c = 0; c < scenario.case_count(); ++c) {
    const Case drawn = scenario.draw(c);
    all.cases.push_back(
        {.name = drawn.name, .label = drawn.label, .group = drawn.group, .origin = Origin::simulated});
  }
  std::set<std::size_t> paired;
  for (const auto& partner : pair_cases(all, measured, options))
    if (partner) paired.insert(*partner);
  Signals simulated = select_cases(all, {});
  std::vector<Inspection> inspections;
  for (const std::size_t c : paired) {
    simulated.cases.push_back(all.cases[c]);
    inspections.push_back(scenario.draw(c).inspection);
  }
  // Where a shift is fitted, the measured positions say nothing of where the defect lies.
  adopt_measured_grid(simulated, measured, scenario.setup(), options.fit_shift);
  solve_on_grid(simulated, std::move(inspections), scenario.tolerance());
  if (needs_simulated_air(simulated, measured)) subtract_air(simulated, scenario);
  return simulated;
}

void subtract_simulated_air(Signals& simulated) {
  subtract_air(simulated, parse_scenario(simulated.scenario, simulated.source));
}

Signals simulate_specimen(const Scenario& scenario, const std::optional<std::string>& case_name) {
  Case specimen = scenario.draw(case_name ? scenario.find_case(*case_name) : 0);
  Signals signals = signals_header(scenario);
  signals.cases = {{.name = specimen.name, .label = specimen.label, .origin = Origin::simulated}};
  solve_on_grid(signals, {std::move(specimen.inspection)}, scenario.tolerance());
  return signals;
}

}  // namespace foucault
