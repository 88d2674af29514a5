#include "foucault/fem/probe/cores/multipole.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "foucault/fem/probe/air/graded_rule.h"
#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"

namespace foucault::probes {
namespace {

/// The grid's functions at many points, cell by cell.
class MeridianSamples {
 public:
  MeridianSamples(const CoreGrid& grid, std::span<const Vector> points) : turns_(points.size()) {
    std::vector<Vector> meridians;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double radius = points[i].head<2>().norm();
      // Every component has a limit on the axis.
      meridians.emplace_back(std::max(radius, 1e-5 * grid.size()), points[i][2], 0);
      turns_[i] = radius > 0 ? Complex(points[i][0], points[i][1]) / radius : 1;
    }
    const Sorts sorts(meridians, grid.size());
    sort_of_ = sorts.of_point;
    sorts_ = std::ssize(sorts.examples);
    std::map<std::array<std::size_t, 2>, std::vector<int>> by_cell;
    for (int i = 0; const std::size_t example : sorts.examples)
      by_cell[{grid.axis(radial).span_at(meridians[example][radial]),
               grid.axis(axial).span_at(meridians[example][axial])}]
          .push_back(i++);
    for (const auto& [spans, members] : by_cell) {
      Cell& cell = cells_.emplace_back(Cell{members});
      for (const CoreDirection direction : {axial, radial}) {
        cell.radii.resize(std::ssize(members));
        for (Eigen::Index i = 0; i < cell.radii.size(); ++i)
          cell.radii[i] = meridians[sorts.examples[members[i]]][direction];
        cell.spans[direction] = &grid.axis(direction).spans[spans[direction]];
        cell.samples[direction] = cell.spans[direction]->at(cell.radii);
      }
    }
  }

  /// Calls `take(point, a, b)` for each point.
  template <class Take>
  void visit(const Multipole& multipole, const Take& take) {
    const int order = multipole.azimuth.order;
    Eigen::MatrixX3d parts(sorts_, 3);  // B outwards, A or B round the axis, and B along it
    for (const Cell& cell : cells_) {
      const Eigen::MatrixXd own = multipole.field(cell.spans[radial]->numbers, cell.spans[axial]->numbers);
      const Eigen::ArrayXXd values = times(cell.samples[radial].values, own);
      const Eigen::ArrayXXd slopes = times(cell.samples[radial].slopes, own);
      const Eigen::ArrayXd value = (values * cell.samples[axial].values.array()).rowwise().sum();
      const Eigen::ArrayXd outward = (slopes * cell.samples[axial].values.array()).rowwise().sum();
      const Eigen::ArrayXd upward = (values * cell.samples[axial].slopes.array()).rowwise().sum();
      for (Eigen::Index i = 0; i < value.size(); ++i)
        parts.row(cell.members[i]) = order == 0
                                         ? Vector(-upward[i], value[i], outward[i] + value[i] / cell.radii[i])
                                         : Vector(-outward[i], order * value[i] / cell.radii[i], -upward[i]);
    }
    if (order < order_ || phases_.empty())
      std::tie(order_, phases_) = std::pair(0, std::vector<Complex>(turns_.size(), 1));
    for (; order_ < order; ++order_)
      std::ranges::transform(phases_, turns_, phases_.begin(), std::multiplies{});
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      const Vector own = parts.row(sort_of_[i]);
      const Complex phase = multipole.azimuth.is_sine ? phases_[i] * Complex(0, -1) : phases_[i];
      const Complex b = turns_[i] * Complex(own[0] * phase.real(), own[1] * phase.imag());
      const double a = order == 0 ? own[1] : 0;
      take(i, Vector(-a * turns_[i].imag(), a * turns_[i].real(), 0),
           Vector(b.real(), b.imag(), own[2] * phase.real()));
    }
  }

 private:
  struct Cell {
    std::vector<int> members;
    Eigen::VectorXd radii;
    std::array<const CoreSpan*, 2> spans{};
    std::array<CoreSpan::Samples, 2> samples;
  };

  std::vector<Complex> turns_;  ///< Each point's direction from the axis.
  std::vector<std::size_t> sort_of_;
  Eigen::Index sorts_;
  std::vector<Cell> cells_;
  int order_ = 0;
  std::vector<Complex> phases_;  ///< The turns to the power of that order.
};

/// The drives at some circles, for each Azimuth over (circle, field).
std::vector<Eigen::MatrixXd> drives_at(std::span<const Meridian> circles, const Illumination& illumination,
                                       int highest_order) {
  // The trapezoid rule gains a factor of e for each point in a singularity's distance, taken as an angle.
  constexpr double nepers = 9;
  std::vector<Vector> points;
  std::vector<int> counts;
  for (const auto& [radius, level] : circles) {
    const double wanted = nepers / std::log1p(illumination.clearance({radius, level}) / (radius + 1e-300));
    const int count =
        illumination.is_round
            ? 1
            : 4 * static_cast<int>(1 + (highest_order + std::clamp(wanted, highest_order + 2.0, 200.0)) / 4);
    counts.push_back(count);
    for (int i = 0; i < count; ++i)
      points.emplace_back(radius * std::cos(2 * pi * i / count), radius * std::sin(2 * pi * i / count),
                          level);
  }
  const FieldTable table = illumination.fields(points);
  std::vector<Eigen::MatrixXd> drives(2 * highest_order + 1,
                                      Eigen::MatrixXd::Zero(std::ssize(circles), table[0].cols()));
  Eigen::RowVectorXd linked = Eigen::RowVectorXd::Zero(table[0].cols());
  for (Eigen::Index circle = 0, first = 0; circle < std::ssize(circles); first += counts[circle++]) {
    const int count = counts[circle];
    const Eigen::ArrayXd angles = Eigen::ArrayXd::LinSpaced(count, 0, count - 1) * (2 * pi / count);
    const auto round_part = [&](int x) -> Eigen::MatrixXd {
      return angles.cos().matrix().asDiagonal() * table[x + 1].middleRows(first, count) -
             angles.sin().matrix().asDiagonal() * table[x].middleRows(first, count);
    };
    drives[0].row(circle) = round_part(0).colwise().mean();
    linked = linked.cwiseMax(circles[circle][radial] * round_part(3).colwise().mean().cwiseAbs());
    if (illumination.is_round || highest_order == 0) continue;
    Eigen::MatrixXd waves(2 * highest_order, count);
    for (int order = 1; order <= highest_order; ++order) {
      waves.row(2 * order - 2) = -(order * angles).sin().transpose() / order;
      waves.row(2 * order - 1) = (order * angles).cos().transpose() / order;
    }
    const Eigen::MatrixXd potentials = 2 * circles[circle][radial] / count * times(waves, round_part(3));
    for (Eigen::Index i = 0; i < potentials.rows(); ++i) drives[i + 1].row(circle) = potentials.row(i);
  }
  for (Eigen::Index field = 0; field < linked.size() && illumination.faintest > 0; ++field) {
    double strongest = 0;
    for (const Eigen::MatrixXd& drive : drives)
      strongest = std::max(strongest, drive.col(field).cwiseAbs().maxCoeff());
    // No scalar potential describes a field that circles the axis.
    if (linked[field] > 0.2 * strongest)
      throw InputError("a coil is wound through a core's hole; toroids are not modelled");
    for (Eigen::MatrixXd& drive : drives)
      if (drive.col(field).cwiseAbs().maxCoeff() < illumination.faintest * strongest)
        drive.col(field).setZero();
  }
  return drives;
}

}  // namespace

Sorts::Sorts(std::span<const Vector> coordinates, double size) : of_point(coordinates.size()) {
  std::vector<std::pair<std::array<std::int64_t, 3>, std::size_t>> keys;
  keys.reserve(coordinates.size());
  for (const Vector& point : coordinates) {
    const Vector steps = point * (1e9 / size);
    keys.push_back({{std::llround(steps[0]), std::llround(steps[1]), std::llround(steps[2])}, keys.size()});
  }
  std::ranges::sort(keys);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i].first != keys[i - 1].first) examples.push_back(keys[i].second);
    of_point[keys[i].second] = examples.size() - 1;
  }
}

FieldTable multipole_fields(const CoreGrid& grid, std::span<const Multipole> multipoles,
                            std::span<const Vector> points) {
  FieldTable table;
  table.fill(Eigen::MatrixXd(std::ssize(points), std::ssize(multipoles)));
  MeridianSamples samples(grid, points);
  for (Eigen::Index column = 0; column < std::ssize(multipoles); ++column)
    samples.visit(multipoles[column], [&](std::size_t i, const Vector& a, const Vector& b) {
      for (int part = 0; part < 3; ++part)
        std::tie(table[part](i, column), table[3 + part](i, column)) = std::pair(a[part], b[part]);
    });
  return table;
}

Eigen::MatrixXd multipole_flux_densities(const CoreGrid& grid, std::span<const Multipole> multipoles,
                                         std::span<const Vector> points, std::span<const Vector> directions) {
  Eigen::MatrixXd densities(std::ssize(points), std::ssize(multipoles));
  MeridianSamples samples(grid, points);
  for (Eigen::Index column = 0; column < densities.cols(); ++column)
    samples.visit(multipoles[column], [&](std::size_t i, const Vector&, const Vector& b) {
      densities(i, column) = b.dot(directions[i]);
    });
  return densities;
}

std::vector<Eigen::MatrixXd> drives_of(const CoreGrid& grid, const Illumination& illumination,
                                       int highest_order) {
  // A panel this many times its distance from a singularity interpolates to 1e-4.
  constexpr double panel_per_clearance = 2.5;
  std::vector<Meridian> circles;
  std::vector<LobattoPanels> rows;
  for (const CoreGrid::Face& face : grid.faces()) {
    const CoreSpan& span = grid.axis(face.along).spans[face.span];
    const auto circle_at = [&](double place) {
      return face.along == radial ? Meridian{place, face.place} : Meridian{face.place, place};
    };
    rows.emplace_back(halved_panels(span.from, span.to, [&](double place) {
      return std::max(panel_per_clearance * illumination.clearance(circle_at(place)) / 2,
                      (span.to - span.from) / 500);
    }));
    for (const double node : rows.back().nodes()) circles.push_back(circle_at(node));
  }
  std::vector<Eigen::MatrixXd> drives = drives_at(circles, illumination, highest_order);

  // The hats take the values at the ends, and the bubbles what is left, in the mean square.
  Eigen::MatrixXd projection = Eigen::MatrixXd::Zero(std::ssize(grid.outline()), std::ssize(circles));
  for (Eigen::Index first = 0, i = 0; const CoreGrid::Face& face : grid.faces()) {
    const CoreSpan& span = grid.axis(face.along).spans[face.span];
    const Eigen::Index nodes = rows[i].nodes().size();
    Eigen::MatrixXd ends = Eigen::MatrixXd::Identity(span.hats(), nodes);
    ends.bottomRows(1) = Eigen::RowVectorXd::Unit(nodes, nodes - 1);
    const Eigen::MatrixXd rest =
        rows[i++].interpolation(span.rule, false) - times(span.on_rule.values.leftCols(span.hats()), ends);
    Eigen::MatrixXd own = transposed_times(span.on_rule.values, (span.weights.asDiagonal() * rest).eval());
    own.topRows(span.hats()) = ends;
    for (Eigen::Index k = 0; k < own.rows(); ++k)
      projection.row(face.unknowns[k]).setZero().segment(first, nodes) = own.row(k);
    first += nodes;
  }
  for (Eigen::MatrixXd& drive : drives) drive = times(projection, drive);
  return drives;
}

}  // namespace foucault::probes
