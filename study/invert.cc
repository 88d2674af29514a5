#include "foucault/study/invert.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <mutex>

#include "foucault/inverse/model_file.h"
#include "foucault/study/inversion/inversion_calibration.h"
#include "foucault/study/inversion/inversion_job.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

using Guess = std::map<std::string, double>;
constexpr double notable_coil_mismatch = 0.03;
/// Shapes are told apart when the best has ten times the evidence of the next.
constexpr double decisive_odds = 10;

/// A trained model's answers by the scenario's keys: its plain names, such as x_mm, are the first defect's.
std::vector<Guess> first_guesses(const std::filesystem::path& model_file, const Signals& signals) {
  std::vector<Guess> guesses;
  for (const inverse::Answer& answer : inverse::load_model(model_file).infer(signals)) {
    Guess& guess = guesses.emplace_back();
    for (const auto* numbers : {&answer.sizes_from_peaks, &answer.numbers})
      for (const inverse::Estimate& number : *numbers)
        guess[number.name] = guess["defects.0." + number.name] = number.value;
  }
  return guesses;
}

void add_shape_doubt(std::vector<ShapeFit>& shapes) {
  if (shapes.size() < 2 || shapes[0].fit.support > decisive_odds * shapes[1].fit.support) return;
  shapes[0].fit.doubts.push_back(
      {"similar-shapes",
       {},
       fmt::format("{} fits nearly as well as {}; the intervals hold only for the shape they "
                   "belong to",
                   shapes[1].name, shapes[0].name)});
}

fit::Doubt coil_doubt(double mismatch) {
  return {"coil-mismatch",
          {},
          fmt::format(
              "the coil's inductance in air is {:.1f} % {} the model's, which the intervals count; check the "
              "coil's sizes and leads, or use --calibrate",
              100 * std::abs(mismatch), mismatch > 0 ? "above" : "below")};
}

CaseInversion fit_with_doubts(const InversionJob& job, std::size_t case_index, const fit::FitOptions& options,
                              const CalibrationResult& calibration, double coil_mismatch) {
  CaseInversion result = job.fit(case_index, options);
  for (ShapeFit& shape : result.shapes) calibration.apply(shape.fit.estimates);
  add_shape_doubt(result.shapes);
  if (std::abs(coil_mismatch) > notable_coil_mismatch)
    result.shapes[0].fit.doubts.push_back(coil_doubt(coil_mismatch));
  return result;
}

/// Counts the steps of all fits, from any thread: each candidate's search, and each case's refinement.
class FitSteps {
 public:
  FitSteps(const InversionJob& job, const Progress& progress) : progress_(progress) {
    for (std::size_t i = 0; i < job.signals().cases.size(); ++i)
      total_ += fit::rounds_of_search * job.candidate_count(i) + 1;
    advance(0);
  }

  void advance(std::size_t steps) {
    const std::lock_guard lock(mutex_);
    done_ += steps;
    progress_.advance("fitting", done_, total_);
  }

  /// Counts the steps that failures left out.
  void finish() { advance(total_ - done_); }

 private:
  const Progress& progress_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
};

/// One case's failure must not cost the others' results.
std::vector<CaseInversion> fit_all_cases(const Signals& signals, FitSteps& steps,
                                         const std::function<CaseInversion(std::size_t)>& fit_one) {
  std::vector<CaseInversion> cases(signals.cases.size());
  std::exception_ptr first_failure;
  parallel_for(cases.size(), [&](std::size_t i) {
    try {
      cases[i] = fit_one(i);
    } catch (const Error& fault) {
      cases[i] = {.name = signals.cases[i].name, .failure = fault.what()};
      if (i == 0) first_failure = std::current_exception();
    }
    steps.advance(1);
  });
  steps.finish();
  if (first_failure &&
      std::ranges::all_of(cases, [](const CaseInversion& each) { return each.shapes.empty(); }))
    std::rethrow_exception(first_failure);
  return cases;
}

}  // namespace

Inversion invert(const Scenario& scenario, Signals signals, const InvertOptions& options,
                 const Progress& progress) {
  if (const double error = options.model_error.value_or(0); !(error >= 0 && error <= 0.5))
    throw InputError("the model error is {}; it must be from 0 to 0.5, such as 0.02 for 2 %", error);
  const std::size_t earlier_steps = signals.history.size();
  InversionJob job(scenario, std::move(signals), options, progress);
  Inversion result{scenario, job.signals(), job.default_options().is_change_from_air};
  const std::size_t count = result.signals.cases.size();
  const auto guesses =
      options.start_model ? first_guesses(*options.start_model, result.signals) : std::vector<Guess>(count);
  result.notes.assign(result.signals.history.begin() + earlier_steps, result.signals.history.end());
  if (options.surrogate_database)
    for (std::string& note : job.use_surrogates(*options.surrogate_database))
      result.notes.push_back(std::move(note));

  fit::FitOptions settings = job.default_options();
  const double coil_mismatch = options.calibration ? 0 : job.coil_mismatch();
  const CalibrationResult calibration = options.calibration
                                            ? calibrate(scenario, result.signals, options, progress)
                                            : CalibrationResult{.gain_error = coil_mismatch};
  settings.gains = calibration.gains;
  settings.gain_error = calibration.gain_error;
  if (options.calibration) result.notes.push_back(calibration.note);
  FitSteps steps(job, progress);
  settings.on_searched = [&] { steps.advance(1); };
  result.cases = fit_all_cases(result.signals, steps, [&](std::size_t i) {
    fit::FitOptions own = settings;
    own.start = guesses.at(i);
    return fit_with_doubts(job, i, own, calibration, coil_mismatch);
  });
  return result;
}

}  // namespace foucault
