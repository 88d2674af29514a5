#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "foucault/hardware/formats/import_options.h"
#include "foucault/signals/corrections.h"
#include "foucault/signals/signals.h"
#include "foucault/signals/tables/lines.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/progress.h"

namespace foucault {

/// Reads signals, or an export of any known format, which is told by its content.
Signals import_file(const std::filesystem::path& file, const ImportOptions& options,
                    const Progress& progress = {});
Signals import_text(Lines lines, const ImportOptions& options, const Progress& progress = {});
/// What the options do to a database.
Signals import_signals(Signals signals, const ImportOptions& options);

struct LabelledFile {
  std::filesystem::path file;
  /// What is set here overrides the file's own. Files that are given one name are parts of one scan.
  CaseInfo info;
  /// Reads what is in memory, for which `file` is only a name.
  std::function<Signals(const std::filesystem::path&, const ImportOptions&, const Progress&)> read =
      import_file;
};

/// Reads a table with the column `file` and any of case, label, group, role and numbers such as depth_mm. Its
/// files are relative to its own folder.
std::vector<LabelledFile> read_file_list(const std::filesystem::path& list);

struct ImportPlan {
  std::vector<LabelledFile> files;
  ImportOptions options;
  std::vector<double> x_mm;  ///< If not empty, each file is resampled to these positions.
  Corrections corrections;
};

/// Joins the files into one set of signals, and corrects it.
Signals import_files(const ImportPlan& plan, const Progress& progress = {});

}  // namespace foucault
