#include "foucault/fem/core/field_detail.h"

#include <algorithm>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault {

std::vector<double> field_details(const Setup& setup) {
  std::vector<double> details = gaps_of(setup);
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    const double width =
        (piece.kind == ProbePiece::Kind::sensor ? 2 : 1) * piece.outer_radius - piece.inner_radius;
    // A core's flux leaves by its end.
    const double section =
        width + (piece.kind == ProbePiece::Kind::core ? std::min(width, piece.height) : piece.height);
    // A winding acts much as a wire a quarter of the way into its section, unless it is long and thin.
    const auto [along, up, across] = piece.half_sizes();
    details[i++] += std::min(section / 4, std::max(along, across) / 3);
  }
  return details;
}

}  // namespace foucault
