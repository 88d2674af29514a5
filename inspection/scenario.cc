#include "foucault/inspection/scenario.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/scenario_content.h"
#include "foucault/inspection/shapes/shapes.h"
#include "foucault/support/hash.h"
#include "foucault/support/spelling.h"

namespace foucault {

double Range::at(double fraction) const {
  return std::clamp(logarithmic ? min * std::pow(max / min, fraction) : std::lerp(min, max, fraction), min,
                    max);
}

const std::string& Scenario::source() const { return content_->source; }
const Setup& Scenario::setup() const { return content_->middle_setup; }
bool Scenario::is_3d() const { return content_->spec.is_3d(); }
double Scenario::tolerance() const { return content_->spec.tolerance.value_or(0); }
std::uint64_t Scenario::seed() const { return content_->spec.seed; }
const StudyPlan& Scenario::study() const { return content_->spec.study; }
const FitPlan* Scenario::fit_plan() const { return content_->fit_plan ? &*content_->fit_plan : nullptr; }
const std::vector<CaseFamily>& Scenario::families() const { return content_->families; }
std::map<std::string, double> Scenario::probe_numbers() const { return content_->probe_numbers; }
std::size_t Scenario::case_count() const { return families().back().first + families().back().count; }

std::string Scenario::resolved() const {
  ScenarioSpec spec = content_->spec;
  return write_toml(keys_of(spec));
}

std::uint64_t Scenario::fingerprint() const {
  ScenarioSpec spec = content_->spec;
  spec.study = {};
  spec.fit = {};
  return stable_hash(write_toml(keys_of(spec)));
}

bool Scenario::has_study() const {
  StudyPlan own = study();
  StudyPlan usual;
  return write_toml(keys_of(own)) != write_toml(keys_of(usual));
}

Scenario Scenario::with_tolerance(double tolerance) const {
  if (const std::string rule = tolerance_bounds.broken_by(tolerance); !rule.empty())
    throw InputError("the tolerance is {}; it must be {}", tolerance, rule);
  auto changed = std::make_shared<Content>(*content_);
  changed->spec.tolerance = tolerance;
  return Scenario(std::move(changed));
}

std::optional<std::size_t> case_in_family(const CaseFamily& family, std::string_view name) {
  if (family.count == 1) return name == family.name ? std::optional(family.first) : std::nullopt;
  std::size_t number = 0;
  std::from_chars(name.data() + (name.rfind('-') + 1), name.data() + name.size(), number);
  if (number < 1 || number > family.count || name != fmt::format("{}-{}", family.name, number))
    return std::nullopt;
  return family.first + number - 1;
}

std::size_t Scenario::find_case(const std::string& name) const {
  std::vector<std::string> known;
  for (const CaseFamily& family : families()) {
    if (const auto index = case_in_family(family, name)) return *index;
    known.push_back(family.count == 1 ? family.name : family.name + "-1");
  }
  throw InputError("{}: there is no case '{}'{}", source(), name, suggestion(name, known));
}

std::vector<std::string> Scenario::number_keys() const {
  std::set<std::string> keys;
  for (const CaseFamily& family : families())
    for (const Range& range : family.ranges) keys.insert(range.key);
  for (const auto& of_family : content_->derived)
    for (const auto& number : of_family) keys.insert(number.first);
  for (const CaseSpec& specimen : content_->spec.cases) {
    if (specimen.defects.empty()) continue;
    keys.insert({"x_mm", "top_mm", "depth_mm", "width_mm", "height_mm"});
    if (std::ranges::any_of(specimen.defects.front().shapes, &Shape::is_3d, shape_named))
      keys.insert("length_mm");
  }
  return {keys.begin(), keys.end()};
}

}  // namespace foucault
