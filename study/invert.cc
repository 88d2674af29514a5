#include "foucault/study/invert.h"

#include <algorithm>
#include <exception>
#include <iterator>
#include <mutex>

#include "foucault/inverse/model_file.h"
#include "foucault/study/inversion/first_guess.h"
#include "foucault/study/inversion/inversion_calibration.h"
#include "foucault/study/inversion/inversion_signals.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault {
namespace {

/// Shapes are told apart when the best has ten times the evidence of the next.
constexpr double decisive_odds = 10;

void check_request(const Scenario& scenario, const InvertOptions& options) {
  if (const double error = options.model_error.value_or(0); !(error >= 0 && error <= 0.5))
    throw InputError("the model error is {}; it must be from 0 to 0.5, such as 0.02 for 2 %", error);
  const auto is_known = [&](const CaseFamily& family) {
    const auto is_named = [](Freedom freedom) { return freedom == Freedom::none; };
    return family.ranges.empty() && std::ranges::all_of(scenario.draw(family.first).freedoms, is_named);
  };
  if (std::ranges::all_of(scenario.families(), is_known))
    throw InputError(
        "{}: there are no unknowns to fit; write each as a range, such as depth_mm = {{ min = 1, max = 10 }}",
        scenario.source());
}

void add_shape_doubt(std::span<ShapeFit> shapes) {
  if (shapes.size() < 2 || shapes[0].fit.support > decisive_odds * shapes[1].fit.support) return;
  shapes[0].fit.doubts.push_back(
      {fit::Doubt::Kind::similar_shapes,
       {},
       fmt::format("{} fits nearly as well as {}; the intervals hold only for the shape they "
                   "belong to",
                   shapes[1].name, shapes[0].name)});
}

/// What the best fit of a defect left. A lesser candidate's residual may hold the true signal.
std::vector<Complex> wobble_in(const CaseInversion& fitted) {
  const auto best = std::ranges::find_if(
      fitted.shapes, [](const ShapeFit& shape) { return !shape.inspection.defects.empty(); });
  return best == fitted.shapes.end() ? std::vector<Complex>() : best->fit.wobble;
}

/// Counts the steps of all fits, from any thread: each candidate's search, and each case's refinement.
class FitSteps {
 public:
  FitSteps(const InversionJob& job, const Progress& progress) : progress_(progress) {
    for (std::size_t i = 0; i < job.signals().cases.size(); ++i)
      total_ += fit::rounds_of_search * job.models(i).size() + 1;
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
  check_request(scenario, options);
  const std::size_t earlier_steps = signals.history.size();
  signals = readings_to_fit(scenario, signals, options, progress);
  SharedByModels shared;
  InversionJob job(scenario, prepare_for_fit(scenario, std::move(signals), options, progress), options,
                   shared);
  Inversion result{scenario, job.signals()};
  std::vector<inverse::Answer> answers;
  if (options.start_model) answers = inverse::load_model(*options.start_model).infer(result.signals);
  result.notes.assign(result.signals.history.begin() + earlier_steps, result.signals.history.end());

  const ProbeCalibration calibration(job, options, shared, progress);
  if (options.surrogate_database && calibration.has_sound_standards())
    result.notes.emplace_back("The solver was used, as a surrogate knows only the probe as drawn.");
  else if (options.surrogate_database)
    std::ranges::copy(job.use_surrogates(*options.surrogate_database), std::back_inserter(result.notes));
  std::ranges::copy(calibration.notes(), std::back_inserter(result.notes));

  FitSteps steps(job, progress);
  result.cases = fit_all_cases(result.signals, steps, [&](std::size_t i) {
    fit::FitOptions settings = job.default_options(i);
    settings.on_searched = [&] { steps.advance(1); };
    if (options.start_model) settings.start = first_guess(answers.at(i), job.models(i));
    CaseInversion fitted = calibration.fit(i, settings);
    settings.wobble = wobble_in(fitted);
    settings.on_searched = [] {};
    if (!settings.wobble.empty()) fitted = calibration.fit(i, settings);
    // Free outlines and named shapes are ranked apart.
    const auto others = std::ranges::find_if(fitted.shapes, [&](const ShapeFit& shape) {
      return shape.outline.has_value() != fitted.shapes.front().outline.has_value();
    });
    add_shape_doubt({fitted.shapes.begin(), others});
    add_shape_doubt({others, fitted.shapes.end()});
    return fitted;
  });
  return result;
}

}  // namespace foucault
