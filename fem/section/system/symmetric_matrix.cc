#include "foucault/fem/section/system/symmetric_matrix.h"

#include "foucault/fem/section/system/product_sum.h"
#include "foucault/support/error.h"
#include "foucault/support/vector_clones.h"

namespace foucault::section {
namespace {

/// product += block · vector, and the block's diagonal is added to `diagonal`.
FOUCAULT_VECTOR_CLONES void add_block_product(std::span<const int> unknowns, const Complex* values,
                                              const Complex* vector, Complex* product, Complex* diagonal) {
  const Complex* column = values;
  for (std::size_t j = 0; j < unknowns.size(); column += unknowns.size() - j++) {
    const Complex own = vector[unknowns[j]];
    diagonal[unknowns[j]] += column[0];
    ProductSum sum;
    sum.add(column[0], own);
    for (std::size_t i = j + 1; i < unknowns.size(); ++i) {
      sum.add(column[i - j], vector[unknowns[i]]);
      add_product(column[i - j], own, product[unknowns[i]]);
    }
    product[unknowns[j]] += sum.value();
  }
}

}  // namespace

std::span<Complex> SymmetricMatrix::add_block(std::span<const int> ascending) {
  const std::size_t first_value = values.size();
  if (!ascending.empty()) blocks.push_back({unknowns.size(), first_value, ascending.size()});
  unknowns.insert(unknowns.end(), ascending.begin(), ascending.end());
  values.resize(first_value + ascending.size() * (ascending.size() + 1) / 2);
  return std::span(values).subspan(first_value);
}

void check_residual(const SymmetricMatrix& matrix, const Eigen::VectorXcd& solution,
                    const Eigen::VectorXcd& right_side) {
  Eigen::VectorXcd residual = -right_side;
  Eigen::VectorXcd diagonal = Eigen::VectorXcd::Zero(matrix.size());
  for (const SymmetricMatrix::Block& block : matrix.blocks)
    add_block_product(matrix.unknowns_of(block), &matrix.values[block.first_value], solution.data(),
                      residual.data(), diagonal.data());
  double missed = 0;
  double scale = 0;
  for (int i = 0; i < matrix.size(); ++i) {
    // Scaled by the diagonal, so that air and iron, and cells of every shape, count alike.
    const double weight = std::abs(diagonal[i].real()) + std::abs(diagonal[i].imag());
    if (weight == 0) continue;
    missed += std::norm(residual[i]) / weight;
    scale += std::norm(solution[i]) * weight + std::norm(right_side[i]) / weight;
  }
  if (!(missed <= 1e-20 * scale))
    throw Error("a linear solve left a relative residual of {:.1e}, above 1e-10", std::sqrt(missed / scale));
}

}  // namespace foucault::section
