#pragma once

#include "foucault/detection/model_assisted.h"
#include "foucault/report/page.h"

// What the terminal and the page both say.
namespace foucault::detection {

inline constexpr std::string_view simulated_notice =
    "This result is simulated. It holds for the scenario's flaws and effects, and is no substitute for "
    "trials on real flaws.";

std::vector<report::KeyFigure> size_figures(const PodCurve& curve, const Trials& trials);
std::string method_text(const PodCurve& curve, const Trials& trials, const PodOptions& options);
std::string method_text(const ModelAssistedPod& result);
std::string setting_text(const Setting& setting);

report::Table check_table(const PodCurve& curve);
report::Table setting_table(const ModelAssistedPod& result);
/// Without those that cost next to nothing.
report::Table cost_table(const ModelAssistedPod& result);
report::Table operating_table(const ModelAssistedPod& result);

}  // namespace foucault::detection
