#pragma once

#include <string>

#include "foucault/detection/model_assisted.h"
#include "foucault/report/page.h"

namespace foucault::detection {

// For a terminal.
std::string pod_text(const PodCurve& curve, const Trials& trials, const PodOptions& options);
std::string pod_text(const ModelAssistedPod& result);

// {a50, a90, a90_95, simulated, doubts, curve, …}
std::string pod_json(const PodCurve& curve, const Trials& trials);
std::string pod_json(const ModelAssistedPod& result);

/// The curve, and the plots that show whether its assumptions hold.
report::Page pod_page(const PodCurve& curve, const Trials& trials, const PodOptions& options);
/// The curve, what costs most, and detection against false calls.
report::Page pod_page(const ModelAssistedPod& result);

}  // namespace foucault::detection
