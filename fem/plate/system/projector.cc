#include "foucault/fem/plate/system/projector.h"

#include <cmath>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/core/skeleton.h"
#include "foucault/fem/plate/incident/side_view.h"
#include "foucault/support/dense/products.h"

namespace foucault::plate {
namespace {

double chebyshev_place(int i, int count) { return (1 - std::cos(pi * i / (count - 1))) / 2; }

/// Barycentric interpolation from Chebyshev points on [0, 1], over (place, point).
Eigen::MatrixXd interpolation_to(const Eigen::VectorXd& places, int count) {
  Eigen::MatrixXd matrix(places.size(), count);
  for (int i = 0; i < count; ++i) {
    const double weight = (i % 2 == 0 ? 1 : -1) * (i == 0 || i == count - 1 ? 0.5 : 1);
    matrix.col(i) = weight / ((places.array() - chebyshev_place(i, count)) + 1e-100);
  }
  return matrix.array().colwise() / matrix.rowwise().sum().array();
}

/// A segment at a mirror plane is sampled as one with its image, so that no samples crowd at that plane.
bool meets_mirror(const SlotLayout& layout, Direction axis, std::size_t segment) {
  return layout.mirrored[axis] && segment == 0;
}

/// Where an axis is sampled: in each segment that holds boxes, and then at the mirror images.
std::vector<double> sample_positions(const SlotLayout& layout, const GridRecipe& recipe, Direction axis) {
  std::vector<double> positions;
  for (std::size_t segment = 0; segment < recipe[axis].size(); ++segment) {
    const int count = layout.holds_boxes(axis, segment) ? recipe[axis][segment].samples : 0;
    for (int i = 0; i < count; ++i)
      positions.push_back(
          std::lerp(layout.breaks[axis][segment].position, layout.breaks[axis][segment + 1].position,
                    meets_mirror(layout, axis, segment) ? 2 * chebyshev_place(count + i, 2 * count) - 1
                                                        : chebyshev_place(i, count)));
  }
  for (std::size_t i = 0, half = positions.size(); i < half && layout.mirrored[axis]; ++i)
    positions.push_back(-positions[i]);
  return positions;
}

Eigen::MatrixXd lateral_projection(const SlotGrid& grid, const GridRecipe& recipe, Direction axis,
                                   Space space, Eigen::Index samples) {
  const auto [first, count] = grid.used_range(axis, space);
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(samples, count);
  Eigen::Index next = 0;
  for (std::size_t segment = 0; segment < recipe[axis].size(); ++segment) {
    if (!grid.layout().holds_boxes(axis, segment)) continue;
    const AxisPiece& piece = grid.axis(axis).pieces()[segment];
    const int points = recipe[axis][segment].samples;
    auto functions = matrix.middleCols(piece.first[space] - first, piece.count(space));
    functions.setZero();  // A shared hat takes its value from one side only.
    Eigen::MatrixXd to_nodes;
    if (meets_mirror(grid.layout(), axis, segment)) {
      const Eigen::MatrixXd whole = interpolation_to((piece.shape.nodes.array() + 1) / 2, 2 * points);
      to_nodes = whole.rightCols(points) +
                 grid.mirror_sign(axis, space) * whole.leftCols(points).rowwise().reverse();
    } else {
      to_nodes = interpolation_to(piece.shape.nodes, points);
    }
    functions.middleRows(next, points) = times(to_nodes.transpose(), piece.projection(space));
    next += points;
  }
  if (grid.layout().mirrored[axis]) {
    matrix /= 2;
    matrix.bottomRows(next) = grid.mirror_sign(axis, space) * matrix.topRows(next);
  }
  return matrix;
}

/// Over (wave, depth): waves that span the field of the parts on one side, each with a bound on its
/// amplitude.
Eigen::MatrixXcd probing_waves(const SideView& view, const Frequency& frequency,
                               std::span<const double> depths) {
  const double top = view.own_depth(view.is_far ? depths.back() : depths.front());
  const auto [size, finest] = view.scales(top);
  std::vector<double> wavenumbers;
  for (double k = 1e-2 / size; k * finest < 24; k *= 1.3) wavenumbers.push_back(k);
  Eigen::MatrixXcd profiles(wavenumbers.size(), depths.size());
  for (std::size_t i = 0; i < wavenumbers.size(); ++i) {
    const LayerWave wave(view.setup, frequency, wavenumbers[i]);
    for (std::size_t j = 0; j < depths.size(); ++j)
      profiles(i, j) =
          std::exp(-wavenumbers[i] * (finest - top)) * wave.at(view.own_depth(depths[j])).potential;
  }
  // Fields that have faded below 1e-50 are left out before their squares underflow.
  return profiles / std::max(profiles.col(view.is_far ? profiles.cols() - 1 : 0).norm(), 1e-42);
}

}  // namespace

Projector::Projector(const Setup& setup, const Frequency& frequency, const GridRecipe& recipe,
                     const std::vector<SlotGrid>& classes, double accuracy)
    : classes_(classes) {
  const std::vector<double> us = sample_positions(classes.front().layout(), recipe, along);
  const std::vector<double> ws = sample_positions(classes.front().layout(), recipe, across);
  for (const double w : ws)
    for (const double u : us) points_.push_back({u, w});
  for (const SlotGrid& grid : classes) {
    along_.push_back({lateral_projection(grid, recipe, along, continuous, us.size()),
                      lateral_projection(grid, recipe, along, discontinuous, us.size())});
    across_.push_back({lateral_projection(grid, recipe, across, continuous, ws.size()),
                       lateral_projection(grid, recipe, across, discontinuous, ws.size())});
  }
  choose_depths(setup, frequency, accuracy);
}

/// All harmonics fade with depth in much the same way, so their values at a few depths fix the rest.
void Projector::choose_depths(const Setup& setup, const Frequency& frequency, double accuracy) {
  const SlotGrid& grid = classes_.front();
  const auto [first, count] = grid.used_range(down, continuous);
  std::vector<double> nodes;
  Eigen::MatrixXd projection(0, count);
  for (std::size_t segment = 0; segment < grid.layout().hosts.size(); ++segment) {
    if (!grid.layout().holds_boxes(down, segment)) continue;
    const AxisPiece& piece = grid.axis(down).pieces()[segment];
    for (const double node : piece.shape.nodes) nodes.push_back(piece.from + node * piece.length);
    projection.conservativeResizeLike(Eigen::MatrixXd::Zero(nodes.size(), count));
    auto functions = projection.middleCols(piece.first[continuous] - first, piece.count(continuous));
    functions.setZero();
    functions.bottomRows(piece.shape.nodes.size()) = piece.projection(continuous);
  }

  Eigen::MatrixXcd profiles(0, nodes.size());
  for (const SideView& view : side_views(setup)) {
    const Eigen::MatrixXcd own = probing_waves(view, frequency, nodes);
    profiles.conservativeResize(profiles.rows() + own.rows(), Eigen::NoChange);
    profiles.bottomRows(own.rows()) = own;
  }
  const Skeleton skeleton =
      column_skeleton(std::move(profiles), Eigen::VectorXd::Constant(nodes.size(), accuracy));
  for (const Eigen::Index node : skeleton.columns) depths_.push_back(nodes[node]);
  down_ = times(skeleton.mixture, projection).transpose();
}

std::vector<Eigen::MatrixXcd> Projector::project(IncidentField& field, Eigen::Index sources,
                                                 std::span<const SurfacePoint> places) const {
  const Eigen::Index total = places.size() * sources;
  std::vector<Eigen::MatrixXcd> columns;
  for (const SlotGrid& grid : classes_)
    columns.emplace_back(Eigen::MatrixXcd::Zero(grid.unknowns().size(), total));
  const Eigen::Index depths = depths_.size();
  constexpr Eigen::Index cached_samples = 1 << 15;
  const Eigen::Index batch = 1 + cached_samples / (depths * points_.size() + 1);
  std::array<Eigen::MatrixXcd, 2> samples;
  std::vector<SurfacePoint> offsets(points_.size());
  std::array<std::vector<Complex>, 2> values;
  values.fill(std::vector<Complex>(depths * points_.size()));
  for (Eigen::Index first = 0; first < total && depths > 0; first += batch) {
    const Eigen::Index count = std::min(batch, total - first);
    for (Eigen::MatrixXcd& part : samples) part.resize(depths * count, points_.size());
    for (Eigen::Index i = 0; i < count; ++i) {
      const SurfacePoint probe = places[(first + i) / sources];
      std::ranges::transform(points_, offsets.begin(), [&](SurfacePoint point) {
        return SurfacePoint{point.x - probe.x, point.z - probe.z};
      });
      field.evaluate((first + i) % sources, offsets, depths_, {values[0], values[1]});
      for (int part = 0; part < 2; ++part)
        samples[part].middleRows(i * depths, depths) =
            Eigen::Map<const Eigen::MatrixXcd>(values[part].data(), depths, std::ssize(points_));
    }
    for (std::size_t symmetry = 0; symmetry < classes_.size(); ++symmetry) {
      project_component(symmetry, along, samples[0], columns[symmetry].middleCols(first, count));
      project_component(symmetry, across, samples[1], columns[symmetry].middleCols(first, count));
    }
  }
  return columns;
}

/// One axis at a time. The probe's field has no downward component.
void Projector::project_component(std::size_t symmetry, int component, const Eigen::MatrixXcd& samples,
                                  Eigen::Ref<Eigen::MatrixXcd> columns) const {
  using View = Eigen::Map<const Eigen::MatrixXcd>;
  const SlotGrid& grid = classes_[symmetry];
  const Eigen::MatrixXd& to_along = along_[symmetry][space_of(component, along)];
  const Eigen::MatrixXd& to_across = across_[symmetry][space_of(component, across)];
  Triple first{};
  for (int axis = 0; axis < 3; ++axis) first[axis] = grid.used_range(axis, space_of(component, axis)).first;

  const Eigen::MatrixXcd sheets =
      times(View(samples.data(), samples.rows() * to_along.rows(), to_across.rows()), to_across);
  const double largest = to_across.cwiseAbs().maxCoeff();
  Eigen::MatrixXcd sheet;
  int current = -1;
  for (std::size_t i = 0; i < grid.unknowns().size(); ++i) {
    const auto& [own_component, functions] = grid.unknowns()[i];
    // Few samples across leave nothing to the higher functions.
    if (own_component != component ||
        to_across.col(functions[across] - first[across]).isZero(1e-13 * largest))
      continue;
    if (functions[across] != current) {
      current = functions[across];
      const Eigen::MatrixXcd lines =
          times(View(sheets.col(current - first[across]).data(), samples.rows(), to_along.rows()), to_along);
      sheet = times(down_, View(lines.data(), down_.cols(), columns.cols() * lines.cols()));
    }
    columns.row(i) = sheet.row(functions[down] - first[down])
                         .segment((functions[along] - first[along]) * columns.cols(), columns.cols());
  }
}

}  // namespace foucault::plate
