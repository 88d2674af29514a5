#include "foucault/study/forward_solver.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "foucault/fem/case_describer.h"
#include "foucault/fem/case_solving.h"
#include "foucault/inverse/fit/tangent.h"
#include "foucault/support/parallel.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

std::size_t table_named(const Scenario& scenario, const std::optional<std::string>& name) {
  std::vector<std::string> names;
  for (const CaseFamily& family : scenario.families()) names.push_back(family.name);
  if (!name && names.size() > 1)
    throw InputError("{}: it has several [[case]] tables; name one of {}", scenario.source(),
                     fmt::join(names, ", "));
  const auto found = std::ranges::find(names, name.value_or(names.front()));
  if (found == names.end())
    throw InputError("{}: there is no [[case]] table '{}'{}", scenario.source(), *name,
                     suggestion(*name, names));
  return found - names.begin();
}

Complex part_at(const Response& response, std::size_t reading, ForwardSolver::Part part) {
  using enum ForwardSolver::Part;
  return (part == delta ? 0 : response.base[reading]) + (part == base ? 0 : response.delta[reading]);
}

/// The step that a fit would take, which leads towards the middle of the range.
double step_from(const Range& range, double value) {
  constexpr double share_without_range = 1e-4;
  if (range.min == range.max) return share_without_range * (value == 0 ? 1 : std::abs(value));
  const double fraction = fit::fraction_of(range, std::clamp(value, range.min, range.max));
  return range.at(fraction + fit::difference_step(range, fraction)) - range.at(fraction);
}

}  // namespace

ForwardSolver::ForwardSolver(Scenario scenario, const std::optional<std::string>& table_name)
    : scenario_(std::move(scenario)),
      family_(table_named(scenario_, table_name)),
      header_(signals_header(scenario_)) {
  const CaseFamily& family = scenario_.families()[family_];
  const auto refuse_if = [&](bool is_so, std::string_view cause) {
    if (is_so) throw InputError("{}: case '{}' {}", scenario_.source(), family.name, cause);
  };
  const Case first = scenario_.draw(family.first);
  refuse_if(family.variants > 1, "lists several shapes or sides; keep one of each");
  refuse_if(std::ranges::count(first.freedoms, Freedom::none) < std::ssize(first.freedoms),
            "has a free outline, which no numbers fix; give a polygon whose vertices, or a slot whose "
            "depths_mm, are ranges");
  refuse_if(family.ranges.empty(),
            "has no open number; write each as a range, such as depth_mm = { min = 1, max = 10 }");
  has_defects_ = !first.inspection.defects.empty();
}

std::size_t ForwardSolver::point_count(std::span<const double> values) const {
  if (values.empty() || values.size() % unknowns().size() != 0)
    throw InputError("{}: {} values were given for {} open numbers", scenario_.source(), values.size(),
                     unknowns().size());
  return values.size() / unknowns().size();
}

Case ForwardSolver::case_at(std::span<const double> values, std::size_t point) const {
  return scenario_.realise(family_, values.subspan(point * unknowns().size(), unknowns().size()));
}

Response ForwardSolver::solved(const Case& specimen) const {
  std::vector<Response> responses = solvers_.with_solver(scenario_.tolerance(), [&](Solver& solver) {
    return solver.solve_shifted(specimen.centred, {&specimen.shift, 1});
  });
  require_whole(responses, scenario_.setup());
  return std::move(responses.at(0));
}

Signals ForwardSolver::signals(std::span<const double> values) const {
  const std::size_t points = point_count(values), count = header_.values_per_case();
  Signals signals = header_;
  signals.base.resize(points * count);
  signals.delta.resize(points * count);
  parallel_for(points, [&](std::size_t point) {
    const Response response = solved(case_at(values, point));
    std::ranges::copy(response.base, &signals.base[point * count]);
    std::ranges::copy(response.delta, &signals.delta[point * count]);
  });
  CaseDescriber describer(header_, true);
  for (std::size_t point = 0; point < points; ++point) {
    CaseInfo& info = signals.cases.emplace_back(describer.describe(case_at(values, point)));
    if (points > 1) info.name += fmt::format("-{}", point + 1);
  }
  return signals;
}

std::vector<Complex> ForwardSolver::readings(std::span<const double> values, Part part) const {
  const std::size_t points = point_count(values), count = header_.values_per_case();
  std::vector<Complex> all(points * count);
  parallel_for(points, [&](std::size_t point) {
    const Response response = solved(case_at(values, point));
    for (std::size_t i = 0; i < count; ++i) all[point * count + i] = part_at(response, i, part);
  });
  return all;
}

void ForwardSolver::add_tangent(std::span<const double> values, std::size_t point, Part part,
                                Tangents& all) const {
  const std::size_t unknown_count = unknowns().size(), count = header_.values_per_case();
  const Inspection centre = case_at(values, point).inspection;
  const std::span own = values.subspan(point * unknown_count, unknown_count);
  std::vector<Inspection> nearby;
  std::vector<double> steps;
  for (std::size_t k = 0; k < unknown_count; ++k) {
    std::vector<double> moved(own.begin(), own.end());
    moved[k] += step_from(unknowns()[k], own[k]);
    steps.push_back(moved[k] - own[k]);
    nearby.push_back(case_at(moved, 0).inspection);
  }
  const std::vector<Response> responses = solvers_.with_solver(
      scenario_.tolerance(), [&](Solver& solver) { return solver.solve_nearby(centre, nearby); });
  require_whole(responses, scenario_.setup());
  for (std::size_t i = 0; i < count; ++i) {
    const Complex reading = all.readings[point * count + i] = part_at(responses.at(0), i, part);
    for (std::size_t k = 0; k < unknown_count; ++k)
      all.slopes[(point * count + i) * unknown_count + k] =
          (part_at(responses.at(k + 1), i, part) - reading) / steps[k];
  }
}

ForwardSolver::Tangents ForwardSolver::tangents(std::span<const double> values, Part part) const {
  const std::size_t points = point_count(values), count = points * header_.values_per_case();
  Tangents all{std::vector<Complex>(count), std::vector<Complex>(count * unknowns().size())};
  parallel_for(points, [&](std::size_t point) { add_tangent(values, point, part, all); });
  return all;
}

}  // namespace foucault
