#include "foucault/study/study_folder.h"

#include <algorithm>
#include <deque>

#include "foucault/fem/simulate.h"
#include "foucault/hardware/originals.h"
#include "foucault/inverse/model_file.h"
#include "foucault/support/error.h"

namespace foucault::study {

StudyFolder::StudyFolder(std::filesystem::path folder, const std::filesystem::path& scenario_file, bool force)
    : folder_(std::move(folder)), lock_(folder_) {
  if (!lock_.is_held())
    throw InputError("{}: another study is running in this folder; wait for it, or choose another",
                     folder_.string());
  protect_original(folder_, Product::study, force, {scenario_file});
  for (const char* name : {"model.h5", "report.html", "summary.json", "resolved-scenario.toml"})
    if (!is_among(folder_ / name, {scenario_file})) check_writable(results_.emplace_back(folder_ / name));
}

std::filesystem::path StudyFolder::new_signals() const {
  check_writable(signals());
  return std::ranges::any_of(results_, [](const auto& file) { return exists(file); }) ? waiting_signals()
                                                                                      : signals();
}

void StudyFolder::write(const std::filesystem::path& database, const inverse::Model& model,
                        const std::string& summary, const std::string& report,
                        const std::string& resolved_scenario) const {
  // Nothing goes before all is on the disk, which may be full.
  std::deque<OutputFile> outputs(results_.begin(), results_.end());
  outputs[1].append(report);
  outputs[2].append(summary);
  if (outputs.size() > 3) outputs[3].append(resolved_scenario);
  inverse::save_model(outputs[0].draft(), model);
  // And all goes before anything comes, so that a stop between two files leaves no mix.
  for (auto output = outputs.rbegin(); output != outputs.rend(); ++output) output->remove_earlier();
  if (database != signals()) rename(database, signals());
  for (OutputFile& output : outputs) output.commit();
  std::error_code best_effort;
  remove(waiting_signals(), best_effort);
  // A run that was stopped just after writing those left their journal.
  remove_all(journal_folder(waiting_signals()), best_effort);
  remove(waiting_signals().parent_path(), best_effort);
}

}  // namespace foucault::study
