#include "foucault/learning/transforms/whitening.h"

#include <fmt/core.h>

#include "foucault/learning/core/learner_entry.h"

namespace foucault::learning {
namespace {

/// The eigenpairs of centredᵀ centred, through the smaller of its two Gram matrices.
Eigenpairs scatter_axes(const Matrix& inputs, const Row& mean, Index count) {
  if (inputs.rows() >= inputs.cols())
    return dominant_eigenpairs(
        parallel_sum(block_count(inputs.rows()),
                     [&](std::size_t i) { return column_products(minus_row(row_block(inputs, i), mean)); }),
        count);
  const Matrix centred = minus_row(inputs, mean);
  Eigenpairs pairs = dominant_eigenpairs(row_products(centred), count);
  pairs.vectors = times(pairs.vectors, centred);
  pairs.vectors.rowwise().normalize();
  return pairs;
}

}  // namespace

std::string Whitening::recipe() const {
  return fmt::format("{} {} {}", kind(), options_.components, options_.floor);
}

void Whitening::fit(const Matrix& inputs, const Targets& /*targets*/) {
  mean_ = column_means(inputs);
  Eigenpairs pairs = scatter_axes(inputs, mean_, options_.components);
  if (pairs.values.size() == 0) pairs = {Row::Ones(1), Matrix::Zero(1, inputs.cols())};  // all rows are equal
  const Row variances = pairs.values / static_cast<double>(inputs.rows());
  const double floor = options_.floor * variances[0];
  // A component a hundred times under the floor would leave as a tenth of the others, at the same cost.
  const Index kept =
      std::max<Index>(1, (variances.array() >= 0.01 * std::min(floor, 1e-4 * variances[0])).count());
  axes_ = pairs.vectors.topRows(kept);
  gains_ = std::sqrt(1 + options_.floor) * (variances.head(kept).array() + floor).rsqrt();
}

Matrix Whitening::apply(const MatrixView& inputs) const {
  return map_row_blocks(inputs, axes_.rows(), [&](const MatrixView& block) -> Matrix {
    return times_transposed(minus_row(block, mean_), axes_).array().rowwise() * gains_.array();
  });
}

Row Whitening::residuals(const MatrixView& inputs) const {
  const Matrix centred = minus_row(inputs, mean_);
  return (centred - times(times_transposed(centred, axes_), axes_)).rowwise().norm().transpose();
}

void Whitening::exchange_state(const Archive& archive) {
  archive("mean", mean_);
  archive("axes", axes_);
  archive("gains", gains_);
  archive.require(gains_.size() == axes_.rows());
}

MethodPart Whitening::part(std::vector<double> floors, Index most_inputs) {
  const auto inputs = static_cast<double>(most_inputs > 0 ? most_inputs : Options().components);
  return {{{"whitening", std::move(floors)}, {"inputs", {inputs}}},
          [=](Chain& chain, const Settings& settings, Index) {
            if (most_inputs > 0 || settings.at("whitening") < 1)
              chain.then(Whitening({whole_setting(settings, "inputs"), settings.at("whitening")}));
          }};
}

LearnerEntry Whitening::entry() {
  return {make_blank<Whitening>,
          {{"whitening",
            "Principal components are evened out down to this share of the largest variance; 1 leaves them.",
            1e-12, 1},
           {"inputs", "The most principal components that a learner is given.", 1, 1000}}};
}

}  // namespace foucault::learning
