#include "foucault/inspection/cases/work_units.h"

#include <algorithm>
#include <unordered_map>

#include "foucault/support/hash.h"

namespace foucault {
namespace {

/// Enough to make the factorisation's share small, and few enough to keep all cores busy and memory low.
std::size_t most_shifts(const Setup& setup) {
  return std::clamp<std::size_t>(1'000'000 / readings_per_case(setup), 1, 64);
}

/// Equal for shifted copies and seldom for other cases, which then need no full comparison.
std::uint64_t likeness(const Scenario& scenario, const Case& drawn) {
  std::vector<double> numbers;
  for (const Range& range : scenario.families().front().ranges)
    if (!range.meaning.is_of_defect()) numbers.push_back(drawn.numbers.at(range.key));
  for (const Body& defect : drawn.centred.defects) {
    const SectionBox box = bounding_box(defect);
    numbers.insert(numbers.end(), {box.left, box.right, box.top, box.bottom, defect.material.conductivity});
    // Random outlines fill the same box.
    if (const auto* section = std::get_if<CrossSection>(&defect.shape); section && !section->polygon.empty())
      numbers.insert(numbers.end(), {section->polygon[0].x, section->polygon[1].depth});
  }
  return stable_hash({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
}

/// The case without what all cases of a scenario share, which may be large.
Inspection own_part(Inspection inspection) {
  inspection.setup.drive = Drive();
  inspection.setup.scan = {};
  return inspection;
}

}  // namespace

std::deque<WorkUnit> group_shifted_cases(const Scenario& scenario, std::size_t first, std::size_t last) {
  struct OpenUnit {
    Inspection inspection;
    WorkUnit* unit;
  };
  std::deque<WorkUnit> units;
  std::unordered_map<std::uint64_t, std::vector<OpenUnit>> open_units;
  const std::size_t room = most_shifts(scenario.setup());
  for (std::size_t index = first; index < last; ++index) {
    Case drawn = scenario.draw(index);
    std::vector<OpenUnit>& alike = open_units[likeness(scenario, drawn)];
    Inspection inspection = own_part(std::move(drawn.centred));
    auto same = std::ranges::find(alike, inspection, &OpenUnit::inspection);
    if (same == alike.end()) same = alike.insert(same, {std::move(inspection), &units.emplace_back()});
    same->unit->cases.push_back(index);
    same->unit->shifts.push_back(drawn.shift);
    if (same->unit->cases.size() == room) alike.erase(same);
  }
  return units;
}

WorkUnits::WorkUnits(Scenario scenario, std::size_t first, std::size_t last)
    : scenario_(std::move(scenario)), window_start_(first / window * window), last_(last) {}

WorkUnit WorkUnits::next() {
  if (planned_.empty() && window_start_ < last_) {
    planned_ = group_shifted_cases(scenario_, window_start_,
                                   std::min(window_start_ + window, scenario_.case_count()));
    window_start_ += window;
  }
  if (planned_.empty()) return {};
  WorkUnit unit = std::move(planned_.front());
  planned_.pop_front();
  return unit;
}

}  // namespace foucault
