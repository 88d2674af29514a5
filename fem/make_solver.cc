#include "foucault/fem/make_solver.h"

#include "foucault/fem/plate/plate_solver.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/support/blas.h"

namespace foucault {

std::unique_ptr<Solver> make_solver(Geometry geometry, double tolerance) {
  use_one_blas_thread();
  return geometry == Geometry::plate ? make_plate_solver(tolerance) : make_section_solver(tolerance);
}

}  // namespace foucault
