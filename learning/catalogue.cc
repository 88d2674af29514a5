#include "foucault/learning/catalogue.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/learners/discriminant.h"
#include "foucault/learning/learners/elm.h"
#include "foucault/learning/learners/lvq.h"
#include "foucault/learning/learners/svm.h"
#include "foucault/learning/network/network.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/scan_view.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault::learning {

// A learner in this list can be loaded, chosen by `--method` and set in a scenario.
const std::vector<LearnerEntry>& all_learners() {
  static const std::vector<LearnerEntry> learners{
      ScanView::entry(),      //
      Whitening::entry(),     //
      KernelPca::entry(),     //
      Discriminant::entry(),  //
      Elm::entry(),           //
      Svm::entry(),           //
      Network::entry(),       //
      Lvq::entry(),
  };
  return learners;
}

std::vector<std::string_view> method_names() {
  std::vector<std::string_view> names;
  for (const LearnerEntry& learner : all_learners())
    for (const MethodEntry& method : learner.methods) names.push_back(method.name);
  return names;
}

std::vector<NumberSetting> number_settings() {
  std::vector<NumberSetting> settings;
  for (const LearnerEntry& learner : all_learners())
    settings.insert(settings.end(), learner.settings.begin(), learner.settings.end());
  return settings;
}

const MethodEntry& method_for(std::string_view name, const Task& task) {
  for (const LearnerEntry& learner : all_learners())
    for (const MethodEntry& method : learner.methods) {
      if (method.name != name) continue;
      const std::string_view other =
          task.is_of_classes ? method.instead_for_classes : method.instead_for_numbers;
      return other.empty() ? method : method_for(other, task);
    }
  const std::vector<std::string_view> known = method_names();
  throw InputError("'{}' is not known{}", name, suggestion(name, {known.begin(), known.end()}));
}

std::unique_ptr<Learner> blank_learner(const std::string& kind) {
  for (const LearnerEntry& entry : all_learners())
    if (std::unique_ptr<Learner> learner = entry.blank(); learner->kind() == kind) return learner;
  throw InputError("'{}' is not a known learner", kind);
}

}  // namespace foucault::learning
