#pragma once

#include <vector>

namespace foucault {

/// The middle value, or the mean of the middle two. NaN if there are none.
double median(std::vector<double> values);

}  // namespace foucault
