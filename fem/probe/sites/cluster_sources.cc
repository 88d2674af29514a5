#include "foucault/fem/probe/sites/cluster_sources.h"

#include <algorithm>

#include "foucault/fem/probe/cores/core_order.h"
#include "foucault/support/dense/products.h"

namespace foucault::probes {
namespace {

constexpr int highest_core_order = 24;
/// An order of an emitter's field that is fainter than this holds under 1e-5 of its energy.
constexpr double faintest_drive = 3e-3;
/// The echoes below which modes are left out. Those of the bare layers are in the base reading, which needs
/// many digits. A neighbour or a body returns only a small part of what a mirror in its place would.
constexpr double faintest_layers_echo = 3e-5;
constexpr double faintest_neighbour_echo = 1e-4;
constexpr double body_echo_per_tolerance = 1.5;

/// Adds the emitters' fields, seen from a frame, to the first columns of a table.
void tabulate_emitters(std::span<const Emitter> emitters, const Frame& frame, std::span<const Vector> points,
                       FieldTable& table) {
  for (Eigen::Index column = 0; column < std::ssize(emitters); ++column) {
    Emitter seen = emitters[column];
    seen.frame = seen.frame.within(frame);
    for (Eigen::Index i = 0; i < std::ssize(points); ++i) {
      const AirField field = field_of(seen, points[i]);
      for (int part = 0; part < 3; ++part)
        std::tie(table[part](i, column), table[3 + part](i, column)) =
            std::pair(field.a[part], field.b[part]);
    }
  }
}

/// A cluster's sources as they fall on cores with the given frame, in that cluster's coordinates.
Illumination illumination_by(const Cluster& cluster, const ClusterSources* sources, const Frame& frame) {
  Illumination light;
  light.is_round = sources == nullptr && std::ranges::all_of(cluster.emitters, [&](const Emitter& emitter) {
                     const Frame seen = emitter.frame.within(frame);
                     return emitter.is_round() && seen.centre.head<2>().norm() < 1e-6 * emitter.radius() &&
                            seen.directions.col(2).head<2>().norm() < 1e-9;
                   });
  light.fields = [&cluster, sources, frame](std::span<const Vector> points) {
    FieldTable table;
    table.fill(Eigen::MatrixXd::Zero(std::ssize(points),
                                     sources != nullptr ? sources->size() : std::ssize(cluster.emitters)));
    tabulate_emitters(cluster.emitters, frame, points, table);
    if (sources == nullptr || !sources->grid || !cluster.cores) return table;
    const Frame seen = cluster.cores->frame.within(frame);
    std::vector<Vector> local;
    for (const Vector& point : points) local.push_back(seen.local(point));
    const FieldTable own = multipole_fields(*sources->grid, sources->multipoles, local);
    for (int part = 0; part < 6; ++part)
      for (int way = 0; way < 3; ++way)
        table[part].rightCols(own[0].cols()) += seen.directions(part % 3, way) * own[part - part % 3 + way];
    return table;
  };
  Cluster lights = cluster;
  if (sources == nullptr) lights.cores.reset();
  light.clearance = [lights, frame, steps = light.is_round ? 1 : 24](const Meridian& circle) {
    double least = infinity;
    for (int i = 0; i < steps; ++i) {
      const Complex across = std::polar(circle[radial], 2 * pi * i / steps);
      least = std::min(least, lights.clearance(frame.global({across.real(), across.imag(), circle[axial]})));
    }
    return least;
  };
  return light;
}

/// Points along x and along z, a depth into the layers, that grow further apart with their distance from the
/// cores.
std::vector<Vector> points_under(const CoreStack& cores, const Surface& surface, double depth,
                                 double least_gap) {
  const double reach =
      10 * std::max(cores.bounds().outer, cores.bounds().height()) + 3 * surface.distance(cores.frame.centre);
  std::vector<Vector> points;
  for (const SurfacePoint way : {SurfacePoint{1, 0}, {-1, 0}, {0, 1}, {0, -1}})
    for (double done = 0; done < (way.z == 0 || surface.is_flat() ? reach : pi * surface.arc_radius);) {
      points.emplace_back(surface.point({done * way.x, done * way.z}) + depth * surface.normal(done * way.z));
      done += std::max(cores.distance(points.back()), least_gap) / 6;
    }
  return points;
}

/// Those of the points that are half their distance from the cores apart, the nearest first.
std::vector<Meridian> lookouts_among(const CoreStack& cores, std::span<const Vector> points,
                                     double least_gap) {
  std::vector<std::pair<double, Meridian>> by_distance;
  for (const Vector& point : points) {
    const Vector own = cores.frame.local(point);
    by_distance.push_back({std::max(cores.distance(point), least_gap), {own.head<2>().norm(), own[2]}});
  }
  // Rounding must not decide between points that are equally near.
  std::ranges::stable_sort(by_distance, {},
                           [](const auto& entry) { return std::round(8.1 * std::log(entry.first)); });
  std::vector<Meridian> lookouts;
  for (const auto& entry : by_distance)
    if (std::ranges::none_of(lookouts, [&](const Meridian& kept) {
          return std::hypot(kept[0] - entry.second[0], kept[1] - entry.second[1]) < 0.45 * entry.first;
        }))
      lookouts.push_back(entry.second);
  return lookouts;
}

/// Finds the multipoles, order by order.
class MultipoleFinder {
 public:
  MultipoleFinder(const Cluster& cluster, const CoreStack& cores, std::span<const Vector> neighbours,
                  const Frequency& frequency, const Demand& demand, ClusterSources& sources)
      : cluster_(cluster),
        cores_(cores),
        neighbours_(neighbours),
        frequency_(frequency),
        demand_(demand),
        sources_(sources),
        grid_(sources.grid.emplace(cores.rings, frequency, detail(), landmarks())) {
    const Vector axis = cores.frame.directions.col(2);
    const bool is_flat = !cluster.surface || cluster.surface->is_flat();
    sources.is_round =
        is_flat ? std::hypot(axis[0], axis[2]) < 1e-9
                : axis.tail<2>().norm() + cores.frame.centre.tail<2>().norm() / grid_.size() < 1e-9;
    if (!cluster.emitters.empty()) {
      Illumination light = illumination_by(cluster, nullptr, cores.frame);
      sources.has_coaxial_emitters = light.is_round;
      light.faintest = faintest_drive;
      drives_ = drives_of(grid_, light, light.is_round ? 0 : highest_core_order);
      while (!drives_.empty() && drives_.back().isZero(0)) drives_.pop_back();
    }
    for (int order = 0; order <= highest_core_order; ++order)
      if (!add_order(order) && order > 0 && 2 * order >= std::ssize(drives_)) break;
  }

 private:
  /// The length over which the fields that matter vary along the cores' faces.
  [[nodiscard]] double detail() const {
    double least = cores_.bounds().longer_side();
    for (const Emitter& emitter : cluster_.emitters) {
      double gap = infinity;
      for (const Vector& point : emitter.rim_points(emitter.radius()))
        gap = std::min(gap, cores_.distance(point));
      least = std::min(least, gap + std::sqrt(emitter.section.width() * emitter.section.height()) / 4);
    }
    if (demand_.bodies != Demand::Bodies::none || !neighbours_.empty())
      least = std::min(least, cores_.bounds().outer / 3);
    return least;
  }

  [[nodiscard]] std::vector<double> landmarks() const {
    std::vector<double> levels;
    for (const Emitter& emitter : cluster_.emitters)
      for (const double face : {emitter.section.low, emitter.section.high})
        levels.push_back(cores_.frame.local(emitter.frame.global({0, 0, face}))[2]);
    return levels;
  }

  [[nodiscard]] bool is_driven(const Azimuth& azimuth) const {
    return azimuth.number() < std::ssize(drives_) && !drives_[azimuth.number()].isZero(0);
  }

  /// The lookouts of an order, and the faintest echo that counts.
  [[nodiscard]] std::pair<std::vector<Meridian>, double> view_of(int order) const {
    const double growth = (1 + order) * (1 + order);
    // A slender ferrite rod answers the lowest orders far more strongly than a mirror of its size would.
    const double for_rods = std::min(1.0, std::pow(growth / 16, 2));
    double faintest =
        neighbours_.empty() ? infinity : faintest_neighbour_echo * growth * (1 + order) * for_rods;
    std::vector<Vector> points(neighbours_.begin(), neighbours_.end());
    const bool is_reflected = !sources_.is_round || is_driven({order}) || is_driven({order, true});
    if (cluster_.surface &&
        (is_reflected || demand_.bodies != Demand::Bodies::none || !neighbours_.empty())) {
      // The modes of a wide core that is close to the layers are many, and the finest carry little of any
      // body's field. Lookouts at some depth leave those out.
      const double radius = cores_.bounds().outer;
      const double for_bodies = radius / 14 * std::cbrt(demand_.tolerance / 1e-2);
      double gap = infinity;
      for (const Vector& point : cores_.rim_points(radius / 3))
        gap = std::min(gap, cluster_.surface->distance(point));
      const double depth =
          std::max(0.0, (is_reflected ? std::min(for_bodies, order * radius / 50) : for_bodies) - gap);
      std::ranges::copy(points_under(cores_, *cluster_.surface, depth, cluster_.least_core_gap),
                        std::back_inserter(points));
      if (is_reflected) faintest = std::min(faintest, faintest_layers_echo * growth);
      if (demand_.bodies != Demand::Bodies::none)
        faintest = std::min(faintest, body_echo_per_tolerance * demand_.tolerance);
    }
    return {lookouts_among(cores_, points, cluster_.least_core_gap), faintest};
  }

  /// Returns whether it has modes.
  bool add_order(int order) {
    const auto [lookouts, faintest] = view_of(order);
    if (lookouts.empty() && !is_driven({order}) && !is_driven({order, true})) return false;
    const CoreOrder solved(grid_, order, frequency_.s);
    // Frequencies that share a mesh share their modes too.
    std::optional<CoreOrder> typical;
    if (frequency_.shared && !solved.response().imag().isZero(0))
      typical.emplace(grid_, order, Frequency(std::sqrt(frequency_.lowest_hz * frequency_.highest_hz)).s);
    const CoreOrder& chooser = typical ? *typical : solved;
    const CoreOrder::Modes modes = chooser.modes_seen_from(lookouts, faintest);
    const Eigen::MatrixXcd response = solved.response_of(modes);
    const Eigen::VectorXd susceptances = chooser.response_of(modes).diagonal().cwiseAbs();
    for (const bool is_sine : {false, true}) {
      if (is_sine && order == 0) break;
      if (is_driven({order, is_sine})) add_induced(solved, {order, is_sine});
      for (Eigen::Index i = 0; i < modes.sources.cols(); ++i) {
        sources_.modes.push_back(add(solved, {order, is_sine}, modes.sources.col(i)));
        sources_.susceptances.push_back(susceptances[i]);
      }
      sources_.response.conservativeResizeLike(
          Eigen::MatrixXcd::Zero(std::ssize(sources_.modes), std::ssize(sources_.modes)));
      sources_.response.bottomRightCorner(response.rows(), response.cols()) = response;
    }
    return modes.sources.cols() > 0;
  }

  void add_induced(const CoreOrder& solved, const Azimuth& azimuth) {
    const Eigen::MatrixXd& drives = drives_[azimuth.number()];
    const Eigen::MatrixXcd induced = times(solved.response(), drives);
    sources_.induced_flux += times(induced.transpose().eval(), drives);
    for (Eigen::Index emitter = 0; emitter < drives.cols(); ++emitter)
      for (const Complex phase : {Complex(1), Complex(0, 1)})
        if (const Eigen::VectorXd part = (induced.col(emitter) * std::conj(phase)).real(); !part.isZero(0)) {
          const Eigen::Index source = add(solved, azimuth, part);
          sources_.ports(source, emitter) = phase;
        }
  }

  Eigen::Index add(const CoreOrder& solved, const Azimuth& azimuth, const Eigen::VectorXd& pattern) {
    sources_.multipoles.push_back({azimuth, pattern, solved.field_of(pattern)});
    sources_.ports.conservativeResizeLike(Eigen::MatrixXcd::Zero(sources_.size() + 1, sources_.ports.cols()));
    return sources_.size() - 1;
  }

  const Cluster& cluster_;
  const CoreStack& cores_;
  std::span<const Vector> neighbours_;
  const Frequency& frequency_;
  const Demand& demand_;
  ClusterSources& sources_;
  const CoreGrid& grid_;
  std::vector<Eigen::MatrixXd> drives_;  ///< The emitters', for each Azimuth.
};

}  // namespace

ClusterSources::ClusterSources(const Cluster& cluster, std::span<const Vector> neighbours,
                               const Frequency& frequency, const Demand& demand)
    : ports(Eigen::MatrixXcd::Identity(std::ssize(cluster.emitters), std::ssize(cluster.emitters))),
      induced_flux(0 * ports) {
  if (cluster.cores)
    const MultipoleFinder finder(cluster, *cluster.cores, neighbours, frequency, demand, *this);
}

Eigen::MatrixXd flux_through_cores(const Cluster& own, const ClusterSources& own_sources,
                                   const Cluster& other, const ClusterSources& other_sources,
                                   const Frame& frame) {
  Eigen::MatrixXd flux(std::ssize(own_sources.multipoles), other_sources.size());
  if (!own.cores || !own_sources.grid || flux.size() == 0) return flux;
  const std::vector<Eigen::MatrixXd> drives =
      drives_of(*own_sources.grid, illumination_by(other, &other_sources, own.cores->frame.within(frame)),
                own_sources.multipoles.back().azimuth.order);
  for (Eigen::Index row = 0; const Multipole& multipole : own_sources.multipoles)
    flux.row(row++) = multipole.sources.transpose() * drives[multipole.azimuth.number()];
  return flux;
}

}  // namespace foucault::probes
