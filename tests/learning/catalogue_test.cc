#include <algorithm>
#include <set>

#include "foucault/learning/core/learner_entry.h"
#include "harness.h"

namespace foucault::testing {

using namespace learning;

TEST_CASE("no two learners share a kind, a method's name or a setting") {
  std::set<std::string> kinds;
  for (const LearnerEntry& entry : all_learners()) CHECK(kinds.insert(entry.blank()->kind()).second);
  std::set<std::string_view> names;
  for (const std::string_view name : method_names()) CHECK(names.insert(name).second);
  for (const NumberSetting& setting : number_settings()) CHECK(names.insert(setting.name).second);
}

TEST_CASE("every method tries only values that a user could set") {
  const std::vector<NumberSetting> settings = number_settings();
  for (const std::string_view name : method_names())
    for (const Task& task :
         {Task{true, true, 30}, Task{true, false, 5000}, Task{false, false, 30}, Task{false, true, 5000}})
      for (const MethodPart& part : method_for(name, task).pipeline(task).parts)
        for (const Knob& knob : part.knobs) {
          if (knob.name == "kernel") continue;  // a word
          CAPTURE(name, knob.name);
          const auto setting = std::ranges::find(settings, knob.name, &NumberSetting::name);
          REQUIRE(setting != settings.end());
          CHECK(std::ranges::min(knob.values) >= setting->low);
          CHECK(std::ranges::max(knob.values) <= setting->high);
        }
}

TEST_CASE("a method that cannot do a task has another stand in") {
  CHECK(method_for("lda", {.is_of_classes = false}).name == "linear");
  CHECK(method_for("linear", {.is_of_classes = true}).name == "lda");
  CHECK(method_for("mlp-lvq", {.is_of_classes = false}).name == "mlp");
  CHECK(mentions(failure_of([] { method_for("kpca-elk", {}); }), "kpca-elm"));
}

}  // namespace foucault::testing
