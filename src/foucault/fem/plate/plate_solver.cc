#include "foucault/fem/plate/plate_solver.h"

#include <algorithm>

#include "foucault/fem/plate/slot_field.h"
#include "foucault/fem/plate/slot_groups.h"
#include "foucault/fem/plate/sound_field.h"
#include "foucault/fem/plate/sound_plate.h"
#include "foucault/support/error.h"

namespace foucault::plate {
namespace {

Response sound_response(const Inspection& inspection) {
  if (!inspection.flaws.empty()) throw InputError("a plate's defects must be slots");
  const Setup& setup = inspection.setup;
  const std::vector<Complex> readings = sound_readings(setup);
  const std::size_t channels = channels_of(setup).size();
  Response response;
  for (auto first = readings.begin(); first != readings.end(); first += channels)
    for (std::size_t i = 0; i < setup.scan.x_mm.size(); ++i)
      response.base.insert(response.base.end(), first, first + channels);
  response.delta.resize(response.base.size());
  return response;
}

Inspection at_frequency(Inspection inspection, std::size_t frequency) {
  inspection.setup.frequencies_hz = {inspection.setup.frequencies_hz[frequency]};
  return inspection;
}

void record(const Refinement::Result& result, std::size_t frequency, Response& response) {
  std::copy_n(result.delta.data(), result.delta.size(),
              response.delta.begin() + frequency * result.delta.size());
  response.estimated_error = std::max(response.estimated_error, result.error);
  response.unknowns = std::max(response.unknowns, result.unknowns);
}

class PlateSolver : public Solver {
 public:
  explicit PlateSolver(double tolerance) : tolerance_(tolerance) {}

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    std::vector<Response> responses(shifts.size(), sound_response(inspection));
    if (inspection.slots.empty() || shifts.empty()) return responses;
    for (std::size_t frequency = 0; frequency < inspection.setup.frequencies_hz.size(); ++frequency) {
      const auto results = slots_of(inspection, frequency, responses.front()).solve(shifts);
      for (std::size_t i = 0; i < shifts.size(); ++i) record(results[i], frequency, responses[i]);
    }
    return responses;
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Response> responses{sound_response(centre)};
    for (const Inspection& inspection : nearby)
      responses.push_back(inspection.setup == centre.setup ? responses.front() : sound_response(inspection));
    if (centre.slots.empty()) return responses;
    for (std::size_t frequency = 0; frequency < centre.setup.frequencies_hz.size(); ++frequency) {
      std::vector<Inspection> others;
      others.reserve(nearby.size());
      for (const Inspection& inspection : nearby) others.push_back(at_frequency(inspection, frequency));
      const auto results = slots_of(centre, frequency, responses.front()).solve_nearby(others);
      for (std::size_t i = 0; i < results.size(); ++i) record(results[i], frequency, responses[i]);
    }
    return responses;
  }

  FieldMap fields(const Inspection& inspection, double frequency_hz, double x, double z) override {
    if (inspection.slots.empty() || lay_out_slots(inspection, 1).boxes.empty())
      return sound_section(inspection.setup, frequency_hz, {x, z});
    Inspection here = inspection;
    here.setup.frequencies_hz = {frequency_hz};
    here.setup.scan = {{x / millimetre}, {z / millimetre}};
    here.setup.probe.sensors.clear();
    std::erase_if(here.setup.probe.coils, [](const Coil& coil) { return coil.current == 0; });
    Refinement slots(here, sound_response(here).base, tolerance_, cache_);
    // The readings converge twice as fast as the field at a point.
    const int level = slots.solve(std::array{0.0}).front().level;
    const bool cheap = cost_of(slots.plan(level + 2)).unknowns < 1500;
    return slot_field(here.setup, slots.plan(cheap ? level + 2 : level), {x, z}, cache_);
  }

 private:
  SlotGroups slots_of(const Inspection& inspection, std::size_t frequency, const Response& sound) {
    const std::size_t count = sound.base.size() / inspection.setup.frequencies_hz.size();
    return {at_frequency(inspection, frequency), std::span(sound.base).subspan(frequency * count, count),
            tolerance_, cache_};
  }

  double tolerance_;
  WindingCache cache_;
};

}  // namespace
}  // namespace foucault::plate

std::unique_ptr<foucault::Solver> foucault::make_plate_solver(double tolerance) {
  return std::make_unique<plate::PlateSolver>(tolerance);
}
