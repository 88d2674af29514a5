#include "foucault/fem/probe/cores/core_grid.h"

#include <algorithm>

#include "foucault/fem/probe/air/emitter.h"

namespace foucault::probes {
namespace {

/// The field at a ferrite's edge is singular. Rates up to this over its thickness leave 1e-4 of its energy.
constexpr double edge_rate_times_thickness = 200;
/// Where two skins meet in an edge.
constexpr double edge_rate_times_skin = 6;
/// The functions outside reach this many times the cores' size.
constexpr double outer_reach = 300;
constexpr double fewest_polynomials = 3;
constexpr double most_polynomials = 18;

std::vector<double> distinct_planes(std::vector<double> planes, double size) {
  std::ranges::sort(planes);
  planes.erase(
      std::unique(planes.begin(), planes.end(), [&](double a, double b) { return b - a < 1e-6 * size; }),
      planes.end());
  return planes;
}

}  // namespace

RingSection CoreStack::bounds() const {
  RingSection all = rings.front().section;
  for (const CoreRing& ring : rings)
    all = {std::min(all.inner, ring.section.inner), std::max(all.outer, ring.section.outer),
           std::min(all.low, ring.section.low), std::max(all.high, ring.section.high)};
  return all;
}

double CoreStack::distance(double radius, double level) const {
  double least = infinity;
  for (const CoreRing& ring : rings) least = std::min(least, ring.section.distance(radius, level));
  return least;
}

double CoreStack::distance(const Vector& point) const {
  const Vector own = frame.local(point);
  return distance(own.head<2>().norm(), own[2]);
}

std::vector<Vector> CoreStack::rim_points(double spacing) const {
  std::vector<Vector> points;
  for (const CoreRing& ring : rings)
    std::ranges::copy(Emitter{frame, ring.section}.rim_points(spacing), std::back_inserter(points));
  return points;
}

bool conducts(const CoreRing& ring, double highest_hz) {
  // Eddy currents change a core's field by about the square of its size in skin depths, over 10.
  return ring.section.shorter_side() * ring.section.outer >
         1e-5 * std::pow(ring.material.skin_depth(highest_hz), 2);
}

CoreGrid::CoreGrid(std::vector<CoreRing> rings, const Frequency& frequency, double detail,
                   std::span<const double> landmarks)
    : rings_(std::move(rings)) {
  const RingSection bounds = CoreStack{{}, rings_}.bounds();
  size_ = std::max(bounds.outer, bounds.height());
  std::array<std::vector<double>, 2> planes{{{0}, {}}};
  CoreSpan::Recipe recipe{.gentlest = 1 / (outer_reach * size_)};
  for (CoreRing& ring : rings_) {
    if (!conducts(ring, frequency.highest_hz)) ring.material.conductivity = 0;
    planes[radial].insert(planes[radial].end(), {ring.section.inner, ring.section.outer});
    planes[axial].insert(planes[axial].end(), {ring.section.low, ring.section.high});
    recipe.steepest = std::max({recipe.steepest, edge_rate_times_thickness / ring.section.shorter_side(),
                                edge_rate_times_skin / ring.material.skin_depth(frequency.highest_hz)});
  }
  // Polynomials cannot follow a short coil in the middle of a long rod.
  for (const double level : landmarks)
    if (level > bounds.low && level < bounds.high && std::ranges::all_of(planes[axial], [&](double plane) {
          return std::abs(plane - level) > 4 * detail;
        }))
      planes[axial].push_back(level);

  CoreSpan::Recipe outside = recipe;
  outside.steepest *= 2;
  for (const CoreDirection direction : {radial, axial}) {
    const std::vector<double> breaks = distinct_planes(planes[direction], size_);
    if (direction == axial) axes_[axial].add({-infinity, breaks.front(), false, outside});
    for (std::size_t i = 1; i < breaks.size(); ++i) {
      const double middle = (breaks[i - 1] + breaks[i]) / 2;
      recipe.polynomials =
          std::min(fewest_polynomials + (breaks[i] - breaks[i - 1]) / detail, most_polynomials);
      recipe.skin = infinity;
      for (const auto& [section, material] : rings_)
        if (direction == radial ? section.distance(middle, section.low) == 0
                                : section.distance(section.inner, middle) == 0)
          recipe.skin = std::min(recipe.skin, material.skin_depth(frequency.highest_hz));
      axes_[direction].add({breaks[i - 1], breaks[i], direction == radial && i == 1, recipe});
    }
    axes_[direction].add({breaks.back(), infinity, false, outside});
  }

  for (std::size_t i = 0; i + 1 < axes_[radial].spans.size(); ++i)
    for (std::size_t j = 0; j + 1 < axes_[axial].spans.size(); ++j) {
      if (material(i, j).has_value() != material(i, j + 1).has_value())
        add_face(radial, i, axes_[axial].spans[j]);
      if (material(i, j).has_value() != material(i + 1, j).has_value())
        add_face(axial, j, axes_[radial].spans[i]);
    }
}

std::optional<Material> CoreGrid::material(std::size_t radial_span, std::size_t axial_span) const {
  const auto middle = [](const CoreSpan& span) { return (span.from + span.to) / 2; };
  for (const CoreRing& ring : rings_)
    if (ring.section.distance(middle(axes_[radial].spans[radial_span]),
                              middle(axes_[axial].spans[axial_span])) == 0)
      return ring.material;
  return std::nullopt;
}

void CoreGrid::add_face(CoreDirection along, std::size_t span, const CoreSpan& before) {
  Face& face = faces_.emplace_back(Face{along, span, before.to});
  const int hat = before.numbers[before.hats() - 1];
  for (const int number : axes_[along].spans[span].numbers) {
    const std::array factors = along == radial ? std::array{number, hat} : std::array{hat, number};
    face.unknowns.push_back(std::ranges::find(outline_, factors) - outline_.begin());
    if (face.unknowns.back() == std::ssize(outline_)) outline_.push_back(factors);
  }
}

}  // namespace foucault::probes
