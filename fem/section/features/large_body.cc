#include "foucault/fem/section/features/large_body.h"

#include "foucault/fem/section/mesh/outline.h"

namespace foucault::section {
namespace {

/// From this ratio of sizes on, the small body's own mesh adds little to the cost of a single case.
constexpr double least_size_ratio = 3;

/// Shifting there and back changes the last digits of x, and would make each case's body another.
SectionBody with_rounded_x(SectionBody body) {
  const auto round = [](double& x) { x = std::ldexp(std::round(std::ldexp(x, 40)), -40); };  // to 1e-12 m
  for (SectionPoint& vertex : body.polygon) round(vertex.x);
  if (body.ellipse) round(body.ellipse->centre.x);
  return body;
}

}  // namespace

std::vector<Problem> with_large_body_as_feature(std::span<const Problem> problems) {
  const std::vector<SectionBody>& bodies = problems.front().bodies;
  if (bodies.size() < 2) return {};
  const auto size = [](const SectionBody& body) { return radius_of(bounding_box(body)); };
  const auto large = std::ranges::max_element(bodies, {}, size);
  const auto is_small_and_apart = [&](const SectionBody& other) {
    return &other == &*large ||
           (least_size_ratio * size(other) < size(*large) && !may_touch(*large, bounding_box(other)));
  };
  if (large->material == Material{} || !std::ranges::all_of(bodies, is_small_and_apart)) return {};

  std::vector<Problem> split(problems.begin(), problems.end());
  for (Problem& problem : split) {
    if (problem.bodies.size() != bodies.size()) return {};
    const auto own = problem.bodies.begin() + (large - bodies.begin());
    *own = with_rounded_x(*own);
    std::rotate(problem.bodies.begin(), own, own + 1);
    problem.features = 1;
    if (problem.setup != split.front().setup || problem.bodies.front() != split.front().bodies.front())
      return {};
  }
  return split;
}

}  // namespace foucault::section
