#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/listing.h"
#include "foucault/cli/requests.h"
#include "foucault/inverse/study_check.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault::cli {
namespace {

/// At each frequency, or at the two ends of a sweep.
void print_skin_depths(const Setup& setup) {
  std::vector<double> frequencies = setup.drive.frequencies_hz;
  if (frequencies.size() > 6) frequencies = {std::ranges::min(frequencies), std::ranges::max(frequencies)};
  if (setup.specimen.layers.empty()) print_row("layers", "none: the probe is in air");
  for (std::size_t i = 0; i < setup.specimen.layers.size(); ++i) {
    const auto& [thickness, material] = setup.specimen.layers[i];
    print_row(fmt::format("layer {}", i),
              fmt::format("{:.6g} mm, {:.6g} MS/m, relative permeability {}{:.6g}", thickness / millimetre,
                          material.conductivity / 1e6, material.is_linear() ? "" : "up to ",
                          material.relative_permeability));
    if (setup.drive.pulse && material.conductivity > 0)
      print_row("", fmt::format("a field diffuses through it in about {:.3g} s",
                                mu0 * material.relative_permeability * material.conductivity *
                                    std::pow(thickness / pi, 2)));
    for (const double frequency : frequencies)
      if (const double depth = material.skin_depth(frequency); std::isfinite(depth))
        print_row("", fmt::format("skin depth {:.4g} mm at {:.9g} Hz; the layer is {:.3g} of them",
                                  depth / millimetre, frequency, thickness / depth));
  }
}

void print_open_numbers(const Scenario& scenario) {
  std::vector<std::string> keys;
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges)
      if (std::ranges::find(keys, range.key) == keys.end()) keys.push_back(range.key);
  if (!keys.empty()) print_row("open numbers", listed(keys));
}

void print_job(const Scenario& scenario, const JobSize& job, double seconds) {
  print_row("job", fmt::format("{} of {}, from {} to solve", counted(scenario.case_count(), "case"),
                               counted(readings_per_case(scenario.setup()), "reading"),
                               counted(std::llround(job.distinct_specimens), "specimen")));
  print_row("database", job.bytes < 1e9 ? fmt::format("{:.3g} MB", job.bytes / 1e6)
                                        : fmt::format("{:.1f} GB", job.bytes / 1e9));
  const auto threads =
      static_cast<std::size_t>(std::min<double>(thread_count(), std::ceil(job.distinct_specimens)));
  print_row("likely time", fmt::format("about {} to simulate on {}, at a tolerance of {:g}",
                                       seconds < 0.95 ? fmt::format("{:.1f} s", seconds)
                                                      : spoken_duration(std::round(seconds)),
                                       counted(threads, "thread"), scenario.tolerance()));
}

/// Empty where there is nothing to learn and no study is asked for, as in a scenario for one scan or a fit.
inverse::StudyOutline outline_study(const Scenario& scenario) {
  try {
    return inverse::check_study(scenario);
  } catch (const InputError&) {
    if (scenario.has_study()) throw;
    return {};
  }
}

int run_check(const Arguments& arguments) {
  const Progress progress = console_progress(arguments);
  if (arguments.has("resolved")) {
    fmt::print("{}", read_scenario(arguments.operands[0], progress).resolved());
    return 0;
  }
  // A faulty file is refused before the solver is loaded. That starts the command again, so warnings wait.
  std::vector<std::string> warnings;
  const Scenario scenario = read_scenario(
      arguments.operands[0], {.warn = [&](std::string_view text) { warnings.emplace_back(text); }});
  const inverse::StudyOutline study = outline_study(scenario);
  const jobs::LabSolver& solver = linked_solver();
  std::ranges::for_each(warnings, progress.warn);
  const JobSize job = estimate_job(scenario);
  // So far this process has done what simulate does to start.
  const double start_up_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const double seconds = start_up_seconds + solver.likely_seconds(scenario, job, progress);
  const Setup& setup = scenario.setup();
  fmt::print("{}: a valid {} scenario\n", scenario.source(),
             geometry_names.at(static_cast<std::size_t>(setup.specimen.geometry)));
  print_axes(setup.drive.pulse.has_value(), setup.drive.samples(), setup.scan.x_mm, setup.scan.z_mm,
             channel_names(setup));
  print_skin_depths(setup);
  print_open_numbers(scenario);
  if (!study.classes.empty()) print_row("classes", listed(study.classes));
  if (!study.numbers.empty()) print_row("targets", listed(study.numbers));
  print_job(scenario, job, seconds);
  return 0;
}

}  // namespace

Command check_command() {
  return {"SCENARIO",
          "Checks a scenario, and shows its skin depths, the size of the job and the likely time. It tries a "
          "few\n"
          "cases for up to three seconds. A layer's open numbers are shown at the middle of their ranges.",
          "foucault check scenarios/magnetic-plate.toml",
          {{"resolved", "", "print the scenario with its defaults filled in instead"}},
          run_check};
}

}  // namespace foucault::cli
