#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "foucault/inspection/problem/inspection.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/shapes/shapes.h"

// From a scenario's keys to what a solver is given. Whatever does not fit is a KeyError.

namespace foucault {

Setup make_setup(const SetupSpec& spec, const Values& values);
/// The gap between the inspected surface and the nearest coil or sensor.
double probe_clearance(const Setup& setup);

/// One defect of one case, with its choices made.
struct DefectChoice {
  DefectChoice(const DefectSpec& defect, std::size_t variant, std::string key_path);

  const DefectSpec& spec;
  const Shape& shape;
  std::string_view side;  ///< Empty if it is not anchored.
  std::string path;       ///< For messages.
  std::uint64_t seed = 0;
};

/// Adds the defect to the inspection, with its x measured from `origin_mm`. Returns its place and size
/// under the names that Case::numbers gives them.
std::map<std::string, double> place_defect(const DefectChoice& defect, const Values& values, double origin_mm,
                                           Inspection& inspection);

/// The names that `place_defect` may return.
std::set<std::string> measure_names(const DefectSpec& defect);

}  // namespace foucault
