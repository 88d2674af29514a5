#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "foucault/fem/make_solver.h"
#include "foucault/fem/ranks.h"
#include "foucault/inspection/scenario.h"
#include "foucault/signals/signals.h"
#include "foucault/signals/storage/shards.h"
#include "foucault/support/progress.h"

namespace foucault {

/// The tolerance is the scenario's; Scenario::with_tolerance gives another.
struct SimulateOptions {
  Progress progress;
  SolverFactory solver = make_solver;
};

/// The channels that a set-up's simulated signals have.
std::vector<ChannelInfo> simulated_channels(const Setup& setup);

/// Makes the drive read at the frequencies or the times of signals, which must be of its kind.
void sample_like(const Signals& signals, Drive& drive);

/// What the scenario's signals have apart from their cases and readings.
Signals signals_header(const Scenario& scenario);

/// All cases, in memory, on all threads. A case that cannot be solved is an Error that names it.
Signals simulate(const Scenario& scenario, const SimulateOptions& options = {});

/// What only a run into a file can do.
struct FileRunOptions {
  bool verify = false;  ///< Solve each case again at `verifying_tolerance()`, and compare.
  std::optional<Shard> shard;
  Ranks ranks;
};

struct SimulateSummary {
  std::size_t written = 0;                ///< Cases in the file.
  std::size_t resumed = 0;                ///< Those of them that an earlier run solved.
  std::size_t failed = 0;                 ///< Cases left out; each was reported as a warning.
  std::vector<std::string> first_failed;  ///< The names of up to ten.
  std::size_t most_unknowns = 0;
  double estimated_error = 0;  ///< The solver's own estimate for the worst case.
  double verified_error = 0;   ///< With `verify`: the error found in the worst case,
  std::string worst_case;      ///< and its name.
};

/// Streams all cases to a CSV or HDF5 file, in bounded memory. Each solved case goes at once to the folder
/// FILE.partial, from which the same call carries on after any interruption. Cases that cannot be solved are
/// left out and counted; if none can be, that is an Error. Only rank 0 writes the file and gets a summary.
SimulateSummary simulate_to_file(const Scenario& scenario, const std::filesystem::path& file,
                                 const SimulateOptions& options = {}, const FileRunOptions& run = {});

/// FILE.partial, where `simulate_to_file` keeps its unfinished work.
std::filesystem::path journal_folder(std::filesystem::path file);

double verifying_tolerance(const Scenario& scenario);

}  // namespace foucault
