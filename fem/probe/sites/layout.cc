#include "foucault/fem/probe/sites/layout.h"

#include <Eigen/Geometry>
#include <algorithm>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/support/error.h"

namespace foucault::probes {
namespace {

/// A core's rim is followed no more finely than these parts of its radius. Over steel the flux crowds there.
constexpr double core_detail = 1.0 / 40;
constexpr double core_detail_over_steel = 1.0 / 150;

Vector direction_of(const Pose& pose, Axis axis) {
  return Vector(pose.frame.at(static_cast<int>(axis)).data());
}

/// The first direction is the first of x and y that is not the axis.
Frame frame_of(const Pose& pose, Axis axis) {
  const Vector along = direction_of(pose, axis);
  const Vector first = direction_of(pose, axis == Axis::x ? Axis::y : Axis::x);
  Frame frame{Vector(pose.centre.data())};
  frame.directions << first, along.cross(first), along;
  return frame;
}

Emitter emitter_of(const Setup& setup, const Channel& port, const ProbePiece& piece, const Pose& pose) {
  // The integrals over a section need some thickness.
  const double half_height = std::max(piece.height, 1e-5 * piece.outer_radius) / 2;
  Emitter emitter{frame_of(pose, piece.axis),
                  {piece.inner_radius, piece.outer_radius, -half_height, half_height}};
  if (port.is_coil()) {
    emitter.section.inner = std::min(piece.inner_radius, (1 - 1e-5) * piece.outer_radius);
    emitter.half_runs = {piece.straight[0] / 2, piece.straight[1] / 2};
    emitter.turns = setup.probe.coils[port.part].turns;
    return emitter;
  }
  emitter.section.inner = -piece.outer_radius;
  const Axis read = port.quantity == Channel::Quantity::bx   ? Axis::x
                    : port.quantity == Channel::Quantity::by ? Axis::y
                                                             : Axis::z;
  // In a tube By points outwards, and the sensor's own y into the bore.
  const double sign = read == Axis::y && setup.specimen.geometry == Geometry::tube ? -1 : 1;
  emitter.moment = emitter.frame.directions.transpose() * (sign * direction_of(pose, read));
  return emitter;
}

/// A cluster in the probe's coordinates, while it is gathered.
struct Gathered {
  Cluster cluster;
  Site site;
  std::vector<std::size_t> pieces;
};

class Gatherer {
 public:
  explicit Gatherer(const Setup& setup)
      : setup_(setup), pieces_(pieces_of(setup)), poses_(poses_of(setup)), gaps_(gaps_of(setup)) {
    for (std::size_t i = 0; i < pieces_.size(); ++i)
      if (pieces_[i].kind == ProbePiece::Kind::core &&
          setup.probe.cores[pieces_[i].index].material != Material{})
        add_core(i);
    require_gaps_between_cores();
    const std::vector<TimeSlot> slots = slots_of(setup);
    for (std::size_t number = 0; const Channel& port : ports_of(setup)) {
      const std::size_t piece =
          port.part + (port.is_coil() ? 0 : setup.probe.coils.size() + setup.probe.cores.size());
      const Emitter emitter = emitter_of(setup, port, pieces_[piece], poses_[piece]);
      Gathered& host = host_of(emitter, piece);
      host.cluster.emitters.push_back(emitter);
      host.pieces.push_back(piece);
      host.site.ports.push_back(number++);
      host.site.are_driven.push_back(port.is_coil() && std::ranges::any_of(slots, [&](const TimeSlot& slot) {
                                       return std::ranges::count(slot.drive, port.part, &Term::index) > 0;
                                     }));
    }
    for (Gathered& each : all) move_to_origin(each);
  }

  std::vector<Gathered> all;

 private:
  [[nodiscard]] bool has_layers() const { return !setup_.specimen.layers.empty(); }
  [[nodiscard]] bool may_join(const Gathered& host, std::size_t piece) const {
    const ProbePiece& first = pieces_[host.pieces.front()];
    return host.cluster.cores && first.is_coaxial == pieces_[piece].is_coaxial &&
           (!has_layers() || first.is_beyond == pieces_[piece].is_beyond);
  }

  void add_core(std::size_t number) {
    const ProbePiece& piece = pieces_[number];
    const Frame frame = frame_of(poses_[number], piece.axis);
    auto host = std::ranges::find_if(all, [&](const Gathered& each) {
      const Frame seen = frame.within(each.cluster.cores.value_or(CoreStack{frame}).frame);
      return may_join(each, number) && seen.directions.col(2).head<2>().norm() < 1e-9 &&
             seen.centre.head<2>().norm() < 1e-6 * piece.outer_radius;
    });
    if (host == all.end()) host = all.insert(host, Gathered{});
    CoreStack& stack =
        host->cluster.cores ? *host->cluster.cores : host->cluster.cores.emplace(CoreStack{frame});
    // Rounded, so that the same cores are equal at every lift-off.
    const double level = std::ldexp(std::round(std::ldexp(stack.frame.local(frame.centre)[2], 44)), -44);
    stack.rings.push_back(
        {{piece.inner_radius, piece.outer_radius, level - piece.height / 2, level + piece.height / 2},
         setup_.probe.cores[piece.index].material});
    host->pieces.push_back(number);
  }

  /// Cores on different axes are coupled by a few modes each, which cannot describe a joint.
  void require_gaps_between_cores() const {
    constexpr double least_gap_per_radius = 0.1;
    for (const Gathered& one : all)
      for (const Gathered& other : all) {
        if (&one == &other || !one.cluster.cores || !other.cluster.cores) continue;
        const double least = least_gap_per_radius *
                             std::min(one.cluster.cores->bounds().outer, other.cluster.cores->bounds().outer);
        if (std::ranges::any_of(
                one.cluster.cores->rim_points(3 * least),
                [&](const Vector& point) { return other.cluster.cores->distance(point) < least; }) &&
            (!has_layers() ||
             pieces_[one.pieces.front()].is_beyond == pieces_[other.pieces.front()].is_beyond))
          throw InputError(
              "probe.core[{}] and probe.core[{}] lie on different axes and all but touch; in 3D such cores "
              "need a gap of "
              "{:.3g} mm, a tenth of the smaller one's radius",
              pieces_[one.pieces.front()].index, pieces_[other.pieces.front()].index, least / millimetre);
      }
  }

  /// The nearest cores, if they are nearer than their own radius; else a cluster of the piece's own.
  Gathered& host_of(const Emitter& emitter, std::size_t piece) {
    const std::vector<Vector> rim = emitter.rim_points(emitter.radius() / 3);
    Gathered* nearest = nullptr;
    double least = infinity;
    for (Gathered& host : all) {
      if (host.pieces.back() == piece) return host;
      if (!may_join(host, piece) || !host.cluster.cores) continue;
      const CoreStack& cores = *host.cluster.cores;
      const bool is_on_axis =
          cores.frame.local(emitter.frame.centre).head<2>().norm() < 1e-6 * emitter.radius();
      for (const Vector& point : rim)
        if (const double gap = cores.distance(point);
            gap < least && (is_on_axis || gap < cores.bounds().outer))
          std::tie(nearest, least) = std::pair(&host, gap);
    }
    return nearest != nullptr ? *nearest : all.emplace_back();
  }

  void move_to_origin(Gathered& gathered) const {
    auto& [cluster, site, pieces] = gathered;
    const Specimen& specimen = setup_.specimen;
    const ProbePiece& first = pieces_[pieces.front()];
    const bool is_tube = specimen.geometry == Geometry::tube;
    const double depth = first.is_beyond ? specimen.wall_thickness() : 0;
    cluster.is_coaxial = first.is_coaxial;
    if (has_layers())
      cluster.surface = {is_tube ? specimen.tube_inner_radius + depth : 0,
                         is_tube ? specimen.arc_radius() : 0, first.is_beyond};
    const bool is_on_steel = std::ranges::any_of(
        specimen.layers, [](const Layer& layer) { return layer.material.relative_permeability > 1.5; });
    if (cluster.cores) {
      const RingSection bounds = cluster.cores->bounds();
      cluster.least_core_gap = (is_on_steel ? core_detail_over_steel : core_detail) *
                               (first.is_coaxial ? bounds.shorter_side() : bounds.outer);
    }

    const Vector centre(poses_[pieces.front()].centre.data());
    if (is_tube) {
      const double angle = first.is_coaxial ? 0 : first.place.around;
      site.place = {centre[0], angle * specimen.arc_radius()};
      site.frame = {{centre[0], 0, 0}, Eigen::AngleAxisd(angle, Vector::UnitX()).toRotationMatrix()};
    } else {
      site.place = {centre[0], centre[2]};
      site.lift = lift_of(gathered);
      site.frame = {{centre[0], first.is_beyond ? -depth - site.lift : site.lift, centre[2]},
                    Eigen::Matrix3d::Identity()};
    }
    for (Emitter& emitter : cluster.emitters) emitter.frame = emitter.frame.within(site.frame);
    if (cluster.cores) cluster.cores->frame = cluster.cores->frame.within(site.frame);
  }

  /// Negative where a part all but touches the plate. Its field is then taken from a little deeper, and
  /// sharpened.
  [[nodiscard]] double lift_of(const Gathered& gathered) const {
    double gap = infinity;
    double most = infinity;
    for (const std::size_t i : gathered.pieces) {
      gap = std::min(gap, gaps_[i]);
      const ProbePiece& piece = pieces_[i];
      most = std::min(most, gaps_[i] - (piece.kind == ProbePiece::Kind::core
                                            ? gathered.cluster.least_core_gap
                                            : std::max(piece.outer_radius, piece.height) / 1000));
    }
    return gap > 0 ? std::min(most, gap - std::exp2(std::floor(2 * std::log2(gap)) / 2)) : most;
  }

  const Setup& setup_;
  std::vector<ProbePiece> pieces_;
  std::vector<Pose> poses_;
  std::vector<double> gaps_;
};

}  // namespace

double Cluster::clearance(const Vector& point) const {
  double least = cores ? cores->distance(point) : infinity;
  for (const Emitter& emitter : emitters)
    least = std::min(least, emitter.distance(point) + emitter.softness());
  return least;
}

double Cluster::size() const {
  double size = cores ? std::max(cores->bounds().outer, cores->bounds().height()) : 0;
  for (const Emitter& emitter : emitters) size = std::max(size, emitter.radius());
  return size;
}

bool Cluster::is_like(const Cluster& other) const {
  if (surface != other.surface || least_core_gap != other.least_core_gap ||
      cores.has_value() != other.cores.has_value())
    return false;
  if (cores && other.cores &&
      (cores->rings != other.cores->rings || !cores->frame.is_like(other.cores->frame, size())))
    return false;
  return std::ranges::equal(emitters, other.emitters, &Emitter::is_like);
}

Layout::Layout(const Setup& setup) {
  Gatherer gatherer(setup);
  for (Gathered& each : gatherer.all) {
    each.site.cluster =
        std::ranges::find_if(clusters, [&](const Cluster& known) { return known.is_like(each.cluster); }) -
        clusters.begin();
    if (each.site.cluster == clusters.size()) clusters.push_back(std::move(each.cluster));
    sites.push_back(std::move(each.site));
  }
}

bool Layout::face_one_side(const Site& one, const Site& other) const {
  return clusters[one.cluster].surface == clusters[other.cluster].surface;
}

bool Layout::is_like(const Layout& other) const {
  if (sites.size() != other.sites.size() || !std::ranges::equal(clusters, other.clusters, &Cluster::is_like))
    return false;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Site& own = sites[i];
    const Site& others = other.sites[i];
    const std::size_t first =
        std::ranges::find_if(sites, [&](const Site& site) { return face_one_side(site, own); }) -
        sites.begin();
    if (own.cluster != others.cluster || own.are_driven != others.are_driven || own.place != others.place ||
        !own.frame.within(sites[first].frame)
             .is_like(others.frame.within(other.sites[first].frame), clusters[own.cluster].size()))
      return false;
  }
  return true;
}

}  // namespace foucault::probes
