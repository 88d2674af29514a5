#include "foucault/fem/solid/system/condensation.h"

#include <cblas.h>

#include <numeric>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"
#include "foucault/support/vector_clones.h"

namespace foucault::solid {
namespace {

using Block = Eigen::Ref<Eigen::MatrixXcd>;
using ConstBlock = Eigen::Ref<const Eigen::MatrixXcd>;

const Complex plus_one = 1;
const Complex minus_one = -1;

/// lower = kept · lower - rows · rowsᵀ
void subtract_square(const ConstBlock& rows, Block lower, Complex kept) {
  if (lower.size() > 0)
    cblas_zsyrk(CblasColMajor, CblasLower, CblasNoTrans, rows.rows(), rows.cols(), &minus_one, rows.data(),
                rows.outerStride(), &kept, lower.data(), lower.outerStride());
}

/// sum -= left · right, or left · rightᵀ
void subtract_product(const ConstBlock& left, const ConstBlock& right, CBLAS_TRANSPOSE form, Block sum) {
  if (sum.size() > 0 && left.cols() > 0)
    cblas_zgemm(CblasColMajor, CblasNoTrans, form, sum.rows(), sum.cols(), left.cols(), &minus_one,
                left.data(), left.outerStride(), right.data(), right.outerStride(), &plus_one, sum.data(),
                sum.outerStride());
}

/// rows = rows · L⁻¹, or rows · L⁻ᵀ
void divide_by_lower(Block rows, const ConstBlock& lower, CBLAS_TRANSPOSE form) {
  if (rows.size() > 0)
    cblas_ztrsm(CblasColMajor, CblasRight, CblasLower, form, CblasNonUnit, rows.rows(), rows.cols(),
                &plus_one, lower.data(), lower.outerStride(), rows.data(), rows.outerStride());
}

/// Cholesky's method without conjugation, which LAPACK lacks, on a front's first columns.
void factorise_panel(Block panel) {
  constexpr Eigen::Index narrow = 8;  // below which the BLAS's copying outweighs its kernel
  const Eigen::Index rows = panel.rows(), columns = panel.cols();
  if (columns > narrow) {
    const Eigen::Index first = columns / 2, rest = columns - first;
    factorise_panel(panel.leftCols(first));
    const auto beside = panel.block(first, 0, rest, first);
    subtract_square(beside, panel.block(first, first, rest, rest), 1);
    subtract_product(panel.bottomLeftCorner(rows - columns, first), beside, CblasTrans,
                     panel.bottomRightCorner(rows - columns, rest));
    return factorise_panel(panel.bottomRightCorner(rows - first, rest));
  }
  for (Eigen::Index j = 0; j < columns; ++j) {
    for (Eigen::Index k = 0; k < j; ++k) {
      const Complex factor = -panel(j, k);
      cblas_zaxpy(rows - j, &factor, &panel(j, k), 1, &panel(j, j), 1);
    }
    const Complex root = panel(j, j) == 0.0 ? 1 : std::sqrt(panel(j, j));
    const Complex scale = 1.0 / root;
    cblas_zscal(rows - j, &scale, &panel(j, j), 1);
    panel(j, j) = root;
  }
}

/// A lower triangle on its way into a front.
class Summand {
 public:
  /// `places` are those of its rows in the front, rising.
  Summand(const std::vector<Eigen::MatrixXcd>& variants, std::vector<int> places)
      : variants_(variants), places_(std::move(places)), run_ends_(places_.size()) {
    for (int i = static_cast<int>(places_.size()); i-- > 0;)
      run_ends_[i] =
          i + 1 < std::ssize(places_) && places_[i + 1] == places_[i] + 1 ? run_ends_[i + 1] : i + 1;
  }

  /// Adds to the block that starts on the front's diagonal at `first`.
  FOUCAULT_VECTOR_CLONES void add_to(std::size_t variant, Eigen::MatrixXcd& block, Eigen::Index first) const {
    const Eigen::MatrixXcd& own = variants_[variants_.size() > 1 ? variant : 0];
    for (Eigen::Index column = 0; column < own.cols(); ++column) {
      if (places_[column] < first || places_[column] >= first + block.cols()) continue;
      for (Eigen::Index row = column; row < own.rows(); row = run_ends_[row]) {
        auto* __restrict to =
            reinterpret_cast<double*>(&block(places_[row] - first, places_[column] - first));
        const auto* __restrict from = reinterpret_cast<const double*>(&own(row, column));
        const Eigen::Index count = 2 * (run_ends_[row] - row);
        for (Eigen::Index i = 0; i < count; ++i) to[i] += from[i];
      }
    }
  }

 private:
  const std::vector<Eigen::MatrixXcd>& variants_;
  std::vector<int> places_;
  std::vector<int> run_ends_;  ///< Of the rows that lie side by side in the front too.
};

std::span<const int> border_of(const MergeTree::Node& node) {
  return std::span(node.front).subspan(node.pivots);
}

}  // namespace

Condensation::Condensation(const std::vector<ElementPattern>& elements, Shape shape,
                           const ElementMatrices& matrices, double most_bytes)
    : shape_(shape), tree_(elements, shape.unknowns), panels_(tree_.nodes.size()) {
  check_memory(most_bytes);
  std::vector<std::vector<Eigen::MatrixXcd>> complements(tree_.nodes.size());  // Schur's, on the borders
  std::vector<int> place_of(shape.unknowns);
  for (std::size_t index = 0; index < tree_.nodes.size(); ++index) {
    const MergeTree::Node& node = tree_.nodes[index];
    for (int i = 0; i < std::ssize(node.front); ++i) place_of[node.front[i]] = i;
    std::vector<Summand> summands;
    const auto add = [&](const std::vector<Eigen::MatrixXcd>& variants, std::span<const int> ranks) {
      std::vector<int> places(variants.front().rows());
      std::iota(std::ranges::transform(ranks, places.begin(), [&](int rank) { return place_of[rank]; }).out,
                places.end(), static_cast<int>(node.front.size()));
      summands.emplace_back(variants, std::move(places));
    };
    std::vector<std::vector<Eigen::MatrixXcd>> given;
    given.reserve(node.elements.size() + node.children.size());
    for (const int element : node.elements) {
      std::vector<int> ranks = elements[element].unknowns;
      for (int& each : ranks) each = tree_.rank[each];
      std::vector<int> order(ranks.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](int i) { return ranks[i]; });
      std::ranges::sort(ranks);
      add(given.emplace_back(matrices(element, order)), ranks);
    }
    for (const int child : node.children)
      add(given.emplace_back(std::move(complements[child])), border_of(tree_.nodes[child]));

    const Eigen::Index border = rows_of(node) - node.pivots;
    for (std::size_t variant = 0; variant < (node.varies ? shape.variants : 1); ++variant) {
      Eigen::MatrixXcd& own = panels_[index].emplace_back(Eigen::MatrixXcd::Zero(rows_of(node), node.pivots));
      for (const Summand& summand : summands) summand.add_to(variant, own, 0);
      factorise_panel(own);
      Eigen::MatrixXcd& complement = complements[index].emplace_back(border, border);
      subtract_square(own.bottomRows(border), complement, 0);
      for (const Summand& summand : summands) summand.add_to(variant, complement, node.pivots);
    }
  }
  for (const Eigen::MatrixXcd& lower : complements.back()) {
    Eigen::MatrixXcd& form = forms_.emplace_back(Eigen::MatrixXcd::Zero(shape.loads, shape.loads));
    for (Eigen::Index j = 0; j < lower.cols(); ++j)
      for (Eigen::Index i = j; i < lower.rows(); ++i) form(i, j) = form(j, i) = -lower(i, j);
  }
  forms_.resize(shape.variants, forms_.front());
}

void Condensation::check_memory(double most_bytes) const {
  double held = 0;
  double peak = 0;
  const auto bytes_of = [&](const MergeTree::Node& node, Eigen::Index rows, Eigen::Index columns) {
    return static_cast<double>((node.varies ? shape_.variants : 1) * sizeof(Complex) * rows * columns);
  };
  const auto complement_of = [&](const MergeTree::Node& node) {
    return bytes_of(node, rows_of(node) - node.pivots, rows_of(node) - node.pivots);
  };
  for (const MergeTree::Node& node : tree_.nodes) {
    held += bytes_of(node, rows_of(node), node.pivots) + complement_of(node);
    peak = std::max(peak, held);
    for (const int child : node.children) held -= complement_of(tree_.nodes[child]);
  }
  if (peak > most_bytes)
    throw Error(
        "that needs {} unknowns and about {:.3g} GB, and {:.3g} GB is allowed; loosen the tolerance, or use "
        "fewer threads",
        shape_.unknowns, peak / 1e9, most_bytes / 1e9);
}

Eigen::MatrixXcd Condensation::inverse_form(std::size_t variant, const Eigen::MatrixXcd& loads) const {
  Eigen::MatrixXcd ranked(loads.rows(), loads.cols());
  ranked(Eigen::all, tree_.rank) = loads;
  for (std::size_t index = 0; index < tree_.nodes.size(); ++index) {
    const MergeTree::Node& node = tree_.nodes[index];
    if (node.pivots == 0) continue;
    const std::span<const int> border = border_of(node);
    auto own = ranked.middleCols(node.front.front(), node.pivots);
    divide_by_lower(own, panel(index, variant).topRows(node.pivots), CblasTrans);
    ranked(Eigen::all, border) -=
        times_transposed(own, panel(index, variant).middleRows(node.pivots, std::ssize(border)));
  }
  return times_transposed(ranked, ranked);
}

Eigen::MatrixXcd Condensation::solution(std::size_t variant) const {
  Eigen::MatrixXcd ranked = Eigen::MatrixXcd::Zero(shape_.loads, shape_.unknowns);
  for (std::size_t index = tree_.nodes.size(); index-- > 0;) {
    const MergeTree::Node& node = tree_.nodes[index];
    if (node.pivots == 0) continue;
    const Eigen::MatrixXcd& factor = panel(index, variant);
    const std::span<const int> border = border_of(node);
    auto own = ranked.middleCols(node.front.front(), node.pivots);
    if (node.is_loaded) own = factor.bottomRows(shape_.loads);
    subtract_product(ranked(Eigen::all, border).eval(), factor.middleRows(node.pivots, std::ssize(border)),
                     CblasNoTrans, own);
    divide_by_lower(own, factor.topRows(node.pivots), CblasNoTrans);
  }
  return ranked(Eigen::all, tree_.rank);
}

}  // namespace foucault::solid
