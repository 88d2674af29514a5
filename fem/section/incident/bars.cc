#include "foucault/fem/section/incident/bars.h"

#include "foucault/fem/core/gauss.h"

namespace foucault::section {
namespace {

/// A piece's centre and its own x and y in the section.
struct SectionPose {
  Point centre;
  Point x = 1;
  Point y = {0, -1};
};

SectionPose section_pose(const Setup& setup, const ProbePiece& piece, const Pose& pose) {
  if (setup.specimen.geometry == Geometry::tube)
    return {{piece.place.x, piece.is_coaxial ? -setup.specimen.tube_inner_radius
                                             : -(setup.probe.lift_off + piece.place.y + piece.height / 2)}};
  const auto flat = [](const Pose::Vector& vector) { return Point(vector[0], -vector[1]); };
  return {flat(pose.centre), flat(pose.frame[0]), flat(pose.frame[1])};
}

/// For a current that runs right-handed about the axis.
std::vector<Bar> ring_bars(const ProbePiece& piece, const SectionPose& pose, double turns) {
  const Point outwards = piece.is_coaxial ? -pose.y : piece.axis == Axis::x ? pose.y : -pose.x;
  const Point middle = outwards * (piece.inner_radius + piece.outer_radius) / 2.0;
  const Point along = outwards * (piece.outer_radius - piece.inner_radius) / 2.0;
  const Point across = (piece.axis == Axis::x ? pose.x : pose.y) * piece.height / 2.0;
  if (piece.is_coaxial) return {{pose.centre + middle, along, across, 2 * pi * turns, 1}};
  if (piece.kind == ProbePiece::Kind::core && piece.inner_radius == 0)
    return {{pose.centre, 2.0 * along, across}};
  return {{pose.centre + middle, along, across, turns}, {pose.centre - middle, along, across, -turns}};
}

// Planar: B = (∂A/∂y, -∂A/∂x). Tube: B = (∂A/∂r + A/r, -∂A/∂x), with r against the sensor's own y.
std::vector<Bar> sensor_bars(const ProbePiece& piece, const SectionPose& pose, bool reads_bx, bool is_tube) {
  const Point x = pose.x * piece.outer_radius;
  const Point y = pose.y * piece.height / 2.0;
  const double per_width = 0.5 / piece.outer_radius;
  if (!reads_bx) return {{pose.centre - x, y, 0, per_width}, {pose.centre + x, y, 0, -per_width}};
  const double per_height = (is_tube ? -1 : 1) / piece.height;
  std::vector<Bar> bars{{pose.centre + y, x, 0, per_height}, {pose.centre - y, x, 0, -per_height}};
  if (is_tube) bars.push_back({pose.centre, x, y, 1, -1});
  return bars;
}

/// The A at one point of a unit weight at another.
class AirKernel {
 public:
  explicit AirKernel(const Specimen& specimen)
      : is_tube_(specimen.geometry == Geometry::tube), bore_(specimen.tube_inner_radius) {}

  [[nodiscard]] double weight_at(const Bar& bar, Point point) const {
    const double radius = bore_ + point.imag();
    return bar.radius_power == 0  ? bar.weight
           : bar.radius_power > 0 ? bar.weight * radius
                                  : bar.weight / radius;
  }

  /// A ring's (2 - m) K - 2 E is summed from the arithmetic-geometric mean (DLMF 19.8.6). As a difference of
  /// a library's K and E it would lose all digits in the remote field.
  [[nodiscard]] double operator()(Point a, Point b) const {
    const double nearest = std::max(std::norm(a - b), 1e-40);
    if (!is_tube_) return -mu0 / (4 * pi) * std::log(nearest);
    const double radii = (bore_ + a.imag()) * (bore_ + b.imag());
    if (radii <= 0) return 0;
    const double furthest = nearest + 4 * radii;
    double geometric = std::sqrt(nearest / furthest);
    double mean = (1 + geometric) / 2;
    double half_gap = radii / (furthest * mean);
    double sum = 2 * half_gap * half_gap;
    geometric = std::sqrt(geometric);
    for (double power = 4; half_gap > 1e-5 * mean; power *= 2) {
      const double next = (mean + geometric) / 2;
      geometric = std::sqrt(mean * geometric);
      mean = next;
      half_gap *= half_gap / (4 * mean);
      sum += power * half_gap * half_gap;
    }
    return mu0 / (16 * pi) * sum * std::sqrt(furthest) / (mean * radii);
  }

 private:
  bool is_tube_;
  double bore_;
};

double half_diagonal(const Bar& bar) { return std::sqrt(std::norm(bar.along) + std::norm(bar.across)); }

/// Whether a piece lies partly within a bar.
bool straddles(const Bar& piece, const Bar& bar) {
  int within = 0;
  for (const Point corner : {piece.along + piece.across, piece.along - piece.across}) {
    for (const double side : {-0.999, 0.999}) {
      const Point offset = piece.centre + side * corner - bar.centre;
      within += std::abs(dot(offset, bar.along)) < std::norm(bar.along) &&
                        std::abs(dot(offset, bar.across)) < std::norm(bar.across)
                    ? 1
                    : 0;
    }
  }
  return within % 4 != 0;
}

/// A function's weighted mean over a bar, which is halved while `is_too_large`, at most `halvings` times.
template <class IsTooLarge, class Function>
double bar_integral(const AirKernel& kernel, Bar bar, int halvings, const IsTooLarge& is_too_large,
                    const Function& function) {
  if (halvings > 0 && is_too_large(bar)) {
    Point& longer = std::norm(bar.across) > 1.01 * std::norm(bar.along) ? bar.across : bar.along;
    longer /= 2;
    bar.weight /= 2;
    bar.centre -= longer;
    const double first = bar_integral(kernel, bar, halvings - 1, is_too_large, function);
    bar.centre += 2.0 * longer;
    return first + bar_integral(kernel, bar, halvings - 1, is_too_large, function);
  }
  double sum = 0;
  for (const GaussPoint& j : gauss_rule(bar.across == 0.0 ? 1 : 4)) {
    for (const GaussPoint& i : gauss_rule(4)) {
      const Point point = bar.centre + (2 * i.position - 1) * bar.along + (2 * j.position - 1) * bar.across;
      sum += i.weight * j.weight * kernel.weight_at(bar, point) * function(point);
    }
  }
  return sum;
}

}  // namespace

SectionBox Bar::box() const {
  const double width = std::abs(along.real()) + std::abs(across.real());
  const double height = std::abs(along.imag()) + std::abs(across.imag());
  return {centre.real() - width, centre.real() + width, centre.imag() - height, centre.imag() + height};
}

SectionBody Bar::body(double x, const Material& material) const {
  const Point next = cross(along, across) > 0 ? across : -across;
  SectionBody made{.material = material};
  for (const Point corner : {-along - next, along - next, along + next, next - along})
    made.polygon.push_back(to_section_point(centre + corner + x));
  return made;
}

SectionBox BarGroup::box() const {
  SectionBox all = no_box;
  for (const Bar& bar : bars) all = joined(all, bar.box());
  return all;
}

std::vector<BarGroup> port_bars(const Setup& setup) {
  const std::vector<Pose> poses = poses_of(setup);
  const std::vector<double> gaps = gaps_of(setup);
  const bool is_tube = setup.specimen.geometry == Geometry::tube;
  std::vector<BarGroup> ports;
  for (std::size_t i = 0; const ProbePiece& piece : pieces_of(setup)) {
    const SectionPose pose = section_pose(setup, piece, poses[i]);
    const bool is_upright = is_tube || (piece.axis == Axis::y && (setup.probe.tilt == 0 || piece.is_beyond));
    const double gap = std::max(gaps[i++], 0.0);
    if (piece.kind == ProbePiece::Kind::coil)
      ports.push_back(
          {ring_bars(piece, pose, setup.probe.coils[piece.index].turns), gap, piece.is_beyond, is_upright});
    if (piece.kind != ProbePiece::Kind::sensor) continue;
    for (const bool reads_bx : {true, false})
      ports.push_back({sensor_bars(piece, pose, reads_bx, is_tube), gap, piece.is_beyond, is_upright});
  }
  return ports;
}

std::vector<CoreBars> core_bars(const Setup& setup) {
  if (setup.probe.cores.empty()) return {};
  const std::vector<ProbePiece> pieces = pieces_of(setup);
  const std::vector<Pose> poses = poses_of(setup);
  const std::vector<double> gaps = gaps_of(setup);
  std::vector<CoreBars> cores;
  for (std::size_t i = setup.probe.coils.size(); const Core& core : setup.probe.cores) {
    if (core.material != Material{}) {
      CoreBars& made = cores.emplace_back();
      made.bars = ring_bars(pieces[i], section_pose(setup, pieces[i], poses[i]), 0);
      made.gap = std::max(gaps[i], 0.0);
      made.is_beyond = pieces[i].is_beyond;
      made.material = core.material;
    }
    ++i;
  }
  return cores;
}

double potential_in_air(const Specimen& specimen, std::span<const Bar> source, Point point) {
  // Four points each way then reach 1e-7, and the piece that holds the point is 1e-4 of the bar.
  constexpr double least_distance = 2.3;
  constexpr int halvings = 14;
  const AirKernel kernel(specimen);
  double sum = 0;
  for (const Bar& bar : source)
    sum += bar_integral(
        kernel, bar, halvings,
        [&](const Bar& piece) {
          return length(point - piece.centre) < least_distance * half_diagonal(piece);
        },
        [&](Point place) { return kernel(place, point); });
  return sum;
}

double linkage_in_air(const Specimen& specimen, std::span<const Bar> source, std::span<const Bar> receiver) {
  // A winding's field is smooth but across its faces and at its corners, which it rounds off over its own
  // thickness.
  const auto is_too_large = [&](const Bar& piece) {
    for (const Bar& bar : source) {
      const double thickness = 2 * std::min(length(bar.along), length(bar.across));
      if (half_diagonal(piece) > thickness / 100 && straddles(piece, bar)) return true;
      for (const Point corner : {bar.along + bar.across, bar.along - bar.across})
        for (const Point offset : {corner, -corner})
          if (length(bar.centre + offset - piece.centre) + 0.47 * thickness < 1.9 * half_diagonal(piece))
            return true;
    }
    return false;
  };
  constexpr int halvings = 16;
  double sum = 0;
  for (const Bar& bar : receiver)
    sum += bar_integral(AirKernel(specimen), bar, halvings, is_too_large,
                        [&](Point place) { return potential_in_air(specimen, source, place); });
  return sum;
}

}  // namespace foucault::section
