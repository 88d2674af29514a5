#include "foucault/fem/solid/system/incident.h"

#include "foucault/support/dense/products.h"
#include "foucault/support/stop.h"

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
    const double width =
        std::min(passed < skins_followed * skin || scene.is_lit_from_beyond ? 3 * skin : 2 * passed,
                 scene.probe_detail +
                     scene.cover_over({ends.back(), ends.back()}) / (scene.is_lit_from_beyond ? 2 : 1));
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
        parts_(!field.is_transverse() ? std::vector{0, 1, 2}
               : scene.girth() > 0    ? std::vector{1}
                                      : std::vector{0, 1}) {}

  PrismFields run(const Prism& prism, const PrismMap& map, const Panels& depths) {
    const PlanElements::Interpolation& rule = space_.plan.interpolation;
    const Eigen::Index samples = rule.shape.rows();
    // A leaning column is tabulated at several places along its lean.
    constexpr int leaning_stations = 6;
    bool leans = false;
    for (Eigen::Index sample = 0; sample < samples; ++sample) {
      const Eigen::Vector3d lean = map.position(sample, 1) - map.position(sample, 0);
      leans = leans || std::hypot(lean[0], parts_.front() == 0 ? lean[1] : 0) > 1e-6 * scene_.probe_detail;
    }
    const Panels stations({0, 1}, leans ? leaning_stations : 1);
    tabulate(map, stations, depths);

    // The field along the cell's two directions and ζ, over (source, function of depth) and the samples.
    const Eigen::Index columns = std::ssize(sources_);
    const DepthBasis& basis = space_.bases[prism.slab];
    const std::array functionals{&basis.to_continuous, &basis.to_continuous, &basis.to_discontinuous};
    std::array<Eigen::MatrixXcd, 3> covariant;
    Eigen::Vector2d ends(infinity, infinity);
    std::array<std::array<Eigen::MatrixXd, 3>, 3>
        moments;  // by way and power of ζ, over (table, function of depth)
    for (Eigen::Index sample = 0; sample < samples; ++sample) {
      const Eigen::Vector2d own_ends(map.position(sample, 0)[2], map.position(sample, 1)[2]);
      if (!own_ends.isApprox(ends, 1e-12) || sample == 0) {
        ends = own_ends;
        const Eigen::MatrixXd to_table = at_nodes(basis, stations, depths, ends);
        for (const int way : {0, 2}) {
          Eigen::MatrixXd weighted = *functionals[way];
          for (int power = 0; power < 3; ++power, weighted *= basis.nodes.asDiagonal())
            moments[way][power] = times(weighted, to_table).transpose();
        }
        moments[1] = moments[0];
      }
      // The tangents are quadratic in ζ.
      const Eigen::Matrix3d top = map.jacobian(sample, 0), bottom = map.jacobian(sample, 1);
      const Eigen::Matrix3d bend = 2 * (top + bottom) - 4 * map.jacobian(sample, 0.5);
      const Eigen::Matrix3d slope = bottom - top - bend;
      for (int way = 0; way < 3; ++way)
        for (const int part : parts_) {
          if (top(part, way) == 0 && bottom(part, way) == 0) continue;
          if (covariant[way].size() == 0) covariant[way].setZero(columns * functionals[way]->rows(), samples);
          to_functions_ = top(part, way) * moments[way][0] + slope(part, way) * moments[way][1] +
                          bend(part, way) * moments[way][2];
          multiply(
              table_[part].middleCols(sample * to_functions_.rows(), to_functions_.rows()), to_functions_,
              Eigen::Map<Eigen::MatrixXcd>(&covariant[way](0, sample), columns, to_functions_.cols()), 1);
        }
    }
    const PlanElements::Cell& cell = space_.plan.cells[prism.cell];
    PrismFields fields{Eigen::MatrixXcd::Zero(columns * basis.to_continuous.rows(), cell.edge_signs.size())};
    for (const auto& [way, to_edges] : {std::pair(0, &rule.edges_from_a), {1, &rule.edges_from_b}})
      if (covariant[way].size() > 0)
        multiply(covariant[way], to_edges->transpose() * cell.edge_signs.asDiagonal(), fields[lateral], 1);
    if (covariant[2].size() > 0)
      fields[upright] = times(covariant[2], rule.nodes.transpose() * cell.node_signs.asDiagonal());
    return fields;
  }

 private:
  /// From the table of a column between two depths to the nodes of the rule in depth.
  static Eigen::MatrixXd at_nodes(const DepthBasis& basis, const Panels& stations, const Panels& depths,
                                  const Eigen::Vector2d& ends) {
    const Eigen::MatrixXd along_lean = stations.weights(basis.nodes);
    const Eigen::MatrixXd in_depth = depths.weights(ends[0] + (ends[1] - ends[0]) * basis.nodes.array());
    Eigen::MatrixXd all(in_depth.rows(), along_lean.cols() * in_depth.cols());
    for (Eigen::Index station = 0; station < along_lean.cols(); ++station)
      all.middleCols(station * in_depth.cols(), in_depth.cols()) =
          along_lean.col(station).asDiagonal() * in_depth;
    return all;
  }

  void tabulate(const PrismMap& map, const Panels& stations, const Panels& depths) {
    std::vector<Point> places;
    for (Eigen::Index sample = 0; sample < space_.plan.interpolation.shape.rows(); ++sample)
      for (const double zeta : stations.points)
        places.emplace_back(map.position(sample, zeta)[0], map.position(sample, zeta)[1]);
    for (const int part : parts_) {
      values_[part].resize(places.size() * depths.points.size());
      table_[part].resize(std::ssize(sources_), values_[part].size());
    }
    std::vector<SurfacePoint> offsets(places.size());
    for (Eigen::Index row = 0; row < std::ssize(sources_); ++row) {
      const Source& source = sources_[row];
      for (std::size_t i = 0; i < places.size(); ++i)
        offsets[i] = {places[i].real() - source.place.x, places[i].imag() - source.place.z};
      const auto into = [&](int part) { return std::span(values_[part].data(), values_[part].size()); };
      field_.evaluate(source.channel, offsets, depths.points, {into(0), into(1), into(2)});
      for (const int part : parts_) table_[part].row(row) = source.scale * values_[part];
    }
  }

  const Space& space_;
  const Scene& scene_;
  IncidentField& field_;
  std::span<const Source> sources_;
  std::vector<int> parts_;  ///< Those of x, z and depth along which the field is not 0.
  std::array<Eigen::RowVectorXcd, 3> values_;
  std::array<Eigen::MatrixXcd, 3> table_;  ///< By part, over the sources and (sample, station, depth).
  Eigen::MatrixXd to_functions_;
};

}  // namespace

void interpolate(const Space& space, const Stack& stack, const LevelSurfaces& levels,
                 const std::function<bool(const Prism&)>& is_chosen, IncidentField& field,
                 std::span<const Source> sources,
                 const std::function<void(std::size_t prism, const PrismFields& fields)>& take) {
  std::map<int, std::pair<DepthRange, std::vector<const Prism*>>> by_slab;
  for (const Prism& prism : space.prisms) {
    if (!is_chosen(prism)) continue;
    auto& [range, prisms] = by_slab[prism.slab];
    range.enclose({levels[prism.cell][prism.slab].col(2).minCoeff(),
                   levels[prism.cell][prism.slab + 1].col(2).maxCoeff()});
    prisms.push_back(&prism);
  }
  PrismInterpolator interpolator(space, stack.scene(), field, sources);
  const PlanElements::Interpolation& rule = space.plan.interpolation;
  for (const auto& [slab, own] : by_slab) {
    const Panels depths = depth_panels(stack.scene(), own.first);
    for (const Prism* prism : own.second) {
      stop_if_asked();
      const PrismMap map(levels[prism->cell][prism->slab], levels[prism->cell][prism->slab + 1], rule.shape,
                         rule.shape_a, rule.shape_b, stack.scene().setup.specimen.tube_inner_radius);
      take(prism - space.prisms.data(), interpolator.run(*prism, map, depths));
    }
  }
}

}  // namespace foucault::solid
