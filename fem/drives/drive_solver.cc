#include "foucault/fem/drives/drive_solver.h"

#include "foucault/fem/drives/pulses.h"
#include "foucault/fem/drives/sweep.h"

namespace foucault::drives {
namespace {

class DriveSolver : public Solver {
 public:
  DriveSolver(std::unique_ptr<Solver> solver, double tolerance)
      : solver_(std::move(solver)), tolerance_(tolerance), pulses_(*solver_, tolerance) {}

  Response solve(const Inspection& inspection) override {
    const auto at = [&](const Drive& drive) {
      return std::vector{solver_->solve(driven_by(inspection, drive))};
    };
    return answer({{&inspection}, 1, at}).front();
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return at_shifts(&Solver::solve_shifted, inspection, shifts);
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return at_shifts(&Solver::cross_check, inspection, shifts);
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    Call call{{&centre}, 1, [&](const Drive& drive) {
                std::vector<Inspection> others;
                for (const Inspection& other : nearby) others.push_back(driven_by(other, drive));
                return solver_->solve_nearby(driven_by(centre, drive), others);
              }};
    for (const Inspection& other : nearby) call.inspections.push_back(&other);
    return answer(call);
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    if (!inspection.setup.drive.pulse) return solver_->fields(inspection, frequency, x, z);
    return solver_->fields(driven_by(inspection, Drive::at(frequency)), frequency, x, z);
  }

 private:
  std::vector<Response> at_shifts(decltype(&Solver::solve_shifted) method, const Inspection& inspection,
                                  std::span<const double> shifts) {
    return answer({std::vector(shifts.size(), &inspection), shifts.size(), [&](const Drive& drive) {
                     return (*solver_.*method)(driven_by(inspection, drive), shifts);
                   }});
  }

  std::vector<Response> answer(const Call& call) {
    const Inspection& centre = *call.inspections.front();
    if (centre.setup.drive.pulse) {
      if (!centre.is_linear()) throw InputError("a pulse needs linear materials, and no coil with a bias");
      return pulses_.solve(call);
    }
    return is_long_sweep(centre) && has_meshed_parts(centre) ? solve_sweep(call, tolerance_)
                                                             : call.solve(centre.setup.drive);
  }

  std::unique_ptr<Solver> solver_;
  double tolerance_;
  Pulses pulses_;
};

}  // namespace
}  // namespace foucault::drives

std::unique_ptr<foucault::Solver> foucault::with_all_drives(std::unique_ptr<Solver> solver,
                                                            double tolerance) {
  return std::make_unique<drives::DriveSolver>(std::move(solver), tolerance);
}
