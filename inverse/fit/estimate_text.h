#pragma once

#include <string>

#include "foucault/inverse/fit/fit.h"

namespace foucault::fit {

/// A number of an estimate, with the digits that its interval warrants.
std::string estimate_text(const Estimate& estimate, double number);

/// Such as "4.50 to 5.39".
std::string interval_text(const Estimate& estimate);

}  // namespace foucault::fit
