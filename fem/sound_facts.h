#pragma once

#include <optional>
#include <vector>

#include "foucault/fem/make_solver.h"

// What a model must know of the sound specimen, and cannot work out without a solver.
namespace foucault {

/// How the readings over the plain layers change with the probe's gap, per mm, by frequency and channel. In a
/// tube the bore widens. It remembers the last set-up, which most cases of a scenario share.
class LiftOffSlopes {
 public:
  const std::vector<Complex>& of(const Setup& setup);

 private:
  std::unique_ptr<Solver> solver_ = make_solver(1e-3);  ///< Sound layers are closed forms, at any tolerance.
  std::unique_ptr<Solver> rough_solver_ = make_solver(0.1);  ///< For steel that saturates, which costs more.
  std::optional<Setup> last_;
  std::vector<Complex> slopes_;
};

/// The thickness of the metal that holds the defects: their layers and those that touch them. Nothing if
/// there is no defect.
std::optional<double> wall_mm(const Inspection& inspection);

}  // namespace foucault
