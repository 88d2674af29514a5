#include <algorithm>
#include <unordered_map>

#include "foucault/inspection/cases/open_numbers.h"
#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/inspection/reading/placement.h"
#include "foucault/inspection/reading/scenario_checks.h"
#include "foucault/inspection/reading/scenario_content.h"
#include "foucault/inspection/reading/unit_doubts.h"
#include "foucault/support/files.h"
#include "foucault/support/hdf5.h"

namespace foucault {
namespace {

void fill_defaults(ScenarioSpec& spec) {
  if (!spec.tolerance) spec.tolerance = spec.is_3d() || is_nonlinear(spec) ? 1e-2 : 1e-3;
  if (!spec.setup.probe.lift_off.has_value()) spec.setup.probe.lift_off = 0;
  for (std::size_t i = 0; i < spec.setup.features.size(); ++i)
    if (std::string& name = spec.setup.features[i].name; name.empty())
      name = fmt::format("feature-{}", i + 1);
  if (spec.cases.empty()) spec.cases.push_back({.name = "sound"});
  for (std::size_t i = 0; i < spec.cases.size(); ++i)
    if (spec.cases[i].name.empty()) spec.cases[i].name = fmt::format("case-{}", i + 1);
}

CaseFamily make_family(const CaseSpec& specimen, std::vector<Range> ranges, std::size_t first,
                       const std::string& path) {
  if (ranges.size() > scenario_limit::ranges_per_case)
    throw KeyError(path, "has {} ranges and grids; the limit is {}", ranges.size(),
                   scenario_limit::ranges_per_case);
  double variants = 1;  // in floating point, where products too large for an integer are still refused
  for (const BodySpec& defect : specimen.defects) variants *= static_cast<double>(defect.variants());
  double count = specimen.count.value_or(variants) * static_cast<double>(specimen.copies);
  for (const Range& range : ranges) count *= static_cast<double>(std::max<std::size_t>(1, range.grid.size()));
  if (const double total = static_cast<double>(first) + std::max(count, variants);
      total > scenario_limit::cases)
    throw KeyError(path + ".count",
                   "brings the scenario to {:.9g} cases, grids and copies included; the limit is {}", total,
                   scenario_limit::cases);
  return {specimen.name, first, static_cast<std::size_t>(count), static_cast<std::size_t>(variants),
          std::move(ranges)};
}

void make_families(Scenario::Content& content) {
  OpenNumbers of_setup;
  of_setup.collect(keys_of(content.spec.setup));
  std::vector<CaseFamily>& families = content.families;
  for (CaseSpec& specimen : content.spec.cases) {
    OpenNumbers open = of_setup;
    open.collect(keys_of(specimen));
    content.derived.push_back(std::move(open.derived));
    const std::size_t first = families.empty() ? 0 : families.back().first + families.back().count;
    families.push_back(
        make_family(specimen, std::move(open.ranges), first, fmt::format("case[{}]", families.size())));
  }
}

void check_case_names(const std::vector<CaseFamily>& families) {
  std::unordered_map<std::string_view, const CaseFamily*> by_name;
  const auto clash = [&](const CaseFamily& family) {
    return KeyError(fmt::format("case[{}].name", &family - families.data()),
                    "is '{}', as another case is named; each needs a name of its own", family.name);
  };
  for (const CaseFamily& family : families)
    if (!by_name.emplace(family.name, &family).second) throw clash(family);
  for (const CaseFamily& family : families) {
    const auto stem = by_name.find(std::string_view(family.name).substr(0, family.name.rfind('-')));
    if (family.count == 1 && stem != by_name.end() && stem->second != &family &&
        case_in_family(*stem->second, family.name))
      throw clash(family);
  }
}

Setup middle_setup(const ScenarioSpec& spec, const std::vector<Range>& ranges) {
  std::vector<double> middles(ranges.size());
  std::ranges::transform(ranges, middles.begin(), [](const Range& range) { return range.at(0.5); });
  return make_setup(spec.setup, {middles});
}

/// No set of extremes shows that a polygon with open vertices never crosses itself, so draw each one.
void check_open_polygons(const Scenario& scenario) {
  const auto is_vertex = [](const Range& range) { return range.meaning.role == Role::vertex; };
  for (const CaseFamily& family : scenario.families())
    if (std::ranges::any_of(family.ranges, is_vertex))
      for (std::size_t i = 0; i < family.count; ++i) static_cast<void>(scenario.draw(family.first + i));
}

/// Checks the content's spec, and derives the rest from it.
Scenario completed(const std::shared_ptr<Scenario::Content>& content) {
  Scenario scenario(content);
  ScenarioSpec& spec = content->spec;
  complete_magnetism(spec, content->source);
  complete_drive(spec.setup, content->source);
  check_key_combinations(spec);
  fill_defaults(spec);
  make_families(*content);
  check_case_names(content->families);
  check_over_parameters(spec, content->families);
  check_open_polygons(scenario);
  content->middle_setup = middle_setup(spec, content->families.front().ranges);
  for_each_quantity(keys_of(spec.setup.probe), "probe.", [&](const QuantityKey& key, Quantity& quantity) {
    if (quantity.has_value() && !quantity.is_open()) content->probe_numbers[key.name] = quantity.min;
  });
  return scenario;
}

std::optional<FitPlan> make_fit_plan(const Scenario::Content& whole) {
  const FitSpec& fit = whole.spec.fit;
  if (fit.cases.empty() && !fit.noise_of_peak) return std::nullopt;
  if (fit.cases.empty()) throw KeyError("fit", "has no [[fit.case]]; give at least one candidate to fit");
  bool has_single_test = false;
  for (std::size_t i = 0; i < whole.families.size(); ++i)
    has_single_test |= whole.families[i].count == 1 && whole.spec.cases[i].role == "test";
  if (!has_single_test)
    throw KeyError("fit",
                   "has nothing to be fitted to; it needs a [[case]] of one specimen with role = \"test\"");

  const auto content =
      std::make_shared<Scenario::Content>(Scenario::Content{whole.source,
                                                            {.setup = whole.spec.setup,
                                                             .tolerance = whole.spec.tolerance,
                                                             .seed = whole.spec.seed,
                                                             .cases = fit.cases}});
  try {
    FitPlan plan{completed(content), fit.noise_of_peak};
    if (std::ranges::all_of(content->families,
                            [](const CaseFamily& family) { return family.ranges.empty(); }))
      throw KeyError("case[0]",
                     "has no unknown; write each as a range, such as x_mm = {{ min = -5, max = 5 }}");
    return plan;
  } catch (const KeyError& fault) {
    // The set-up has passed already, so the fault is in a candidate.
    throw KeyError("fit." + fault.path(), "{}",
                   std::string_view(fault.what()).substr(fault.path().size() + 1));
  }
}

}  // namespace

Scenario parse_scenario(std::string_view text, const std::string& source, const Progress& progress) {
  const auto content = std::make_shared<Scenario::Content>(Scenario::Content{source});
  Scenario scenario(content);
  ScenarioSpec& spec = content->spec;
  read_toml(text, source, keys_of(spec), [&] {
    completed(content);
    content->fit_plan = make_fit_plan(*content);
  });
  for (const std::string& doubt : unit_doubts(spec)) progress.warn(fmt::format("{}: {}", source, doubt));
  for (const std::string& name : unused_parameters(spec.setup.parameters, scenario))
    progress.warn(fmt::format("{}: no key uses the parameter '{}', so it varies nothing", source, name));
  return scenario;
}

Scenario read_scenario(const std::filesystem::path& file, const Progress& progress) {
  if (hdf5::is_hdf5(file)) {
    const std::string format = hdf5::format_of(file);
    throw InputError(
        "{}: this is {} file (HDF5), and a scenario (.toml) belongs here; where a command takes both, the "
        "scenario comes first",
        file.string(), format.empty() ? "another program's" : "a " + format);
  }
  std::string text = read_file(file, scenario_limit::file_bytes);
  if (text.find('\0') != std::string::npos)
    throw InputError("{}: this is not a text file, or it is in UTF-16; a scenario is TOML in UTF-8",
                     file.string());
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return parse_scenario(text, file.string(), progress);
}

}  // namespace foucault
