#include "foucault/fem/solid/system/condensation.h"

#include <cblas.h>

#include <numeric>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"
#include "foucault/support/heap.h"
#include "foucault/support/stop.h"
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
  Summand(std::vector<Eigen::Map<Eigen::MatrixXcd>> variants, std::vector<int> places)
      : variants_(std::move(variants)), places_(std::move(places)), run_ends_(places_.size()) {
    for (int i = static_cast<int>(places_.size()); i-- > 0;)
      run_ends_[i] =
          i + 1 < std::ssize(places_) && places_[i + 1] == places_[i] + 1 ? run_ends_[i + 1] : i + 1;
  }

  /// Adds to the block that starts on the front's diagonal at `first`.
  FOUCAULT_VECTOR_CLONES void add_to(std::size_t variant, Block block, Eigen::Index first) const {
    const auto& own = variants_[variants_.size() > 1 ? variant : 0];
    for (Eigen::Index column = 0; column < own.cols(); ++column) {
      if (places_[column] < first || places_[column] >= first + block.cols()) continue;
      for (Eigen::Index row = column; row < own.rows(); row = run_ends_[row]) {
        auto* __restrict to =
            reinterpret_cast<double*>(&block(places_[row] - first, places_[column] - first));
        const auto* __restrict from = reinterpret_cast<const double*>(own.col(column).data() + row);
        const Eigen::Index count = 2 * (run_ends_[row] - row);
        for (Eigen::Index i = 0; i < count; ++i) to[i] += from[i];
      }
    }
  }

 private:
  std::vector<Eigen::Map<Eigen::MatrixXcd>> variants_;
  std::vector<int> places_;
  std::vector<int> run_ends_;  ///< Of the rows that lie side by side in the front too.
};

std::span<const int> border_of(const MergeTree::Node& node) {
  return std::span(node.front).subspan(node.pivots);
}

}  // namespace

Condensation::Condensation(const std::vector<ElementPattern>& elements, Shape shape,
                           const ElementMatrices& matrices, Storage& storage, double most_bytes)
    : shape_(shape), tree_(elements, shape.unknowns), storage_(storage), offsets_(tree_.nodes.size()) {
  lay_out(most_bytes);
  std::vector<int> place_of(shape.unknowns);
  for (std::size_t index = 0; index < tree_.nodes.size(); ++index) {
    stop_if_asked();
    const MergeTree::Node& node = tree_.nodes[index];
    for (int i = 0; i < std::ssize(node.front); ++i) place_of[node.front[i]] = i;
    std::vector<Summand> summands;
    const auto add = [&](std::vector<Eigen::Map<Eigen::MatrixXcd>> variants, std::span<const int> ranks) {
      std::vector<int> places(variants.front().rows());
      std::iota(std::ranges::transform(ranks, places.begin(), [&](int rank) { return place_of[rank]; }).out,
                places.end(), static_cast<int>(node.front.size()));
      summands.emplace_back(std::move(variants), std::move(places));
    };
    std::vector<std::vector<Eigen::MatrixXcd>> given;
    for (const int element : node.elements) {
      std::vector<int> ranks = elements[element].unknowns;
      for (int& each : ranks) each = tree_.rank[each];
      std::vector<int> order(ranks.size());
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](int i) { return ranks[i]; });
      std::ranges::sort(ranks);
      std::vector<Eigen::Map<Eigen::MatrixXcd>> variants;
      for (Eigen::MatrixXcd& own : given.emplace_back(matrices(element, order)))
        variants.emplace_back(own.data(), own.rows(), own.cols());
      add(std::move(variants), ranks);
    }
    for (const int child : node.children) {
      std::vector<Eigen::Map<Eigen::MatrixXcd>> variants;
      for (Eigen::Index variant = 0; variant < variants_of(tree_.nodes[child]); ++variant)
        variants.push_back(complement(child, variant));
      add(std::move(variants), border_of(tree_.nodes[child]));
    }

    for (Eigen::Index variant = 0; variant < variants_of(node); ++variant) {
      auto own = panel(index, variant), on_border = complement(index, variant);
      own.setZero();
      for (const Summand& summand : summands) summand.add_to(variant, own, 0);
      factorise_panel(own);
      subtract_square(own.bottomRows(on_border.rows()), on_border, 0);
      for (const Summand& summand : summands) summand.add_to(variant, on_border, node.pivots);
    }
  }
  for (std::size_t variant = 0; variant < shape.variants; ++variant) {
    const auto lower = complement(tree_.nodes.size() - 1, variant);
    Eigen::MatrixXcd& form = forms_.emplace_back(Eigen::MatrixXcd::Zero(shape.loads, shape.loads));
    for (Eigen::Index j = 0; j < lower.cols(); ++j)
      for (Eigen::Index i = j; i < lower.rows(); ++i) form(i, j) = form(j, i) = -lower(i, j);
  }
}

Eigen::Map<Eigen::MatrixXcd> Condensation::panel(std::size_t node, std::size_t variant) const {
  const MergeTree::Node& own = tree_.nodes[node];
  const Eigen::Index before = own.varies ? variant * rows_of(own) * own.pivots : 0;
  return {storage_.panels.data() + offsets_[node].panels + before, rows_of(own), own.pivots};
}

Eigen::Map<Eigen::MatrixXcd> Condensation::complement(std::size_t node, std::size_t variant) const {
  const MergeTree::Node& own = tree_.nodes[node];
  const Eigen::Index border = rows_of(own) - own.pivots;
  const Eigen::Index before = own.varies ? variant * border * border : 0;
  return {storage_.complements[offsets_[node].stack].data() + offsets_[node].complements + before, border,
          border};
}

void Condensation::lay_out(double most_bytes) {
  for (std::size_t index = tree_.nodes.size(); index-- > 0;)
    for (const int child : tree_.nodes[index].children) offsets_[child].stack = 1 - offsets_[index].stack;
  Eigen::Index panels = 0;
  std::array<Eigen::Index, 2> tops{}, highest{};
  for (std::size_t index = 0; index < tree_.nodes.size(); ++index) {
    const MergeTree::Node& node = tree_.nodes[index];
    Offsets& own = offsets_[index];
    const Eigen::Index border = rows_of(node) - node.pivots;
    own.panels = std::exchange(panels, panels + variants_of(node) * rows_of(node) * node.pivots);
    own.complements = std::exchange(tops[own.stack], tops[own.stack] + variants_of(node) * border * border);
    highest[own.stack] = std::max(highest[own.stack], tops[own.stack]);
    if (!node.children.empty()) tops[1 - own.stack] = offsets_[node.children.front()].complements;
  }
  const auto peak = static_cast<double>(sizeof(Complex) * (panels + highest[0] + highest[1]));
  if (peak > most_bytes)
    throw Error(
        "that needs {} unknowns and about {:.3g} GB, and {:.3g} GB is allowed; loosen the tolerance, or use "
        "fewer threads",
        shape_.unknowns, peak / 1e9, most_bytes / 1e9);
  const auto make_room = [](Eigen::VectorXcd& room, Eigen::Index size) {
    if (size <= room.size()) return;
    room.conservativeResize(size);
    prefer_huge_pages(room.data(), sizeof(Complex) * size);
  };
  make_room(storage_.panels, panels);
  for (const int stack : {0, 1}) make_room(storage_.complements[stack], highest[stack]);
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
    const auto factor = panel(index, variant);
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
