#pragma once

#include <functional>

#include "foucault/fem/section/system/assembly.h"

namespace foucault::section {

/// Writes the value of each of some incident fields at a point.
using FieldColumns = std::function<void(Point place, std::span<Complex> values)>;

/// Whether the incident field drives a region: it differs from the sound specimen, or floats.
bool scatters(const Region& region, const Problem& discrete);

/// Incident fields in the finite-element space. Within a void in iron the incident and the scattered field
/// cancel to 1/μ, and they do so cleanly only as members of one space.
struct InterpolatedFields {
  std::vector<std::size_t> cells;
  ComplexRows coefficients;  ///< Each cell's rows in turn, in its reference triangle's functions.
};

InterpolatedFields interpolate(const Discretisation& discrete, std::vector<std::size_t> cells,
                               const FieldColumns& fields, Eigen::Index columns);

/// With Δa the change that the defects make to a(·,·), and A the incident fields:
struct ContrastSource {
  ComplexRows loads;   ///< Δa(A, v) for each unknown's v. The scattered field solves a(u, v) = -Δa(A, v).
  ComplexRows direct;  ///< Δa(A, A) for each pair of fields.
};

/// For elements of `order`, which may be below the space's own.
ContrastSource contrast_source(const Discretisation& discrete, InterpolatedFields fields, int order);

}  // namespace foucault::section
