#include "foucault/learning/selection/validation.h"

#include <set>

#include "examples.h"
#include "foucault/learning/learners/discriminant.h"
#include "foucault/learning/learners/elm.h"
#include "foucault/learning/learners/svm.h"
#include "foucault/learning/selection/calibration.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::learning;
using namespace foucault::testing;

namespace {

std::vector<Method> discriminant_then_svm() {
  return {{"lda", {}, [](const Settings&, Index) { return std::move(Chain().then(Discriminant())); }},
          {"svm", {{"gamma", {0.5, 4}}}, [](const Settings& settings, Index) {
             return std::move(Chain().then(Svm({.gamma = settings.at("gamma")})));
           }}};
}

Choice choice_on(const Examples& examples) {
  FoldFits fits(examples.inputs, examples.targets, grouped_folds(examples.targets, 4, 0));
  return choose_method(discriminant_then_svm(), fits);
}

double validated_accuracy(const Examples& examples) {
  const ValidatedLearner result =
      train_validated(discriminant_then_svm(), examples.inputs, examples.targets, {});
  return accuracy(result.held_out_outputs, examples.targets.select(result.held_out).classes);
}

}  // namespace

TEST_CASE("Folds hold out every row once, and never part of a group") {
  Random random(GENERATE(range(0, 30)));
  Targets targets{.class_count = 3};
  for (std::size_t i = 0, rows = 1 + random.below(60); i < rows; ++i) {
    targets.classes.push_back(static_cast<int>(random.below(3)));
    targets.groups.push_back(static_cast<int>(random.below(12)));
  }
  Indices held_out;
  for (const Split& split : grouped_folds(targets, 5, random.bits())) {
    CHECK(std::ssize(split.training) + std::ssize(split.held_out) == targets.rows());
    const std::vector<int> groups = targets.select(split.training).groups;
    for (const Index row : split.held_out)
      CHECK(std::count(groups.begin(), groups.end(), targets.groups[row]) == 0);
    held_out.insert(held_out.end(), split.held_out.begin(), split.held_out.end());
  }
  std::sort(held_out.begin(), held_out.end());
  CHECK(held_out == all_rows(targets.rows()));
}

TEST_CASE("Random labels per group score near chance, though repeats alone would score high") {
  const Index specimens = GENERATE(30, 120);
  const Matrix centres = normal_matrix(specimens, 6, 21);
  Examples examples{0.01 * normal_matrix(10 * specimens, 6, 22), {.class_count = 3}};
  for (Index i = 0; i < 10 * specimens; ++i) {
    examples.inputs.row(i) += centres.row(i / 10);
    examples.targets.classes.push_back(static_cast<int>(i / 10 % 3));
    examples.targets.groups.push_back(static_cast<int>(i / 10));
  }
  CHECK(validated_accuracy(examples) < 0.55);
  examples.targets.groups.clear();
  CHECK(validated_accuracy(examples) > 0.95);
}

TEST_CASE("The search keeps a simple method that serves, and leaves one that does not") {
  CHECK(choice_on(blobs(100, 23)).trials.size() == 1);
  CHECK(choice_on(xor_clusters(100, 24)).method == 1);
}

TEST_CASE("A choice owes nothing to the hidden fold, though other searches share its learners") {
  const std::size_t hidden = GENERATE(range(0, 5));
  Examples examples = xor_clusters(100, 25);
  examples.inputs += 0.4 * normal_matrix(100, examples.inputs.cols(), 26);
  const std::vector<Split> folds = grouped_folds(examples.targets, 5, 0);
  const auto errors_after_all_searches = [&] {
    FoldFits fits(examples.inputs, examples.targets, folds);
    for (std::size_t other = 0; other < folds.size(); ++other)
      if (other != hidden) choose_method(discriminant_then_svm(), fits, other);
    std::vector<double> errors;
    for (const Trial& trial : choose_method(discriminant_then_svm(), fits, hidden).trials)
      errors.push_back(trial.error);
    return errors;
  };
  const std::vector<double> before = errors_after_all_searches();
  const auto spoil = [&](std::size_t fold) {
    for (const Index row : folds[fold].held_out)
      examples.inputs.row(row) = normal_matrix(1, examples.inputs.cols(), row);
  };
  spoil(hidden);
  CHECK(errors_after_all_searches() == before);
  spoil((hidden + 1) % folds.size());
  CHECK(errors_after_all_searches() != before);
}

TEST_CASE("Shared transforms give what training each chain alone gives") {
  const Examples examples = waves(90, 27);
  const Method method{"kpca", {}, [](const Settings& settings, Index) {
                        Chain chain;
                        chain.then(KernelPca({{.gamma = settings.at("gamma")}, 6}))
                            .then(Whitening({.floor = settings.at("floor")}))
                            .then(Elm({.ridge = settings.at("ridge")}));
                        return chain;
                      }};
  const std::vector<Split> folds = grouped_folds(examples.targets, 3, 0);
  FoldFits fits(examples.inputs, examples.targets, folds);
  Random random(28);
  for (int trial = 0; trial < 40; ++trial) {
    Settings settings;
    for (const char* name : {"gamma", "floor", "ridge"}) settings[name] = random.below(2) == 0 ? 0.1 : 1;
    const std::size_t fold = random.below(folds.size());
    Chain alone = method.build(settings, 60);
    alone.train(select_rows(examples.inputs, folds[fold].training),
                examples.targets.select(folds[fold].training));
    CHECK(largest_difference(fits.outputs(method, settings, fold, std::nullopt),
                             alone.predict(select_rows(examples.inputs, folds[fold].held_out))) < 1e-9);
  }
}

TEST_CASE("A line and its prediction interval match the closed form") {
  // By hand: slope 0.6, intercept 2.2, residual sum of squares 2.4, and t(0.95, 3) = 2.3534.
  const LineFit line = LineFit::through({1, 2, 3, 4, 5}, {2, 4, 5, 4, 5}, 5);
  CHECK(line.at(10) == Approx(8.2));
  CHECK(line.correlation == Approx(std::sqrt(0.6)));
  CHECK(line.half_width(5) == Approx(2.3534 * std::sqrt(0.8 * 1.6)).epsilon(1e-4));
}

TEST_CASE("An error band covers nine in ten of easy and of hard cases") {
  const Matrix clues = normal_matrix(3000, 2, 24);
  const Row errors = normal_matrix(1, 3000, 25).array() * clues.col(1).transpose().array().exp();
  const ErrorBand band = ErrorBand::around(errors, clues);
  for (const double clue : {-1.5, 1.5})
    CHECK(band.half_width(Row{{1, clue}}) == Approx(1.645 * std::exp(clue)).epsilon(0.12));
}

TEST_CASE("Sharpness turns scores into the true probabilities") {
  Random random(26);
  const Matrix scores = normal_matrix(4000, 2, 27);
  std::vector<int> classes;
  for (Index i = 0; i < scores.rows(); ++i)
    classes.push_back(random.uniform() < softmax(2 * scores.row(i))(0, 1));
  CHECK(fit_sharpness(1e3 * scores, classes) == Approx(2e-3).epsilon(0.12));
}
