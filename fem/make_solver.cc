#include "foucault/fem/make_solver.h"

#include <array>

#include "foucault/fem/dense_scans.h"
#include "foucault/fem/drives/drive_solver.h"
#include "foucault/fem/nonlinear/nonlinear_solver.h"
#include "foucault/fem/plate/plate_solver.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/fem/solid/solid_solver.h"
#include "foucault/fem/time_slots.h"
#include "foucault/support/blas.h"
#include "foucault/support/error.h"
#include "foucault/support/stop.h"

namespace foucault {
namespace {

/// The first takes all that is not linear. Of the others, the quickest comes first.
const std::array methods{&nonlinear_method, &section_method, &plate_method, &solid_method};

bool takes_slots(const Inspection& inspection) {
  return !inspection.setup.drive.pulse && std::ranges::all_of(methods, [&](const Method* method) {
    return method->takes_slots || !method->can_solve(inspection);
  });
}

class PickingSolver : public Solver {
 public:
  explicit PickingSolver(double tolerance) : tolerance_(tolerance) {}

  Response solve(const Inspection& inspection) override {
    return by_first_able(inspection, {}, [&](Solver& solver) { return solver.solve(inspection); });
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    return by_first_able(inspection, {},
                         [&](Solver& solver) { return solver.fields(inspection, frequency, x, z); });
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return by_first_able(inspection, {},
                         [&](Solver& solver) { return solver.solve_shifted(inspection, shifts); });
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    return by_first_able(centre, nearby, [&](Solver& solver) { return solver.solve_nearby(centre, nearby); });
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return by_first_able(inspection, {},
                         [&](Solver& solver) { return solver.cross_check(inspection, shifts); });
  }

 private:
  template <class Work>
  std::invoke_result_t<Work, Solver&> by_first_able(const Inspection& inspection,
                                                    std::span<const Inspection> others, const Work& work) {
    stop_if_asked();
    for (std::size_t i = 0; i < methods.size(); ++i) {
      if (!methods[i]->can_solve(inspection) || !std::ranges::all_of(others, methods[i]->can_solve)) continue;
      if (!solvers_[i]) solvers_[i] = methods[i]->make(tolerance_);
      try {
        return work(*solvers_[i]);
      } catch (const Declined&) {
        continue;
      }
    }
    throw InputError("no solver takes this probe with these defects and features in this geometry");
  }

  double tolerance_;
  std::array<std::unique_ptr<Solver>, methods.size()> solvers_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(double tolerance) {
  use_one_blas_thread();
  std::unique_ptr<Solver> solver = with_all_drives(std::make_unique<PickingSolver>(tolerance), tolerance);
  return with_time_slots(with_dense_scans(std::move(solver), tolerance), takes_slots);
}

}  // namespace foucault
