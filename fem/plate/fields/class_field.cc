#include "foucault/fem/plate/fields/class_field.h"

#include <cmath>

#include "foucault/fem/plate/system/box_operator.h"
#include "foucault/fem/plate/system/depth_response.h"
#include "foucault/support/dense/products.h"

namespace foucault::plate {
namespace {

/// An axis's functions at the stations, over (function, station). They are zero off the grid.
struct AxisValues {
  std::array<Eigen::MatrixXd, 2> values;
  Eigen::MatrixXd slopes;  ///< Of the continuous ones.

  AxisValues(const SlotGrid& grid, int direction, const std::vector<Station>& stations) {
    const Axis& axis = grid.axis(direction);
    for (const Space space : {continuous, discontinuous}) {
      values[space].setZero(axis.count(space), stations.size());
      for (std::size_t i = 0; i < stations.size(); ++i) {
        const bool image = grid.layout().mirrored[direction] && stations[i].inside < 0;
        const double position = image ? -stations[i].inside : stations[i].inside;
        const AxisPiece& piece = axis.pieces()[axis.piece_at(position)];
        if (position < piece.from || position > piece.from + piece.length) continue;
        values[space].col(i).segment(piece.first[space], piece.count(space)) =
            (image ? grid.mirror_sign(direction, space) : 1) * piece.values(space, position);
      }
    }
    slopes = times(axis.derivative().transpose(), values[discontinuous]);
  }
};

/// One pair of lateral waves at each station in depth. Slopes are derivatives by the depth.
struct WaveProfile {
  Eigen::VectorXcd te, te_slope;
  Eigen::VectorXcd tm_lateral, tm_lateral_slope, tm_downward;
};

WaveProfile profile_of(const SlotGrid& grid, const AxisValues& in_depth, const std::vector<Station>& depths,
                       double wavenumber, const Eigen::VectorXcd& te, const Eigen::VectorXcd& tm) {
  const auto at_stations = [](const auto& coefficients, const Eigen::MatrixXd& values) -> Eigen::VectorXcd {
    return values.transpose().lazyProduct(coefficients);
  };
  const Eigen::Index count = te.size();
  WaveProfile profile{at_stations(te, in_depth.values[continuous]), at_stations(te, in_depth.slopes),
                      at_stations(tm.head(count), in_depth.values[continuous]),
                      at_stations(tm.head(count), in_depth.slopes),
                      at_stations(tm.tail(tm.size() - count), in_depth.values[discontinuous])};
  // In the air both parts fade exponentially, and the TM one is a gradient.
  const double wall = grid.layout().breaks[down].back().position;
  for (std::size_t i = 0; i < depths.size(); ++i) {
    const bool above = depths[i].inside < 0;
    if (!above && depths[i].inside <= wall) continue;
    const Eigen::VectorXd& scales =
        (above ? grid.axis(down).pieces().front() : grid.axis(down).pieces().back()).scale[continuous];
    const double rate = above ? wavenumber : -wavenumber;
    const double fade =
        scales[above ? 0 : scales.size() - 1] * std::exp(rate * (depths[i].inside - (above ? 0 : wall)));
    profile.te[i] = fade * te[above ? 0 : count - 1];
    profile.tm_lateral[i] = fade * tm[above ? 0 : count - 1];
    profile.te_slope[i] = rate * profile.te[i];
    profile.tm_lateral_slope[i] = rate * profile.tm_lateral[i];
    profile.tm_downward[i] = profile.tm_lateral_slope[i] / wavenumber;
  }
  return profile;
}

}  // namespace

LatticeField scattered_field(const SlotGrid& grid, const Frequency& frequency, const Eigen::VectorXcd& loads,
                             const Lattice& lattice) {
  const AxisWaves waves_along(grid.axis(along));
  const AxisWaves waves_across(grid.axis(across));
  const AxisValues in_depth(grid, down, lattice.stations[down]);
  DepthResponse response(grid, frequency, 0, grid.layout().hosts.size() - 1);
  const Eigen::Index alphas = waves_along.wavenumbers.size();
  const Eigen::Index betas = waves_across.wavenumbers.size();

  LatticeField spectrum(betas * alphas * lattice.count(down), 6);
  for (Eigen::Index wave = 0; wave < alphas * betas; ++wave) {
    const Eigen::Index wave_along = wave % alphas;
    const Eigen::Index wave_across = wave / alphas;
    std::array<Eigen::VectorXcd, 3> load;
    for (int component = 0; component < 3; ++component)
      load[component].setZero(grid.axis(down).count(space_of(component, down)));
    for (Eigen::Index i = 0; i < loads.size(); ++i) {
      const auto& [component, functions] = grid.unknowns()[i];
      load[component][functions[down]] -=
          loads[i] * waves_along.coefficients[space_of(component, along)](wave_along, functions[along]) *
          waves_across.coefficients[space_of(component, across)](wave_across, functions[across]);
    }
    const double alpha = waves_along.wavenumbers[wave_along];
    const double beta = waves_across.wavenumbers[wave_across];
    const double wavenumber = std::hypot(alpha, beta);
    const double cosine = alpha / wavenumber;
    const double sine = beta / wavenumber;
    const Eigen::VectorXcd te_load = sine * load[along] - cosine * load[across];
    Eigen::VectorXcd tm_load(load[along].size() + load[down].size());
    tm_load << cosine * load[along] + sine * load[across], load[down];
    const WaveProfile profile =
        profile_of(grid, in_depth, lattice.stations[down], wavenumber,
                   times(response.te(wavenumber), te_load), times(response.tm(wavenumber), tm_load));
    const Eigen::VectorXcd tm_curl = profile.tm_lateral_slope - wavenumber * profile.tm_downward;
    auto rows = spectrum.middleRows(wave * lattice.count(down), lattice.count(down));
    rows << cosine * profile.tm_lateral + sine * profile.te, profile.tm_downward,
        sine * profile.tm_lateral - cosine * profile.te, sine * tm_curl - cosine * profile.te_slope,
        wavenumber * profile.te, -cosine * tm_curl - sine * profile.te_slope;
  }

  const AxisValues on_along(grid, along, lattice.stations[along]);
  const AxisValues on_across(grid, across, lattice.stations[across]);
  LatticeField field(lattice.count(along) * lattice.count(down) * lattice.count(across), 6);
  for (int column = 0; column < 6; ++column) {
    // A curl has the other Space on every axis.
    const auto space = [&](int axis) {
      return (column % 3 == axis) == (column < 3) ? discontinuous : continuous;
    };
    const Eigen::MatrixXd to_along =
        times(waves_along.coefficients[space(along)], on_along.values[space(along)]);
    const Eigen::MatrixXcd sheets =
        times(spectrum.col(column).reshaped(alphas * lattice.count(down), betas).eval(),
              times(waves_across.coefficients[space(across)], on_across.values[space(across)]));
    for (int k = 0; k < lattice.count(across); ++k)
      field.col(column).segment(lattice.index({0, 0, k}), lattice.index({0, 0, 1})) =
          times(sheets.col(k).reshaped(lattice.count(down), alphas).eval(), to_along).reshaped();
  }
  return field;
}

std::vector<Triple> points_in(const SlotLayout& layout, const SlotLayout::Box& box, const Lattice& lattice) {
  std::array<std::vector<int>, 3> inside;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < lattice.count(axis); ++i) {
      const double signed_position = lattice.stations[axis][i].inside;
      const double position = layout.mirrored[axis] ? std::abs(signed_position) : signed_position;
      if (position >= layout.breaks[axis][box.segments[axis]].position &&
          position < layout.breaks[axis][box.segments[axis] + 1].position)
        inside[axis].push_back(i);
    }
  }
  std::vector<Triple> points;
  for (const int k : inside[across])
    for (const int i : inside[along])
      for (const int j : inside[down]) points.push_back({i, j, k});
  return points;
}

void fill_boxes(const SlotGrid& grid, const Frequency& frequency, const Eigen::VectorXcd& total,
                const Lattice& lattice, LatticeField& field) {
  const std::array axes{AxisValues(grid, along, lattice.stations[along]),
                        AxisValues(grid, down, lattice.stations[down]),
                        AxisValues(grid, across, lattice.stations[across])};
  for (const SlotLayout::Box& box : grid.layout().boxes) {
    const Eigen::VectorXcd coefficients = BoxOperator(grid, box).extended({box.fill, frequency}, total);
    std::vector<Unknown> functions = grid.box_functions(box);
    for (Unknown& function : functions) function = grid.on_axes(box, function);
    for (const Triple& point : points_in(grid.layout(), box, lattice)) {
      Eigen::Matrix<Complex, 1, 6> sum = Eigen::Matrix<Complex, 1, 6>::Zero();
      for (std::size_t i = 0; i < functions.size(); ++i) {
        const int own = functions[i].component;
        const int next = (own + 1) % 3;
        const int last = (own + 2) % 3;
        const Triple& factors = functions[i].functions;
        const auto value = [&](int axis) {
          return axes[axis].values[space_of(own, axis)](factors[axis], point[axis]);
        };
        const auto slope = [&](int axis) { return axes[axis].slopes(factors[axis], point[axis]); };
        const Complex weight = coefficients[i] * value(own);
        sum[own] += weight * (value(next) * value(last));
        sum[3 + next] += weight * (value(next) * slope(last));
        sum[3 + last] -= weight * (slope(next) * value(last));
      }
      field.row(lattice.index(point)) = sum;
    }
  }
}

}  // namespace foucault::plate
