#pragma once

#include <span>

#include "foucault/fem/nonlinear/system/lanes.h"
#include "foucault/fem/nonlinear/system/pattern.h"
#include "foucault/support/dense/products.h"

namespace foucault::nonlinear {

/// LDLᵀ of many symmetric matrices with one pattern, real or complex, side by side. Libraries factorise one
/// at a time, which takes five times as long. The memory is kept from one use to the next.
class LaneFactors {
 public:
  /// Sets the matrices to stiffness + rate · mass, with `count` 1 or a multiple of 8. The pattern must last.
  void set_real(const Pattern& pattern, std::span<const double> stiffness, std::span<const double> mass,
                double rate, int count);
  /// Sets them to stiffness + j rate · mass, for one rate or a multiple of 4.
  void set_complex(const Pattern& pattern, std::span<const double> stiffness, std::span<const double> mass,
                   std::span<const double> rates);

  /// The entries of the real matrices from `first` on: as many as one vector holds, for each entry in turn.
  [[nodiscard]] double* entries_from(int first) { return &values_[first * (pattern_->entries() + 1L)]; }

  void factorise();
  /// Each matrix has a column. Where they are complex, all real parts come before the imaginary ones.
  void solve(RealRows& sides);
  /// The size of D in one row of one matrix.
  [[nodiscard]] double pivot(int row, int matrix) const;

 private:
  void reserve(const Pattern& pattern, int count, bool is_complex);

  const Pattern* pattern_ = nullptr;
  int count_ = 0;
  int width_ = 0;
  bool is_complex_ = false;
  LaneBuffer values_;
  LaneBuffer work_;
};

}  // namespace foucault::nonlinear
