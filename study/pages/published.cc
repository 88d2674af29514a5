#include "foucault/study/pages/published.h"

#include <algorithm>

namespace foucault::study {
namespace {

PublishedResult first_published(const Study& study,
                                const std::function<bool(const PublishedResult&)>& matches) {
  const std::vector<PublishedResult>& results = study.scenario.study().published;
  const auto found = std::ranges::find_if(results, matches);
  return found == results.end() ? PublishedResult() : *found;
}

}  // namespace

PublishedResult published_for_case(const Study& study, const std::string& name) {
  return first_published(study, [&](const PublishedResult& result) { return result.case_name == name; });
}

PublishedResult published_for_variant(const Study& study, const Variant& variant) {
  return first_published(study, [&](const PublishedResult& result) {
    return result.method == variant.plan.method && result.component == variant.plan.component;
  });
}

PublishedResult published_for_line(const Study& study, const inverse::SizingLine& sizing) {
  return first_published(study, [&](const PublishedResult& result) {
    return result.target == sizing.target &&
           result.component == component_names[static_cast<int>(sizing.component())];
  });
}

std::optional<double> published_position_error(const Study& study) {
  double sum = 0;
  double count = 0;
  for (const CaseInfo& info : study.tests.cases) {
    const std::optional<double> x_mm = published_for_case(study, info.name).x_mm;
    if (!x_mm || !info.numbers.contains(inverse::position_target)) continue;
    sum += std::abs(*x_mm - info.numbers.at(inverse::position_target));
    ++count;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

PositionUnit position_unit(const Study& study) {
  return published_position_error(study) ? PositionUnit{study.pitch_mm(), "pitch"} : PositionUnit();
}

}  // namespace foucault::study
