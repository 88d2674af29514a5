#pragma once

#include <array>

#include "foucault/learning/core/archive.h"

namespace foucault::inverse {

/// Brings a raster that is far finer than its signals to a coarser one, so that a model's time and size
/// follow the signals' detail and not the scanner's step. Each axis is cut off at a wavenumber of its cosine
/// series. That is orthonormal, so white noise stays white and keeps its size, while the signal gains what
/// averaging would give it.
class RasterThinning {
 public:
  /// It changes nothing.
  RasterThinning() = default;
  /// `series` are examples, one a row, over the positions. Nothing is changed unless those are a regular
  /// raster, of which half can be spared.
  RasterThinning(const std::vector<double>& x_mm, const std::vector<double>& z_mm,
                 const learning::Matrix& series);

  [[nodiscard]] bool empty() const { return axes_[0].size() == 0; }
  [[nodiscard]] learning::Index fine_length() const { return axes_[0].cols() * axes_[1].cols(); }
  [[nodiscard]] learning::Index coarse_length() const { return axes_[0].rows() * axes_[1].rows(); }
  /// One series a row.
  [[nodiscard]] learning::Matrix thinned(learning::Matrix series) const;
  /// The coarse raster's coordinates, from the fine one's.
  [[nodiscard]] std::vector<double> places(const std::vector<double>& fine) const;

  void exchange(const learning::Archive& archive);

 private:
  std::array<learning::Matrix, 2> axes_;  // for x and z, with a row for each coarse place
};

}  // namespace foucault::inverse
