#include "foucault/fem/solid/geometry/piece.h"

#include <set>

#include "foucault/support/overloaded.h"

namespace foucault::solid {
namespace {

/// In metres: beyond any mesh, and near enough to leave its crossings twelve digits.
constexpr double endless = 1e3;

/// A tight crack's opening over its size. Its signal errs by about as much, and the matrix loses as many
/// digits.
constexpr double tight_opening = 4e-4;

/// Where a condition that holds at `from` stops holding on the way to `to`.
template <class Condition>
double last_true(double from, double to, const Condition& holds) {
  for (int step = 0; step < 44; ++step) (holds((from + to) / 2) ? from : to) = (from + to) / 2;
  return from;
}

/// The values of a from `first` to 1 at which the top or the bottom crosses a depth, which is NaN where there
/// is none.
std::vector<double> crossings(const Piece& piece, double first,
                              const std::function<double(double a)>& depth) {
  constexpr int steps = 256;
  std::vector<double> found;
  for (const auto side : {&DepthRange::top, &DepthRange::bottom})
    for (int i = 0; i < steps; ++i) {
      const auto below = [&](double a) { return piece.depths(a).*side - depth(a); };
      const double from = std::lerp(first, 1.0, 1.0 * i / steps);
      const double to = std::lerp(first, 1.0, (i + 1.0) / steps);
      if (below(from) * below(to) < 0 || (i > 0 && below(from) == 0 && below(2 * from - to) * below(to) < 0))
        found.push_back(last_true(from, to, [&](double a) { return below(a) * below(from) > 0; }));
    }
  return found;
}

std::vector<double> face_crossings(const Piece& piece, double first, const Specimen& specimen) {
  std::vector<double> found;
  for (const double face : specimen.interface_depths())
    std::ranges::copy(crossings(piece, first, [=](double) { return face; }), std::back_inserter(found));
  return found;
}

void crease_at(Piece& piece, double a) {
  const Footprint& print = piece.footprint;
  piece.creases.push_back(print.is_disc ? Curve{print.origin, print.origin, a * length(print.along)}
                                        : Curve{print.at({a, -print.breadth}), print.at({a, print.breadth})});
}

/// Makes a piece in a tube what a straight tool cuts: parallel walls, and a floor that is level across it.
void cut_straight(Piece& piece, const Specimen& specimen, bool opens_far) {
  const double bore = specimen.tube_inner_radius;
  const auto aside = [half = piece.footprint.across.imag()](Point local) { return local.imag() * half; };
  piece.drift = [=, leaning = piece.drift](Point local, double depth) {
    return Point(0, bore * std::asin(aside(local) / (bore + depth)) - aside(local)) +
           (leaning ? leaning(local, depth) : Point());
  };
  const std::vector<double> faces = specimen.interface_depths();
  if (std::ranges::count(faces, opens_far ? piece.depths(0).top : piece.depths(0).bottom) > 0) return;
  piece.depths = [=, on_axis = piece.depths](Point local) {
    DepthRange range = on_axis(local);
    double& floor = opens_far ? range.top : range.bottom;
    floor = std::min(std::hypot(bore + floor, aside(local)) - bore, opens_far ? range.bottom : faces.back());
    return range;
  };
}

Piece piece_of(const Slot& slot, const Specimen& specimen) {
  const double mouth = slot.opens_far ? slot.bottom : slot.top;
  const double bore = specimen.tube_inner_radius;
  const auto unrolled = [=](Point way, double depth) {
    return bore > 0 ? Point(way.real(), way.imag() * bore / (bore + depth)) : way;
  };
  const Point along = std::polar(1.0, slot.angle);
  const Point across = along * Point(0, 1);
  const double width = std::max(slot.width, tight_opening * std::min(slot.length, slot.bottom - slot.top)) /
                       std::cos(slot.lean);
  Piece piece{.footprint = {.origin = {slot.x, slot.z},
                            .along = unrolled(along * slot.length / 2.0, mouth),
                            .across = across * width / 2.0,
                            .first = -1 - 2 * slot.root / slot.length},
              .depths =
                  [slot](Point local) {
                    const auto [top, bottom] = slot.depths_at(local.real() * slot.length / 2);
                    return DepthRange{top, bottom};
                  },
              .is_tight = slot.width == 0,
              .leans = slot.lean != 0,
              .is_narrow = 4 * width < std::min(slot.length, slot.bottom - slot.top)};
  if (slot.lean != 0)
    piece.drift = [=, slope = std::tan(slot.lean)](Point, double depth) {
      return unrolled(across * slope * std::abs(depth - mouth), depth);
    };
  for (const double a : face_crossings(piece, -1, specimen)) crease_at(piece, a);
  for (std::size_t i = 1; i + 1 < slot.shares.size(); ++i)
    crease_at(piece, 2.0 * static_cast<double>(i) / static_cast<double>(slot.shares.size() - 1) - 1);
  if (bore > 0 && std::abs(along.real()) > 1e-9) cut_straight(piece, specimen, slot.opens_far);
  return piece;
}

/// Makes a spherical or conical pit in a tube the true ball or cone, whose mouth is oval on the curved wall.
void sink_into_tube(Piece& piece, const Pit& pit, double bore) {
  const double mouth = bore + (pit.opens_far ? pit.bottom : pit.top);
  const double height = pit.bottom - pit.top;
  const double inwards = pit.opens_far ? -1 : 1;
  const double ball = (pit.radius * pit.radius + height * height) / (2 * height);
  // A ball as flat as the bore would scrape far round it, so such a pit bends with the wall.
  const double wall = pit.opens_far ? mouth : std::max(mouth, 2 * ball);
  const auto holds = [=](Point way, double reach) {
    const Point at = std::polar(wall + inwards * reach, way.imag() / wall);
    const double distance = std::hypot(way.real(), at.imag());
    return (pit.profile == Pit::Profile::conical || distance < ball) &&
           inwards * (at.real() - wall) < pit.reach_at(distance);
  };
  const double half_arc = last_true(0, 2 * pit.radius, [&](double arc) { return holds({0, arc}, 0); });
  piece.drift = [=](Point local, double) {
    return Point(0, local.imag() * (half_arc * bore / mouth - pit.radius));
  };
  piece.depths = [=](Point local) {
    const Point way(local.real() * pit.radius, local.imag() * half_arc);
    const double reach = last_true(0, height, [&](double tried) { return holds(way, tried); });
    return pit.opens_far ? DepthRange{pit.bottom - reach, pit.bottom} : DepthRange{pit.top, pit.top + reach};
  };
}

Piece piece_of(const Pit& pit, const Specimen& specimen) {
  Piece piece{Footprint::disc({pit.x, pit.z}, pit.radius), [pit](Point local) {
                if (pit.profile == Pit::Profile::flat) return DepthRange{pit.top, pit.bottom};
                const double reach = std::max(pit.reach_at(length(local) * pit.radius), 0.0);
                return pit.opens_far ? DepthRange{pit.bottom - reach, pit.bottom}
                                     : DepthRange{pit.top, pit.top + reach};
              }};
  for (const double a : face_crossings(piece, 0, specimen))
    if (a < 1 - 1e-9) crease_at(piece, a);
  if (specimen.has_z()) return piece;
  if (pit.profile == Pit::Profile::flat)
    cut_straight(piece, specimen, pit.opens_far);
  else
    sink_into_tube(piece, pit, specimen.tube_inner_radius);
  return piece;
}

std::vector<Piece> pieces_of_hole(const Hole& hole, const Specimen& specimen) {
  const Point centre(hole.x, hole.z);
  std::vector<Piece> pieces{{Footprint::disc(centre, hole.radius), [hole](Point) {
                               return DepthRange{0, hole.bottom};
                             }}};
  if (hole.head_radius > 0) {
    Piece head{Footprint::disc(centre, hole.head_radius), [hole](Point local) {
                 const double share =
                     (1 - length(local)) * hole.head_radius / (hole.head_radius - hole.radius);
                 return DepthRange{0, std::clamp(share, 0.0, 1.0) * hole.head_depth};
               }};
    for (const double a : face_crossings(head, 0, specimen)) crease_at(head, a);
    pieces.push_back(std::move(head));
  }
  for (Piece& piece : pieces) piece.is_spared = true;
  return pieces;
}

Piece piece_of(const Edge& edge) {
  const Point outwards = std::polar(1.0, edge.angle);
  return {.footprint = {{edge.x, edge.z}, outwards, outwards * Point(0, 1), false, 0, endless, endless},
          .depths =
              [edge](Point) {
                return DepthRange{edge.top, edge.bottom};
              },
          .is_spared = true,
          .is_endless = true};
}

Piece band(double left, double right, std::function<DepthRange(Point)> depths, const Specimen& specimen) {
  Piece piece{.footprint = {.origin = (left + right) / 2,
                            .along = (right - left) / 2,
                            .across = {0, 1},
                            .breadth = endless},
              .depths = std::move(depths),
              .is_endless = true};
  for (const double a : face_crossings(piece, -1, specimen)) crease_at(piece, a);
  return piece;
}

Piece band_of(const Ellipse& ellipse, const SectionBox& box, const Specimen& specimen) {
  // Its upright chords are those of a circle, sheared.
  const double half_chord = 2 * ellipse.half_width * ellipse.half_height / box.width();
  const double shear = (std::pow(ellipse.half_width, 2) - std::pow(ellipse.half_height, 2)) *
                       std::sin(2 * ellipse.angle) / box.width();
  const auto depths = [=](Point local) {
    const double middle = ellipse.centre.depth + shear * local.real();
    const double half = half_chord * std::sqrt(std::max(1 - local.real() * local.real(), 0.0));
    return DepthRange{middle - half, middle + half};
  };
  return band(box.left, box.right, depths, specimen);
}

/// The trapezoids between the upright lines through a polygon's corners.
std::vector<Piece> bands_of(const std::vector<SectionPoint>& polygon, const Specimen& specimen) {
  std::set<double> cuts;
  for (const SectionPoint& corner : polygon) cuts.insert(corner.x);
  std::vector<Piece> pieces;
  for (auto left = cuts.begin(), right = std::next(left); right != cuts.end(); ++left, ++right) {
    std::vector<std::array<double, 2>> sides;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const SectionPoint from = polygon[i], to = polygon[(i + 1) % polygon.size()];
      const auto depth_at = [&](double x) {
        return std::lerp(from.depth, to.depth, (x - from.x) / (to.x - from.x));
      };
      if (std::min(from.x, to.x) <= *left && std::max(from.x, to.x) >= *right)
        sides.push_back({depth_at(*left), depth_at(*right)});
    }
    std::ranges::sort(sides, {}, [](const auto& ends) { return ends[0] + ends[1]; });
    for (std::size_t i = 0; i + 1 < sides.size(); i += 2) {
      const auto depths = [top = sides[i], bottom = sides[i + 1]](Point local) {
        const double run = (local.real() + 1) / 2;
        return DepthRange{std::lerp(top[0], top[1], run), std::lerp(bottom[0], bottom[1], run)};
      };
      pieces.push_back(band(*left, *right, depths, specimen));
    }
  }
  return pieces;
}

void find_wall(Piece& slot, const std::vector<Piece>& pieces) {
  double least = infinity;
  for (const Piece& piece : pieces)
    if (const double gap = piece.footprint.distance_to_border(slot.footprint.at(-1));
        piece.is_spared && gap < least) {
      least = gap;
      slot.wall = piece.footprint;
    }
}

/// Where a piece's floor or roof passes through that of another, which it overlaps.
void mark_crossings(Piece& piece, const Piece& other) {
  if (piece.is_endless || (piece.is_spared && other.is_spared) || piece.range.gap_to(other.range) > 0) return;
  piece.is_crossed = piece.is_crossed || (!piece.is_narrow && !other.is_narrow && !other.is_endless &&
                                          !(piece.is_flat && other.is_flat));
  if (piece.footprint.is_disc) return;
  for (const auto side : {&DepthRange::top, &DepthRange::bottom})
    for (const double a : crossings(piece, -1, [&](double along) {
           const Point point = piece.footprint.at(along);
           return other.footprint.contains(point) ? other.depths(other.footprint.local(point)).*side
                                                  : not_a_number;
         }))
      crease_at(piece, a);
}

void measure(Piece& piece) {
  const DepthRange middle = piece.depths(0);
  for (const Point sample : piece.footprint.samples()) {
    const DepthRange here = piece.depths(sample);
    piece.range.enclose(here);
    piece.is_flat = piece.is_flat && here.top == middle.top && here.bottom == middle.bottom;
  }
  const double height = piece.range.bottom - piece.range.top;
  piece.size = piece.is_endless
                   ? height
                   : std::max({length(piece.footprint.along), length(piece.footprint.across), height / 2});
}

}  // namespace

std::vector<Piece> pieces_of(const Body& body, const Specimen& specimen) {
  const auto of_section = [&](const CrossSection& section) {
    return section.ellipse ? std::vector{band_of(*section.ellipse, bounding_box(section), specimen)}
                           : bands_of(section.polygon, specimen);
  };
  std::vector<Piece> pieces =
      std::visit(Overloaded{of_section, [&](const Hole& hole) { return pieces_of_hole(hole, specimen); },
                            [](const Edge& edge) { return std::vector{piece_of(edge)}; },
                            [&](const auto& cut) { return std::vector{piece_of(cut, specimen)}; }},
                 body.shape);
  const SectionBox box = bounding_box(body);
  for (Piece& piece : pieces) {
    piece.material = body.material;
    // A tabulated profile may be deepest between the samples.
    if (body.is<Slot>()) piece.range = {box.top, box.bottom};
    measure(piece);
  }
  return pieces;
}

std::vector<Piece> pieces_of(const Inspection& inspection) {
  const Specimen& specimen = inspection.setup.specimen;
  std::vector<Piece> pieces;
  for (const Feature& feature : specimen.features)
    std::ranges::move(pieces_of(feature.body, specimen), std::back_inserter(pieces));
  for (const Body& defect : inspection.defects)
    for (Piece& piece : pieces_of(defect, specimen)) {
      if (piece.leans && piece.footprint.first < -1) find_wall(piece, pieces);
      pieces.emplace_back(std::move(piece)).is_defect = true;
    }
  for (Piece& piece : pieces)
    for (const Piece& other : pieces)
      if (&piece != &other && overlap(piece, other)) mark_crossings(piece, other);
  return pieces;
}

bool overlap(const Piece& one, const Piece& other) {
  return gap_between(one.footprint, other.footprint) < 1e-9 * one.size;
}

Piece moved_across(Piece piece, double distance) {
  const Point step(0, distance);
  piece.footprint.origin += step;
  for (Curve& crease : piece.creases) crease = {crease.from + step, crease.to + step, crease.radius};
  return piece;
}

}  // namespace foucault::solid
