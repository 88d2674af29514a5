#pragma once

#include "foucault/study/invert.h"

namespace foucault {

/// The scenario that describes a standard: its own or else the specimens', with the known numbers put in. One
/// made from the specimens' has defects and features only if a number of a defect is known.
Scenario scenario_of(const Calibration& standard, const Scenario& specimens);

}  // namespace foucault
