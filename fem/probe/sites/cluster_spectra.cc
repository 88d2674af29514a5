#include "foucault/fem/probe/sites/cluster_spectra.h"

#include <algorithm>
#include <numeric>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"

namespace foucault::probes {
namespace {

// These lengths of a panel give fields to 1e-3 of their peak and readings to 1e-5.
constexpr double panel_per_clearance = 4;
constexpr double panel_per_distance = 1;
/// Beyond this many sizes of the probe its field is faint, and panels grow twice as fast.
constexpr double near_sizes = 10;
constexpr double reach_per_size = 600;
/// The waves give A a mean of 0 along a tube, which errs by the probe's length over the reach.
constexpr double reach_per_size_along_tube = 6e4;
/// A round winding is followed no more finely than this part of its radius.
constexpr double winding_detail = 1.0 / 150;
/// Round a tube, waves are kept until they fade by this many nepers on their way to the wall.
constexpr double nepers_kept = 8;
constexpr double most_orders = 4000;
/// The shares of a source's energy below which waves are left out. Modes only carry corrections.
constexpr double faintest_waves = 1e-15;
constexpr double faintest_waves_of_modes = 1e-7;

/// A place on the surface near which the field is sharp.
struct SharpSpot {
  SurfacePoint place;
  double clearance;
};

std::vector<SharpSpot> sharp_spots(const Cluster& cluster, const Surface& surface) {
  std::vector<SharpSpot> spots;
  const auto add = [&](const auto& part, double softness, double least) {
    double gap = infinity;
    for (const Vector& point : part.rim_points(cluster.size() / 4))
      gap = std::min(gap, surface.distance(point));
    for (const Vector& point : part.rim_points(std::max(gap + softness, least)))
      spots.push_back({surface.foot_of(point), std::max(surface.distance(point) + softness, least)});
  };
  for (const Emitter& emitter : cluster.emitters)
    add(emitter, emitter.softness(),
        cluster.is_coaxial || emitter.moment ? 0 : winding_detail * emitter.section.outer);
  if (cluster.cores) add(*cluster.cores, 0, cluster.least_core_gap);
  return spots;
}

WaveAxis axis_round_tube(const Cluster& cluster, const Surface& surface, const ClusterSources& sources,
                         const std::vector<SharpSpot>& spots, const std::function<double(double)>& graded) {
  const double half_turn = pi * surface.arc_radius;
  const double nearest = std::ranges::min(spots, {}, &SharpSpot::clearance).clearance;
  if (cluster.is_coaxial && std::ranges::all_of(cluster.emitters, &Emitter::is_round)) {
    // A bobbin's field is singular where its gap, d + e (1 - cos θ), is 0.
    double offset = 1e-9 * nearest;
    const auto note = [&](const Frame& frame, const RingSection& section) {
      for (const double level : {section.low, section.high})
        offset = std::max(offset, frame.global({0, 0, level}).tail<2>().norm() +
                                      section.outer * frame.directions.col(2).tail<2>().norm() / 2);
    };
    for (const Emitter& emitter : cluster.emitters) note(emitter.frame, emitter.section);
    if (cluster.cores) note(cluster.cores->frame, cluster.cores->bounds());
    const int of_cores = sources.multipoles.empty() ? 0 : sources.multipoles.back().azimuth.order;
    const int highest = of_cores + static_cast<int>(1.3 * nepers_kept / std::acosh(1 + nearest / offset));
    const double length = 5 * surface.arc_radius / (2 + of_cores + highest / 3.0);
    return {spread_breaks(half_turn, [&](double) { return length; }), highest};
  }
  const double highest = 12 + nepers_kept * surface.radius / nearest;
  if (highest > most_orders)
    throw InputError(
        "a part of the probe is too fine for this tube: its field has details of {:.2g} mm on a radius of "
        "{:.3g} mm; model the wall as a plate",
        nearest / millimetre, surface.radius / millimetre);
  return {spread_breaks(half_turn, [&](double z) { return std::min(graded(z), 1.2 * surface.arc_radius); }),
          static_cast<int>(highest)};
}

SurfaceWaves polar_waves(std::vector<double> breaks, const ClusterSources& sources) {
  std::erase_if(breaks, [](double place) { return place < 0; });
  const int highest = sources.multipoles.empty() ? 0 : sources.multipoles.back().azimuth.order;
  std::vector<WaveAxis> radial;
  for (int order = 0; order <= highest; ++order) radial.push_back(WaveAxis::radial(breaks, order));
  return {radial.front(), WaveAxis({-pi, pi}, highest), radial};
}

SurfaceWaves waves_under(const Cluster& cluster, const Surface& surface, const ClusterSources& sources,
                         std::optional<double> to_others) {
  const double span = to_others.value_or(0);
  const std::vector<SharpSpot> spots = sharp_spots(cluster, surface);
  double size = std::max(cluster.size(), surface.radius);
  for (const SharpSpot& spot : spots) size = std::max({size, spot.clearance, std::abs(spot.place.x)});
  const double near = std::max(near_sizes * size, 1.5 * span);
  // Another part reads the field at a point, and direct and reflected field largely cancel there.
  const double fineness = span > 0 ? 0.8 : 1;
  const auto graded = [&](double SurfacePoint::*axis, double stretch) {
    return [&spots, near, axis, stretch, fineness](double place) {
      double least = infinity;
      for (const SharpSpot& spot : spots)
        least = std::min(least, std::pow(panel_per_clearance * stretch * spot.clearance, 2) +
                                    std::pow(panel_per_distance * (place - spot.place.*axis), 2));
      return std::sqrt(least) * (std::abs(place) > near ? 2 : fineness);
    };
  };
  const double reach = (surface.is_flat() ? reach_per_size : reach_per_size_along_tube) / near_sizes * near;
  if (!to_others && surface.is_flat() && sources.is_round && sources.has_coaxial_emitters)
    return polar_waves(spread_breaks(reach, graded(&SurfacePoint::x, 1)), sources);
  WaveAxis along(spread_breaks(reach, graded(&SurfacePoint::x, 1)));
  if (!surface.is_flat())
    return {std::move(along), axis_round_tube(cluster, surface, sources, spots,
                                              graded(&SurfacePoint::z, surface.arc_radius / surface.radius))};
  const std::vector<double> across = spread_breaks(reach, graded(&SurfacePoint::z, 1));
  const bool is_square = std::ranges::equal(across, along.panels.breaks(), [](double a, double b) {
    return std::abs(a - b) <= 1e-9 * std::abs(a);
  });
  return {along, is_square ? along : WaveAxis(across)};
}

/// The emitter's B along the normals. Points that its symmetries map on each other share one integral.
Eigen::VectorXd normal_field(const Emitter& emitter, std::span<const Vector> points,
                             std::span<const Vector> normals) {
  Eigen::VectorXd values(std::ssize(points));
  if (emitter.moment) {
    for (Eigen::Index i = 0; i < values.size(); ++i)
      values[i] = field_of(emitter, points[i]).b.dot(normals[i]);
    return values;
  }
  std::vector<Vector> folded;
  for (const Vector& point : points) {
    const Vector own = emitter.frame.local(point);
    folded.push_back(emitter.is_round() ? Vector(own.head<2>().norm(), 0, std::abs(own[2]))
                                        : Vector(own.cwiseAbs()));
  }
  const Sorts sorts(folded, emitter.radius());
  Emitter upright = emitter;
  upright.frame = {Vector::Zero(), Eigen::Matrix3d::Identity()};
  std::vector<Vector> fields;
  for (const std::size_t example : sorts.examples) fields.push_back(field_of(upright, folded[example]).b);
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    const Vector own = emitter.frame.local(points[i]);
    Vector b = fields[sorts.of_point[i]];
    if (emitter.is_round())
      b.head<2>() = b[0] * own.head<2>().normalized();
    else
      b.head<2>() = b.head<2>().cwiseProduct(own.head<2>().cwiseSign());
    if (own[2] < 0) b.head<2>() *= -1;
    values[i] = (emitter.frame.directions * b).dot(normals[i]);
  }
  return values;
}

/// Leaves out each row and column of waves that holds less than a share of the energy.
WaveSupport support_of(const SurfaceWaves& waves, const Eigen::ArrayXd& energies, double share) {
  const auto table = Eigen::ArrayXXd::Map(energies.data(), waves.x.waves(), waves.z.waves());
  const auto above = [least = share * energies.sum()](const Eigen::ArrayXd& sums) {
    std::vector<Eigen::Index> kept;
    for (Eigen::Index i = 0; i < sums.size(); ++i)
      if (sums[i] >= least) kept.push_back(i);
    return kept;
  };
  return {above(table.rowwise().sum()), above(table.colwise().sum().transpose())};
}

}  // namespace

ClusterSpectra::ClusterSpectra(const Cluster& cluster, const Surface& surface, const ClusterSources& sources,
                               std::optional<double> span)
    : waves(waves_under(cluster, surface, sources, span)), spectra(waves.size(), sources.size()) {
  if (waves.are_polar() && cluster.cores) {
    analyse_polar(cluster, *cluster.cores, surface, sources);
    return;
  }
  std::vector<Vector> points;
  std::vector<Vector> normals;
  for (const double z : waves.z.panels.nodes())
    for (const double x : waves.x.panels.nodes()) {
      points.push_back(surface.point({x, z}));
      normals.push_back(surface.normal(z));
    }
  Eigen::Index source = 0;
  const Eigen::ArrayXd lengths = wavenumbers_of(waves).inverse();
  const auto analyse = [&](const double* values) {
    const auto on_nodes = Eigen::MatrixXd::Map(values, waves.x.values.rows(), waves.z.values.rows());
    multiply(times(waves.x.analysis, on_nodes), waves.z.analysis.transpose(),
             Eigen::MatrixXd::Map(spectra.col(source).data(), waves.x.waves(), waves.z.waves()));
    const bool is_mode = std::ranges::binary_search(sources.modes, source);
    supports.push_back(support_of(waves, spectra.col(source++).array().square() * lengths,
                                  is_mode ? faintest_waves_of_modes : faintest_waves));
  };
  for (const Emitter& emitter : cluster.emitters) analyse(normal_field(emitter, points, normals).data());
  if (!cluster.cores || !sources.grid) return;
  for (Vector& point : points) point = cluster.cores->frame.local(point);
  for (Vector& normal : normals) normal = cluster.cores->frame.directions.transpose() * normal;
  const Eigen::MatrixXd densities =
      multipole_flux_densities(*sources.grid, sources.multipoles, points, normals);
  for (const auto& column : densities.colwise()) analyse(column.data());
}

void ClusterSpectra::analyse_polar(const Cluster& cluster, const CoreStack& cores, const Surface& surface,
                                   const ClusterSources& sources) {
  // Along the line from which the cores' angle counts, a cosine's field is its radial factor.
  const Vector way = cores.frame.directions.col(0);
  std::vector<Vector> points;
  for (const double radius : waves.x.panels.nodes()) points.emplace_back(radius * way);
  std::vector<Vector> normals(points.size(), surface.normal(0));
  spectra.setZero();
  std::vector<Eigen::Index> all(waves.x.waves());
  std::iota(all.begin(), all.end(), 0);
  const auto analyse = [&](const Eigen::VectorXd& values, Azimuth azimuth) {
    spectra.col(std::ssize(supports)).segment(azimuth.number() * waves.x.waves(), waves.x.waves()) =
        std::sqrt(azimuth.order == 0 ? 2 * pi : pi) * (waves.radial[azimuth.order].analysis * values);
    supports.push_back({all, {azimuth.number()}});
  };
  for (const Emitter& emitter : cluster.emitters) analyse(normal_field(emitter, points, normals), {});
  if (!sources.grid) return;
  for (Vector& point : points) point = cores.frame.local(point);
  for (Vector& normal : normals) normal = cores.frame.directions.transpose() * normal;
  std::vector<Multipole> cosines = sources.multipoles;
  for (Multipole& multipole : cosines) multipole.azimuth.is_sine = false;
  const Eigen::MatrixXd densities = multipole_flux_densities(*sources.grid, cosines, points, normals);
  for (Eigen::Index i = 0; i < densities.cols(); ++i)
    analyse(densities.col(i), sources.multipoles[i].azimuth);
}

}  // namespace foucault::probes
