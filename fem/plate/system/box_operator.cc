#include "foucault/fem/plate/system/box_operator.h"

namespace foucault::plate {
namespace {

/// The non-zero entries of one row of the one-dimensional matrices between two Spaces.
struct Link {
  int function;
  double mass;       ///< Between like Spaces.
  double stiffness;  ///< The product of derivatives between continuous ones; else the one derivative.
};

/// For each row Space and column Space, the links of each row.
using PieceLinks = std::array<std::array<std::vector<std::vector<Link>>, 2>, 2>;

PieceLinks links_of(const AxisPiece& piece) {
  const Eigen::MatrixXd& derivative = piece.derivative;
  const Eigen::MatrixXd stiffness = derivative.transpose().lazyProduct(derivative);
  PieceLinks links;
  for (const Space row : {continuous, discontinuous}) {
    for (const Space column : {continuous, discontinuous}) {
      links[row][column].resize(piece.count(row));
      for (int i = 0; i < piece.count(row); ++i) {
        for (int j = 0; j < piece.count(column); ++j) {
          const Link link = row != column
                                ? Link{j, 0, row == continuous ? derivative(j, i) : derivative(i, j)}
                            : row == continuous ? Link{j, piece.mass(i, j), stiffness(i, j)}
                                                : Link{j, i == j ? 1.0 : 0.0, 0};
          if (link.mass != 0 || link.stiffness != 0) links[row][column][i].push_back(link);
        }
      }
    }
  }
  return links;
}

/// ∫ curl u · curl v for shape functions of components `first` and `second`.
double curl_product(int first, int second, const std::array<const Link*, 3>& links) {
  if (first != second)
    return -links[first]->stiffness * links[second]->stiffness * links[3 - first - second]->mass;
  const Link& next = *links[(first + 1) % 3];
  const Link& last = *links[(first + 2) % 3];
  return next.stiffness * last.mass + next.mass * last.stiffness;
}

}  // namespace

BoxOperator::BoxOperator(const SlotGrid& grid, const SlotLayout::Box& box) {
  const std::array links{links_of(grid.piece(box, along)), links_of(grid.piece(box, down)),
                         links_of(grid.piece(box, across))};
  const std::vector<Unknown> functions = grid.box_functions(box);
  std::array<std::size_t, 3> component_starts{};
  for (std::size_t i = functions.size(); i-- > 0;) component_starts[functions[i].component] = i;
  for (const Unknown& function : functions) {
    double squared_rate = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const AxisPiece& piece = grid.piece(box, axis);
      const double rate =
          piece.rate(piece.mode_of(space_of(function.component, axis), function.functions[axis]));
      squared_rate += rate * rate;
    }
    rows_.push_back({grid.number(grid.on_axes(box, function)), squared_rate});
  }

  for (std::size_t row = 0; row < functions.size(); ++row) {
    const Unknown& function = functions[row];
    for (int other = 0; other < 3; ++other) {
      const auto links_on = [&](int axis) -> const std::vector<Link>& {
        return links[axis][space_of(function.component, axis)][space_of(other, axis)]
                    [function.functions[axis]];
      };
      const int row_length = grid.piece(box, along).count(space_of(other, along));
      const int row_count = grid.piece(box, down).count(space_of(other, down));
      for (const Link& k : links_on(across)) {
        for (const Link& j : links_on(down)) {
          for (const Link& i : links_on(along)) {
            const int unknown = rows_[component_starts[other] +
                                      (k.function * row_count + j.function) * row_length + i.function]
                                    .unknown;
            if (unknown < 0) continue;
            const Entry entry{unknown, curl_product(function.component, other, {&i, &j, &k}),
                              i.mass * j.mass * k.mass};
            if (entry.curl_curl != 0 || entry.mass != 0) rows_[row].entries.push_back(entry);
          }
        }
      }
    }
  }
}

void BoxOperator::add_contrast(const Medium& fill, const Medium& host, Eigen::MatrixXcd& contrast) const {
  const double reluctivity = fill.reluctivity - host.reluctivity;
  const Complex eddy = fill.eddy - host.eddy;
  for (const auto& [unknown, squared_rate, entries] : rows_) {
    if (unknown >= 0) {
      for (const Entry& entry : entries)
        contrast(entry.unknown, unknown) += reluctivity * entry.curl_curl + eddy * entry.mass;
      continue;
    }
    // The change of reluctivity² / (reluctivity λ + eddy), in a form that cannot cancel at low frequency.
    const Complex change =
        (fill.reluctivity * host.reluctivity * squared_rate * reluctivity +
         fill.reluctivity * fill.reluctivity * host.eddy - host.reluctivity * host.reluctivity * fill.eddy) /
        ((fill.reluctivity * squared_rate + fill.eddy) * (host.reluctivity * squared_rate + host.eddy));
    for (const Entry& column : entries) {
      const Complex factor = change * column.curl_curl;
      for (const Entry& entry : entries) contrast(entry.unknown, column.unknown) -= factor * entry.curl_curl;
    }
  }
}

Eigen::VectorXcd BoxOperator::extended(const Medium& medium, const Eigen::VectorXcd& on_faces) const {
  return Eigen::VectorXcd::NullaryExpr(rows_.size(), [&](Eigen::Index i) {
    const Row& row = rows_[i];
    if (row.unknown >= 0) return on_faces[row.unknown];
    Complex load = 0;
    for (const Entry& entry : row.entries) load -= entry.curl_curl * on_faces[entry.unknown];
    return medium.reluctivity * load / (medium.reluctivity * row.squared_rate + medium.eddy);
  });
}

}  // namespace foucault::plate
