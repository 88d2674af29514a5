#include "foucault/fem/section/system/shape_slopes.h"

#include "foucault/fem/core/gauss.h"
#include "foucault/inspection/shapes/body_outline.h"

namespace foucault::section {
namespace {

/// A named shape has fewer numbers, and gets the exact slopes of a morphed mesh.
constexpr std::size_t fewest_reshapings = 6;

bool only_reshapes(Problem nearby, const Problem& centre, int body) {
  if (nearby.bodies.size() != centre.bodies.size()) return false;
  std::vector<SectionPoint>& polygon = nearby.bodies[body].polygon;
  if (polygon.empty() || polygon.size() != centre.bodies[body].polygon.size()) return false;
  polygon = centre.bodies[body].polygon;
  return nearby == centre;
}

/// The probe's field enters such a mouth at full strength, and Ht is then too small a part of it to be taken
/// from the inside: the slopes would be off by 18 %.
bool is_open_in_iron(const Problem& problem, int body) {
  const auto is_magnetic = [](const Layer& layer) { return layer.material.relative_permeability > 1; };
  return bounding_box(problem.bodies[body]).top <= 0 &&
         std::ranges::any_of(problem.setup.specimen.layers, is_magnetic);
}

/// The side of a cell of the body that lies on one of its polygon's edges.
struct BoundarySide {
  std::size_t cell;
  int side;
  std::size_t edge;
  const Region* outside;
};

std::vector<BoundarySide> boundary_sides(const Discretisation& discrete, int body) {
  const Mesh& mesh = discrete.mesh;
  const std::vector<SectionPoint>& polygon = discrete.problem.bodies[body].polygon;
  const auto edge_at = [&](Point point) {
    std::pair<double, std::size_t> nearest{infinity, 0};
    for (std::size_t i = 0; i < polygon.size(); ++i)
      nearest = std::min(
          nearest,
          {distance_to_segment(point, to_point(polygon[i]), to_point(polygon[(i + 1) % polygon.size()])), i});
    return nearest.second;
  };
  std::vector<BoundarySide> sides;
  for (std::size_t cell = 0; cell < mesh.cells.size(); ++cell) {
    const CoarseMesh::Triangle& parent = mesh.coarse.triangles[mesh.cells[cell].parent];
    for (int k = 0; k < 3 && mesh.coarse.regions[parent.region].body == body; ++k) {
      const Region& outside = mesh.coarse.regions[mesh.coarse.triangles[parent.neighbours[k]].region];
      if (outside.body >= body) continue;  // itself, or a body that covers it
      const Point along = mesh.vector(parent.corners[k], parent.corners[(k + 1) % 3]);
      const std::array<int, 3>& vertices = mesh.cells[cell].vertices;
      for (int side = 0; side < 3; ++side) {
        const Point own = mesh.vector(vertices[side], vertices[(side + 1) % 3]);
        const auto is_on_line = [&](int vertex) {
          return std::abs(cross(along, mesh.vector(parent.corners[k], vertex))) <
                 length(along) * (1e-9 * length(own) + 1e-14 * length(along));
        };
        if (dot(own, along) != 0 && is_on_line(vertices[side]) && is_on_line(vertices[(side + 1) % 3]))
          sides.push_back({cell, side, edge_at(mesh.coarse.corner(parent, k) + along / 2.0), &outside});
      }
    }
  }
  return sides;
}

/// The total field of each basis field, as each side's cell's rows in turn.
ComplexRows total_fields_at(std::span<const BoundarySide> sides, const Discretisation& discrete,
                            const Scene& scene, const FieldBasis& basis, SymmetricSolution& negated) {
  const int size = discrete.space.per_cell();
  ComplexRows total = ComplexRows::Zero(std::ssize(sides) * size, basis.size());
  std::vector<std::size_t> cells;
  for (const BoundarySide& side : sides) {
    auto rows = total.middleRows(std::ssize(cells) * size, size);
    cells.push_back(side.cell);
    for (int i = 0; i < size; ++i) rows.row(i) = -negated.row(discrete.space.dofs(side.cell)[i]);
    // The first vertex's hat is the constant less the other two.
    for (const int vertex : {1, 2}) rows.row(vertex) -= rows.row(0);
  }
  for (const FieldBasis::Cluster& cluster : basis.clusters()) {
    const auto is_member = [&](std::size_t cell) { return std::ranges::binary_search(cluster.cells, cell); };
    if (std::ranges::none_of(cells, is_member)) continue;
    const ComplexRows incident =
        interpolate(discrete, cells, scene.incident(cluster.choice), cluster.fields()).coefficients;
    for (Eigen::Index i = 0; i < std::ssize(cells); ++i)
      if (is_member(cells[i]))
        total.block(i * size, cluster.first_field, size, cluster.fields()) +=
            incident.middleRows(i * size, size);
  }
  return total;
}

/// A sum of squares along one edge: rows of field values, each with a factor and a place from 0 to 1.
class EdgeSum {
 public:
  void add(const Eigen::RowVectorXcd& values, Complex factor, double place) {
    if (factor == 0.0) return;
    const Complex root = std::sqrt(factor);
    for (const Complex value : values) values_.push_back(root * value);
    places_.push_back(place);
  }

  /// Weighted by 1 - place, and by place.
  [[nodiscard]] std::array<ComplexRows, 2> by_ends(Eigen::Index fields) const {
    std::array<ComplexRows, 2> sums{ComplexRows::Zero(fields, fields), ComplexRows::Zero(fields, fields)};
    if (places_.empty()) return sums;
    const ComplexRows rows = ComplexRows::Map(values_.data(), std::ssize(places_), fields);
    const Eigen::ArrayXd places = Eigen::ArrayXd::Map(places_.data(), rows.rows());
    sums[0] = transposed_times(rows, ComplexRows((1 - places).matrix().asDiagonal() * rows));
    sums[1] = transposed_times(rows, ComplexRows(places.matrix().asDiagonal() * rows));
    return sums;
  }

 private:
  std::vector<Complex> values_;
  std::vector<double> places_;
};

/// Integrates Hadamard's formula side by side.
class BoundaryIntegral {
 public:
  BoundaryIntegral(const Discretisation& discrete, SymmetricSolution& negated)
      : discrete_(discrete), negated_(negated), rule_(gauss_rule(discrete.space.order() + 1)) {}

  void add(const BoundarySide& side, const ComplexRows& coefficients, Point from, Point to, EdgeSum& sum) {
    const Mesh::Cell& cell = discrete_.mesh.cells[side.cell];
    const Region& inside = discrete_.mesh.region(cell);
    const Material inner = inside.material(discrete_.problem),
                   outer = side.outside->material(discrete_.problem);
    const double inner_mu = mu0 * inner.relative_permeability, outer_mu = mu0 * outer.relative_permeability;
    const ReferenceTriangle::Samples& basis = samples_of(side);
    const ComplexRows values = times(basis.value, coefficients), d_xi = times(basis.d_xi, coefficients),
                      d_eta = times(basis.d_eta, coefficients);
    const CellMap map(discrete_.problem, discrete_.mesh, cell);
    const Point along = (to - from) / length(to - from), across = Point(0, 1) * along;
    const double own_length =
        length(discrete_.mesh.vector(cell.vertices[side.side], cell.vertices[(side.side + 1) % 3]));
    for (Eigen::Index q = 0; q < values.rows(); ++q) {
      const CellMap::Frame frame = map.at(basis.points[q]);
      const Metric metric(discrete_.problem.setup, frame.position.imag(),
                          is_on_probe_side(discrete_.mesh, cell));
      const auto slope_towards = [&](Point way) -> Eigen::RowVectorXcd {
        return metric.potential * (cross(way, frame.d_eta) / frame.determinant() * d_xi.row(q) +
                                   cross(frame.d_xi, way) / frame.determinant() * d_eta.row(q) +
                                   metric.hoop * way.imag() * values.row(q));
      };
      const double weight = -rule_[q].weight * own_length * metric.volume;
      const double place = fraction_along(frame.position, from, to);
      sum.add(slope_towards(along), weight * (1 / inner_mu - 1 / outer_mu), place);
      sum.add(slope_towards(across), weight * (outer_mu - inner_mu) / (inner_mu * inner_mu), place);
      const Eigen::RowVectorXcd potential = metric.potential * values.row(q);
      const Complex eddy = weight * discrete_.frequency.s;
      sum.add(less_voltage(potential, inside), eddy * inner.conductivity, place);
      sum.add(less_voltage(potential, *side.outside), -eddy * outer.conductivity, place);
    }
  }

 private:
  Eigen::RowVectorXcd less_voltage(const Eigen::RowVectorXcd& potential, const Region& region) {
    if (region.island < 0) return potential;
    return potential + negated_.row(discrete_.space.island_unknown(region.island));
  }

  const ReferenceTriangle::Samples& samples_of(const BoundarySide& side) {
    const ReferenceTriangle& reference = discrete_.space.reference(side.cell);
    const auto [known, is_new] = samples_.try_emplace({reference.reversed, side.side});
    if (!is_new) return known->second;
    const std::array<Point, 4> corners{0, 1, Point(0, 1), 0};
    for (const GaussPoint& point : rule_)
      known->second.points.push_back(corners[side.side] +
                                     point.position * (corners[side.side + 1] - corners[side.side]));
    reference.sample(known->second);
    return known->second;
  }

  const Discretisation& discrete_;
  SymmetricSolution& negated_;
  const std::vector<GaussPoint>& rule_;
  std::map<std::pair<int, int>, ReferenceTriangle::Samples> samples_;
};

}  // namespace

Reshapings::Reshapings(std::vector<Scene>& scenes) {
  if (scenes.size() <= fewest_reshapings) return;
  const Problem centre = scenes.front().problem;
  for (body_ = centre.features; body_ < std::ssize(centre.bodies); ++body_) {
    if (is_open_in_iron(centre, body_)) continue;
    for (std::size_t i = 1; i < scenes.size(); ++i)
      if (only_reshapes(scenes[i].problem, centre, body_))
        polygons_[i] = scenes[i].problem.bodies[body_].polygon;
    if (polygons_.size() >= fewest_reshapings) break;
    polygons_.clear();
  }
  for (auto taken = polygons_.rbegin(); taken != polygons_.rend(); ++taken)
    scenes.erase(scenes.begin() + static_cast<std::ptrdiff_t>(taken->first));
}

const std::vector<SectionPoint>* Reshapings::polygon_of(std::size_t scene) const {
  const auto found = polygons_.find(scene);
  return found == polygons_.end() ? nullptr : &found->second;
}

std::size_t Reshapings::place_of(std::size_t scene) const {
  return scene - std::distance(polygons_.begin(), polygons_.lower_bound(scene));
}

ShapeSlopes::ShapeSlopes(const Discretisation& discrete, const Scene& scene, const FieldBasis& basis,
                         SymmetricSolution& negated, int body)
    : corners_(discrete.problem.bodies[body].polygon) {
  const auto corner = [&](std::size_t i) { return to_point(corners_[i % corners_.size()]); };
  const std::vector<BoundarySide> sides =
      basis.size() > 0 ? boundary_sides(discrete, body) : std::vector<BoundarySide>();
  const ComplexRows total = total_fields_at(sides, discrete, scene, basis, negated);
  const int size = discrete.space.per_cell();
  std::vector<EdgeSum> sums(corners_.size());
  BoundaryIntegral integral(discrete, negated);
  for (Eigen::Index i = 0; const BoundarySide& side : sides)
    integral.add(side, total.middleRows(size * i++, size), corner(side.edge), corner(side.edge + 1),
                 sums[side.edge]);
  const Point outwards(0, signed_area(corners_) > 0 ? -1 : 1);
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    normals_.push_back(outwards * (corner(i + 1) - corner(i)) / length(corner(i + 1) - corner(i)));
    slopes_.push_back(sums[i].by_ends(basis.size()));
  }
}

ComplexRows ShapeSlopes::change(const std::vector<SectionPoint>& moved) const {
  ComplexRows sum = ComplexRows::Zero(slopes_[0][0].rows(), slopes_[0][0].cols());
  for (std::size_t edge = 0; edge < corners_.size(); ++edge)
    for (const std::size_t end : {0, 1}) {
      const std::size_t corner = (edge + end) % corners_.size();
      sum += dot(normals_[edge], to_point(moved[corner]) - to_point(corners_[corner])) * slopes_[edge][end];
    }
  return sum;
}

}  // namespace foucault::section
