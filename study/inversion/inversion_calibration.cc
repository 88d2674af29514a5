#include "foucault/study/inversion/inversion_calibration.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "foucault/signals/processing/match.h"
#include "foucault/study/inversion/inversion_job.h"
#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault {
namespace {

using KnownNumbers = std::map<std::string, double>;

Meaning meaning_of(const std::string& key, const Scenario& scenario) {
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges)
      if (range.key == key) return range.meaning;
  return {};
}

KnownNumbers with_whole_keys(const KnownNumbers& known, const Scenario& scenario) {
  std::set<std::string> keys;
  for (const CaseFamily& family : scenario.families())
    for (const Range& range : family.ranges) keys.insert(range.key);
  KnownNumbers whole;
  for (const auto& [typed, value] : known) {
    std::vector<std::string> matches;
    for (const std::string& key : keys)
      if (key == typed || key.ends_with('.' + typed)) matches.push_back(key);
    if (matches.size() != 1)
      throw InputError("{}: the calibration's '{}' names {} of its unknowns{}", scenario.source(), typed,
                       matches.empty() ? "none" : "several", suggestion(typed, {keys.begin(), keys.end()}));
    whole[matches[0]] = value;
  }
  if (whole.empty())
    throw InputError("a calibration needs a known number, such as conductivity_s_per_m=17.47e6");
  return whole;
}

fit::Fit fit_of_standard(const InversionJob& job, bool is_notch) {
  fit::FitOptions options = job.default_options();
  options.fit_gains = is_notch;
  fit::Fit found = job.fit(0, options).shapes.front().fit;
  for (const fit::Doubt& doubt : found.doubts)
    if (doubt.kind == "poor-fit")
      throw InputError("{}: it cannot calibrate, as {}", job.signals().source, doubt.message);
  return found;
}

CalibrationResult from_notch(const InversionJob& job, const Scenario& scenario) {
  const fit::Fit found = fit_of_standard(job, true);
  for (const fit::Estimate& estimate : found.estimates)
    if (const Meaning meaning = meaning_of(estimate.key, scenario);
        meaning.is_of_defect() && !meaning.is_defect_place())
      throw InputError("{}: a notch calibrates only if all its sizes are known; give {} too",
                       job.signals().source, estimate.key);
  const Complex first = found.gains.front();
  return {.gains = found.gains,
          .gain_error = found.rms_of_peak,
          .note = fmt::format(
              "Calibrated on the notch in {}, which then fits to {:.2g} % of its peak: gain {:.4g} and phase "
              "{:.1f}°{}.",
              job.signals().source, 100 * found.rms_of_peak, std::abs(first), std::arg(first) / degree,
              found.gains.size() > 1 ? " for the first channel and frequency" : "")};
}

CalibrationResult from_sound_metal(const InversionJob& job, const KnownNumbers& known) {
  const fit::Fit found = fit_of_standard(job, false);
  for (const fit::Doubt& doubt : found.doubts)
    if (doubt.keys.size() == 1 && known.contains(doubt.keys[0]))
      throw InputError("{}: it cannot calibrate, as {}", job.signals().source, doubt.message);
  CalibrationResult result{.note = fmt::format("Calibrated on {}.", job.signals().source)};
  for (const fit::Estimate& read : found.estimates) {
    if (!known.contains(read.key)) continue;
    const double value = known.at(read.key);
    // A real standard reads within some per cent: this much is a slip of unit or of file.
    if (!(read.low > 0 && value > read.value / 2 && value < read.value * 2))
      throw InputError(
          "{}: {} reads {:.4g}, too far from the {:.4g} given to calibrate on; check the unit and the file",
          job.signals().source, read.key, read.value, value);
    result.factors.push_back({read.key, value / read.value, value / read.high, value / read.low});
    result.note += fmt::format(" Its {} of {:.4g} reads {:.4g}, so results are scaled by {:.4f}.", read.key,
                               value, read.value, value / read.value);
  }
  return result;
}

}  // namespace

void CalibrationResult::apply(std::vector<fit::Estimate>& estimates) const {
  for (fit::Estimate& estimate : estimates)
    for (const fit::Estimate& factor : factors) {
      if (factor.key != estimate.key) continue;
      const auto reach = [&](double end, double factor_end) {
        return std::hypot((end - estimate.value) * factor.value,
                          (factor_end - factor.value) * estimate.value);
      };
      const double value = estimate.value * factor.value;
      estimate = {estimate.key, value, value - reach(estimate.low, factor.low),
                  value + reach(estimate.high, factor.high)};
    }
}

CalibrationResult calibrate(const Scenario& scenario, const Signals& signals, InvertOptions options,
                            const Progress& progress) {
  const KnownNumbers known = with_whole_keys(options.calibration.value().known, scenario);
  Signals standard =
      select_readings(options.calibration->signals, signals.frequencies_hz, signals.channels, signals.source);
  const bool is_notch = std::ranges::any_of(
      known, [&](const auto& entry) { return meaning_of(entry.first, scenario).is_of_defect(); });
  options.average_repeats = true;
  const InversionJob job(scenario, std::move(standard), options, progress, is_notch ? known : KnownNumbers{});
  if (job.signals().cases.size() > 1)
    throw InputError("{}: a calibration needs one specimen, but it holds {}", job.signals().source,
                     job.signals().cases.size());
  return is_notch ? from_notch(job, scenario) : from_sound_metal(job, known);
}

}  // namespace foucault
