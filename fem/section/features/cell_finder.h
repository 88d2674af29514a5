#pragma once

#include <optional>

#include "foucault/fem/section/system/assembly.h"

namespace foucault::section {

/// Finds the cell that holds a point, for points within a few boxes. deal.II's search knows neither the bent
/// cells nor those that are smaller than their coordinates' last digit.
class CellFinder {
 public:
  struct Place {
    std::size_t cell = 0;
    Point reference;  ///< In the cell's reference triangle.
  };

  CellFinder(const Discretisation& discrete, std::span<const SectionBox> boxes);

  /// Quickest if the point is near the last. None beyond the mesh.
  std::optional<Place> find(Point point);

 private:
  struct Candidate {
    std::size_t cell;
    CellMap map;
    SectionBox box;
  };

  std::vector<Candidate> candidates_;
  std::size_t last_ = 0;
};

}  // namespace foucault::section
