#pragma once

#include <string>

#include "foucault/report/plot.h"

namespace foucault::report {

// A figure as the JSON that assets/figures.js reads: of bounded size, and safe inside a script element.
std::string figure_data(const Plot& plot);
std::string figure_data(const HeatMap& map);
std::string figure_data(const Image& image);

}  // namespace foucault::report
