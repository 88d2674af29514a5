#include "foucault/study/inversion/free_fits.h"

#include <algorithm>
#include <cmath>

#include "foucault/study/inversion/free_model.h"

namespace foucault {
namespace {

struct FreeFit {
  ShapeFit shape;
  double log_evidence = 0;
  bool is_seen = true;
};

FreeFit fit_free(const SolverModel& candidate, const std::vector<double>& probe_errors,
                 const Signals& signals, std::size_t case_index, const fit::FitOptions& options,
                 std::span<const ShapeFit> named) {
  constexpr std::size_t most_seeds = 2;  // after them, the search is as good a bet
  FreeModel model(candidate, probe_errors);
  std::vector<outline::Guess> seeds;
  for (const ShapeFit& shape : named)
    if (auto seed = model.guess_like(shape.inspection, shape.fit.estimates);
        seed && seeds.size() < most_seeds)
      seeds.push_back(std::move(*seed));
  outline::OutlineFit found = outline::fit_outline(model, signals, case_index, options, seeds);
  return {{candidate.candidate().name, candidate.candidate().label, model.inspection_of(found.guess),
           std::move(found.fit), std::move(found.outline)},
          found.log_evidence,
          found.is_seen};
}

}  // namespace

void add_free_fits(std::span<const SolverModel* const> candidates, const std::vector<double>& probe_errors,
                   const Signals& signals, std::size_t case_index, fit::FitOptions options,
                   CaseInversion& result) {
  options.fits_defect = true;
  std::vector<FreeFit> fits;
  std::vector<fit::Doubt> doubts;
  std::exception_ptr first_failure;
  for (const SolverModel* candidate : candidates) {
    if (!candidate->free_defect()) continue;
    if (options.fit_gains)
      throw InputError(
          "{}: a notch calibrates only if its shape is known, and this scenario's is free; describe it "
          "in a scenario of its own, with --calibrate FILE:NOTCH.toml",
          signals.source);
    try {
      fits.push_back(fit_free(*candidate, probe_errors, signals, case_index, options, result.shapes));
    } catch (const Error& fault) {
      if (!first_failure) first_failure = std::current_exception();
      doubts.push_back(unsolved_doubt(candidate->candidate().name, fault.what()));
    }
  }
  if (fits.empty() && result.shapes.empty()) std::rethrow_exception(first_failure);
  std::ranges::stable_sort(fits, std::greater(), &FreeFit::log_evidence);
  double total = 0;
  for (FreeFit& each : fits)
    total += each.shape.fit.support = std::exp(each.log_evidence - fits[0].log_evidence);
  const bool is_sound = !result.shapes.empty() && result.shapes.front().inspection.defects.empty() &&
                        std::ranges::none_of(fits, &FreeFit::is_seen);
  auto place = is_sound ? result.shapes.end() : result.shapes.begin();
  for (FreeFit& each : fits) {
    each.shape.fit.support /= total;
    place = result.shapes.insert(place, std::move(each.shape)) + 1;
  }
  std::ranges::copy(doubts, std::back_inserter(result.shapes.front().fit.doubts));
}

fit::Doubt unsolved_doubt(const std::string& candidate, const std::string& cause) {
  return {fit::Doubt::Kind::unsolved_shape,
          {},
          fmt::format("{} could not be solved, and is not ranked: {}", candidate, cause)};
}

}  // namespace foucault
