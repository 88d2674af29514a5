#include "foucault/learning/learners/elm.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"
#include "foucault/support/random.h"

namespace foucault::learning {

void Elm::fit(const Matrix& inputs, const Targets& targets) {
  Random random(options_.seed);
  const double variance = total_variance(inputs);
  const double spread = options_.gain / std::sqrt(variance > 0 ? variance : 1);
  input_weights_.resize(options_.units, inputs.cols());
  thresholds_.resize(options_.units);
  for (Index unit = 0; unit < options_.units; ++unit) {
    for (double& weight : input_weights_.row(unit)) weight = spread * random.normal();
    // Each unit turns near an example, so that none is saturated over all of them.
    thresholds_[unit] =
        input_weights_.row(unit).dot(inputs.row(random.below(inputs.rows()))) + 0.5 * random.normal();
  }
  const Index size = (options_.units > 0 ? options_.units : inputs.cols()) + 1;
  feature_products_ = Matrix::Zero(size, size);
  target_products_.resize(0, size);
  update(inputs, targets);
}

void Elm::update(const Matrix& inputs, const Targets& targets) {
  const Matrix wanted = targets.as_matrix();
  const Index size = feature_products_.rows();
  if (inputs.cols() != input_count() || wanted.rows() != inputs.rows() ||
      wanted.cols() < target_products_.rows())
    throw InputError("the new examples do not have the inputs and targets that the ELM was trained on");
  const Matrix products = parallel_sum(block_count(inputs.rows()), [&](std::size_t block) {
    const Matrix hidden = features(row_block(inputs, block));
    Matrix both(size + wanted.cols(), size);
    both.topRows(size) = column_products(hidden);
    both.bottomRows(wanted.cols()) = transposed_times(row_block(wanted, block), hidden);
    return both;
  });
  feature_products_ += products.topRows(size);
  // A new class was 0 in all earlier examples.
  Matrix sums = products.bottomRows(wanted.cols());
  sums.topRows(target_products_.rows()) += target_products_;
  target_products_ = sums;
  const auto factor =
      Cholesky::of(feature_products_, std::max(options_.ridge, 1e-15 * feature_products_.trace()));
  if (!factor)
    throw InputError("the ELM's equations are singular with a ridge of {:g}; raise it", options_.ridge);
  output_weights_ = factor->solve_rows(target_products_);
}

Matrix Elm::features(const MatrixView& inputs) const {
  Matrix hidden = inputs;
  if (thresholds_.size() > 0) {
    hidden = minus_row(times_transposed(inputs, input_weights_), thresholds_);
    apply_sigmoid(hidden);
  }
  Matrix with_constant = Matrix::Ones(hidden.rows(), hidden.cols() + 1);
  with_constant.leftCols(hidden.cols()) = hidden;
  return with_constant;
}

Matrix Elm::apply(const MatrixView& inputs) const {
  return map_row_blocks(inputs, output_weights_.rows(), [&](const MatrixView& block) {
    return times_transposed(features(block), output_weights_);
  });
}

void Elm::exchange_state(const Archive& archive) {
  archive("ridge", options_.ridge);
  archive("input_weights", input_weights_);
  archive("thresholds", thresholds_);
  archive("feature_products", feature_products_);
  archive("target_products", target_products_);
  archive("output_weights", output_weights_);
  const Index size = (thresholds_.size() > 0 ? thresholds_.size() : input_count()) + 1;
  archive.require(feature_products_.rows() == size && feature_products_.cols() == size &&
                  target_products_.cols() == size);
}

namespace {

MethodPart elm_part(const Task& task) {
  return {{{"ridge", {3e-2, 1e-3, 1e-5, 1e-7, 1}},
           {"unit_gain", {0.5, 1.2, 3}},
           {"units", {task.is_of_classes || task.examples < 1000 ? 200.0 : 600.0}}},
          [seed = task.seed](Chain& chain, const Settings& settings, Index) {
            chain.then(Elm(
                {whole_setting(settings, "units"), settings.at("unit_gain"), settings.at("ridge"), seed}));
          }};
}

Pipeline ridge_regression(const Task& /*task*/) {
  const MethodPart part{{{"ridge", {1e-3, 1e-1, 1e-5, 1e-7}}},
                        [](Chain& chain, const Settings& settings, Index) {
                          chain.then(Elm({.units = 0, .ridge = settings.at("ridge")}));
                        }};
  return {.parts = {part}};
}

Pipeline plain_elm(const Task& task) { return {.parts = {Whitening::part({1, 1e-2, 1e-4}), elm_part(task)}}; }

Pipeline kernel_pca_elm(const Task& task) {
  std::vector<double> floors{1e-1, 1e-3, 1e-6};
  // On a few scans, an ELM would learn the noise that strong whitening brings out of the minor components.
  if (task.is_small() && task.is_of_classes && !task.has_given_components) floors.resize(1);
  return {.parts = {KernelPca::part(task), Whitening::part(floors), elm_part(task)}};
}

}  // namespace

LearnerEntry Elm::entry() {
  return {make_blank<Elm>,
          {{"units", "The ELM's hidden units.", 1, 4000},
           positive_setting("unit_gain", "The spread of what an ELM unit receives."),
           positive_setting("ridge", "The regularisation of the ELM and of the linear regression.")},
          {{.name = "linear", .pipeline = ridge_regression, .instead_for_classes = "lda"},
           {"elm", plain_elm},
           {"kpca-elm", kernel_pca_elm}}};
}

}  // namespace foucault::learning
