#include "foucault/fem/make_solver.h"

#include "foucault/fem/plate/plate_solver.h"
#include "foucault/support/error.h"

namespace foucault {

std::unique_ptr<Solver> make_solver(Geometry geometry, double tolerance) {
  if (geometry == Geometry::plate) return make_plate_solver(tolerance);
  throw Error("this build has no solver for planar and tube problems");
}

}  // namespace foucault
