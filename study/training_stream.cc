#include "foucault/study/training_stream.h"

#include <algorithm>
#include <exception>
#include <numeric>

#include "foucault/fem/case_describer.h"
#include "foucault/fem/case_solving.h"
#include "foucault/inspection/cases/reseeding.h"
#include "foucault/inverse/bench/careful_bench.h"
#include "foucault/inverse/bench/disturber.h"
#include "foucault/inverse/effects.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

/// Their median peak is within about a fifth of that of all cases.
constexpr std::size_t yardstick_cases = 32;
/// Enough to make the factorisation's share small, and few enough to keep the cores busy.
constexpr std::size_t most_shifts_in_run = 16;
/// After so many draws in a row that give nothing, the fault is the scenario's.
constexpr int most_barren_rounds = 3;
/// 3 GB of readings.
constexpr double most_batch_readings = 1e8;

/// Consecutive cases that differ only by a shift along x, and so share their factorisations.
struct ShiftedRun {
  std::size_t first = 0;
  std::vector<double> shifts;
  std::vector<Response> responses;
  std::exception_ptr failure;
  std::string cause;
};

std::vector<ShiftedRun> shifted_runs(const std::vector<Case>& cases) {
  std::vector<ShiftedRun> runs;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (i == 0 || runs.back().shifts.size() == most_shifts_in_run || cases[i].centred != cases[i - 1].centred)
      runs.push_back({i});
    runs.back().shifts.push_back(cases[i].shift);
  }
  return runs;
}

}  // namespace

TrainingStream::TrainingStream(Scenario scenario, const StreamOptions& options, const Progress& progress)
    : scenario_(std::move(scenario)), options_(options), yardstick_(signals_header(scenario_)) {
  const double largest_batch = std::min(1e6, std::floor(most_batch_readings / yardstick_.values_per_case()));
  if (options.batch_size < 1 || static_cast<double>(options.batch_size) > largest_batch)
    throw InputError("the batch has {} cases; it must have from 1 to {:.0f}", options.batch_size,
                     largest_batch);
  Families flawed;
  for (const CaseFamily& family : scenario_.families()) {
    const Case first = scenario_.draw(family.first);
    if (first.is_test) continue;
    families_.push_back(family);
    if (!first.inspection.defects.empty()) flawed.push_back(family);
  }
  if (families_.empty())
    throw InputError("{}: all its cases have role = \"test\", so there is none to train on",
                     scenario_.source());
  MeasurementEffects& effects = options_.effects;
  effects.repeats = 1;
  const bool is_careful = effects.bench != bench_names[static_cast<int>(Bench::ideal)];
  if (!is_careful && inverse::describe(effects).empty()) return;
  // Not the stream's seed, so that streams for training and for validation have the same noise.
  Random random(scenario_.seed());
  add_cases(flawed.empty() ? families_ : flawed, yardstick_cases, random, yardstick_, progress);
  if (is_careful) effects = inverse::on_careful_bench(yardstick_, effects);
  yardstick_.history.push_back("measurement effects: " + inverse::describe(effects));
}

std::vector<Case> TrainingStream::draw(const Families& families, std::size_t count, Random& random) const {
  double total = 0;
  for (const CaseFamily& family : families) total += static_cast<double>(family.count);
  std::vector<Case> cases;
  // Systematic sampling: each table gets its share of the batch, rounded up or down by lot.
  const double lot = random.uniform();
  double reached = 0;
  for (const CaseFamily& family : families) {
    reached += static_cast<double>(family.count);
    const auto end = std::min(count, static_cast<std::size_t>(reached / total * count + lot));
    while (cases.size() < end) {
      const std::uint64_t seed = random.bits();
      const Scenario redrawn = with_seed(scenario_, seed);
      const std::size_t start = random.below(family.count);
      for (std::size_t i = 0; i < family.count && cases.size() < end; ++i) {
        Case& drawn = cases.emplace_back(redrawn.draw(family.first + (start + i) % family.count));
        const std::string ending = fmt::format("/{:012x}", seed >> 16);
        drawn.name += ending;
        if (!drawn.group.empty()) drawn.group += ending;
      }
    }
  }
  return cases;
}

void TrainingStream::add_cases(const Families& families, std::size_t count, Random& random, Signals& signals,
                               const Progress& progress) const {
  const std::size_t wanted = signals.cases.size() + count;
  CaseDescriber describer(select_cases(signals, {}), true);
  for (int barren_rounds = 0; signals.cases.size() < wanted;) {
    std::vector<Case> cases = draw(families, wanted - signals.cases.size(), random);
    std::vector<ShiftedRun> runs = shifted_runs(cases);
    parallel_for(runs.size(), [&](std::size_t i) {
      ShiftedRun& run = runs[i];
      try {
        run.responses = solvers_.with_solver(scenario_.tolerance(), [&](Solver& solver) {
          return solver.solve_shifted(cases[run.first].centred, run.shifts);
        });
        require_whole(run.responses, scenario_.setup());
      } catch (const Error& fault) {
        run.failure = std::current_exception();
        run.cause = fault.what();
      }
    });
    barren_rounds = std::ranges::count(runs, nullptr, &ShiftedRun::failure) == 0 ? barren_rounds + 1 : 0;
    if (barren_rounds == most_barren_rounds) std::rethrow_exception(runs.front().failure);
    for (const ShiftedRun& run : runs) {
      if (run.failure)
        progress.warn(fmt::format("{}: case '{}' cannot be solved, so another takes its place: {}",
                                  scenario_.source(), cases[run.first].name, run.cause));
      for (std::size_t i = 0; !run.failure && i < run.responses.size(); ++i) {
        const Response& response = run.responses[i];
        signals.cases.push_back(describer.describe(std::move(cases[run.first + i])));
        signals.base.insert(signals.base.end(), response.base.begin(), response.base.end());
        signals.delta.insert(signals.delta.end(), response.delta.begin(), response.delta.end());
      }
    }
  }
}

Signals TrainingStream::batch(std::size_t number, const Progress& progress) const {
  Random random(options_.seed, number + 1);  // 0 is the yardstick's
  Signals clean = yardstick_;
  add_cases(families_, options_.batch_size, random, clean, progress);
  if (yardstick_.cases.empty()) return clean;
  std::vector<std::size_t> own(options_.batch_size);
  std::iota(own.begin(), own.end(), yardstick_.cases.size());
  for (const std::size_t i : own) clean.cases[i].is_test = true;  // so they do not count in the usual peak
  Signals measured = inverse::Disturber(clean).measure(own, options_.effects, random.bits());
  for (CaseInfo& info : measured.cases) info.is_test = false;
  return measured;
}

}  // namespace foucault
