#pragma once

#include "foucault/indications/survey.h"
#include "foucault/study/invert.h"

namespace foucault {

/// Fits each indication of long pulls or rasters, other than supports, over the length of the scenario's
/// scan. Each is a case such as "pull@1234.5". The estimates of its place are in the pull's positions, and
/// all else in its window's.
Inversion invert_indications(const Scenario& scenario, Signals pulls, InvertOptions options = {},
                             const indications::SurveyOptions& search = {}, const Progress& progress = {});

}  // namespace foucault
