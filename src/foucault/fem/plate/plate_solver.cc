#include "foucault/fem/plate/plate_solver.h"

#include "foucault/fem/plate/sound_field.h"
#include "foucault/fem/plate/sound_plate.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

Response sound_response(const Inspection& inspection) {
  if (!inspection.slots.empty()) throw Error("slots cannot be solved yet");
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

class PlateSolver : public Solver {
 public:
  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return {shifts.size(), sound_response(inspection)};
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Response> responses{sound_response(centre)};
    for (const Inspection& inspection : nearby) responses.push_back(sound_response(inspection));
    return responses;
  }

  FieldMap fields(const Inspection& inspection, double frequency_hz, double x, double z) override {
    if (!inspection.slots.empty()) throw Error("slots cannot be solved yet");
    return sound_section(inspection.setup, frequency_hz, {x, z});
  }
};

}  // namespace

std::unique_ptr<Solver> make_plate_solver(double /*tolerance*/) { return std::make_unique<PlateSolver>(); }

}  // namespace foucault
