#pragma once

#include <span>
#include <vector>

#include "foucault/support/dense/products.h"

namespace foucault::section {

/// A complex symmetric matrix as a sum of dense blocks, one for each cell. An unknown that is in no block is
/// held at 0.
struct SymmetricMatrix {
  struct Block {
    std::size_t first_unknown = 0;
    std::size_t first_value = 0;
    std::size_t size = 0;
  };

  /// For each unknown, rising from 0 in steps of 1. The unknowns of one stage are eliminated together.
  std::vector<int> stages;
  std::vector<Block> blocks;
  std::vector<int> unknowns;    ///< Each block's in turn, ascending.
  std::vector<Complex> values;  ///< Each block's lower triangle in turn, by columns.

  [[nodiscard]] int size() const { return static_cast<int>(stages.size()); }
  [[nodiscard]] std::span<const int> unknowns_of(const Block& block) const {
    return std::span(unknowns).subspan(block.first_unknown, block.size);
  }
  /// Returns its values, to be filled.
  std::span<Complex> add_block(std::span<const int> ascending);
};

/// Columns that are zero but for some rows.
struct SparseRows {
  std::vector<int> rows;  ///< Distinct.
  ComplexRows values;
};

/// Throws Error unless `solution` solves the system to a backward error of 1e-10.
void check_residual(const SymmetricMatrix& matrix, const Eigen::VectorXcd& solution,
                    const Eigen::VectorXcd& right_side);

}  // namespace foucault::section
