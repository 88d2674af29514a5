#include "foucault/study/inversion/inversion_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/study/inversion/database_surrogate.h"
#include "foucault/study/inversion/inversion_signals.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

constexpr std::size_t most_candidates = 100;
constexpr std::size_t most_unknowns = 40;
constexpr std::size_t most_fitted_readings = 200'000;
/// With nothing fitted, even careful laboratory measurements miss theory by 2 to 4 %: no wound coil follows
/// its drawing, nor any specimen its data sheet.
constexpr double error_of_real_probes = 0.02;

Case middle_case(const Scenario& scenario, std::size_t family, std::size_t variant) {
  const std::vector<Range>& ranges = scenario.families()[family].ranges;
  return scenario.realise(family, fit::values_at(ranges, fit::Point(ranges.size(), 0.5)), variant);
}

void check_job_size(const Scenario& scenario, const Signals& signals) {
  std::size_t candidates = 0, unknowns = 0;
  for (const CaseFamily& family : scenario.families()) {
    candidates += family.variants;
    unknowns = std::max(unknowns, family.ranges.size());
  }
  if (unknowns == 0)
    throw InputError(
        "{}: there are no unknowns to fit; write each as a range, such as depth_mm = {{ min = 1, max = 10 }}",
        scenario.source());
  if (unknowns > most_unknowns || candidates > most_candidates)
    throw InputError("{}: {} candidate shapes with up to {} unknowns are over the limits of {} and {}",
                     scenario.source(), candidates, unknowns, most_candidates, most_unknowns);
  if (signals.values_per_case() > most_fitted_readings)
    throw InputError(
        "{}: {} readings per case are over the limit of {}; cut out the stretch round the defect",
        signals.source, signals.values_per_case(), most_fitted_readings);
}

std::vector<Candidate> candidates_of(const Scenario& scenario) {
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < scenario.families().size(); ++i) {
    const CaseFamily& family = scenario.families()[i];
    for (std::size_t variant = 0; variant < family.variants; ++variant) {
      const Case middle = middle_case(scenario, i, variant);
      const std::string choices =
          middle.choices.empty() ? "" : fmt::format(" ({})", fmt::join(middle.choices, ", "));
      candidates.push_back({i, variant, family.name + choices, middle.label});
    }
  }
  return candidates;
}

}  // namespace

InversionJob::InversionJob(const Scenario& scenario, Signals signals, const InvertOptions& options,
                           const Progress& progress, const std::map<std::string, double>& fixed)
    : scenario_(scenario) {
  PreparedSignals prepared = prepare_for_fit(scenario, std::move(signals), options, progress);
  signals_ = std::move(prepared.signals);
  check_job_size(scenario, signals_);
  const bool is_measured = foucault::is_measured(signals_);
  default_options_ = {.is_change_from_air = prepared.is_change_from_air,
                      .model_error = options.model_error.value_or(is_measured ? error_of_real_probes : 0),
                      .is_calibrated = options.calibration && !options.model_error};
  const SolverModel::Options settings{default_options_.is_change_from_air, fixed};
  for (const Candidate& candidate : candidates_of(scenario)) {
    const std::vector<Range>& ranges = scenario.families()[candidate.family].ranges;
    const std::size_t held =
        std::ranges::count_if(ranges, [&](const Range& range) { return fixed.contains(range.key); });
    if (held == fixed.size())
      entries_.push_back({candidate, std::make_unique<SolverModel>(scenario, candidate, signals_, settings)});
  }
  if (entries_.empty())
    throw InputError("{}: no one [[case]] has all the known numbers as ranges", scenario.source());
}

std::vector<std::string> InversionJob::use_surrogates(const Signals& database) {
  std::vector<std::string> notes;
  for (Entry& entry : entries_) {
    if (entry.solver->unknowns().empty()) continue;
    entry.surrogate = surrogate_from(database, *entry.solver, signals_);
    notes.push_back(fmt::format(
        "The surrogate for {} errs by {:.2g} % on cases kept out of it; the intervals count that.",
        entry.candidate.name, 100 * entry.surrogate->measured_error()));
  }
  return notes;
}

double InversionJob::coil_mismatch() const {
  if (!default_options_.is_change_from_air) return 0;
  const SolverModel& model = *entries_.front().solver;
  const std::vector<Complex> air = model.air_readings(fit::Point(model.unknowns().size(), 0.5));
  double worst = 0;
  for (std::size_t channel = 0; channel < signals_.channels.size(); ++channel) {
    if (!is_impedance(signals_.channels[channel]) || model.channels()[channel].minus) continue;
    std::vector<double> ratios;
    for (std::size_t frequency = 0; frequency < signals_.frequencies_hz.size(); ++frequency)
      if (const std::size_t i = signals_.index(0, frequency, 0, channel); is_known(signals_.base[i]))
        ratios.push_back(signals_.base[i].imag() / air[i].imag() - 1);
    if (ratios.empty()) continue;
    std::ranges::sort(ratios);
    if (const double median = ratios[ratios.size() / 2]; std::abs(median) > std::abs(worst)) worst = median;
  }
  return worst;
}

std::vector<const InversionJob::Entry*> InversionJob::entries_for(const std::string& case_name) const {
  std::vector<const Entry*> all, named;
  for (const Entry& entry : entries_) {
    all.push_back(&entry);
    if (scenario_.families()[entry.candidate.family].name == case_name) named.push_back(&entry);
  }
  return named.empty() ? all : named;
}

CaseInversion InversionJob::fit(std::size_t case_index, const fit::FitOptions& options) const {
  CaseInversion result{signals_.cases[case_index].name};
  const auto entries = entries_for(result.name);
  std::vector<const fit::ForwardModel*> models;
  models.reserve(entries.size());
  for (const Entry* entry : entries)
    models.push_back(entry->surrogate ? static_cast<fit::ForwardModel*>(entry->surrogate.get())
                                      : entry->solver.get());
  fit::Ranking ranking = fit::fit_case(models, signals_, case_index, options);
  for (fit::Fit& found : ranking.fits) {
    const Entry& entry = *entries[found.candidate];
    std::vector<double> values;
    for (const fit::Estimate& estimate : found.estimates) values.push_back(estimate.value);
    result.shapes.push_back({entry.candidate.name, entry.candidate.label,
                             entry.solver->case_at(values).inspection, std::move(found)});
  }
  for (const auto& [candidate, cause] : ranking.failures)
    result.shapes.front().fit.doubts.push_back({"unsolved-shape",
                                                {},
                                                fmt::format("{} could not be solved, and is not ranked: {}",
                                                            entries[candidate]->candidate.name, cause)});
  return result;
}

}  // namespace foucault
