#pragma once

#include "foucault/detection/model/campaign.h"
#include "foucault/detection/model_assisted.h"

namespace foucault::detection {

/// a90 of the shares; NaN if they give no curve.
double a90_of(const Trials& shares, Scale scale);

/// A number of the cases, with its value for each flaw.
struct UncertainNumber {
  std::string name;
  std::vector<double> values;
};

/// Fits the logarithm of the response to that of the size and to a parabola in each number. That tells which
/// size would have given each flaw's response at another value, and so gives the curve there with nothing
/// solved again.
std::vector<Cost> costs_of_numbers(const std::vector<UncertainNumber>& numbers, const Responses& responses,
                                   const ModelAssistedPod& result);

/// Runs a campaign of one series again without each effect in turn, with the threshold set anew.
std::vector<Cost> costs_of_effects(const Campaign& campaign, MeasurementEffects effects,
                                   const ModelAssistedPod& result, const Progress& progress);

}  // namespace foucault::detection
