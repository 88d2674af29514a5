// The C++ side of python_module.py: a warm solver on the cases of a scenario. It prints CPU seconds a solve.
#include <fmt/core.h>

#include <ctime>

#include "foucault/fem/make_solver.h"
#include "foucault/inspection/scenario.h"
#include "foucault/support/heap.h"
#include "foucault/support/parallel.h"

int main(int /*argc*/, char** argv) {
  foucault::keep_freed_memory();
  foucault::set_thread_count(1);
  const foucault::Scenario scenario = foucault::read_scenario(argv[1]);
  std::vector<foucault::Case> cases;
  for (std::size_t i = 0; i < scenario.case_count(); ++i) cases.push_back(scenario.draw(i));
  const auto solver = foucault::make_solver(scenario.tolerance());
  const auto solve = [&](const foucault::Case& one) { solver->solve_shifted(one.centred, {&one.shift, 1}); };
  solve(cases.front());
  const std::clock_t start = std::clock();
  for (std::size_t i = 1; i < cases.size(); ++i) solve(cases[i]);
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / (cases.size() - 1));
}
