#include "foucault/fem/case_describer.h"

#include "foucault/inspection/shapes/body_outline.h"

namespace foucault {

CaseInfo CaseDescriber::describe(Case drawn) {
  CaseInfo info{std::move(drawn.name),    std::move(drawn.label), std::move(drawn.group),   drawn.is_test,
                std::move(drawn.numbers), Origin::simulated,      wall_mm(drawn.inspection)};
  // A tenth of a micrometre keeps the stored text short.
  const auto in_mm = [](double length) { return std::round(length / millimetre * 1e4) / 1e4 + 0.0; };
  for (const Body& defect : drawn.inspection.defects) {
    OutlineMm& outline = info.outlines.emplace_back();
    for (const auto& [x, depth] : outline_of(defect)) outline.push_back({in_mm(x), in_mm(depth)});
  }
  if (!adds_slopes_) return info;
  const std::vector<Complex>& slopes = slopes_.of(drawn.inspection.setup);
  for (std::size_t i = 0; i < slopes.size(); ++i)
    info.series[header_.series_key(i / header_.channels.size(), i % header_.channels.size())].lift_off_slope =
        slopes[i];
  return info;
}

}  // namespace foucault
