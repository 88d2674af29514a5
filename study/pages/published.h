#pragma once

#include <optional>

#include "foucault/study/run.h"

// Finds the figures from the literature that belong beside a study's own.
namespace foucault::study {

/// Each gives an empty result if nothing was published.
PublishedResult published_for_case(const Study& study, const std::string& name);
PublishedResult published_for_variant(const Study& study, const Variant& variant);
PublishedResult published_for_line(const Study& study, const inverse::SizingLine& sizing);

/// The mean error in mm of the published positions, if there are any.
std::optional<double> published_position_error(const Study& study);

/// Millimetres, or scan pitches where positions stand beside published ones, which count so.
struct PositionUnit {
  double mm = 1;
  std::string name = "mm";
};
PositionUnit position_unit(const Study& study);

}  // namespace foucault::study
