#pragma once

#include <Eigen/Core>
#include <vector>

#include "foucault/fem/plate/grid/slot_grid.h"
#include "foucault/fem/plate/system/medium.h"

namespace foucault::plate {

/// The weak form ∫ reluctivity curl A · curl v + eddy A · v on one box, with its inside condensed away.
///
/// The box's modes make that cheap. Inner functions share no mass with those on the faces, and the inner
/// field that a face function drives is its curl-curl load over (reluctivity λ + eddy), where λ is the sum of
/// the three squared rates. This holds in a perfect insulator too, so a void needs no false conductivity.
class BoxOperator {
 public:
  BoxOperator(const SlotGrid& grid, const SlotLayout::Box& box);

  /// Adds the condensed matrix with `fill`, less that with `host`, over the grid's unknowns.
  void add_contrast(const Medium& fill, const Medium& host, Eigen::MatrixXcd& contrast) const;

  /// The coefficients of all of SlotGrid::box_functions, given those of the grid's unknowns.
  [[nodiscard]] Eigen::VectorXcd extended(const Medium& medium, const Eigen::VectorXcd& on_faces) const;

 private:
  struct Entry {
    int unknown;
    double curl_curl;
    double mass;
  };
  /// A function's row, with the columns of face functions only.
  struct Row {
    int unknown;  ///< -1 inside the box.
    double squared_rate;
    std::vector<Entry> entries;
  };

  std::vector<Row> rows_;
};

}  // namespace foucault::plate
