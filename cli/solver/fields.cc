#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/fem/drives/pulse_fields.h"
#include "foucault/fem/field_pictures.h"
#include "foucault/fem/make_solver.h"
#include "foucault/inspection/problem/time_slot.h"
#include "foucault/inspection/scenario.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

std::size_t chosen_slot(const Arguments& arguments, const Probe& probe) {
  if (arguments.has("channel") && probe.slots.empty())
    throw InputError("--channel needs a probe with [[probe.channel]]; in this one all currents flow at once");
  std::vector<std::string> names;
  for (const TimeSlot& slot : probe.slots) names.push_back(slot.name);
  return arguments.choice("channel", {names.begin(), names.end()}).value_or(0);
}

int run_fields(const Arguments& arguments) {
  const std::filesystem::path output = arguments.required("output");
  if (output.extension() != ".vtu") throw InputError("{}: the name must end in .vtu", output.string());
  const Scenario scenario = read_scenario(arguments.operands[0], console_progress(arguments));
  const auto name = arguments.text("case");
  Case specimen = scenario.draw(name ? scenario.find_case(*name) : 0);
  Setup& setup = specimen.inspection.setup;
  setup = in_time_slot(setup, chosen_slot(arguments, setup.probe));
  if (arguments.has("around-deg") && setup.specimen.geometry != Geometry::tube)
    throw InputError("--around-deg applies to a tube only");
  if (arguments.has("z-mm") && !setup.specimen.has_z()) throw InputError("--z-mm applies to a plate only");
  constexpr Bounds place_mm{-1e6, 1e6};
  const bool is_pulsed = setup.drive.pulse.has_value();
  if (arguments.has(is_pulsed ? "frequency-hz" : "time-s"))
    throw InputError("{}: it has {}", scenario.source(),
                     is_pulsed ? "a [pulse], so give --time-s" : "no [pulse], which --time-s needs");
  const double sample =
      (is_pulsed ? arguments.number("time-s", {-1e6, 1e6}) : arguments.number("frequency-hz", {0, 1e9}))
          .value_or(setup.drive.samples().front());
  const double x_mm =
      arguments.number("x-mm", place_mm).value_or(setup.scan.x_mm[setup.scan.x_mm.size() / 2]);
  const double z_mm = arguments.number("z-mm", place_mm).value_or(0);

  const std::unique_ptr<Solver> solver = make_solver(scenario.tolerance());
  const double x = x_mm * millimetre;
  const double z = z_mm * millimetre + arguments.number("around-deg", {-720, 720}).value_or(0) * degree *
                                           setup.specimen.arc_radius();
  if (is_pulsed)
    write_instant(fields_at_time(*solver, specimen.inspection, sample, x, z), output);
  else
    write_fields(solver->fields(specimen.inspection, sample, x, z), output);
  fmt::print("{}: simulated fields of case '{}' at {:g} {}, with the probe at x = {:g} mm\n", output.string(),
             specimen.name, sample, is_pulsed ? "s" : "Hz", x_mm);
  return 0;
}

}  // namespace

Command fields_command() {
  return {"SCENARIO",
          "Writes the total A, B, J and loss density round the probe and the defects, for ParaView.",
          "foucault fields scenarios/magnetic-plate.toml --case square-5 --x-mm 20 -o fields.vtu",
          {{"output,o", "FILE", "the .vtu file", Product::fields},
           {"case", "NAME", "the specimen (default: the first)"},
           {"x-mm", "X", "where the probe stands (default: the middle of the scan)"},
           {"z-mm", "Z", "the same across the scan, over a plate (default: 0)"},
           {"around-deg", "A", "the angle by which the probe is turned, in a tube (default: 0)"},
           {"channel", "NAME", "the [[probe.channel]] whose currents flow (default: the first)"},
           {"frequency-hz", "F", "the frequency (default: the scenario's first)"},
           {"time-s", "T", "the time, under a pulse (default: the scenario's first)"}},
          run_fields};
}

}  // namespace foucault::cli
