#pragma once

#include <memory>

#include "foucault/fem/nonlinear/system/grid.h"
#include "foucault/fem/nonlinear/system/pattern.h"

namespace foucault::nonlinear {

/// The unknowns of one order on a grid: the coefficients of A, then a voltage for each island of each stage.
/// A field has a row for each, and a last one of zeros for all that the far boundary holds.
class Numbering {
 public:
  Numbering(std::shared_ptr<const Grid> grid, int order);

  [[nodiscard]] const Grid& grid() const { return *grid_; }
  [[nodiscard]] const std::shared_ptr<const Grid>& shared_grid() const { return grid_; }
  [[nodiscard]] int order() const { return order_; }
  [[nodiscard]] int size() const { return first_island_ + grid_->islands(flawed) + grid_->islands(sound); }
  [[nodiscard]] const std::vector<int>& functions() const { return functions_; }
  /// Those of its functions, then its island's in each stage.
  [[nodiscard]] std::span<const int> unknowns(std::size_t cell) const {
    return std::span(unknowns_).subspan(cell * (functions_.size() + 2), functions_.size() + 2);
  }
  [[nodiscard]] int first_island() const { return first_island_; }
  /// Each port's weight on each row of a field.
  [[nodiscard]] const RealRows& weights() const { return weights_; }

  /// 1 for each row whose function has the highest order, else 0.
  [[nodiscard]] const Eigen::VectorXd& is_highest() const { return is_highest_; }

  /// The same field, from a numbering of no higher an order on the same cells.
  [[nodiscard]] RealRows raised(const Numbering& lower, const RealRows& field) const;

 private:
  std::shared_ptr<const Grid> grid_;
  int order_;
  int first_island_ = 0;
  std::vector<int> functions_;
  std::vector<int> unknowns_;
  RealRows weights_;
  Eigen::VectorXd is_highest_;
};

/// A cell whose material has a law, at the points of a quadrature.
struct SteelCell {
  std::size_t cell;
  std::span<const int> unknowns;  ///< Of its functions.
  std::vector<int> places;        ///< Of their pairs in the pattern.
  RealRows bx;
  RealRows by;
  Eigen::VectorXd volumes;
};

/// The lower triangle of a symmetric matrix in the places of a pattern, and again without the zeros.
struct SparseMatrix {
  struct Entry {
    int row;
    double value;
  };

  std::vector<double> values;
  std::vector<Entry> entries;  ///< By columns, with half of the diagonal.
  std::vector<int> column_starts;

  /// sum += this · field, for 1 column or a multiple of 8.
  void add_product(const RealRows& field, RealRows& sum) const;
};

/// The discrete problem of one order, for an A across the section and a test function v:
///
///   ∫ H(curl A) · curl v + σ ∂(A - c)/∂t (v - c') dV = ∫ J v dV,
///
/// where ∂c/∂t is the voltage of an island, and 0 elsewhere.
struct Space {
  /// What differs between the stages.
  struct Medium {
    SparseMatrix stiffness;  ///< Of the linear materials alone.
    SparseMatrix mass;
    std::vector<std::pair<const SteelCell*, const Law*>> steel;
  };

  explicit Space(std::shared_ptr<const Numbering> unknowns);
  Space(const Space&) = delete;

  std::shared_ptr<const Numbering> numbering;
  Pattern pattern;
  std::vector<SteelCell> steel_cells;
  std::vector<Medium> media;  ///< By stage; only the first if there is no defect.
};

}  // namespace foucault::nonlinear
