#pragma once

#include "foucault/fem/section/system/cell_map.h"
#include "foucault/fem/section/system/fe_space.h"
#include "foucault/fem/section/system/symmetric_solution.h"

namespace foucault::section {

// The weak form, with exp(+jωt), for a potential A across the section and a test function v:
//
//   a(A, v) = ∫ (1/μ) curl A · curl v + jωσ (A - c) (v - c') dV
//
// dV is the area element in a planar problem and 2πr times it in a tube. c is the voltage of an island, over
// jω, and 0 elsewhere.

/// A problem at one frequency, on a mesh.
struct Discretisation {
  const Problem& problem;
  Frequency frequency;
  const Mesh& mesh;
  const FeSpace& space;
};

/// How the finite-element function u stands for A at one place. From a tube's wall outwards A = uR/r: flux
/// that runs along a magnetic tube makes A fall as 1/r, which no polynomial on a long cell can follow.
struct Metric {
  double volume = 1;     ///< dV over the area element.
  double potential = 1;  ///< A over u.
  double hoop = 0;  ///< The derivative of A by depth, as curl A has it, is potential · (∂u + hoop · u).

  Metric(const Setup& setup, double depth, bool is_in_bore);
};

/// One cell's ∫ curl·curl and ∫ value·value, in its reference triangle's functions.
struct CellMatrices {
  RealRows stiffness;
  RealRows mass;  ///< May be left 0 where neither the cell nor its host conducts.

  void compute(const Discretisation& discrete, std::size_t cell);

 private:
  void integrate(const Discretisation& discrete, std::size_t cell, const CellMap& map);

  ReferenceTriangle::Samples graded_basis_;
  RealRows curls_;
  RealRows values_;
};

/// Whether a cell lies between the probe and the inspected surface.
bool is_on_probe_side(const Mesh& mesh, const Mesh::Cell& cell);

/// The matrix of a(·,·) for the specimen with its bodies.
SymmetricMatrix assemble_system(const Discretisation& discrete);

/// The same system for elements of one order less: the highest functions are held at 0.
SymmetricMatrix one_order_less(const SymmetricMatrix& matrix, const FeSpace& space);

}  // namespace foucault::section
