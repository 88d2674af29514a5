#include "foucault/fem/core/solver.h"

namespace foucault {

std::vector<Response> Solver::solve_shifted(const Inspection& inspection, std::span<const double> shifts) {
  std::vector<Response> responses;
  for (const double distance : shifts) responses.push_back(solve(shifted(inspection, distance)));
  return responses;
}

std::vector<Response> Solver::solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) {
  std::vector<Response> responses{solve(centre)};
  for (const Inspection& other : nearby) responses.push_back(solve(other));
  return responses;
}

}  // namespace foucault
