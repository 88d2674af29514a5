#include "foucault/study/inversion/inversion_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "foucault/study/inversion/database_surrogate.h"
#include "foucault/study/inversion/free_fits.h"
#include "foucault/support/error.h"
#include "foucault/support/median.h"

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

std::vector<const SolverModel*> named_among(std::vector<const SolverModel*> models) {
  std::erase_if(models, [](const SolverModel* model) { return model->free_defect().has_value(); });
  return models;
}

CaseInversion inversion_of(const std::string& name, fit::Ranking ranking,
                           const std::vector<const SolverModel*>& models) {
  CaseInversion result{name};
  for (fit::Fit& found : ranking.fits) {
    const SolverModel& model = *models[found.candidate];
    result.shapes.push_back({model.candidate().name, model.candidate().label,
                             model.case_at(fit::values_of(found.estimates)).inspection, std::move(found)});
  }
  for (const auto& [candidate, cause] : ranking.failures)
    result.shapes.front().fit.doubts.push_back(unsolved_doubt(models[candidate]->candidate().name, cause));
  return result;
}

}  // namespace

InversionJob::InversionJob(Scenario scenario, PreparedSignals prepared, const InvertOptions& options,
                           SharedByModels& shared)
    : scenario_(std::move(scenario)),
      signals_(std::move(prepared.signals)),
      repeatabilities_(std::move(prepared.repeatabilities)),
      model_error_(options.model_error) {
  check_job_size(scenario_, signals_);
  const std::vector<Candidate> candidates = candidates_of(scenario_);
  for (std::size_t i = 0; i < signals_.cases.size(); ++i) {
    const SignalForm form(scenario_.setup(), signals_, i);
    const auto same =
        std::ranges::find_if(models_, [&](const auto& models) { return models.front()->form() == form; });
    form_of_case_.push_back(same - models_.begin());
    if (same != models_.end()) continue;
    auto& models = models_.emplace_back();
    for (const Candidate& candidate : candidates)
      models.push_back(std::make_unique<SolverModel>(scenario_, candidate, form, shared));
  }
}

std::vector<std::string> InversionJob::use_surrogates(const Signals& database) {
  std::vector<std::string> notes;
  for (const auto& models : models_)
    for (const std::unique_ptr<SolverModel>& model : models) {
      if (model->free_defect())
        throw InputError(
            "{}: a surrogate cannot stand in for the free outline of '{}'; leave out --surrogate",
            scenario_.source(), model->candidate().name);
      if (model->unknowns().empty()) continue;
      const auto& surrogate = surrogates_[model.get()] = surrogate_from(database, *model);
      notes.push_back(fmt::format(
          "The surrogate for {} errs by {:.2g} % on cases kept out of it; the intervals count that.",
          model->candidate().name, 100 * surrogate->measured_error()));
    }
  return notes;
}

fit::FitOptions InversionJob::default_options(std::size_t case_index) const {
  const CaseInfo& info = signals_.cases[case_index];
  return {.is_change_from_air = info.reference == Reference::air,
          .model_error = model_error_.value_or(info.has_bench_errors() ? error_of_real_probes : 0),
          .repeatability = repeatabilities_[case_index]};
}

std::vector<const SolverModel*> InversionJob::models(std::size_t case_index) const {
  std::vector<const SolverModel*> all, named;
  for (const std::unique_ptr<SolverModel>& model : models_[form_of_case_[case_index]]) {
    all.push_back(model.get());
    if (scenario_.families()[model->candidate().family].name == signals_.cases[case_index].name)
      named.push_back(model.get());
  }
  return named.empty() ? all : named;
}

double InversionJob::coil_mismatch(std::size_t case_index) const {
  const SolverModel& model = *models(case_index).front();
  if (!model.form().is_change_from_air() || signals_.is_over_time()) return 0;
  Setup setup = scenario_.setup();
  setup.drive.frequencies_hz = model.form().solved().frequencies_hz;
  const std::vector<Complex> air = model.air_readings(setup);
  const std::vector<ChannelInfo>& own = model.form().solved().channels;
  double worst = 0;
  for (std::size_t channel = 0; channel < signals_.channels.size(); ++channel) {
    const std::size_t place =
        std::ranges::find(own, signals_.channels[channel].name, &ChannelInfo::name) - own.begin();
    if (place == own.size() || !is_impedance(own[place])) continue;
    std::vector<double> ratios;
    for (std::size_t frequency = 0; frequency < signals_.frequencies_hz.size(); ++frequency)
      if (const double reactance = signals_.base[signals_.index(case_index, frequency, 0, channel)].imag();
          reactance > 0)
        ratios.push_back(reactance / air[frequency * own.size() + place].imag() - 1);
    if (const double middle = median(ratios); std::abs(middle) > std::abs(worst)) worst = middle;
  }
  return worst;
}

CaseInversion InversionJob::fit(std::size_t case_index, const fit::FitOptions& options,
                                const std::vector<double>& probe_errors) const {
  const std::vector<const SolverModel*> solvers = named_among(models(case_index));
  std::deque<fit::HeldProbe> held;
  std::vector<const fit::ForwardModel*> candidates;
  for (const SolverModel* model : solvers) {
    if (const auto surrogate = surrogates_.find(model); surrogate != surrogates_.end())
      candidates.push_back(surrogate->second.get());
    else
      candidates.push_back(&held.emplace_back(*model, probe_errors));
  }
  CaseInversion result{signals_.cases[case_index].name};
  if (!solvers.empty())
    result = inversion_of(result.name, fit::fit_case(candidates, signals_, case_index, options), solvers);
  add_free_fits(models(case_index), probe_errors, signals_, case_index, options, result);
  return result;
}

CaseInversion InversionJob::fit_with_probe(std::size_t case_index, const fit::FitOptions& options,
                                           const fit::KnownProbe& probe) const {
  const std::vector<const SolverModel*> solvers = named_among(models(case_index));
  const std::vector<const fit::ProbeModel*> candidates(solvers.begin(), solvers.end());
  CaseInversion result{signals_.cases[case_index].name};
  if (!solvers.empty())
    result =
        inversion_of(result.name, fit::fit_case(candidates, probe, signals_, case_index, options), solvers);
  add_free_fits(models(case_index), fit::values_of(probe.estimates), signals_, case_index, options, result);
  return result;
}

}  // namespace foucault
