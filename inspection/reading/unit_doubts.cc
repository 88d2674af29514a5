#include "foucault/inspection/reading/unit_doubts.h"

#include <algorithm>
#include <array>

namespace foucault {
namespace {

constexpr double smallest_likely_mm = 0.03;

/// Metals span 0.1 to 110 in MS/m and in %IACS.
std::string conductivity_doubt(const std::vector<LayerSpec>& layers) {
  for (std::size_t i = 0; i < layers.size(); ++i)
    if (const double value = layers[i].conductivity.max; value >= 0.1 && value <= 110)
      return fmt::format(
          "layer[{0}].conductivity_s_per_m is {1:g}, far below any metal's; {1:g} MS/m is {1:g}e6, and {1:g} "
          "%IACS is "
          "{2:.4g}e6",
          i, value, 0.58 * value);
  return "";
}

std::string size_doubt(const ScenarioSpec& spec) {
  const auto doubt = [](const std::string& part) {
    return fmt::format("{} is under {} mm across; sizes are in millimetres, not metres", part,
                       smallest_likely_mm);
  };
  for (std::size_t i = 0; i < spec.setup.probe.coils.size(); ++i)
    if (2 * spec.setup.probe.coils[i].outer_radius.max < smallest_likely_mm)
      return doubt(fmt::format("probe.coil[{}]", i));
  for (std::size_t i = 0; i < spec.cases.size(); ++i)
    for (std::size_t k = 0; k < spec.cases[i].defects.size(); ++k) {
      const BodySpec& defect = spec.cases[i].defects[k];
      const auto is_likely = [](const Quantity& size) { return size.max >= smallest_likely_mm; };
      if ((defect.width.has_value() || defect.diameter.has_value()) &&
          std::ranges::none_of(
              std::array{defect.width, defect.height, defect.length, defect.depth, defect.diameter},
              is_likely))
        return doubt(fmt::format("case[{}].defects[{}]", i, k));
    }
  return "";
}

}  // namespace

std::vector<std::string> unit_doubts(const ScenarioSpec& spec) {
  std::vector<std::string> doubts{conductivity_doubt(spec.setup.layers), size_doubt(spec)};
  std::erase(doubts, "");
  return doubts;
}

}  // namespace foucault
