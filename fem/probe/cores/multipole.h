#pragma once

#include <functional>

#include "foucault/fem/probe/cores/core_grid.h"

namespace foucault::probes {

/// The cosine or the sine of a multiple of the angle round the cores' axis.
struct Azimuth {
  int order = 0;
  bool is_sine = false;

  /// 0 for order 0, then 1 and 2 for the cosine and the sine of order 1, and so on.
  [[nodiscard]] int number() const { return 2 * order - (order == 0 || is_sine ? 0 : 1); }
};

/// Sources on the cores' outline, as CoreOrder has them, with their field in free space.
struct Multipole {
  Azimuth azimuth;
  Eigen::VectorXd sources;
  Eigen::MatrixXd field;
};

/// The components of A and then of B, each over (point, source).
using FieldTable = std::array<Eigen::MatrixXd, 6>;

/// The multipoles' fields at points in the cores' frame. A is given for those of order 0 only.
FieldTable multipole_fields(const CoreGrid& grid, std::span<const Multipole> multipoles,
                            std::span<const Vector> points);

/// The component of their B along a direction at each point, over (point, multipole).
Eigen::MatrixXd multipole_flux_densities(const CoreGrid& grid, std::span<const Multipole> multipoles,
                                         std::span<const Vector> points, std::span<const Vector> directions);

/// Fields that fall on the cores, in their frame.
struct Illumination {
  std::function<FieldTable(std::span<const Vector> points)> fields;
  /// How far the nearest singularity of those is from a circle round the axis.
  std::function<double(const Meridian& circle)> clearance;
  /// Whether they are the same all round the axis.
  bool is_round = false;
  /// An Azimuth with less than this share of a field's strongest gets no drive.
  double faintest = 0;
};

/// For each Azimuth up to an order, the fields' drives over (unknown, field).
std::vector<Eigen::MatrixXd> drives_of(const CoreGrid& grid, const Illumination& illumination,
                                       int highest_order);

/// For points that agree in some coordinates, up to rounding: one of each sort, and each point's sort.
struct Sorts {
  std::vector<std::size_t> examples;
  std::vector<std::size_t> of_point;

  Sorts(std::span<const Vector> coordinates, double size);
};

}  // namespace foucault::probes
