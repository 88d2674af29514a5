#include <algorithm>

#include "foucault/inspection/cases/sampling.h"
#include "foucault/inspection/reading/placement.h"
#include "foucault/inspection/reading/scenario_content.h"
#include "foucault/inspection/shapes/site.h"
#include "foucault/support/hash.h"
#include "foucault/support/random.h"

namespace foucault {
namespace {

/// By name, so that adding a [[case]] leaves the draws of the others as they were.
std::uint64_t family_seed(const ScenarioSpec& spec, const CaseFamily& family) {
  return Random::mix(Random::mix(spec.seed) + stable_hash(family.name));
}

Case make_case(const Scenario::Content& content, std::size_t index, const Values& values, std::size_t variant,
               std::uint64_t outline_seed) {
  const CaseSpec& spec = content.spec.cases[index];
  Case made{spec.name, spec.label, spec.group, spec.role == "test"};
  made.centred.setup = make_setup(content.spec.setup, values);
  const double origin_mm = spec.defects.empty() ? 0 : values(spec.defects.front().x);
  const Site site(made.centred.setup, values, origin_mm);
  for (std::size_t k = 0; k < spec.defects.size(); ++k) {
    BodyChoice defect(spec.defects[k], variant, fmt::format("case[{}].defects[{}]", index, k));
    variant /= defect.spec.variants();
    defect.seed = Random::mix(outline_seed) + k;
    PlacedBody placed = defect.shape.place(defect, site);
    made.centred.defects.push_back(std::move(placed.body));
    made.freedoms.push_back(placed.freedom);
    if (k == 0) made.numbers = std::move(placed.measures);
    if (made.label.empty()) made.label = defect.shape.name;
    if (defect.spec.variants() == 1) continue;
    made.choices.emplace_back(defect.shape.name);
    if (!defect.side.empty()) made.choices.emplace_back(defect.side);
  }
  if (made.label.empty()) made.label = "sound";
  const std::vector<Range>& ranges = content.families[index].ranges;
  for (std::size_t k = 0; k < ranges.size(); ++k) made.numbers[ranges[k].key] = values.of_ranges[k];
  for (const auto& [key, quantity] : content.derived[index])
    made.numbers[key] = quantity.in_own_unit(values(quantity));
  made.shift = origin_mm * millimetre;
  made.inspection = shifted(made.centred, made.shift);
  return made;
}

/// Takes the family's grid values from the low digits of `number`, and returns the rest of it. Positions
/// vary fastest, so that the shifts of one defect are neighbours.
std::size_t take_grid_values(const std::vector<Range>& ranges, std::size_t number,
                             std::vector<double>& values) {
  for (const bool positions : {true, false})
    for (std::size_t k = ranges.size(); k-- > 0;)
      if (const std::vector<double>& grid = ranges[k].grid;
          !grid.empty() && ranges[k].meaning.is_defect_x() == positions) {
        values[k] = grid[number % grid.size()];
        number /= grid.size();
      }
  return number;
}

/// Each variant has a sequence of its own, so that each shape fills its ranges evenly.
void take_drawn_values(const CaseFamily& family, std::uint64_t seed, std::size_t specimen, std::size_t copies,
                       std::size_t copy, std::vector<double>& values) {
  const auto is_drawn = [](const Range& range) { return range.grid.empty(); };
  const std::size_t dimensions = std::ranges::count_if(family.ranges, is_drawn);
  const std::size_t turn = specimen / family.variants;
  seed += specimen % family.variants;
  const std::vector<double> point = space_filling_point(dimensions, turn, seed);
  const std::vector<double> copy_point =
      copies > 1 ? space_filling_point(dimensions, turn * copies + copy, ~seed) : point;
  for (std::size_t k = 0, dimension = 0; k < values.size(); ++k)
    if (const Range& range = family.ranges[k]; is_drawn(range))
      values[k] = range.at((range.meaning.is_defect_x() ? copy_point : point)[dimension++]);
}

}  // namespace

Case Scenario::draw(std::size_t index) const {
  if (index >= case_count()) throw Error("{}: there is no case number {}", source(), index);
  const auto family = std::ranges::upper_bound(families(), index, {}, &CaseFamily::first) - 1;
  const std::size_t family_index = family - families().begin();
  const CaseSpec& spec = content_->spec.cases[family_index];
  const std::size_t number = index - family->first;
  const std::uint64_t seed = family_seed(content_->spec, *family);

  std::vector<double> values(family->ranges.size());
  const std::size_t specimen = take_grid_values(family->ranges, number / spec.copies, values);
  take_drawn_values(*family, seed, specimen, spec.copies, number % spec.copies, values);
  Case drawn = make_case(*content_, family_index, {values}, specimen % family->variants, seed + specimen);

  if (family->count > 1) drawn.name = fmt::format("{}-{}", family->name, number + 1);
  const bool repeats_specimens = spec.count && static_cast<double>(family->count) > *spec.count;
  if (drawn.group.empty() && (repeats_specimens || spec.copies > 1))
    drawn.group = fmt::format("{}-specimen-{}", family->name, specimen + 1);
  return drawn;
}

Case Scenario::realise(std::size_t family, std::span<const double> values, std::size_t variant) const {
  const std::vector<Range>& ranges = families().at(family).ranges;
  if (values.size() != ranges.size())
    throw Error("{}: {} values were given for {} ranges", source(), values.size(), ranges.size());
  try {
    for (std::size_t k = 0; k < ranges.size(); ++k)
      if (const std::string rule = ranges[k].allowed.broken_by(values[k]); !rule.empty())
        throw KeyError(ranges[k].key, "is {}; it must be {}", values[k], rule);
    return make_case(*content_, family, {values}, variant,
                     family_seed(content_->spec, families()[family]) + variant);
  } catch (const KeyError& fault) {
    throw InputError("{}: {}", source(), fault.what());
  }
}

}  // namespace foucault
