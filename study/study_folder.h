#pragma once

#include <filesystem>
#include <string>

#include "foucault/inverse/model.h"
#include "foucault/support/files.h"

namespace foucault::study {

/// The folder of a study. Its files are of one run at every moment, and one run at a time has it.
class StudyFolder {
 public:
  /// Refuses at once what would fail at the end. `scenario_file` is never written over.
  StudyFolder(std::filesystem::path folder, const std::filesystem::path& scenario_file, bool force);

  [[nodiscard]] std::filesystem::path signals() const { return folder_ / "signals.h5"; }
  /// Where to simulate to. While earlier results are there, new signals wait with the unfinished work.
  [[nodiscard]] std::filesystem::path new_signals() const;

  /// `database` is one of those two.
  void write(const std::filesystem::path& database, const inverse::Model& model, const std::string& summary,
             const std::string& report, const std::string& resolved_scenario) const;

 private:
  [[nodiscard]] std::filesystem::path waiting_signals() const {
    return folder_ / "signals.h5.partial/signals.h5";
  }

  std::filesystem::path folder_;
  FolderLock lock_;
  std::vector<std::filesystem::path> results_;  ///< In the order in which they appear.
};

}  // namespace foucault::study
