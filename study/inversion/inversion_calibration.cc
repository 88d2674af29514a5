#include "foucault/study/inversion/inversion_calibration.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "foucault/fem/simulate.h"
#include "foucault/inverse/fit/descent.h"
#include "foucault/inverse/fit/estimate_text.h"
#include "foucault/signals/processing/match.h"
#include "foucault/study/inversion/standard_scenario.h"
#include "foucault/support/error.h"

namespace foucault {
namespace {

/// The coils of published benchmarks come within 2 % of their models.
constexpr double notable_coil_mismatch = 0.03;
/// Real standards follow the model to some tenths of a per cent. One that misses it by this much, smoothly or
/// by this much in all, is not what it is said to be.
constexpr double worst_standard_misfit = 0.04;
constexpr double worst_standard_residual = 0.3;
/// Fewer frequencies in air cannot show a stray capacitance.
constexpr std::size_t fewest_frequencies_for_capacitance = 4;

PreparedSignals prepared_standard(const Calibration& standard, const Scenario& scenario,
                                  const Signals& specimens, InvertOptions options, const Progress& progress) {
  options.average_repeats = true;
  if (Corrections& asked = options.corrections; !has_defects(scenario)) {
    // These take the sound metal's signal out, and that is all a sound standard has.
    asked.baseline = false;
    asked.sound_metal = asked.measured_notch = asked.expected_notch = std::nullopt;
  }
  require_axis(standard.signals, specimens.is_over_time(), specimens.source);
  PreparedSignals prepared = prepare_for_fit(
      scenario, select_readings(standard.signals, specimens.samples(), specimens.channels, specimens.source),
      options, progress);
  if (const Signals& signals = prepared.signals; signals.cases.size() > 1)
    throw InputError("{}: a calibration needs one specimen, but it holds {}", signals.source,
                     signals.cases.size());
  return prepared;
}

bool states_lift_off(const InversionJob& job) {
  return std::ranges::none_of(job.scenario().families().front().ranges,
                              [](const Range& range) { return range.meaning.role == Role::lift_off; });
}

bool may_have_stray_capacitance(const Signals& signals, const Corrections& corrections) {
  const std::size_t frequencies = (corrections.air ? *corrections.air : signals).frequencies_hz.size();
  const bool could_be_seen =
      corrections.stray_capacitance || frequencies >= fewest_frequencies_for_capacitance;
  return std::ranges::any_of(signals.cases, [&](const CaseInfo& info) {
    return !info.stray_capacitance_pf || (info.stray_capacitance_pf == 0 && !could_be_seen);
  });
}

ProbeErrors errors_to_fit(const InversionJob& specimens, const std::deque<InversionJob>& standards,
                          const Corrections& corrections) {
  const SolverModel& model = *specimens.models(0).front();
  Setup setup = specimens.scenario().setup();
  sample_like(model.form().solved(), setup.drive);
  return {
      specimens.scenario(),
      {.channels = model.form().channels_read(),
       .frequencies_hz = setup.drive.frequencies_hz,
       .air = model.air_readings(setup),
       .has_stated_lift_off = states_lift_off(specimens) || std::ranges::any_of(standards, states_lift_off),
       .has_stray_capacitance = may_have_stray_capacitance(specimens.signals(), corrections)}};
}

std::string sources_of(const std::deque<InversionJob>& jobs) {
  std::vector<std::string> sources;
  sources.reserve(jobs.size());
  for (const InversionJob& job : jobs) sources.push_back(job.signals().source);
  return fmt::format("{}", fmt::join(sources, ", "));
}

/// Those errors that the standards tell from zero.
std::string errors_found(const std::vector<fit::Estimate>& estimates) {
  std::vector<std::string> found;
  for (const fit::Estimate& error : estimates)
    if (error.low > 0 || error.high < 0)
      found.push_back(fmt::format("{} by {}{} ({})", error.key, error.value > 0 ? "+" : "",
                                  fit::estimate_text(error, error.value), fit::interval_text(error)));
  if (found.empty()) return "The probe is as drawn, as far as that can tell.";
  return fmt::format("The probe differs from its drawing: {}.", fmt::join(found, ", "));
}

void add_doubts_of(const fit::Standard& standard, std::vector<fit::Doubt>& doubts) {
  const std::string& source = standard.signals->source;
  if (standard.is_unexplained)
    doubts.push_back(
        {fit::Doubt::Kind::poor_standard,
         {},
         fmt::format("no error of the probe explains the residual of {:.1f} % in {}, which widens "
                     "the intervals; check that standard's numbers, its thickness among them",
                     100 * standard.rms_of_peak, source)});
  for (std::size_t i = 0; i < standard.point.size(); ++i)
    if (const std::string& key = standard.model->unknowns()[i].key; fit::is_on_bound(standard.point[i]))
      doubts.push_back({fit::Doubt::Kind::poor_standard,
                        {key},
                        fmt::format("in {}, {} sits on a bound of its range; give that standard's own value, "
                                    "or widen the range",
                                    source, key)});
}

fit::Fit fit_of_notch(const InversionJob& job, const std::vector<double>& probe_errors) {
  for (const CaseFamily& family : job.scenario().families())
    for (const Range& range : family.ranges)
      if (range.meaning.is_of_defect() && !range.meaning.is_defect_place())
        throw InputError("{}: a notch calibrates only if all its sizes are known; give {} too",
                         job.signals().source, range.key);
  fit::FitOptions options = job.default_options(0);
  options.fit_gains = true;
  fit::Fit found = job.fit(0, options, probe_errors).shapes.front().fit;
  for (const fit::Doubt& doubt : found.doubts)
    if (doubt.kind == fit::Doubt::Kind::poor_fit)
      throw InputError("{}: it cannot calibrate, as {}", job.signals().source, doubt.message);
  return found;
}

fit::Doubt coil_doubt(double mismatch) {
  return {
      fit::Doubt::Kind::coil_mismatch,
      {},
      fmt::format("the coil's inductance in air is {:.1f} % {} the model's, which the intervals count; check "
                  "the coil's sizes and leads, or use --calibrate",
                  100 * std::abs(mismatch), mismatch > 0 ? "above" : "below")};
}

}  // namespace

ProbeCalibration::ProbeCalibration(const InversionJob& specimens, const InvertOptions& options,
                                   SharedByModels& shared, const Progress& progress)
    : specimens_(specimens),
      always_fits_probe_(!has_defects(specimens.scenario()) && !options.model_error &&
                         !options.surrogate_database) {
  for (const Calibration& standard : options.calibrations) {
    const Scenario scenario = scenario_of(standard, specimens.scenario());
    (has_defects(scenario) ? notches_ : sound_standards_)
        .emplace_back(scenario, prepared_standard(standard, scenario, specimens.signals(), options, progress),
                      options, shared);
  }
  if (always_fits_probe_ || !sound_standards_.empty()) {
    shared.probe_errors = errors_to_fit(specimens, sound_standards_, options.corrections);
    fit_sound_standards(shared.probe_errors);
  }
  probe_.keeps_model_error = options.model_error.has_value();
  if (!notches_.empty()) fit_notches();
}

void ProbeCalibration::fit_sound_standards(const ProbeErrors& errors) {
  std::vector<fit::Standard> standards;
  standards.reserve(sound_standards_.size());
  for (const InversionJob& job : sound_standards_)
    standards.push_back({job.models(0).front(), &job.signals(), job.default_options(0)});
  probe_ = fit::calibrate_probe(errors.list(), std::move(standards));
  if (!has_sound_standards()) return;
  const double residual = std::ranges::max(probe_.standards, {}, &fit::Standard::rms_of_peak).rms_of_peak;
  if (probe_.smooth_error > worst_standard_misfit || residual > worst_standard_residual ||
      errors.is_beyond_belief(fit::values_of(probe_.estimates)))
    throw InputError(
        "{}: no probe like that of {} reads so over the metal described; check the unit and the file, "
        "and give the standard's own thickness",
        sources_of(sound_standards_), specimens_.scenario().source());
  for (const fit::Standard& standard : probe_.standards) add_doubts_of(standard, doubts_);
  notes_.push_back(fmt::format("Calibrated on {}, with a residual of {:.2g} %. {}",
                               sources_of(sound_standards_), 100 * residual, errors_found(probe_.estimates)));
}

/// The gains are trusted as far as the notches' scans fit, and as far as the notches agree.
void ProbeCalibration::fit_notches() {
  std::vector<fit::Fit> fits;
  fits.reserve(notches_.size());
  for (const InversionJob& job : notches_)
    fits.push_back(fit_of_notch(job, fit::values_of(probe_.estimates)));
  const double count = fits.size(), residual = std::ranges::max(fits, {}, &fit::Fit::rms_of_peak).rms_of_peak;
  gains_.resize(fits.front().gains.size());
  double disagreement = 0;
  for (std::size_t i = 0; i < gains_.size(); ++i) {
    for (const fit::Fit& found : fits) gains_[i] += found.gains[i] / count;
    for (const fit::Fit& found : fits)
      disagreement +=
          std::norm(found.gains[i] / gains_[i] - 1.0) / (std::max(count - 1, 1.0) * gains_.size());
  }
  gain_error_ = std::hypot(residual, std::sqrt(disagreement));
  notes_.push_back(
      fmt::format("Calibrated on the notch in {}, which then fits to {:.2g} % of its peak: gain {:.4g} and "
                  "phase {:.1f}°{}.",
                  sources_of(notches_), 100 * residual, std::abs(gains_[0]), std::arg(gains_[0]) / degree,
                  gains_.size() > 1 ? " for the first channel and frequency" : ""));
}

CaseInversion ProbeCalibration::fit(std::size_t case_index, fit::FitOptions options) const {
  const bool fits_probe = has_sound_standards() ||
                          (always_fits_probe_ && specimens_.signals().cases[case_index].has_bench_errors());
  const double mismatch =
      has_sound_standards() || !notches_.empty() ? 0 : specimens_.coil_mismatch(case_index);
  options.gains = gains_;
  options.is_calibrated = !notches_.empty() && !probe_.keeps_model_error;
  options.gain_error = std::hypot(gain_error_, fits_probe ? 0 : mismatch);
  CaseInversion result = fits_probe ? specimens_.fit_with_probe(case_index, options, probe_)
                                    : specimens_.fit(case_index, options);
  std::vector<fit::Doubt>& doubts = result.shapes.front().fit.doubts;
  doubts.insert(doubts.end(), doubts_.begin(), doubts_.end());
  if (std::abs(mismatch) > notable_coil_mismatch) doubts.push_back(coil_doubt(mismatch));
  return result;
}

}  // namespace foucault
