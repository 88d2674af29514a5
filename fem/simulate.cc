#include "foucault/fem/simulate.h"

#include <algorithm>
#include <array>

#include "foucault/fem/case_describer.h"
#include "foucault/fem/journal.h"
#include "foucault/signals/storage/block_writer.h"
#include "foucault/signals/write.h"
#include "foucault/support/hash.h"

namespace foucault {
namespace {

CaseDescriber describer_for(const Scenario& scenario) {
  const bool is_one_sweep = scenario.case_count() == 1 && scenario.setup().scan.x_mm.size() == 1;
  return {signals_header(scenario), !is_one_sweep};
}

/// One call of simulate_to_file.
class FileRun {
 public:
  FileRun(const Scenario& scenario, const std::filesystem::path& file, const SimulateOptions& options,
          const FileRunOptions& run)
      : scenario_(scenario),
        file_(file),
        options_(options),
        run_(run),
        fingerprint_(scenario.fingerprint()),
        bounds_(run.shard.value_or(Shard()).bounds(scenario.case_count())),
        journal_(journal_folder(file), identity(), run.ranks.own, readings_per_case(scenario.setup()),
                 bounds_.first, bounds_.second) {}

  SimulateSummary run() {
    summary_.resumed = journal_.case_count();
    if (run_.ranks.own == 0) announce();
    solve();
    if (run_.ranks.count > 1) journal_.publish();
    run_.ranks.wait_for_all();
    if (run_.ranks.own > 0) return {};
    journal_.look_again();
    summary_.written = journal_.case_count();
    summary_.failed = size() - summary_.written;
    if (summary_.written == 0) {
      if (first_failure_) std::rethrow_exception(first_failure_);
      throw Error("{}: no case could be solved", scenario_.source());
    }
    write();
    if (summary_.failed == 0) journal_.discard();
    return summary_;
  }

 private:
  [[nodiscard]] std::size_t size() const { return bounds_.second - bounds_.first; }

  /// Another release may solve differently, so its results are not mixed in either.
  [[nodiscard]] std::uint64_t identity() const {
    return stable_hash(fmt::format("{} {} {}", FOUCAULT_VERSION, fingerprint_, run_.verify));
  }

  void announce() const {
    const auto& warn = options_.progress.warn;
    if (journal_.holds_other_runs())
      warn(
          fmt::format("{} holds unfinished work from before the scenario or the options changed; it is "
                      "not used, and goes when this run ends",
                      journal_folder(file_).string()));
    if (summary_.resumed > 0)
      warn(fmt::format("resuming: {} of {} cases were solved by an earlier run", summary_.resumed, size()));
    std::error_code is_unknown;
    const double free_bytes = static_cast<double>(space(absolute(file_).parent_path(), is_unknown).available);
    const double needed =
        2.0 * sizeof(Complex) * readings_per_case(scenario_.setup()) * (2 * size() - summary_.resumed);
    if (needed > free_bytes)
      warn(fmt::format("the run needs at least {:.3g} GB of disk, and {:.3g} GB are free", needed / 1e9,
                       free_bytes / 1e9));
  }

  void solve() {
    const auto report_failure = [&](const std::exception_ptr& failure) {
      if (!first_failure_) first_failure_ = failure;
      try {
        std::rethrow_exception(failure);
      } catch (const Error& fault) {
        if (size() > 1 || run_.ranks.own > 0) options_.progress.warn(fault.what());
      }
    };
    solve_cases(scenario_,
                {bounds_.first, bounds_.second, [&](std::size_t index) { return journal_.has(index); },
                 [&](const SolvedCase& solved) { journal_.append(solved); }, report_failure},
                options_, run_);
  }

  CaseInfo case_info(std::size_t index) {
    CaseInfo info = describer_.describe(scenario_.draw(index));
    if (run_.shard) mark_as_shard(info, index, scenario_.case_count(), fingerprint_);
    return info;
  }

  void add_case(std::size_t index, Signals& block) {
    const SolvedCase solved = journal_.read(index);
    const Response& response = solved.response;
    block.cases.push_back(case_info(index));
    block.base.insert(block.base.end(), response.base.begin(), response.base.end());
    block.delta.insert(block.delta.end(), response.delta.begin(), response.delta.end());
    summary_.most_unknowns = std::max(summary_.most_unknowns, response.unknowns);
    summary_.estimated_error = std::max(summary_.estimated_error, response.estimated_error);
    if (run_.verify && solved.verified_error >= summary_.verified_error) {
      summary_.verified_error = solved.verified_error;
      summary_.worst_case = block.cases.back().name;
    }
  }

  void write() {
    Signals block = signals_header(scenario_);
    if (summary_.failed > 0)
      block.history.push_back(
          fmt::format("left out {} of {} cases, which could not be solved", summary_.failed, size()));
    CaseInfo columns;  // the cases of a family all have the same
    for (const CaseFamily& family : scenario_.families()) add_columns(columns, case_info(family.first));
    BlockWriter writer(file_, block, columns, summary_.written);
    for (std::size_t index = bounds_.first; index < bounds_.second; ++index) {
      if (journal_.has(index))
        add_case(index, block);
      else if (summary_.first_failed.size() < 10)
        summary_.first_failed.push_back(scenario_.draw(index).name);
      if (block.cases.size() < cases_per_block(block) && index + 1 < bounds_.second) continue;
      writer.append(block);
      block.cases.clear();
      block.base.clear();
      block.delta.clear();
      options_.progress.advance("writing", index + 1 - bounds_.first, size());
    }
    writer.commit();
  }

  const Scenario& scenario_;
  const std::filesystem::path& file_;
  const SimulateOptions& options_;
  const FileRunOptions& run_;
  std::uint64_t fingerprint_;
  std::pair<std::size_t, std::size_t> bounds_;
  Journal journal_;
  CaseDescriber describer_ = describer_for(scenario_);
  SimulateSummary summary_;
  std::exception_ptr first_failure_;
};

}  // namespace

std::vector<ChannelInfo> simulated_channels(const Setup& setup) {
  using enum ChannelInfo::Quantity;
  constexpr std::array quantities{impedance, voltage, bx, by, bz, current};
  std::vector<ChannelInfo> channels;
  for (const Channel& channel : channels_of(setup))
    channels.push_back(
        {channel.name, quantities.at(static_cast<std::size_t>(channel.quantity)),
         channel.is_coil() && channel.quantity != Channel::Quantity::current && setup.specimen.is_endless()
             ? ChannelInfo::Extent::per_metre
             : ChannelInfo::Extent::whole,
         setup.drive.pulse ? ChannelInfo::Parts::real : ChannelInfo::Parts::both});
  return channels;
}

void sample_like(const Signals& signals, Drive& drive) {
  (drive.pulse ? drive.pulse->times_s : drive.frequencies_hz) = signals.samples();
}

Signals signals_header(const Scenario& scenario) {
  const Setup& setup = scenario.setup();
  return {.frequencies_hz = setup.drive.frequencies_hz,
          .times_s = setup.drive.pulse ? setup.drive.samples() : std::vector<double>(),
          .x_mm = setup.scan.x_mm,
          .z_mm = setup.scan.z_mm,
          .channels = simulated_channels(setup),
          .scenario = scenario.resolved(),
          .probe = scenario.probe_numbers(),
          .history = {fmt::format("simulated to a tolerance of {}", scenario.tolerance())},
          .source = scenario.source()};
}

Signals simulate(const Scenario& scenario, const SimulateOptions& options) {
  const std::size_t count = scenario.case_count();
  Signals signals = signals_header(scenario);
  const std::size_t readings = signals.values_per_case();
  signals.base.resize(count * readings);
  signals.delta.resize(signals.base.size());
  CaseDescriber describer = describer_for(scenario);
  for (std::size_t i = 0; i < count; ++i) signals.cases.push_back(describer.describe(scenario.draw(i)));
  const auto store = [&](const SolvedCase& solved) {
    std::ranges::copy(solved.response.base, &signals.base[solved.index * readings]);
    std::ranges::copy(solved.response.delta, &signals.delta[solved.index * readings]);
  };
  solve_cases(scenario, {.last = count, .store = store, .report_failure = std::rethrow_exception}, options,
              {});
  return signals;
}

std::filesystem::path journal_folder(std::filesystem::path file) { return file += ".partial"; }

SimulateSummary simulate_to_file(const Scenario& scenario, const std::filesystem::path& file,
                                 const SimulateOptions& options, const FileRunOptions& run) {
  output_format(file);
  if (run.shard && run.shard->count > scenario.case_count())
    throw InputError("{}: its {} cases cannot fill {} shards; use fewer", scenario.source(),
                     scenario.case_count(), run.shard->count);
  check_writable(file);
  return FileRun(scenario, file, options, run).run();
}

}  // namespace foucault
