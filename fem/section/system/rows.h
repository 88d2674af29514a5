#pragma once

#include <cblas.h>

#include "foucault/support/dense/products.h"

namespace foucault::section {

/// leftᵀ · right, without conjugation.
template <class Rows>
Rows transposed_product(const Rows& left, const Rows& right) {
  return transposed_times(left, right);
}

}  // namespace foucault::section
