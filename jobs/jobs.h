#pragma once

#include "foucault/inverse/masks.h"
#include "foucault/jobs/findings.h"
#include "foucault/jobs/request.h"

// What the commands and the Python module do with their operands and options, short of writing and showing
// the result. `foucault COMMAND --help` lists the options. Those that always solve are in solving/.
namespace foucault::jobs {

/// The plan for these inputs that the options give. It reads the references.
ImportPlan measurement_plan(const Request& request, const std::vector<std::string>& inputs);

Signals import_inputs(const Request& request);
Signals channels(const Request& request);
Signals disturb(const Request& request);
/// Copies the signals to --output, a database some cases at a time.
void write(const Request& request);

/// Those of a scenario's [study], as --bench and --set change them.
MeasurementEffects asked_effects(const Request& request, const std::optional<Scenario>& scenario);

struct Masks {
  Signals signals;  ///< Perhaps without their readings.
  inverse::MaskGrid grid;

  /// "mask" over (case, depth_mm, x_mm), and its scales.
  [[nodiscard]] NamedArrays arrays() const;
};
Masks masks(const Request& request);

struct Trained {
  std::shared_ptr<const inverse::Model> model;
  Findings findings;
};
Trained train(const Request& request);
/// It has a page only with --output, for which the scans must be kept.
Findings infer(const Request& request);

Findings compare(const Request& request);
Findings pod(const Request& request);
Findings find_indications(const Request& request);
Findings draw_report(const Request& request);

}  // namespace foucault::jobs
