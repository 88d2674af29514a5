#include "foucault/fem/solid/system/incident.h"

#include "foucault/support/dense/products.h"

namespace foucault::solid {
namespace {

/// Lagrange interpolation between Chebyshev points, panel by panel.
class Panels {
 public:
  Panels(std::vector<double> ends, int points_per_panel)
      : ends_(std::move(ends)), per_panel_(points_per_panel) {
    for (std::size_t panel = 0; panel + 1 < ends_.size(); ++panel)
      for (int i = panel == 0 ? 0 : 1; i < per_panel_; ++i)
        points.push_back(std::lerp(ends_[panel], ends_[panel + 1],
                                   per_panel_ == 1 ? 0.5 : (1 - std::cos(pi * i / (per_panel_ - 1))) / 2));
  }

  /// Over (place, point).
  [[nodiscard]] Eigen::MatrixXd weights(const Eigen::VectorXd& places) const {
    Eigen::MatrixXd all = Eigen::MatrixXd::Zero(places.size(), std::ssize(points));
    for (Eigen::Index row = 0; row < places.size(); ++row) {
      const auto panel =
          std::upper_bound(ends_.begin() + 1, ends_.end() - 1, places[row]) - ends_.begin() - 1;
      const Eigen::Index first = panel * (per_panel_ - 1);
      auto own = all.row(row).segment(first, per_panel_);
      for (int i = 0; i < per_panel_; ++i)
        own[i] = (i % 2 == 0 ? 1 : -1) * (i == 0 || i == per_panel_ - 1 ? 0.5 : 1) /
                 (places[row] - points[first + i] + 1e-100);
      own /= own.sum();
    }
    return all;
  }

  std::vector<double> points;

 private:
  std::vector<double> ends_;
  int per_panel_;
};

/// The depths within one layer at which the field is tabulated.
Panels depth_panels(const Scene& scene, const DepthRange& range) {
  constexpr int points_per_panel = 7;  // good to 1e-4 over the lengths below
  constexpr double skins_followed = 15;
  const double skin =
      scene.setup.specimen.material_at((range.top + range.bottom) / 2).skin_depth(scene.frequency.highest_hz);
  std::vector<double> ends{range.top};
  while (ends.back() < range.bottom) {
    const double passed = ends.back() - range.top;
    const double width = std::min(passed < skins_followed * skin ? 3 * skin : 2 * passed,
                                  scene.probe_detail + std::max(ends.back(), 0.0));
    ends.push_back(ends.back() + 1.2 * width > range.bottom ? range.bottom : ends.back() + width);
  }
  return {ends, points_per_panel};
}

class PrismInterpolator {
 public:
  PrismInterpolator(const Space& space, const Scene& scene, IncidentField& field,
                    std::span<const Source> sources)
      : space_(space),
        scene_(scene),
        field_(field),
        sources_(sources),
        first_part_(scene.girth() > 0 ? 1 : 0) {}

  void run(const Prism& prism, const PrismMap& map, const Panels& depths, Eigen::MatrixXcd& fields) {
    const PlanElements::Interpolation& rule = space_.plan.interpolation;
    const Eigen::Index samples = rule.shape.rows();
    // A leaning column is tabulated at several places along its lean.
    constexpr int leaning_stations = 6;
    bool leans = false;
    for (Eigen::Index sample = 0; sample < samples; ++sample) {
      const Eigen::Vector3d lean = map.position(sample, 1) - map.position(sample, 0);
      leans = leans || std::hypot(lean[0], first_part_ == 0 ? lean[1] : 0) > 1e-6 * scene_.probe_detail;
    }
    const Panels stations({0, 1}, leans ? leaning_stations : 1);
    tabulate(map, stations, depths);

    const Eigen::Index columns = std::ssize(sources_);
    const DepthBasis& basis = space_.bases[prism.slab];
    const std::array counts{prism.unknowns[lateral].rows(), prism.unknowns[lateral].rows(),
                            prism.unknowns[upright].rows()};
    std::array<ComplexRows, 3>
        covariant;  // along the cell's two directions and ζ, over (sample, function of depth, column)
    for (int way = 0; way < 3; ++way) covariant[way].resize(samples, counts[way] * columns);
    const Eigen::MatrixXd along_lean = stations.weights(basis.nodes);
    Eigen::VectorXd passed(basis.nodes.size());
    Eigen::MatrixXd tangents(basis.nodes.size(), 9);
    Eigen::MatrixXd to_table(basis.nodes.size(), stations.points.size() * depths.points.size());
    Eigen::MatrixXd functionals(counts[0] + counts[1] + counts[2], basis.nodes.size());
    ComplexRows sum(functionals.rows(), columns);
    for (Eigen::Index sample = 0; sample < samples; ++sample) {
      for (Eigen::Index node = 0; node < basis.nodes.size(); ++node) {
        passed[node] = map.position(sample, basis.nodes[node])[2];
        tangents.row(node) = map.jacobian(sample, basis.nodes[node]).reshaped().transpose();
      }
      const Eigen::MatrixXd in_depth = depths.weights(passed);
      for (Eigen::Index station = 0; station < along_lean.cols(); ++station)
        to_table.middleCols(station * in_depth.cols(), in_depth.cols()) =
            along_lean.col(station).asDiagonal() * in_depth;
      for (int part = first_part_; part < 2; ++part) {
        for (int way = 0; way < 3; ++way)
          functionals.middleRows(way * counts[0], counts[way]) =
              (way < 2 ? basis.to_continuous : basis.to_discontinuous).topRows(counts[way]) *
              tangents.col(3 * way + part).asDiagonal();
        multiply(times(functionals, to_table),
                 table_[part].middleRows(sample * to_table.cols(), to_table.cols()), sum,
                 part > first_part_ ? 1 : 0);
      }
      for (int way = 0; way < 3; ++way)
        covariant[way].row(sample) =
            sum.middleRows(way * counts[0], counts[way]).reshaped<Eigen::RowMajor>().transpose();
    }
    const PlanElements::Cell& cell = space_.plan.cells[prism.cell];
    store(times(rule.edges_from_a, covariant[0]) + times(rule.edges_from_b, covariant[1]), cell.edge_signs,
          prism.unknowns[lateral], fields);
    store(times(rule.nodes, covariant[2]), cell.node_signs, prism.unknowns[upright], fields);
  }

 private:
  void tabulate(const PrismMap& map, const Panels& stations, const Panels& depths) {
    std::vector<Point> places;
    for (Eigen::Index sample = 0; sample < space_.plan.interpolation.shape.rows(); ++sample)
      for (const double zeta : stations.points)
        places.emplace_back(map.position(sample, zeta)[0], map.position(sample, zeta)[1]);
    const std::size_t count = places.size() * depths.points.size();
    std::array<Eigen::MatrixXcd, 2> values;
    for (int part = 0; part < 2; ++part)
      values[part].resize(part < first_part_ ? 0 : count, std::ssize(sources_));
    std::vector<SurfacePoint> offsets(places.size());
    for (Eigen::Index column = 0; column < std::ssize(sources_); ++column) {
      const Source& source = sources_[column];
      for (std::size_t i = 0; i < places.size(); ++i)
        offsets[i] = {places[i].real() - source.place.x, places[i].imag() - source.place.z};
      const auto into = [&](int part) {
        return std::span(values[part].col(column).data(), values[part].rows());
      };
      field_.evaluate(source.channel, offsets, depths.points, {into(0), into(1)});
    }
    for (int part = first_part_; part < 2; ++part) table_[part] = values[part];
  }

  void store(const ComplexRows& coefficients, const Eigen::VectorXd& signs, const Eigen::MatrixXi& unknowns,
             Eigen::MatrixXcd& fields) const {
    for (Eigen::Index k = 0; k < unknowns.cols(); ++k)
      for (Eigen::Index i = 0; i < unknowns.rows() && unknowns(i, k) >= 0; ++i)
        for (Eigen::Index column = 0; column < fields.cols(); ++column)
          fields(unknowns(i, k), column) =
              signs[k] * sources_[column].scale * coefficients(k, i * fields.cols() + column);
  }

  const Space& space_;
  const Scene& scene_;
  IncidentField& field_;
  std::span<const Source> sources_;
  int first_part_;                    ///< In a tube the field has no part along x.
  std::array<ComplexRows, 2> table_;  ///< Along x and z, over (sample, station, depth) and the sources.
};

}  // namespace

Eigen::MatrixXcd interpolate(const Space& space, const Stack& stack, const LevelSurfaces& levels,
                             const std::function<bool(const Prism&)>& is_chosen, IncidentField& field,
                             std::span<const Source> sources) {
  std::map<double, std::pair<DepthRange, std::vector<const Prism*>>> by_layer;
  for (const Prism& prism : space.prisms) {
    if (!is_chosen(prism)) continue;
    auto& [range, prisms] = by_layer[stack.slabs()[prism.slab].layer.top];
    range.enclose({levels[prism.cell][prism.slab].col(2).minCoeff(),
                   levels[prism.cell][prism.slab + 1].col(2).maxCoeff()});
    prisms.push_back(&prism);
  }
  Eigen::MatrixXcd fields = Eigen::MatrixXcd::Zero(space.size(), std::ssize(sources));
  PrismInterpolator interpolator(space, stack.scene(), field, sources);
  const PlanElements::Interpolation& rule = space.plan.interpolation;
  for (const auto& [top, layer] : by_layer) {
    const Panels depths = depth_panels(stack.scene(), layer.first);
    for (const Prism* prism : layer.second) {
      const PrismMap map(levels[prism->cell][prism->slab], levels[prism->cell][prism->slab + 1], rule.shape,
                         rule.shape_a, rule.shape_b, stack.scene().setup.specimen.tube_inner_radius);
      interpolator.run(*prism, map, depths, fields);
    }
  }
  return fields;
}

}  // namespace foucault::solid
