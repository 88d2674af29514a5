#include "foucault/fem/simulate.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "foucault/cli/commands.h"
#include "foucault/cli/interrupt.h"
#include "foucault/cli/requests.h"
#include "foucault/jobs/solving/solving_jobs.h"
#include "foucault/support/files.h"
#include "foucault/support/hash.h"
#include "foucault/support/parallel.h"

namespace foucault::cli {
namespace {

/// Every solved case is on disk already, so there is nothing to do but say so.
void stop_simulating(int signal) {
  static_cast<void>(write_all(STDERR_FILENO, "\nfoucault: stopped; the same command carries on from here\n"));
  end_by_signal(signal);
}

void report_simulation(const SimulateSummary& summary, const Scenario& scenario, const std::string& output) {
  const bool is_verified = !summary.worst_case.empty();
  fmt::print("{}: {} simulated case{}, to a tolerance of {:g}\n", output, summary.written,
             summary.written == 1 ? "" : "s", scenario.tolerance());
  if (is_verified)
    fmt::print(
        "verified against a tolerance of {:g} or less: the largest error is {:.2e} of the peak, in case "
        "'{}'\n",
        verifying_tolerance(scenario), summary.verified_error, summary.worst_case);
  std::fflush(stdout);
  if (summary.failed > 0)
    throw Error("{}: it lacks {} of the cases, which could not be solved: {}{}", output, summary.failed,
                fmt::join(summary.first_failed, ", "),
                summary.failed > summary.first_failed.size() ? ", ..." : "");
  if (summary.verified_error > scenario.tolerance())
    throw Error("{}: case '{}' misses the tolerance; simulate again with a smaller one", output,
                summary.worst_case);
}

/// Processes for which this is the same are asked for the same work.
std::uint64_t job_identity(const Scenario& scenario, const std::filesystem::path& output,
                           const FileRunOptions& run) {
  const Shard shard = run.shard.value_or(Shard());
  return stable_hash(fmt::format("{} {} {}/{} {}", scenario.fingerprint(), run.verify, shard.number,
                                 shard.count, absolute(output).lexically_normal().string()));
}

/// Nothing in a process that leaves the output to another.
std::optional<SimulateSummary> simulate_as_launched(const Arguments& arguments, const Scenario& scenario,
                                                    const std::string& output, FileRunOptions run,
                                                    const Progress& progress) {
  const Launch launch = find_launch();
  std::optional<MpiSession> session;
  std::optional<JobTurn> turn;
  if (launch == Launch::direct || (launch == Launch::script && arguments.has("mpi"))) {
    run.ranks = session.emplace(job_identity(scenario, output, run)).ranks();
    if (!arguments.has("threads")) set_thread_count(session->own_cores());
  } else if (launch == Launch::script &&
             turn.emplace(output, job_identity(scenario, output, run)).is_done()) {
    progress.warn(fmt::format(
        "another rank made {} alone; the ranks of a script share the cases only with --mpi", output));
    return std::nullopt;
  }
  if (run.ranks.own == 0) std::signal(SIGINT, stop_simulating);
  const SimulateSummary summary = simulate_to_file(scenario, output, {progress}, run);
  return run.ranks.own == 0 ? std::optional(summary) : std::nullopt;
}

int run_simulate(const Arguments& arguments) {
  const std::string output = arguments.required("output");
  const jobs::Request request = request_of(arguments);
  const Scenario scenario = jobs::scenario_to_solve(request);
  FileRunOptions run{.verify = arguments.has("verify")};
  if (const auto shard = arguments.text("shard")) run.shard = parse_shard(*shard);
  if (const auto summary = simulate_as_launched(arguments, scenario, output, run, request.progress))
    report_simulation(*summary, scenario, output);
  return 0;
}

}  // namespace

Command simulate_command() {
  return {"SCENARIO",
          "Solves every case of a scenario and writes the signals. After an interruption the same command\n"
          "carries on where it stopped. Under mpirun the ranks share the cases.",
          "foucault simulate scenarios/magnetic-plate.toml -o signals.h5",
          {{"output,o", "FILE", "the signals, as .h5 or .csv", Product::signals},
           {"tolerance", "T", "the error of a scan over its peak (default: the scenario's)"},
           {"verify", "", "solve again more finely, and report the error found"},
           {"shard", "I/N", "solve only part I of N; 'foucault merge' joins the parts"},
           {"mpi", "", "share the cases although mpirun started a script, not foucault; once in a script"}},
          run_simulate};
}

}  // namespace foucault::cli
