#include "foucault/inverse/fit/calibration.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "foucault/inverse/fit/ranking.h"
#include "foucault/inverse/fit/residual.h"
#include "foucault/inverse/fit/summary.h"

namespace foucault::fit {
namespace {

/// A per cent of a coil's own inductance is a tenth of the metal's signal, enough to lead a search astray.
FitOptions for_search(FitOptions options) {
  options.frees_inductance = true;
  return options;
}

Observations observations_of(const Standard& standard) {
  const HeldProbe model(*standard.model);
  const ForwardModel* const candidate = &model;
  return {*standard.signals, 0, standard.options, {&candidate, 1}};
}

/// Adds the standards to the measurements, which then refer to what is returned.
std::deque<Observations> add_standards(const std::vector<Standard>& standards,
                                       std::vector<Measurement>& all) {
  std::deque<Observations> observations;
  for (const Standard& standard : standards)
    all.push_back({standard.model, &observations.emplace_back(observations_of(standard)), standard.point});
  return observations;
}

/// With the probe as drawn.
Point first_fit(Standard standard) {
  standard.options = for_search(standard.options);
  const HeldProbe model(*standard.model);
  const ForwardModel* const candidate = &model;
  Point point;
  rank_candidates({&candidate, 1}, observations_of(standard),
                  [&](std::size_t, Problem&, const Solution& solution) {
                    point = solution.best.tangent.point;
                    return Fit{};
                  });
  return point;
}

/// Whether the wire's drift may be left wholly to the data.
bool can_spare_drift(const Observations& specimen) {
  if (std::ranges::none_of(specimen.runs(), &Run::is_level))
    return specimen.signals().frequencies_hz.size() > 1;
  return std::ranges::any_of(specimen.offsets(), &Offset::is_resistance);
}

/// The search saw the specimen alone. A minimum with another probe than the standards' is no rival.
bool is_still_rival(const Point& rival, const Point& best, const ProbeModel& model, const KnownProbe& probe) {
  for (std::size_t i = 0; i < best.size() && !probe.standards.empty(); ++i)
    if (model.unknowns()[i].meaning.is_of_probe_part() && std::abs(rival[i] - best[i]) >= same_minimum)
      return false;
  return distance(rival, best) >= same_minimum;
}

Fit fit_with_probe(const ProbeModel& model, const KnownProbe& probe, const Observations& observations,
                   const Problem& search, const Solution& found) {
  std::vector<Measurement> all{{&model, &observations, found.best.tangent.point}};
  const std::deque<Observations> of_standards = add_standards(probe.standards, all);
  const JointFit joint = fit_jointly(
      {all, probe.errors, values_of(probe.estimates), can_spare_drift(observations)}, probe.errors);

  const HeldProbe calibrated(model, values_of(joint.errors));
  Problem problem{calibrated, observations, search.solves + joint.solves};
  const auto tangent_at = [&](const Point& point) {
    return problem.tangent(point, ForwardModel::Accuracy::full);
  };
  Solution solution{{tangent_at(joint.points.front()), joint.converged}, {observations, joint.weights}};
  for (const Tangent& rival : found.rivals)
    if (is_still_rival(rival.point, found.best.tangent.point, model, probe))
      solution.rivals.push_back(
          descend(problem, solution.weighting, tangent_at(rival.point), {&solution.best, 1}).tangent);
  Fit fit = summary_of(problem, solution, uncertainty_of(problem, solution, joint, probe));
  fit.probe_errors = joint.errors;
  return fit;
}

}  // namespace

KnownProbe calibrate_probe(std::vector<ProbeError> errors, std::vector<Standard> standards) {
  KnownProbe probe{std::move(errors), std::move(standards)};
  if (probe.standards.empty()) return probe;
  for (Standard& standard : probe.standards) {
    standard.options.fits_level = true;
    standard.point = first_fit(standard);
  }
  std::vector<Measurement> all;
  const std::deque<Observations> observations = add_standards(probe.standards, all);
  const bool is_sweep = probe.standards.front().signals->frequencies_hz.size() > 1;
  const JointFit joint = fit_jointly({all, probe.errors, {}, is_sweep}, probe.errors);
  probe.estimates = joint.errors;
  probe.smooth_error = joint.smooth_error;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Standard& standard = probe.standards[i];
    const HeldProbe calibrated(*standard.model, values_of(joint.errors));
    standard.point = joint.points[i];
    const Readings readings = calibrated.around(standard.point, {}, ForwardModel::Accuracy::full).front();
    const ResidualSummary left =
        summarise_residual(Weighting(observations[i]), observations[i].predicted(readings));
    standard.rms_of_peak = left.rms_of_peak;
    standard.is_unexplained = std::min(joint.smooth_error, left.rms_of_peak) > faint_smooth_error;
  }
  return probe;
}

Ranking fit_case(std::span<const ProbeModel* const> candidates, const KnownProbe& probe,
                 const Signals& signals, std::size_t case_index, const FitOptions& options) {
  std::deque<HeldProbe> held;
  std::vector<const ForwardModel*> models;
  for (const ProbeModel* candidate : candidates)
    models.push_back(&held.emplace_back(*candidate, values_of(probe.estimates)));
  const FitOptions search_options = probe.standards.empty() ? for_search(options) : options;
  const Observations observations(signals, case_index, options, models),
      searched(signals, case_index, search_options, models);
  return rank_candidates(
      models, searched, [&](std::size_t candidate, Problem& problem, const Solution& solution) {
        if (solution.best.tangent.accuracy == ForwardModel::Accuracy::rough ||
            problem.model.unknowns().empty())
          return summary_of(problem, solution, uncertainty_of(problem, solution));
        return fit_with_probe(*candidates[candidate], probe, observations, problem, solution);
      });
}

}  // namespace foucault::fit
