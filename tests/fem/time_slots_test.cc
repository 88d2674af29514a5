#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/make_solver.h"
#include "foucault/inspection/scenario.h"
#include "harness.h"

namespace foucault::testing {
namespace {

const std::string three_coils = R"(
frequencies_hz = [2e4]
layer = [{thickness_mm = 2, conductivity_s_per_m = 1e7}]
scan = {x_mm = [-3, 0, 2]}
[probe]
lift_off_mm = 0.5
coil = [{name = "a", inner_radius_mm = 1, outer_radius_mm = 2, height_mm = 1, turns = 50, current_a = 0.1, x_mm = -4.5},
        {name = "b", inner_radius_mm = 1, outer_radius_mm = 2, height_mm = 1, turns = 50, current_a = 0.1},
        {name = "c", inner_radius_mm = 1, outer_radius_mm = 2, height_mm = 1, turns = 50, x_mm = 4.5}]
sensor = [{name = "hall", width_mm = 0.5, height_mm = 0.2, x_mm = 7.2}]
channel = [{name = "ab", drive = "a", read = "b"}, {name = "bc", drive = "b", read = "c"},
           {name = "own", drive = "b", read = "b"}, {name = "field", drive = "a", read = {hall.By = 2}},
           {name = "bridge", drive = {a = 1, c = -0.3}, read = {a = 1, c = -0.5}}]
)";

/// One slot as a probe without slots gives it.
Response by_itself(Inspection inspection, const TimeSlot& slot) {
  Probe& probe = inspection.setup.probe;
  probe.slots.clear();
  for (Coil& coil : probe.coils) coil.current = 0;
  for (const Term& term : slot.drive) probe.coils[term.index].current = term.weight;
  const Response ports = make_solver(1e-3)->solve(inspection);
  const std::size_t count = ports_of(inspection.setup).size();
  Response sum{std::vector<Complex>(ports.base.size() / count),
               std::vector<Complex>(ports.base.size() / count)};
  for (std::size_t position = 0; position < sum.base.size(); ++position) {
    for (const Term& term : slot.read) {
      sum.base[position] += term.weight * ports.base[position * count + term.index];
      sum.delta[position] += term.weight * ports.delta[position * count + term.index];
    }
  }
  return sum;
}

}  // namespace

TEST_CASE("each time slot reads what the probe does with only its currents") {
  const std::string groove =
      "[[case]]\ndefects = [{shape = 'rectangle', side = 'near', width_mm = 1, height_mm = 1}]";
  const std::string core =
      "core = [{inner_radius_mm = 0, outer_radius_mm = 0.9, height_mm = 2, relative_permeability = 500}]\n";
  const std::string slot =
      "[[case]]\ndefects = [{shape = 'slot', length_mm = 3, width_mm = 0.5, depth_mm = 1}]";
  const std::string text = GENERATE_COPY("geometry = 'planar'" + three_coils + groove,
                                         "geometry = 'planar'" + three_coils + core + groove,
                                         "geometry = 'plate'" + three_coils + slot);
  Inspection inspection = parse_scenario(text, "array.toml").draw(0).inspection;
  CHECK(channel_names(inspection.setup) ==
        std::vector<std::string>{"ab.V", "bc.V", "own.Z", "field.By", "bridge.Z"});
  std::vector<TimeSlot>& slots = inspection.setup.probe.slots;
  // Without the bridge, all are one element at two places.
  if (inspection.setup.specimen.has_z() || GENERATE(false, true)) slots.pop_back();
  const Response response = make_solver(1e-3)->solve(inspection);
  for (std::size_t channel = 0; channel < slots.size(); ++channel) {
    const Response expected = by_itself(inspection, slots[channel]);
    const double peak =
        std::abs(std::ranges::max(expected.delta, {}, [](Complex value) { return std::abs(value); }));
    for (std::size_t position = 0; position < expected.base.size(); ++position) {
      const std::size_t i = position * slots.size() + channel;
      CHECK(std::abs(response.delta[i] - expected.delta[position]) < 2e-3 * peak);
      CHECK(std::abs(response.base[i] / expected.base[position] - 1.0) < 2e-4);
    }
  }
}

TEST_CASE("a cored array's long sweep gives what each frequency does") {
  const std::string text =
      "geometry = 'planar'" + three_coils +
      "core = [{inner_radius_mm = 0, outer_radius_mm = 0.9, height_mm = 2, relative_permeability = 500}]\n"
      "[[case]]\ndefects = [{shape = 'rectangle', side = 'near', width_mm = 1, height_mm = 1}]";
  const Inspection one = parse_scenario(text, "array.toml").draw(0).inspection;
  Inspection sweep = one;
  for (int i = 1; i < 30; ++i) sweep.setup.drive.frequencies_hz.push_back(2e4 + 1e3 * i);
  const Response expected = make_solver(1e-3)->solve(one);
  const Response response = make_solver(1e-3)->solve(sweep);
  CHECK(scan_error(one.setup, std::span(response.delta).first(expected.delta.size()), expected) < 1e-3);
  for (std::size_t i = 0; i < expected.base.size(); ++i)
    CHECK(std::abs(response.base[i] / expected.base[i] - 1.0) < 1e-3);
}

}  // namespace foucault::testing
