#include "foucault/inspection/cases/job_size.h"

#include <algorithm>
#include <cmath>

namespace foucault {
namespace {

// Fitted to the reference cases on one core of an AMD EPYC. They weigh the cases against each other, and
// stand in for a solve that is too long to try.

/// Of one frequency by the general 3D solver.
double solid_seconds(const Inspection& inspection, double tolerance) {
  const Specimen& specimen = inspection.setup.specimen;
  const auto is_magnetic = [](const Material& material) { return material.relative_permeability > 1; };
  const bool has_steel = std::ranges::any_of(specimen.layers, is_magnetic, &Layer::material) ||
                         std::ranges::any_of(specimen.features, [&](const Feature& feature) {
                           return is_magnetic(feature.body.material);
                         });
  const auto is_aside = [](const Body& body) {
    const auto* slot = std::get_if<Slot>(&body.shape);
    return slot != nullptr && (slot->z != 0 || std::abs(std::sin(2 * slot->angle)) > 1e-9);
  };
  const bool is_lopsided =
      !inspection.setup.scan.z_mm.empty() || std::ranges::any_of(inspection.defects, is_aside);
  const auto bodies = static_cast<double>(inspection.defects.size() + 2 * specimen.features.size());
  return 0.2 * bodies * (has_steel ? 3 : 1) * (is_lopsided ? 3 : 1) * std::pow(1e-2 / tolerance, 0.7);
}

/// Each position has a mesh of its own.
double nonlinear_seconds(const Inspection& inspection, double tolerance) {
  const Setup& setup = inspection.setup;
  const auto lags = [](const Layer& layer) {
    return std::holds_alternative<JilesAtherton>(layer.material.law);
  };
  const auto is_biased = [](const Coil& coil) { return coil.bias != 0; };
  const bool is_steady = setup.drive.harmonics.empty() && std::ranges::any_of(setup.probe.coils, is_biased);
  const double each = is_steady ? 0.025 : std::ranges::any_of(setup.specimen.layers, lags) ? 0.4 : 0.06;
  const std::size_t positions = inspection.defects.empty() ? 1 : setup.scan.x_mm.size();
  return each * static_cast<double>(positions * setup.drive.frequencies_hz.size()) * (1e-2 / tolerance);
}

double unit_seconds(const Inspection& inspection, std::size_t shifts, double tolerance) {
  if (!inspection.is_linear()) return static_cast<double>(shifts) * nonlinear_seconds(inspection, tolerance);
  const auto readings = static_cast<double>(readings_per_case(inspection.setup) * shifts);
  const Specimen& specimen = inspection.setup.specimen;
  const auto bodies = static_cast<double>(inspection.defects.size() + specimen.features.size());
  constexpr double sound_seconds = 4e-4;
  double solve = 5e-3 * bodies * std::pow(1e-3 / tolerance, 0.3);
  if (inspection.has_3d_bodies())
    solve = inspection.has_only_box_slots()
                ? 0.1 * bodies * std::pow(1e-2 / tolerance, 0.7)
                : solid_seconds(inspection, tolerance) * (specimen.features.empty() ? 1 : shifts);
  const double reading_seconds = inspection.has_3d_bodies() ? 1.5e-4 : 1.5e-6;
  // A pulse takes about so many solves whatever its times, and a long sweep no more.
  constexpr double most_solves = 24;
  const Drive& drive = inspection.setup.drive;
  const auto samples = static_cast<double>(drive.samples().size());
  const double solves = drive.pulse ? most_solves : bodies > 0 ? std::min(samples, most_solves) : samples;
  return solves * (sound_seconds + solve + readings / samples * reading_seconds);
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
      size.sample.push_back({unit, unit_seconds(scenario.draw(unit.cases[0]).centred, unit.cases.size(),
                                                scenario.tolerance())});
      size.core_seconds += size.sample.back().seconds;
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
