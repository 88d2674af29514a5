#pragma once

#include "foucault/detection/model/campaign.h"
#include "foucault/detection/model_assisted.h"

namespace foucault::detection {

/// a90 of the shares; NaN if they give no curve.
double a90_of(const Trials& shares, Scale scale);

/// From a curve that has the number as a second variable. `values` has one for each flaw, or NaN. None if the
/// flaws do not show that it matters.
std::optional<Cost> cost_of_number(const std::string& name, const std::vector<double>& values,
                                   const ModelAssistedPod& result);

/// Runs a campaign of one series again without each effect in turn, with the threshold set anew.
std::vector<Cost> costs_of_effects(const Campaign& campaign, MeasurementEffects effects,
                                   const ModelAssistedPod& result, const Progress& progress);

}  // namespace foucault::detection
