#pragma once

#include <memory>

#include "foucault/hardware/import.h"
#include "foucault/inspection/cases/job_size.h"
#include "foucault/inspection/scenario.h"
#include "foucault/jobs/arguments.h"
#include "foucault/report/page.h"
#include "foucault/signals/comparison/comparison.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/tables/memory_table.h"

namespace foucault::inverse {
struct Model;
}

namespace foucault::jobs {

/// The calls into fem and study of those jobs that take a scenario or signals, and need them only for the
/// one.
struct LabSolver {
  Signals (*simulate_as_measured)(const Scenario&, const Signals&, const ComparisonOptions&);
  void (*subtract_simulated_air)(Signals&);
  Signals (*simulate_specimen)(const Scenario&, const std::optional<std::string>&);
  Signals (*simulate)(const Scenario&, const Progress&);
  report::Page (*scenario_page)(const Scenario&, const Progress&);
  double (*likely_seconds)(const Scenario&, const JobSize&, const Progress&);
};

struct ScenarioText {
  std::string toml;
};

/// What may stand in for a file.
using HeldInput = std::variant<NamedArrays, MemoryTable, ScenarioText, std::shared_ptr<const inverse::Model>>;

/// What is asked of a job. An operand or an option names an input: one of those `held`, or else a file.
class Request : public Arguments {
 public:
  Progress progress;
  /// A program that has no solver does not return from it, and starts the job again where there is one.
  const LabSolver& (*solver)() = nullptr;
  std::map<std::string, HeldInput> held;

  [[nodiscard]] bool is_scenario(const std::string& name) const;
  [[nodiscard]] Scenario scenario(const std::string& name) const;
  [[nodiscard]] Signals signals(const std::string& name, const ImportOptions& reading = {}) const;
  /// For an ImportPlan, which the request must outlive.
  [[nodiscard]] LabelledFile labelled(const std::string& name) const;
  /// Null if the input is not a database.
  [[nodiscard]] std::unique_ptr<DatabaseReader> database(const std::string& name) const;
  [[nodiscard]] bool is_database(const std::string& name) const;
  [[nodiscard]] Lines lines(const std::string& name) const;
  [[nodiscard]] std::shared_ptr<const inverse::Model> model(const std::string& name) const;

 private:
  /// Null for a file. One that is held and of another kind is an InputError, which says what is `wanted`.
  template <class Kind>
  const Kind* held_as(const std::string& name, std::string_view wanted) const;
};

}  // namespace foucault::jobs
