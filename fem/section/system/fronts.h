#pragma once

#include "foucault/fem/section/system/symmetric_matrix.h"

namespace foucault::section {

/// The plan of a multifrontal elimination. A front is a small dense matrix: the sum of some blocks and of
/// what its children leave. Its first unknowns are eliminated there, and the rest goes on to its parent.
class Fronts {
 public:
  static constexpr int none = -1;

  struct Front {
    std::size_t first_unknown = 0;
    int size = 0;
    int pivots = 0;  ///< So many first unknowns are eliminated.
    int parent = none;
    int first_part = none;
  };

  explicit Fronts(const SymmetricMatrix& matrix);

  /// Children come before their parent, and the pivots ascend from front to front.
  [[nodiscard]] const std::vector<Front>& all() const { return fronts_; }
  /// Ascending.
  [[nodiscard]] std::span<const int> unknowns(const Front& front) const {
    return std::span(unknowns_).subspan(front.first_unknown, front.size);
  }
  /// The parts of a front form a list. The matrix's blocks are numbered first, and then the fronts.
  [[nodiscard]] int next_part(int part) const { return next_parts_[part]; }
  /// The front that eliminates an unknown; none if it is held.
  [[nodiscard]] int front_of(int unknown) const { return front_of_[unknown]; }
  [[nodiscard]] int unknown_count() const { return static_cast<int>(front_of_.size()); }

 private:
  std::vector<Front> fronts_;
  std::vector<int> unknowns_;
  std::vector<int> next_parts_;
  std::vector<int> front_of_;
};

}  // namespace foucault::section
