#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "foucault/hardware/drivers/analyzer.h"
#include "foucault/hardware/drivers/stage.h"
#include "foucault/inspection/scenario.h"
#include "foucault/support/progress.h"

namespace foucault {

struct AcquireOptions {
  /// Where a resumed scan finds its zero.
  enum class Origin {
    checked,  ///< As recorded, if the stage stands where the scan left it.
    kept,     ///< As recorded: the stage was homed again.
    here,     ///< Where the stage now stands.
  };

  std::string case_name = "scan";
  std::string label;
  std::optional<std::string> coil;  ///< By default the only driven one.
  std::size_t repeats = 1;
  AnalyzerSettings analyzer;
  double settling_s = 0.1;
  /// The free way round the scan's zero along x and z. It replaces the limits that the controller reports.
  std::array<std::optional<Travel>, 2> travel;
  /// The user's word that the stage was homed since it was switched on. Without it, or `travel`, nothing
  /// moves.
  bool is_homed = false;
  Origin origin = Origin::checked;
  bool force = false;  ///< Replace an output that `protect_original` would keep.
  Progress progress;
  const StopRequest* stop = nullptr;
};

struct AcquireSummary {
  std::size_t stored = 0;
  std::size_t resumed = 0;  ///< Those of them that an earlier run read.
  std::size_t missing = 0;  ///< The analyzer gave no valid reading. The same call tries them again.
};

/// The journal that a scan into `output` keeps until it is complete.
std::filesystem::path journal_of(const std::filesystem::path& output);

/// Runs the scenario's scan, relative to where the stage stands at the start, and returns there. Readings are
/// stored at the positions that its steps give. A sweep at one position needs no stage. On any fault it stops
/// the stage and throws, and the same call carries on.
AcquireSummary acquire(const Scenario& scenario, Analyzer& analyzer, Stage* stage,
                       const std::filesystem::path& output, const AcquireOptions& options);

}  // namespace foucault
