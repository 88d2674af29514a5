#include "foucault/fem/simulate.h"

#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <fstream>

#include "../inspection/scenario_text.h"
#include "foucault/inspection/cases/work_units.h"
#include "foucault/signals/storage/database.h"
#include "foucault/support/parallel.h"

namespace foucault::testing {
namespace {

struct Bookkeeping {
  std::atomic<std::size_t> units = 0;
  std::atomic<std::size_t> cases = 0;
  double failing_shift = not_a_number;
};

/// Reads a flaw's place and width back, wrong by half the tolerance, and shows how cases were grouped.
class EchoSolver : public Solver {
 public:
  EchoSolver(Bookkeeping& books, double tolerance) : books_(books), tolerance_(tolerance) {}

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    ++books_.units;
    std::vector<Response> responses;
    for (const double shift : shifts) {
      if (shift == books_.failing_shift) throw Error("the mesh is too large");
      const SectionBox box = bounding_box(shifted(inspection, shift).defects.at(0));
      const Complex reading = Complex((box.left + box.right) / 2, box.width()) * (1 + tolerance_ / 2);
      responses.push_back({{static_cast<double>(shifts.size())}, {reading}});
    }
    books_.cases += shifts.size();
    return responses;
  }
  Response solve(const Inspection& inspection) override { return solve_shifted(inspection, {{0.0}}).front(); }
  FieldMap fields(const Inspection&, const Frequency&, double, double) override { return {}; }

 private:
  Bookkeeping& books_;
  double tolerance_;
};

struct EchoRun {
  ScratchFolder folder;
  std::filesystem::path file = folder / "signals.h5";
  Scenario scenario = parsed(
      with_defect("shape = 'circle', top_mm = 1, width_mm = {min = 1, max = 5}, x_mm = {min = 0, max = 9}") +
      "count = 900\ncopies = 5");
  Bookkeeping books;
  std::string warnings;
  SimulateOptions options{
      {.warn = [this](std::string_view text) { warnings += text; }},
      [this](double tolerance) { return std::make_unique<EchoSolver>(books, tolerance); }};

  SimulateSummary to_file(const FileRunOptions& run = {}) {
    return simulate_to_file(scenario, file, options, run);
  }

  /// Runs until the disk is full.
  void interrupt() {
    rlimit before{};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit limit{100'000, before.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &limit);
    const std::string message = failure_of([&] { to_file(); });
    setrlimit(RLIMIT_FSIZE, &before);
    CHECK(mentions(message, "the same command carries on"));
    CHECK(!exists(file));
  }

  /// What has been through a table has no outlines.
  void check_file_is_whole(bool has_outlines = true) {
    Signals expected = simulate(scenario, options);
    for (CaseInfo& info : expected.cases) info.outlines.resize(has_outlines ? info.outlines.size() : 0);
    const Signals found = read_database(file);
    CHECK((found.cases == expected.cases && found.base == expected.base && found.delta == expected.delta));
    CHECK(!exists(folder / "signals.h5.partial"));
  }
};

}  // namespace

TEST_CASE_METHOD(EchoRun, "each case gets its own readings, and shifted copies share a solve") {
  const Signals signals = simulate(scenario, options);
  CHECK(books.units == 901);  // a window of 4096 cases ends within one specimen's copies
  for (std::size_t i = 0; i < signals.cases.size(); ++i) {
    const auto& numbers = signals.cases[i].numbers;
    REQUIRE(std::abs(signals.delta[i] / 1.0005e-3 - Complex(numbers.at("x_mm"), numbers.at("width_mm"))) <
            1e-12);
  }
}

TEST_CASE("the classic 300 configurations need three factorisations") {
  const Scenario classic = read_scenario(project_file("tests/data/cases/magnetic-plate.toml"));
  WorkUnits units(classic, 0, classic.case_count());
  for (const std::size_t cases : {10, 10, 10, 0}) CHECK(units.next().cases.size() == cases);
}

TEST_CASE_METHOD(EchoRun, "one thread and many write the same") {
  set_thread_count(1);
  CHECK(to_file().written == 4500);
  set_thread_count(0);
  check_file_is_whole();
}

TEST_CASE_METHOD(EchoRun, "a run carries on after a full disk, past a torn and a spoilt record") {
  interrupt();
  const auto journal = std::filesystem::directory_iterator(folder / "signals.h5.partial")->path();
  std::fstream(journal, std::ios::in | std::ios::out).seekp(500) << "spoilt";
  books.cases = 0;
  const SimulateSummary summary = to_file();
  CHECK(summary.resumed > 1000);
  CHECK(books.cases <= 4500 - summary.resumed + 20);
  check_file_is_whole();
}

TEST_CASE_METHOD(EchoRun, "the work of a changed scenario is not mixed in") {
  interrupt();
  scenario = scenario.with_tolerance(1e-2);
  CHECK(to_file().resumed == 0);
  CHECK(mentions(warnings, "changed"));
  check_file_is_whole();
}

TEST_CASE_METHOD(EchoRun, "a failing case is named and loses no other") {
  books.failing_shift = scenario.draw(7).shift;
  const SimulateSummary summary = to_file();
  CHECK(summary.first_failed == std::vector<std::string>{"case-1-8"});
  CHECK(mentions(warnings, "case 'case-1-8' cannot be solved: the mesh is too large"));
  CHECK(read_database(file).cases.size() == 4499);
  CHECK(mentions(failure_of([&] { simulate(scenario, options); }), "case-1-8"));
  books.failing_shift = not_a_number;
  CHECK(to_file().resumed == 4499);
  CHECK((read_database(file).delta == simulate(scenario, options).delta));
}

TEST_CASE_METHOD(EchoRun, "ranks split the work evenly") {
  for (const std::size_t rank : {2, 1, 0}) {
    books.cases = 0;
    to_file({.ranks = {rank, 3}});
    CHECK(books.cases == Approx(1500).margin(10));
  }
  check_file_is_whole();
}

TEST_CASE_METHOD(EchoRun, "merged shards equal one run, in either format") {
  for (const char* extension : {".csv", ".h5"}) {
    std::vector<std::filesystem::path> shards;
    for (const char* shard : {"0/7", "3/7", "1/7", "2/7", "4/7", "6/7", "5/7"}) {
      shards.push_back(folder / (std::string(1, shard[0]) + extension));
      simulate_to_file(scenario, shards.back(), options, {.shard = parse_shard(shard)});
    }
    CHECK(merge_shards(shards, file).cases == 4500);
    check_file_is_whole(std::string_view(extension) == ".h5");

    const auto refusal = [&] { return failure_of([&] { merge_shards(shards, folder / "refused.h5"); }); };
    shards.back() = shards.front();
    CHECK(mentions(refusal(), "some of the same cases"));
    shards.back() = file;
    CHECK(mentions(refusal(), "merge joins the shards of one 'simulate --shard' run"));
    shards.back() = folder / "other.h5";
    simulate_to_file(scenario.with_tolerance(1e-2), shards.back(), options, {.shard = Shard{5, 7}});
    CHECK(mentions(refusal(), "different scenarios"));
    shards.pop_back();
    CHECK(mentions(refusal(), "643 of the 4500 cases are missing"));
    CHECK(merge_shards(shards, folder / "most.h5", true).missing == 643);
  }
}

TEST_CASE_METHOD(EchoRun, "verifying finds the error that the solver made") {
  CHECK(to_file({.verify = true}).verified_error == Approx(0.45e-3).epsilon(1e-3));
  check_file_is_whole();
}

}  // namespace foucault::testing
