#include "foucault/fem/make_solver.h"

#include <array>

#include "foucault/fem/plate/plate_solver.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/support/blas.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// The quickest first.
const std::array methods{&section_method, &plate_method};

class PickingSolver : public Solver {
 public:
  explicit PickingSolver(double tolerance) : tolerance_(tolerance) {}

  Response solve(const Inspection& inspection) override { return picked_for(inspection).solve(inspection); }

  FieldMap fields(const Inspection& inspection, double frequency_hz, double x, double z) override {
    return picked_for(inspection).fields(inspection, frequency_hz, x, z);
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return picked_for(inspection).solve_shifted(inspection, shifts);
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    return picked_for(centre, nearby).solve_nearby(centre, nearby);
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return picked_for(inspection).cross_check(inspection, shifts);
  }

 private:
  Solver& picked_for(const Inspection& inspection, std::span<const Inspection> others = {}) {
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (!methods[i]->can_solve(inspection) || !std::ranges::all_of(others, methods[i]->can_solve)) continue;
      if (!solvers_[i]) solvers_[i] = methods[i]->make(tolerance_);
      return *solvers_[i];
    }
    throw InputError("no solver takes these defects and features in this geometry");
  }

  double tolerance_;
  std::array<std::unique_ptr<Solver>, methods.size()> solvers_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(double tolerance) {
  use_one_blas_thread();
  return std::make_unique<PickingSolver>(tolerance);
}

}  // namespace foucault
