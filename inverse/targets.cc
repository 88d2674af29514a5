#include "foucault/inverse/targets.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "foucault/inverse/answer.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault::inverse {
namespace {

using learning::Index;
using learning::Matrix;

constexpr std::size_t max_classes = 200;

// The sizes that a simulation gives of a case's defect.
const std::string length_target = "length_mm";
const std::string width_target = "width_mm";
const std::string depth_target = "depth_mm";
const std::string top_target = "top_mm";
const std::string height_target = "height_mm";

/// The first and second different values of a number among the cases with a defect, and a case without it.
struct NumberSurvey {
  std::set<double> values;
  const CaseInfo* lacking = nullptr;
};

NumberSurvey survey(const std::vector<CaseInfo>& cases, const std::string& name) {
  NumberSurvey found;
  for (const CaseInfo& info : cases) {
    const auto number = info.numbers.find(name);
    if (number != info.numbers.end() && std::isfinite(number->second)) {
      // Numbers that are computed from a defect's outline differ in their last digits.
      if (found.values.size() < 2) found.values.insert(static_cast<float>(number->second));
    } else if (info.label != sound_label) {
      found.lacking = &info;
    }
  }
  return found;
}

std::vector<std::string> number_names(const std::vector<CaseInfo>& cases) {
  std::set<std::string> names;
  for (const CaseInfo& info : cases)
    for (const auto& number : info.numbers) names.insert(number.first);
  return {names.begin(), names.end()};
}

void refuse_depth_if_buried(const CaseInfo& info, const std::string& name) {
  if (name == depth_target && !info.numbers.contains(name) && info.numbers.contains(top_target))
    throw InputError(
        "case '{}' has no depth_mm, which is how far an open defect reaches from its face; a buried one has "
        "top_mm, the depth of its top, and height_mm",
        info.name);
}

void check_number(const std::vector<CaseInfo>& cases, const std::string& name) {
  const NumberSurvey found = survey(cases, name);
  for (const CaseInfo& info : cases) refuse_depth_if_buried(info, name);
  if (found.values.empty()) {
    std::vector<std::string> known = number_names(cases);
    known.push_back(label_target);
    throw InputError("the cases have no number '{}' to learn{}", name, suggestion(name, known));
  }
  if (found.lacking != nullptr) throw InputError("case '{}' is missing its {}", found.lacking->name, name);
  if (found.values.size() < 2)
    throw InputError("{} is {:g} in every case, so there is nothing to learn", name, *found.values.begin());
}

void check_labels(const std::vector<CaseInfo>& cases, std::size_t scans) {
  const std::vector<std::string> classes = classes_of(cases);
  if (classes.empty())
    throw InputError("the cases have no labels; add a column 'label', or choose a --target");
  if (const auto bare = std::ranges::find(cases, "", &CaseInfo::label); bare != cases.end())
    throw InputError("case '{}' is missing its label", bare->name);
  if (classes.size() == 1)
    throw InputError("there is only one class, '{}'; a classifier needs two or more", classes[0]);
  if (classes.size() > max_classes)
    throw InputError("there are {} classes, and the limit is {}", classes.size(), max_classes);
  if (classes.size() == scans)
    throw InputError(
        "each of the {} classes has a single scan, so none can be held out for a test; add repeats, measured "
        "or by the effects 'repeats' and 'noise_of_peak'",
        classes.size());
}

std::vector<std::string> default_targets(const std::vector<CaseInfo>& cases, std::size_t scans) {
  std::vector<std::string> names;
  const auto add_varying = [&](const std::vector<std::string>& candidates) {
    for (const std::string& name : candidates)
      if (const NumberSurvey found = survey(cases, name); found.values.size() > 1 && found.lacking == nullptr)
        names.push_back(name);
  };
  const bool are_open = survey(cases, depth_target).lacking == nullptr;
  add_varying({position_target, length_target, are_open ? depth_target : top_target, width_target});
  if (!are_open || survey(cases, length_target).values.empty()) add_varying({height_target});
  const std::size_t classes = classes_of(cases).size();
  if (names.empty() && classes < 2) add_varying(number_names(cases));
  if (names.empty() || (classes >= 2 && classes < scans)) names.push_back(label_target);
  return names;
}

/// Whether cases that may be one specimen lack a group from the user. Groups that are named after a case do
/// not count: they hold only the repeats that the effects made, or those within one of the joined files.
bool lacks_given_groups(const Signals& signals) {
  if (is_simulated(signals) && !has_measurements(signals)) return false;
  return std::ranges::all_of(signals.cases, [](const CaseInfo& info) {
    return info.group.empty() || info.group_kind == GroupKind::partial;
  });
}

}  // namespace

TargetNames choose_targets(const std::vector<CaseInfo>& cases, const TrainingPlan& plan) {
  TargetNames targets;
  const std::size_t scans = cases.size() * plan.effects.repeats;
  for (const std::string& name : plan.targets.empty() ? default_targets(cases, scans) : plan.targets) {
    if (name == label_target) {
      check_labels(cases, scans);
      targets.label = true;
      continue;
    }
    check_number(cases, name);
    if (name == position_target)
      targets.position = true;
    else if (std::ranges::find(targets.sizes, name) == targets.sizes.end())
      targets.sizes.push_back(name);
  }
  if (plan.method == "mlp-lvq" && targets.label && !targets.position) {
    const NumberSurvey found = survey(cases, position_target);
    targets.position = found.values.size() > 1 && found.lacking == nullptr;
  }
  return targets;
}

bool is_defect_size(const std::string& name) {
  return name == length_target || name == width_target || name == depth_target || name == top_target ||
         name == height_target;
}

void check_sizing(const SizingPlan& plan, const std::vector<CaseInfo>& cases) {
  for (const CaseInfo& info : cases)
    if (plan.classes.empty() || std::ranges::count(plan.classes, info.label) > 0)
      refuse_depth_if_buried(info, plan.target);
}

Estimate Possible::held(Estimate estimate) const {
  const double value = std::clamp(estimate.value, least, most);
  estimate.low = std::clamp(std::min(estimate.low, estimate.low + (value - estimate.value)), least, most);
  estimate.high = std::clamp(std::max(estimate.high, estimate.high + (value - estimate.value)), least, most);
  estimate.value = value;
  return estimate;
}

void Possible::exchange(const learning::Archive& archive) {
  archive("least_possible", least);
  archive("most_possible", most);
  archive.require(least <= most);
}

Possible possible_values(const std::vector<CaseInfo>& cases, const std::string& name) {
  double lowest = infinity;
  double highest = -infinity;
  double wall = 0;
  for (const CaseInfo& info : cases)
    if (const auto number = info.numbers.find(name); number != info.numbers.end()) {
      lowest = std::min(lowest, number->second);
      highest = std::max(highest, number->second);
      wall = std::max(wall, info.wall_mm.value_or(infinity));
    }
  Possible possible;
  if (name != position_target && lowest >= 0) possible.least = 0;
  // The top of a defect in a second layer lies beyond that layer's thickness.
  if (name == depth_target || name == height_target || (name == top_target && highest <= wall))
    possible.most = std::max(wall, highest);
  return possible;
}

std::vector<std::string> classes_of(const std::vector<CaseInfo>& cases) {
  std::vector<std::string> classes;
  std::set<std::string_view> seen{""};
  for (const CaseInfo& info : cases)
    if (seen.insert(info.label).second) classes.push_back(info.label);
  return classes;
}

learning::Targets class_targets(const std::vector<CaseInfo>& cases, const std::vector<std::string>& classes) {
  learning::Targets targets{.class_count = static_cast<int>(classes.size())};
  for (const CaseInfo& info : cases) {
    const auto found = std::ranges::find(classes, info.label);
    if (found == classes.end()) throw InputError("case '{}' is missing its label", info.name);
    targets.classes.push_back(static_cast<int>(found - classes.begin()));
  }
  return targets;
}

learning::Targets number_targets(const std::vector<CaseInfo>& cases, const std::vector<std::string>& names) {
  learning::Targets targets{.numbers = Matrix(cases.size(), names.size())};
  for (Index i = 0; i < std::ssize(cases); ++i)
    for (Index j = 0; j < std::ssize(names); ++j) {
      refuse_depth_if_buried(cases[i], names[j]);
      const auto number = cases[i].numbers.find(names[j]);
      if (number == cases[i].numbers.end())
        throw InputError("case '{}' is missing its {}", cases[i].name, names[j]);
      targets.numbers(i, j) = number->second;
    }
  return targets;
}

Grouping group_cases(const Signals& signals, bool learns_labels) {
  const std::vector<CaseInfo>& cases = signals.cases;
  Grouping grouping;
  std::unordered_map<std::string_view, int> first_of_group;
  std::map<std::string, std::set<int>> groups_of_class;
  for (const CaseInfo& info : cases) {
    const int own = static_cast<int>(grouping.groups.size());
    grouping.groups.push_back(info.group.empty() ? own
                                                 : first_of_group.emplace(info.group, own).first->second);
    if (info.label != sound_label) groups_of_class[info.label].insert(grouping.groups.back());
  }
  if (lacks_given_groups(signals))
    grouping.caveat =
        "No groups were given, so each file or case counts as a specimen of its own. If some are repeats of "
        "one specimen, the score measures repeatability, not how new specimens fare.";
  if (!learns_labels) return grouping;

  std::vector<std::string> lone_classes;
  for (const auto& [label, groups] : groups_of_class)
    if (groups.size() == 1) lone_classes.push_back(label);
  if (lone_classes.size() == groups_of_class.size()) {
    grouping.groups.clear();
    grouping.caveat =
        "Each class is a single specimen, so the split is by repeat: the score measures repeatability, not "
        "how new specimens fare.";
  } else if (!lone_classes.empty()) {
    grouping.caveat += fmt::format(
        "{}{} of the classes, such as '{}', have a single specimen. Validation counts it wrong whenever it "
        "is held out.",
        grouping.caveat.empty() ? "" : " ", lone_classes.size(), lone_classes[0]);
  }
  return grouping;
}

}  // namespace foucault::inverse
