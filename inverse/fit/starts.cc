#include "foucault/inverse/fit/starts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "foucault/inspection/cases/sampling.h"
#include "foucault/support/error.h"

namespace foucault::fit {
namespace {

constexpr std::size_t places_of_each_kind = 7;

/// Evenly spread, the middle first, and clear of the bounds.
std::vector<Point> spread_points(std::size_t count, std::size_t dimensions) {
  std::vector<Point> points{Point(dimensions, 0.5)};
  while (points.size() < count) {
    points.push_back(space_filling_point(dimensions, points.size() - 1, 0));
    for (double& fraction : points.back()) fraction = 0.05 + 0.9 * fraction;
  }
  return points;
}

/// A size acts by its ratio, so the small end of a wide range needs as many starts as the large end.
Point spread_by_ratio(Point point, const std::vector<Range>& ranges) {
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Range& range = ranges[i];
    if (acts_by_ratio(range))
      point[i] = fraction_of(range, range.min * std::pow(range.max / range.min, point[i]));
  }
  return point;
}

/// Every third start is the one farthest from those before it, as the best may all share one valley.
void diversify(std::vector<Point>& starts) {
  for (std::size_t next = 2; next < starts.size(); next += 3) {
    const auto nearest = [&](const Point& point) {
      double least = infinity;
      for (std::size_t i = 0; i < next; ++i) least = std::min(least, distance(point, starts[i]));
      return least;
    };
    const auto farthest =
        std::max_element(starts.begin() + next, starts.end(),
                         [&](const Point& a, const Point& b) { return nearest(a) < nearest(b); });
    std::rotate(starts.begin() + next, farthest, farthest + 1);
  }
}

/// Where along an axis the signal is strong: quantiles of its squared power, in rising order, then their
/// mean.
std::vector<double> signal_places_mm(const Weighting& weighting, const std::vector<double>& coordinates_mm) {
  const Observations& observations = weighting.observations();
  const Vector data = weighting(observations.data());
  std::vector<std::pair<double, double>> powers;
  powers.reserve(coordinates_mm.size());
  for (const double x : coordinates_mm) powers.emplace_back(x, 1e-30);
  for (const Run& run : observations.runs())
    for (std::size_t row = 0; row < run.size() && !run.is_level; ++row)
      powers[run.positions[row]].second += std::norm(complex_at(data, run.first + row));
  std::sort(powers.begin(), powers.end());
  double total = 0, passed = 0;
  for (const auto& entry : powers) total += entry.second * entry.second;
  std::vector<double> places;
  for (const auto& [x, power] : powers) {
    passed += power * power;
    while ((places.size() + 0.5) * total < passed * places_of_each_kind) places.push_back(x);
  }
  places.push_back(std::accumulate(places.begin(), places.end(), 0.0) / places.size());
  return places;
}

/// For each unknown that places a defect or a feature along an axis of the scan, the signal's places along
/// that axis.
using Places = std::map<std::size_t, std::vector<double>>;

Places places_of_unknowns(const std::vector<Range>& ranges, const Weighting& weighting) {
  const Signals& signals = weighting.observations().signals();
  Places places;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (ranges[i].meaning.role == Role::x)
      places[i] = signal_places_mm(weighting, signals.x_mm);
    else if (ranges[i].meaning.role == Role::z && is_raster(signals))
      places[i] = signal_places_mm(weighting, signals.z_mm);
  }
  return places;
}

double fraction_within(const Range& range, double value) {
  return fraction_of(range, std::clamp(value, range.min, range.max));
}

/// The point with each defect at one of the signal's places, and a lone one in their middle too.
std::vector<Point> separate_placements(const Point& point, const std::vector<Range>& ranges,
                                       const Places& all_places) {
  Point spread = point, central = point;
  for (const auto& [i, places] : all_places) {
    const double place = places[static_cast<std::size_t>(point[i] * (places.size() - 1))];
    if (place > ranges[i].min && place < ranges[i].max) spread[i] = fraction_of(ranges[i], place);
    central[i] = fraction_within(ranges[i], places.back());
  }
  const bool is_lone = std::ranges::count_if(ranges, &Meaning::is_defect_x, &Range::meaning) < 2;
  if (is_lone && central != spread) return {spread, central};
  return {spread};
}

/// The point with its defects moved to where the signal is. A lone defect under a line tries every such
/// place, and evenly spaced ones too, as they all share one factorisation; under a raster or beside a feature
/// each would cost a solve.
std::vector<Point> placements(const Point& point, const std::vector<Range>& ranges, const Places& all_places,
                              bool shares_shifts) {
  if (!shares_shifts || all_places.size() != 1) return separate_placements(point, ranges, all_places);
  const auto& [x, places] = *all_places.begin();
  std::vector<Point> points(places.size() + places_of_each_kind, point);
  for (std::size_t i = 0; i < places.size(); ++i) points[i][x] = fraction_within(ranges[x], places[i]);
  for (std::size_t i = 0; i < places_of_each_kind; ++i)
    points[places.size() + i][x] = (i + 0.5) / places_of_each_kind;
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

/// Mostly the angle between model and data. The plain misfit would favour a tiny defect anywhere over one
/// in the right place that is twice too strong.
double dissimilarity(const Vector& model, const Vector& data) {
  const double model_size = model.norm() + 1e-100, data_size = data.norm() + 1e-100;
  return 1 - model.dot(data) / model_size / data_size + 0.02 * std::pow(std::log(model_size / data_size), 2);
}

}  // namespace

std::vector<Point> promising_starts(Problem& problem, const Weighting& weighting, bool is_brief) {
  const std::vector<Range>& ranges = problem.model.unknowns();
  const std::size_t count = (is_brief || problem.model.is_costly() ? 2 : 4) * (ranges.size() + 1);
  const auto places = places_of_unknowns(ranges, weighting);
  const bool shares_shifts = problem.model.shares_shifts() && !is_raster(problem.observations.signals());
  const Vector data = weighting(problem.observations.data());
  std::vector<std::pair<double, Point>> scored;
  for (const Point& point : spread_points(count, ranges.size())) {
    const auto points = placements(spread_by_ratio(point, ranges), ranges, places, shares_shifts);
    auto& best = scored.emplace_back(infinity, point);
    try {
      ++problem.solves;
      const auto readings = problem.model.survey(points);
      for (std::size_t i = 0; i < points.size(); ++i)
        best = std::min(
            best, {dissimilarity(weighting(problem.observations.predicted(readings[i])), data), points[i]});
    } catch (const Error&) {
      continue;  // it goes last; if the descents fail too, their error is reported
    }
  }
  std::sort(scored.begin(), scored.end());
  std::vector<Point> starts;
  starts.reserve(scored.size());
  for (auto& entry : scored) starts.push_back(std::move(entry.second));
  diversify(starts);
  return starts;
}

std::optional<Point> guessed_start(const Problem& problem) {
  const auto& guess = problem.observations.options().start;
  Point point;
  bool names_any = false;
  for (const Range& range : problem.model.unknowns()) {
    const auto found = guess.find(range.key);
    const bool is_named = found != guess.end() && std::isfinite(found->second);
    point.push_back(is_named ? fraction_within(range, found->second) : 0.5);
    names_any |= is_named;
  }
  return names_any ? std::optional(point) : std::nullopt;
}

}  // namespace foucault::fit
