#include "foucault/learning/learners/discriminant.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/support/error.h"

namespace foucault::learning {

void Discriminant::fit(const Matrix& inputs, const Targets& targets) {
  if (!targets.are_classes()) throw InputError("a discriminant gives classes, not numbers");
  Matrix means = Matrix::Zero(targets.class_count, inputs.cols());
  Row counts = Row::Zero(targets.class_count);
  for (Index i = 0; i < inputs.rows(); ++i) {
    means.row(targets.classes[i]) += inputs.row(i);
    ++counts[targets.classes[i]];
  }
  for (Index c = 0; c < means.rows(); ++c) means.row(c) /= std::max(counts[c], 1.0);

  const Matrix scatter = parallel_sum(block_count(inputs.rows()), [&](std::size_t block) {
    Matrix deviations = row_block(inputs, block);
    for (Index i = 0; i < deviations.rows(); ++i)
      deviations.row(i) -= means.row(targets.classes[block * block_rows + i]);
    return column_products(deviations);
  });
  const Matrix covariance = scatter / static_cast<double>(inputs.rows());
  // The second term serves examples without any noise, whose covariance is zero.
  const double ridge =
      options_.shrinkage * covariance.trace() / inputs.cols() + 1e-10 * means.squaredNorm() + 1e-300;
  const auto factor = Cholesky::of((1 - options_.shrinkage) * covariance, ridge);
  if (!factor) throw InputError("the discriminant's covariance is singular; raise the shrinkage");
  weights_ = factor->solve_rows(means);
  thresholds_.resize(means.rows());
  for (Index c = 0; c < means.rows(); ++c)
    thresholds_[c] = counts[c] > 0 ? weights_.row(c).dot(means.row(c)) / 2 : -unseen_class_score;
}

Matrix Discriminant::apply(const MatrixView& inputs) const {
  return minus_row(times_transposed(inputs, weights_), thresholds_);
}

void Discriminant::exchange_state(const Archive& archive) {
  archive("weights", weights_);
  archive("thresholds", thresholds_);
}

LearnerEntry Discriminant::entry() {
  const auto lda = [](const Task&) -> Pipeline {
    const MethodPart part{{{"shrinkage", {0.3, 0.03, 1e-4, 0.8}}},
                          [](Chain& chain, const Settings& settings, Index) {
                            chain.then(Discriminant({settings.at("shrinkage")}));
                          }};
    return {.parts = {part}};
  };
  return {make_blank<Discriminant>,
          {{"shrinkage", "How far the discriminant's covariance is shrunk to a sphere.", 0, 1}},
          {{.name = "lda", .pipeline = lda, .instead_for_numbers = "linear"}}};
}

}  // namespace foucault::learning
