#include "foucault/fem/case_solving.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <mutex>

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/core/solve_steps.h"
#include "foucault/fem/drives/traces.h"
#include "foucault/inspection/cases/work_units.h"
#include "foucault/support/parallel.h"
#include "foucault/support/random.h"

namespace foucault {
namespace {

/// One thread's solvers.
class UnitSolver {
 public:
  UnitSolver(const Scenario& scenario, const SolverFactory& factory, bool verify)
      : scenario_(scenario),
        factory_(factory),
        solver_(factory(scenario.tolerance())),
        finer_(verify ? factory(verifying_tolerance(scenario)) : nullptr) {}

  std::vector<SolvedCase> solve(const WorkUnit& unit) {
    const Inspection inspection = scenario_.draw(unit.cases.front()).centred;
    std::vector<Response> responses = checked(solver_->solve_shifted(inspection, unit.shifts));
    std::vector<SolvedCase> solved;
    for (std::size_t i = 0; i < unit.cases.size(); ++i)
      solved.push_back({unit.cases[i], std::move(responses.at(i))});
    if (!finer_) return solved;
    responses = checked(finer_->cross_check(inspection, unit.shifts));
    for (std::size_t i = 0; i < solved.size(); ++i) {
      const Response& first = solved[i].response;
      if (inspection.setup.drive.pulse) {
        solved[i].verified_error =
            std::max(drives::trace_error(inspection.setup, first.delta, responses.at(i).delta),
                     drives::trace_error(inspection.setup, first.base, responses.at(i).base));
        continue;
      }
      const Response second = without_repeats(inspection, unit.shifts[i], first, std::move(responses.at(i)));
      solved[i].verified_error = std::max(scan_error(inspection.setup, first.delta, second),
                                          base_error(inspection.setup, first.base, second.base));
    }
    return solved;
  }

 private:
  /// A solver with a fixed series of grids may meet both tolerances on one of them, which would only confirm
  /// itself. Each such frequency is solved again, on the next grid.
  Response without_repeats(const Inspection& inspection, double shift, const Response& first,
                           Response second) {
    const std::vector<double>& frequencies = inspection.setup.drive.frequencies_hz;
    const std::size_t count = second.delta.size() / frequencies.size();
    for (std::size_t i = 0; i < frequencies.size() && second.estimated_error > 0; ++i) {
      const std::span<Complex> scans = std::span(second.delta).subspan(i * count, count);
      if (!std::ranges::equal(scans, std::span(first.delta).subspan(i * count, count))) continue;
      Inspection alone = inspection;
      alone.setup.drive.frequencies_hz = std::vector{frequencies[i]};
      const auto solved_by = [&](Solver& solver) { return solver.cross_check(alone, {&shift, 1}).front(); };
      const double reached =
          frequencies.size() == 1 ? second.estimated_error : solved_by(*finer_).estimated_error;
      if (reached > 0) std::ranges::copy(solved_by(*factory_(0.9 * reached)).delta, scans.begin());
    }
    return second;
  }

  /// The part of the bare layers counts over itself, and that of any features over its variation.
  double base_error(const Setup& setup, std::vector<Complex> first, std::vector<Complex> second) {
    if (setup.specimen.features.empty()) return scan_error(setup, first, {second, second});
    Inspection bare{setup};
    bare.setup.specimen.features.clear();
    const std::vector<Complex> first_bare = solver_->solve(bare).base;
    const std::vector<Complex> second_bare = finer_->cross_check(bare, std::array{0.0}).front().base;
    std::ranges::transform(first, first_bare, first.begin(), std::minus());
    std::ranges::transform(second, second_bare, second.begin(), std::minus());
    return std::max(scan_error(setup, first_bare, {second_bare, second_bare}),
                    feature_error(setup, first, {second_bare, second}));
  }

  [[nodiscard]] std::vector<Response> checked(std::vector<Response> responses) const {
    require_whole(responses, scenario_.setup());
    return responses;
  }

  const Scenario& scenario_;
  const SolverFactory& factory_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<Solver> finer_;
};

/// Hands units to the threads and takes their results.
class JobRunner {
 public:
  JobRunner(const Scenario& scenario, const CaseJob& job, const SimulateOptions& options,
            const FileRunOptions& run)
      : scenario_(scenario), job_(job), options_(options), run_(run), units_(scenario, job.first, job.last) {
    for (std::size_t index = job.first; index < job.last; ++index) done_ += job.is_done(index) ? 1 : 0;
    advance(0);
  }

  void work() {
    try {
      std::optional<UnitSolver> solver;
      for (WorkUnit unit = take_unit(); !unit.cases.empty(); unit = take_unit()) {
        if (!solver) solver.emplace(scenario_, options_.solver, run_.verify);
        solve(*solver, unit);
      }
    } catch (...) {
      is_stopped_ = true;
      throw;
    }
  }

  void finish() { advance(job_.last - job_.first); }

 private:
  [[nodiscard]] bool is_wanted(std::size_t index) const {
    return index >= job_.first && index < job_.last && !job_.is_done(index);
  }

  /// Each round of units gives one to each rank, starting at random so that no rank gets one shape only.
  [[nodiscard]] bool is_own(std::size_t unit_number) const {
    const std::size_t count = run_.ranks.count;
    return (unit_number + Random::mix(unit_number / count) % count) % count == run_.ranks.own;
  }

  WorkUnit take_unit() {
    const std::scoped_lock lock(mutex_);
    while (!is_stopped_) {
      WorkUnit unit = units_.next();
      if (unit.cases.empty()) break;
      if (is_own(dealt_++) && std::ranges::any_of(unit.cases, [&](std::size_t i) { return is_wanted(i); }))
        return unit;
    }
    return {};
  }

  void solve(UnitSolver& solver, const WorkUnit& unit) {
    std::vector<SolvedCase> solved;
    std::exception_ptr failure;
    try {
      std::optional<SolveSteps> steps;  // a count of one case would show nothing
      if (job_.last - job_.first == 1) steps.emplace(options_.progress);
      solved = solver.solve(unit);
    } catch (const std::exception& fault) {
      failure = named_failure(scenario_, unit.cases.front(), fault);
    }
    if (failure && unit.cases.size() > 1) {  // one shift must not take the others with it
      for (std::size_t i = 0; i < unit.cases.size() && !is_stopped_; ++i)
        if (is_wanted(unit.cases[i])) solve(solver, {{unit.cases[i]}, {unit.shifts[i]}});
      return;
    }
    const std::scoped_lock lock(mutex_);
    if (failure) job_.report_failure(failure);
    std::erase_if(solved, [&](const SolvedCase& one) { return !is_wanted(one.index); });
    for (const SolvedCase& one : solved) job_.store(one);
    advance((failure ? 1 : solved.size()) * run_.ranks.count);  // the other ranks go at about this pace
  }

  void advance(std::size_t cases) {
    const std::size_t total = job_.last - job_.first;
    done_ = std::min(done_ + cases, total);
    if (run_.ranks.own == 0) options_.progress.advance("simulating", done_, total);
  }

  const Scenario& scenario_;
  const CaseJob& job_;
  const SimulateOptions& options_;
  const FileRunOptions& run_;
  std::mutex mutex_;
  WorkUnits units_;
  std::size_t dealt_ = 0;
  std::size_t done_ = 0;
  std::atomic<bool> is_stopped_ = false;
};

}  // namespace

void require_whole(const std::vector<Response>& responses, const Setup& setup) {
  const std::size_t readings = readings_per_case(setup);
  const auto is_whole = [&](const std::vector<Complex>& values) {
    return values.size() == readings && std::ranges::all_of(values, [](Complex value) {
             return std::isfinite(value.real() + value.imag());
           });
  };
  for (const Response& response : responses)
    if (!is_whole(response.base) || !is_whole(response.delta)) throw Error("some readings are not finite");
}

std::exception_ptr named_failure(const Scenario& scenario, std::size_t index, const std::exception& fault) {
  const bool is_out_of_memory = dynamic_cast<const std::bad_alloc*>(&fault) != nullptr;
  const std::string message =
      fmt::format("{}: case '{}' cannot be solved: {}", scenario.source(), scenario.draw(index).name,
                  is_out_of_memory ? "out of memory" : fault.what());
  if (dynamic_cast<const InputError*>(&fault) != nullptr)
    return std::make_exception_ptr(InputError("{}", message));
  return std::make_exception_ptr(Error("{}", message));
}

double verifying_tolerance(const Scenario& scenario) {
  return scenario.tolerance() / (scenario.is_3d() ? 4 : 10);  // 3D work grows faster
}

void solve_cases(const Scenario& scenario, const CaseJob& job, const SimulateOptions& options,
                 const FileRunOptions& run) {
  JobRunner runner(scenario, job, options, run);
  parallel_for(std::min(thread_count(), job.last - job.first), [&](std::size_t) { runner.work(); });
  runner.finish();
}

}  // namespace foucault
