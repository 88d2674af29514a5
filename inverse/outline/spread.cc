#include "foucault/inverse/outline/spread.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "foucault/inspection/problem/polygon.h"
#include "foucault/inverse/fit/mixture.h"
#include "foucault/support/error.h"
#include "foucault/support/random.h"

namespace foucault::outline {
namespace {

/// The ends of an interval are then good to 5 % of its half-width.
constexpr std::size_t draws = 600;
constexpr int points_of_band = 96;
constexpr std::size_t most_corners_of_facets = 4;

std::vector<double> shares_of(std::span<const Contender> contenders) {
  const double highest = std::ranges::max_element(contenders, {}, &Contender::log_weight)->log_weight();
  std::vector<double> shares;
  double total = 0;
  for (const Contender& each : contenders)
    total += shares.emplace_back(std::exp(each.log_weight() - highest));
  for (double& share : shares) share /= total;
  return shares;
}

/// Draws steps from a fit's linear posterior.
class StepSampler {
 public:
  explicit StepSampler(const FamilyFit& fit) : factor_(fit.posterior.precision()) {}

  [[nodiscard]] Vector draw(Random& random) const {
    Vector normal(factor_.rows());
    for (double& value : normal) value = random.normal();
    return factor_.matrixU().solve(normal);
  }

 private:
  Eigen::LLT<Matrix> factor_;
};

/// The corners move in straight lines, as it is in their places that the signals are nearly linear.
Guess moved_by(Guess guess, const Vector& motion, bool is_open) {
  const double shallowest = 1e-3 * box_of(guess.outline).height();
  Eigen::Index i = 0;
  for (SectionPoint& corner : guess.outline) {
    corner.x += motion[i++];
    const double depth = corner.depth + motion[i++];
    corner.depth = is_open && corner.depth > 0 ? std::max(depth, shallowest) : depth;
  }
  for (double& fraction : guess.point) fraction += motion[i++];
  return guess;
}

/// No form has every corner and ripple, which shows once the noise is low. Their lack moves an outline's
/// farthest points by about this share of its size, and hardly changes its area.
Guess with_unseen_detail(Guess guess, Random& random) {
  constexpr double of_size = 0.01, of_area = 0.003;
  const double higher = 1 + of_size * random.normal(), wider = (1 + of_area * random.normal()) / higher;
  const SectionBox box = box_of(guess.outline);
  const double change = (wider - 1) * box.width() / 2, top = box.top * (1 + of_area * random.normal());
  guess.outline = stretched_to(std::move(guess.outline),
                               {box.left - change, box.right + change, top, top + higher * box.height()});
  return guess;
}

/// The longest stretch of it along any line through the wall, which passes beside one of its corners.
double greatest_thickness(const Polygon& outline) {
  const double beside = 1e-9 * box_of(outline).width();
  double greatest = 0;
  for (const SectionPoint& corner : outline)
    for (const double x : {corner.x - beside, corner.x + beside}) {
      const std::vector<double> depths = crossings_at(outline, x);
      double thickness = 0;
      for (std::size_t i = 0; i < depths.size(); i += 2) thickness += depths[i + 1] - depths[i];
      greatest = std::max(greatest, thickness);
    }
  return greatest;
}

using Measure = std::function<double(const Placed&)>;

fit::Estimate measured(std::string key, const Placed& best, std::span<const Placed> drawn,
                       const Measure& measure) {
  std::vector<double> values(drawn.size());
  std::ranges::transform(drawn, values.begin(), measure);
  return estimate_among(std::move(key), measure(best), std::move(values));
}

/// Along rays from the middle of the best outline.
void add_buried_band(const Placed& best, std::span<const Placed> drawn, Outline& outline) {
  const SectionBox box = box_of(best.outline);
  SectionPoint centre;
  for (const SectionPoint& corner : best.outline)
    centre = {centre.x + corner.x / best.outline.size(), centre.depth + corner.depth / best.outline.size()};
  std::vector<double> angles;
  for (int i = 0; i < points_of_band; ++i) angles.push_back(pi * ((2 * i + 1.0) / points_of_band - 1));
  for (const SectionPoint& corner : best.outline)
    angles.push_back(
        std::atan2((corner.depth - centre.depth) / box.height(), (corner.x - centre.x) / box.width()));
  std::ranges::sort(angles);
  for (const double angle : angles) {
    const Complex ray(box.width() * std::cos(angle), box.height() * std::sin(angle));
    const fit::Estimate reach = measured("", best, drawn, [&](const Placed& placed) {
      return contains(CrossSection{placed.outline}, centre) ? reach_along(placed.outline, centre, ray) : 0;
    });
    const double farthest = measured("", best, drawn, [&](const Placed& placed) {
                              return reach_along(placed.outline, centre, ray);
                            }).high;
    if (reach.low > 0)
      outline.inner.push_back({centre.x + reach.low * ray.real(), centre.depth + reach.low * ray.imag()});
    outline.outer.push_back({centre.x + farthest * ray.real(), centre.depth + farthest * ray.imag()});
  }
}

/// From the first reach above 0 to the last, closed along the mouth.
Polygon profile_of(const std::vector<double>& places, const std::vector<double>& reaches, double mouth,
                   double inwards) {
  const auto is_there = [](double reach) { return reach > 0; };
  const auto first = std::ranges::find_if(reaches, is_there) - reaches.begin();
  const auto end = reaches.rend() - std::find_if(reaches.rbegin(), reaches.rend(), is_there);
  if (first >= end) return {};
  Polygon profile{{places[first], mouth}};
  for (auto i = first; i < end; ++i) profile.push_back({places[i], mouth + inwards * reaches[i]});
  profile.push_back({places[end - 1], mouth});
  return profile;
}

/// In depth, at each place along the mouth.
void add_open_band(const Placed& best, std::span<const Placed> drawn, Outline& outline) {
  const auto end = [&](double SectionBox::*side) {
    return measured("", best, drawn, [&](const Placed& placed) { return box_of(placed.outline).*side; });
  };
  const fit::Estimate left = end(&SectionBox::left), right = end(&SectionBox::right);
  const SectionBox box = box_of(best.outline);
  const double inside = 1e-6 * box.width();
  std::vector<double> places{left.high + inside, right.low - inside};
  for (int i = 0; i <= points_of_band; ++i)
    places.push_back(std::lerp(left.low + inside, right.high - inside, 1.0 * i / points_of_band));
  for (const SectionPoint& corner : best.outline)
    places.push_back(std::clamp(corner.x, box.left + inside, box.right - inside));
  std::ranges::sort(places);
  const double mouth = best.opens_at_bottom ? box.bottom : box.top, inwards = best.opens_at_bottom ? -1 : 1;
  std::vector<double> least, most;
  for (const double x : places) {
    const fit::Estimate reach = measured("", best, drawn, [&](const Placed& placed) {
      const std::vector<double> depths = crossings_at(placed.outline, x);
      return depths.empty() ? 0 : inwards * ((best.opens_at_bottom ? depths.front() : depths.back()) - mouth);
    });
    least.push_back(reach.low);
    most.push_back(reach.high);
  }
  outline.inner = profile_of(places, least, mouth, inwards);
  outline.outer = profile_of(places, most, mouth, inwards);
}

/// Ripples too fine for the probe to see only ever add to the greatest depth, and half of all defects have
/// none. For those, it is the depth where the best outline is deepest.
void allow_for_smooth_floor(const Guess& best, std::span<const Guess> drawn, Outline& outline) {
  const SectionBox box = box_of(best.outline);
  // An upright end may lie outside a drawn outline.
  const double x = std::clamp(std::ranges::max(best.outline, {}, &SectionPoint::depth).x,
                              box.left + 0.1 * box.width(), box.right - 0.1 * box.width());
  std::vector<double> depths;
  for (const Guess& guess : drawn) {
    const bool has_ripples = depths.size() % 4 < 2 || guess.outline.size() <= most_corners_of_facets;
    depths.push_back(has_ripples ? box_of(guess.outline).height() : reach_at(guess.outline, x));
  }
  const double low =
      std::min(estimate_among("", box.height(), std::move(depths)).low, outline.greatest_depth.low);
  outline.least_wall.high += outline.greatest_depth.low - low;
  outline.greatest_depth.low = low;
}

}  // namespace

void measure_bends(std::span<Contender> contenders, OutlineProblem& problem) {
  constexpr double solves = 6;  // the mean bend is then good to about a third
  OutlineModel& model = problem.model;
  const std::vector<double> shares = shares_of(contenders);
  Random random(1);
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const FamilyFit& fit = contenders[i].fit;
    const StepSampler sampler(fit);
    const Matrix motions = motions_of(fit.family, fit.parameters);
    const Vector deviations = Vector::Map(fit.family.prior().deviations.data(), fit.parameters.size());
    for (long count = std::lround(shares[i] * solves); count > 0; --count) {
      const Vector step = sampler.draw(random);
      const Guess guess = confined(moved_by(fit.guess, motions * step, model.limits().is_open()),
                                   model.limits(), model.plain().unknowns());
      if (crossing_edges(guess.outline)) continue;
      try {
        ++problem.solves;
        const Vector excess = problem.by_peak.observations().predicted(
                                  model.around({&guess, 1}, fit.tangent.accuracy).front()) -
                              fit.tangent.predicted - fit.tangent.slopes * step.cwiseProduct(deviations);
        contenders[i].bends.emplace_back(-motions * (fit.posterior.influence() * problem.by_peak(excess)));
      } catch (const Error&) {
        continue;  // a drawn outline may be one that no mesh fits
      }
    }
  }
}

std::vector<Guess> draw_guesses(std::span<const Contender> contenders, const OutlineModel& model) {
  const std::vector<double> shares = shares_of(contenders);
  Random random(0);
  std::vector<Guess> drawn;
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    const auto& [fit, log_prior, bends] = contenders[i];
    const StepSampler sampler(fit);
    const Matrix motions = motions_of(fit.family, fit.parameters);
    for (long pair = std::lround(shares[i] * draws / 2); pair > 0; --pair) {
      const Vector motion = motions * sampler.draw(random);
      const Vector bend = bends.empty() ? Vector::Zero(motion.size()) : bends[pair % bends.size()];
      for (const double sign : {-1, 1}) {
        const Guess moved = moved_by(fit.guess, bend + sign * motion, model.limits().is_open());
        drawn.push_back(
            confined(with_unseen_detail(moved, random), model.limits(), model.plain().unknowns()));
      }
    }
  }
  return drawn;
}

std::size_t most_typical(std::span<const Contender> contenders, std::span<const Guess> drawn) {
  constexpr double least_share = 0.02;
  constexpr std::size_t stride = 13;  // odd, to meet both members of the pairs
  const std::vector<double> shares = shares_of(contenders);
  if (const auto top = std::ranges::max_element(shares); *top > 0.9) return top - shares.begin();
  std::vector<double> overlaps(contenders.size());
  for (std::size_t i = 0; i < contenders.size(); ++i)
    for (std::size_t k = 0; shares[i] > least_share && k < drawn.size(); k += stride)
      overlaps[i] += overlap_of(contenders[i].fit.guess.outline, drawn[k].outline);
  return std::ranges::max_element(overlaps) - overlaps.begin();
}

fit::Estimate estimate_among(std::string key, double best, std::vector<double> values) {
  const auto tail = static_cast<std::ptrdiff_t>((1 - fit::coverage_of_intervals) / 2 * values.size());
  std::ranges::nth_element(values, values.begin() + tail);
  const double low = values[tail];
  std::ranges::nth_element(values, values.end() - 1 - tail);
  return {std::move(key), best, std::min(low, best), std::max(*(values.end() - 1 - tail), best)};
}

Outline outline_among(const Guess& best_guess, std::span<const Guess> guesses, const OutlineModel& model) {
  const Placed best = model.placed(best_guess);
  std::vector<Placed> drawn;
  for (const Guess& guess : guesses) drawn.push_back(model.placed(guess));
  const bool is_open = model.limits().is_open();
  Outline outline{.corners = best.outline};
  outline.area = measured("area_mm2", best, drawn,
                          [](const Placed& placed) { return std::abs(signed_area(placed.outline)); });
  outline.greatest_depth = measured("greatest_depth_mm", best, drawn, [&](const Placed& placed) {
    return is_open ? box_of(placed.outline).height() : box_of(placed.outline).bottom;
  });
  outline.least_wall = measured("least_wall_mm", best, drawn, [](const Placed& placed) {
    return std::max(placed.wall - greatest_thickness(placed.outline), 0.0);
  });
  if (is_open) allow_for_smooth_floor(best_guess, guesses, outline);
  (is_open ? add_open_band : add_buried_band)(best, drawn, outline);
  return outline;
}

}  // namespace foucault::outline
