#include "foucault/study/invert_indications.h"

#include <algorithm>
#include <utility>

#include "foucault/indications/windows.h"

namespace foucault {
namespace {

void move_to_pull(fit::Estimate& estimate, const Scenario& scenario, double x_offset, double z_offset) {
  for (const CaseFamily& family : scenario.families())
    if (const auto range = std::ranges::find(family.ranges, estimate.key, &Range::key);
        range != family.ranges.end()) {
      if (!range->meaning.is_defect_place()) return;
      for (double* value : {&estimate.value, &estimate.low, &estimate.high})
        *value += range->meaning.is_defect_x() ? x_offset : z_offset;
      return;
    }
}

}  // namespace

Inversion invert_indications(const Scenario& scenario, Signals pulls, InvertOptions options,
                             const indications::SurveyOptions& search, const Progress& progress) {
  const Corrections corrections = std::exchange(options.corrections, {});
  correct(pulls, corrections, progress);
  for (Calibration& standard : options.calibrations) correct(standard.signals, corrections, progress);
  const auto& scan = scenario.setup().scan;
  indications::Windows windows =
      cut_windows(find_indications(std::move(pulls), search, progress), scan.x_mm, scan.z_mm);
  if (windows.signals.cases.empty())
    return {scenario, windows.signals, {}, {"No indication stands above the noise."}};
  // The fit takes the same line out of its model, so that it matters little where the null was set.
  subtract_baseline(windows.signals);
  Inversion inversion = invert(scenario, windows.signals, options, progress);
  for (std::size_t i = 0; i < inversion.cases.size(); ++i) {
    for (ShapeFit& shape : inversion.cases[i].shapes)
      for (fit::Estimate& estimate : shape.fit.estimates)
        move_to_pull(estimate, scenario, windows.x_offsets_mm[i], windows.z_offsets_mm[i]);
    if (windows.is_crowded[i])
      inversion.notes.push_back(
          fmt::format("A neighbour's signal reaches into that of {}, which its intervals do not count.",
                      inversion.cases[i].name));
  }
  return inversion;
}

}  // namespace foucault
