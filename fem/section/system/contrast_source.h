#pragma once

#include "foucault/fem/section/system/assembly.h"
#include "foucault/fem/section/system/illumination.h"

namespace foucault::section {

/// Whether the incident field drives a region: it differs from the bare layers, or floats.
bool scatters(const Region& region, const Problem& problem);

std::vector<std::size_t> scattering_cells(const Discretisation& discrete);

/// Incident fields in the finite-element space. Within a void in iron the incident and the scattered field
/// cancel to 1/μ, and they do so cleanly only as members of one space.
struct InterpolatedFields {
  std::vector<std::size_t> cells;
  ComplexRows coefficients;  ///< Each cell's rows in turn, in its reference triangle's functions.
};

InterpolatedFields interpolate(const Discretisation& discrete, std::vector<std::size_t> cells,
                               const FieldColumns& fields, Eigen::Index columns);

/// With Δa the change that the bodies make to a(·,·), and A the incident fields:
struct ContrastSource {
  SparseRows loads;    ///< Δa(A, v) for each unknown's v. The scattered field solves a(u, v) = -Δa(A, v).
  ComplexRows direct;  ///< Δa(A, A) for each pair of fields.
};

/// One for the elements of each order, from `lowest_order` to the space's own.
std::vector<ContrastSource> contrast_sources(const Discretisation& discrete, const InterpolatedFields& fields,
                                             int lowest_order);

}  // namespace foucault::section
