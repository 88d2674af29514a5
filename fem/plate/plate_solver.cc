#include "foucault/fem/plate/plate_solver.h"

#include <algorithm>

#include "foucault/fem/plate/fields/slot_field.h"
#include "foucault/fem/plate/incident/sound_field.h"
#include "foucault/fem/plate/scan/slot_groups.h"

namespace foucault::plate {
namespace {

/// One for each frequency.
std::vector<Response> sound_responses(const Problem& problem, Lights& lights) {
  const Setup& setup = problem.setup;
  const std::vector<Complex> readings = lights.sound_readings(setup);
  const std::size_t channels = channels_of(setup).size();
  std::vector<Response> responses;
  for (auto first = readings.begin(); first != readings.end(); first += channels) {
    Response& response = responses.emplace_back();
    for (std::size_t i = 0; i < setup.scan.x_mm.size(); ++i)
      response.base.insert(response.base.end(), first, first + channels);
    response.delta.resize(response.base.size());
  }
  return responses;
}

Problem at_frequency(Problem problem, std::size_t frequency) {
  problem.setup.drive = Drive::at(problem.setup.drive.frequencies()[frequency]);
  return problem;
}

Response with_slots(const Response& sound, const Refinement::Result& slots) {
  return {
      sound.base, {slots.delta.data(), slots.delta.data() + slots.delta.size()}, slots.error, slots.unknowns};
}

Response joined(const std::vector<Response>& frequencies) {
  Response response;
  for (const Response& next : frequencies) response.append(next);
  return response;
}

class PlateSolver : public Solver {
 public:
  explicit PlateSolver(double tolerance) : tolerance_(tolerance) {}

  Response solve(const Inspection& inspection) override {
    return solve_shifted(inspection, std::array{0.0}).front();
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    lights_.demand = probes::demand_of(inspection, tolerance_);
    const Problem problem = problem_of(inspection);
    const std::vector<Response> sound = sound_responses(problem, lights_);
    std::vector<Response> responses(shifts.size(), problem.slots.empty() ? joined(sound) : Response{});
    if (problem.slots.empty()) return responses;
    for (std::size_t frequency = 0; frequency < sound.size(); ++frequency) {
      const auto results =
          SlotGroups(at_frequency(problem, frequency), sound[frequency].base, tolerance_, lights_)
              .solve(shifts);
      for (std::size_t i = 0; i < shifts.size(); ++i)
        responses[i].append(with_slots(sound[frequency], results[i]));
    }
    return responses;
  }

  std::vector<Response> solve_nearby(const Inspection& inspection,
                                     std::span<const Inspection> neighbours) override {
    lights_.demand = probes::demand_of(inspection, tolerance_);
    const Problem centre = problem_of(inspection);
    std::vector<Problem> nearby(neighbours.size());
    std::ranges::transform(neighbours, nearby.begin(), problem_of);
    std::vector<std::vector<Response>> parts{sound_responses(centre, lights_)};  // [problem][frequency]
    for (const Problem& problem : nearby)
      parts.push_back(problem.setup == centre.setup ? parts.front() : sound_responses(problem, lights_));
    for (std::size_t frequency = 0; frequency < parts.front().size() && !centre.slots.empty(); ++frequency) {
      std::vector<Problem> others;
      others.reserve(nearby.size());
      for (const Problem& problem : nearby) others.push_back(at_frequency(problem, frequency));
      const auto results =
          SlotGroups(at_frequency(centre, frequency), parts.front()[frequency].base, tolerance_, lights_)
              .solve_nearby(others);
      for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i][frequency] = with_slots(parts[i][frequency], results[i]);
    }
    std::vector<Response> responses(parts.size());
    std::ranges::transform(parts, responses.begin(), joined);
    return responses;
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    if (!has_hankel_probe(inspection.setup)) throw Declined("this probe's field is drawn on a mesh");
    const Problem problem = problem_of(inspection);
    if (problem.slots.empty() || lay_out_slots(problem).boxes.empty())
      return sound_section(problem.setup, frequency, {x, z});
    Problem here = problem;
    here.setup.drive = Drive::at(frequency);
    here.setup.scan = {{x / millimetre}, {z / millimetre}};
    here.setup.probe.sensors.clear();
    std::erase_if(here.setup.probe.coils, [](const Coil& coil) { return coil.current == 0; });
    Refinement slots(here, sound_responses(here, lights_).front().base, tolerance_, lights_);
    // The readings converge twice as fast as the field at a point.
    const int level = slots.solve(std::array{0.0}).front().level;
    const bool cheap = cost_of(slots.plan(level + 2)).unknowns < 1500;
    return slot_field(here.setup, slots.plan(cheap ? level + 2 : level), {x, z}, lights_.windings);
  }

 private:
  double tolerance_;
  Lights lights_;
};

}  // namespace
}  // namespace foucault::plate

const foucault::Method foucault::plate_method{
    [](const Inspection& inspection) { return inspection.has_only_box_slots(); },
    [](double tolerance) -> std::unique_ptr<Solver> {
      return std::make_unique<plate::PlateSolver>(tolerance);
    },
    true};
