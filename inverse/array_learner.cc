#include "foucault/inverse/array_learner.h"

#include <numeric>

#include "foucault/inverse/methods.h"
#include "foucault/learning/selection/calibration.h"
#include "foucault/learning/selection/search.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

/// As for scans, a sample of so many rows chooses the settings.
constexpr Index most_rows_for_tuning = 1000;

ArrayLearner fitted_transform(const Matrix& rows, const ArrayTraining& plan) {
  if (plan.method != "kernel-pca" && plan.method != "whitening")
    throw InputError("'{}' is not a transform, and so needs targets", plan.method);
  const learning::MethodPart part =
      plan.method == "kernel-pca"
          ? learning::KernelPca::part({.examples = rows.rows(), .seed = plan.seed})
          : learning::Whitening::part({learning::Whitening::Options().floor}, rows.cols());
  ArrayLearner learner{.method = plan.method, .centre = learning::Row::Zero(rows.cols())};
  for (const learning::Knob& knob : part.knobs) {
    const std::vector<double> given = given_values({.settings = plan.settings}, knob.name);
    if (given.size() > 1)
      throw InputError("{} has {} values, and a transform tries none", knob.name, given.size());
    learner.settings[knob.name] = (given.empty() ? knob.values : given).front();
  }
  part.add(learner.chain, learner.settings, rows.rows());
  learner.chain.train(rows);
  return learner;
}

/// Each row is taken for one series of whole readings, which is only brought to unit size.
std::vector<learning::Method> methods_on_rows(const Matrix& rows, const learning::Targets& targets,
                                              const ArrayTraining& plan) {
  ModelInputs inputs{.frequencies_hz = {0},
                     .channels = {{}},
                     .x_mm = std::vector<double>(rows.cols()),
                     .component = Component::real,
                     .uses_whole_readings = true};
  std::iota(inputs.x_mm.begin(), inputs.x_mm.end(), 0);
  std::vector<learning::Method> methods =
      methods_for({.method = plan.method, .settings = plan.settings}, inputs,
                  {.is_of_classes = targets.are_classes(), .examples = rows.rows()}, plan.seed);
  if (!plan.tunes && methods.size() > 1) throw InputError("the method 'auto' needs tuning; name another");
  return methods;
}

double held_out_sharpness(const learning::Method& method, const learning::Settings& settings,
                          learning::FoldFits& fits) {
  std::vector<Matrix> scores;
  learning::Indices rows;
  for (std::size_t fold = 0; fold < fits.folds().size(); ++fold) {
    scores.push_back(fits.outputs(method, settings, fold, std::nullopt));
    rows.insert(rows.end(), fits.folds()[fold].held_out.begin(), fits.folds()[fold].held_out.end());
  }
  return learning::fit_sharpness(learning::stacked(scores), fits.targets().select(rows).classes);
}

}  // namespace

ArrayLearner train_on_arrays(Matrix rows, const learning::Targets& targets, const ArrayTraining& plan) {
  if (rows.size() == 0) throw InputError("there is nothing to train on");
  if (targets.columns() == 0) return fitted_transform(rows, plan);
  const auto is_a_class = [&](int place) { return place >= 0 && place < targets.class_count; };
  if (targets.rows() != rows.rows() ||
      (!targets.groups.empty() && std::ssize(targets.groups) != rows.rows()) ||
      !std::ranges::all_of(targets.classes, is_a_class))
    throw InputError("each of the {} examples needs a target, and a group if any has one", rows.rows());
  ArrayLearner learner{.centre = learning::column_means(rows)};
  rows.rowwise() -= learner.centre;
  const std::vector<learning::Method> methods = methods_on_rows(rows, targets, plan);
  const learning::Method* method = &methods.front();
  for (const learning::Knob& knob : method->knobs) learner.settings[knob.name] = knob.values.front();
  if (plan.tunes) {
    const learning::Indices chosen =
        learning::random_subset(learning::all_rows(rows.rows()), most_rows_for_tuning, plan.seed);
    const Matrix sample = learning::select_rows(rows, chosen);
    const learning::Targets wanted = targets.select(chosen);
    learning::FoldFits fits(sample, wanted, grouped_folds(wanted, sample.rows() < 300 ? 5 : 3, plan.seed));
    if (fits.folds().size() < 2)
      throw InputError("tuning holds some examples out, and there is only 1 sample or group");
    const learning::Choice choice = choose_method(methods, fits);
    method = &methods[choice.method];
    learner.settings = choice.trials[choice.method].settings;
    if (targets.are_classes()) learner.sharpness = held_out_sharpness(*method, learner.settings, fits);
  }
  learner.method = method->name;
  learner.chain = method->build(learner.settings, rows.rows());
  learner.chain.train(rows, targets);
  // Those of a scan's view say nothing of plain rows.
  for (const char* name : {"baseline", "scaling", "window"}) learner.settings.erase(name);
  return learner;
}

Matrix ArrayLearner::outputs(const learning::MatrixView& rows) const {
  if (rows.cols() != centre.size())
    throw InputError("{} was trained on {} inputs and is given {}", method, centre.size(), rows.cols());
  return learning::map_row_blocks(
      rows, chain.predict(centre - centre).cols(),
      [&](const learning::MatrixView& block) { return chain.predict(learning::minus_row(block, centre)); });
}

Matrix ArrayLearner::probabilities(const learning::MatrixView& rows) const {
  return learning::softmax(sharpness * outputs(rows));
}

void ArrayLearner::exchange(const learning::Archive& archive) {
  archive("method", method);
  archive("settings", settings);
  archive("centre", centre);
  archive("sharpness", sharpness);
  chain.exchange(archive / "chain");
}

}  // namespace foucault::inverse
