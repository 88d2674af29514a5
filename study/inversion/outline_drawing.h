#pragma once

#include "foucault/inverse/outline/outline_fit.h"
#include "foucault/report/plot.h"

namespace foucault {

/// Adds a free outline and its band to a plot in mm of x and depth.
void add_outline(report::Plot& plot, const outline::Outline& found);

/// A free outline and its band in the specimen, with the true outlines where they are known.
report::Plot outline_drawing(const Setup& setup, const outline::Outline& found,
                             const std::vector<OutlineMm>& truths);

}  // namespace foucault
