#include "foucault/fem/solid/mesh/outline.h"

#include <map>

namespace foucault::solid {
namespace {

constexpr int no_piece = -1;

/// A curve, and the places on it where others meet it.
struct CutCurve {
  Curve curve;
  int piece = no_piece;
  bool is_crease = false;
  std::vector<Point> cuts;
};

double distance_to(const Curve& curve, Point point) {
  return curve.radius > 0 ? std::abs(length(point - curve.from) - curve.radius)
                          : distance_to_segment(point, curve.from, curve.to);
}

/// Where the two would cross if straight lines were endless, and the ends of straight ones.
std::vector<Point> possible_meetings(const Curve& one, const Curve& other) {
  if (one.radius > 0 && other.radius == 0) return possible_meetings(other, one);
  const auto either_side = [](Point foot, Point direction, double squared) {
    const Point half = direction * std::sqrt(std::max(squared, 0.0));
    return std::vector{foot - half, foot + half};
  };
  if (one.radius > 0) {
    const double apart = length(other.from - one.from);
    if (apart == 0) return {};
    const Point towards = (other.from - one.from) / apart;
    const double run = (apart * apart + one.radius * one.radius - other.radius * other.radius) / (2 * apart);
    return either_side(one.from + run * towards, towards * Point(0, 1), one.radius * one.radius - run * run);
  }
  const Point way = one.to - one.from;
  std::vector<Point> points;
  if (other.radius > 0) {
    const Point foot = one.from + fraction_along(other.from, one.from, one.to) * way;
    points = either_side(foot, way / length(way), other.radius * other.radius - std::norm(foot - other.from));
  } else {
    const Point other_way = other.to - other.from;
    points = {other.from, other.to};
    if (std::abs(cross(way, other_way)) > 1e-9 * length(way) * length(other_way))
      points.push_back(one.from + way * cross(other.from - one.from, other_way) / cross(way, other_way));
  }
  points.insert(points.end(), {one.from, one.to});
  return points;
}

/// The part of a straight line within a box, by Liang and Barsky.
std::optional<Curve> clipped(const Curve& line, const PlanBox& box) {
  double first = 0;
  double last = 1;
  for (const Point axis : {Point(1, 0), Point(0, 1)}) {
    const double start = dot(line.from, axis);
    const double run = dot(line.to - line.from, axis) + 1e-300;
    const auto [enters, leaves] =
        std::minmax({(dot(box.low, axis) - start) / run, (dot(box.high, axis) - start) / run});
    first = std::max(first, enters);
    last = std::min(last, leaves);
  }
  const Path path{line.from, line.to};
  return first < last ? std::optional(Curve{path.at(first), path.at(last)}) : std::nullopt;
}

class OutlineBuilder {
 public:
  OutlineBuilder(const Scene& scene, const Sizes& sizes)
      : scene_(scene), sizes_(sizes), domain_(sizes.domain()) {
    double narrowest = infinity;
    for (const Piece& piece : scene.pieces)
      narrowest = std::min({narrowest, length(piece.footprint.along), length(piece.footprint.across)});
    outline_.rounding = std::min(1e-3 * narrowest, 1e-6 * scene.probe_detail);
    gather_curves();
    cut_curves();
    for (CutCurve& curve : curves_) add_stretches(curve);
    drop_idle_points();
    add_centres();
    find_corners();
  }

  Outline take() { return std::move(outline_); }

 private:
  void gather_curves() {
    const Point low = domain_.low, high = domain_.high;
    const Point low_right(high.real(), low.imag()), high_left(low.real(), high.imag());
    curves_ = {{{low, low_right}}, {{high_left, high}}, {{low, high_left}}, {{low_right, high}}};
    for (int i = 0; i < std::ssize(scene_.pieces); ++i) {
      const Piece& piece = scene_.pieces[i];
      const auto add = [&](const Curve& curve, bool is_crease) {
        if (const auto within = curve.radius > 0 ? curve : clipped(curve, domain_))
          curves_.push_back({*within, i, is_crease});
      };
      for (const Curve& curve : piece.footprint.border()) add(curve, false);
      for (const Curve& curve : piece.creases) add(curve, true);
      if (piece.is_endless && scene_.girth() > 0)
        for (const double x : ring_divisions(piece)) add({{x, low.imag()}, {x, high.imag()}}, true);
    }
  }

  /// Where a ring must be parted for the probe's field to be resolved along it.
  [[nodiscard]] std::vector<double> ring_divisions(const Piece& piece) const {
    const PlanBox box = piece.footprint.box();
    std::vector<std::pair<double, double>> stretches{{box.low.real(), box.high.real()}};
    std::vector<double> divisions;
    while (!stretches.empty()) {
      const auto [left, right] = stretches.back();
      stretches.pop_back();
      const double middle = (left + right) / 2;
      if (right - left <= sizes_.cell_for_probe(piece, middle)) continue;
      divisions.push_back(middle);
      stretches.insert(stretches.end(), {{left, middle}, {middle, right}});
    }
    return divisions;
  }

  void cut_curves() {
    for (std::size_t i = 0; i < curves_.size(); ++i)
      for (std::size_t j = 0; j < i; ++j)
        for (const Point point : possible_meetings(curves_[i].curve, curves_[j].curve))
          if (std::max(distance_to(curves_[i].curve, point), distance_to(curves_[j].curve, point)) <
              outline_.rounding) {
            curves_[i].cuts.push_back(point);
            curves_[j].cuts.push_back(point);
          }
    // A disc's middle on the mirror plane.
    for (const Piece& piece : scene_.pieces)
      for (std::size_t side = 0; side < 2 && piece.footprint.is_disc; ++side)
        if (distance_to(curves_[side].curve, piece.footprint.origin) < outline_.rounding)
          curves_[side].cuts.push_back(piece.footprint.origin);
  }

  int point_at(Point place) {
    const auto same = std::ranges::find_if(
        outline_.points, [&](Point known) { return length(known - place) < 2 * outline_.rounding; });
    if (same != outline_.points.end()) return static_cast<int>(same - outline_.points.begin());
    outline_.points.push_back(place);
    return static_cast<int>(outline_.points.size()) - 1;
  }

  void add_stretches(CutCurve& cut) {
    const Curve& curve = cut.curve;
    if (curve.radius == 0) {
      cut.cuts.insert(cut.cuts.end(), {curve.from, curve.to});
      std::ranges::sort(cut.cuts, {},
                        [&](Point point) { return fraction_along(point, curve.from, curve.to); });
      for (std::size_t i = 1; i < cut.cuts.size(); ++i) add_stretch({cut.cuts[i - 1], cut.cuts[i]}, cut);
      return;
    }
    std::vector<double> angles;
    for (const Point point : cut.cuts) angles.push_back(std::arg(point - curve.from));
    if (angles.empty()) angles.push_back(0);
    std::ranges::sort(angles);
    angles.push_back(angles.front() + 2 * pi);
    for (std::size_t i = 1; i < angles.size(); ++i) {
      const double arcs = std::ceil((angles[i] - angles[i - 1]) / (pi / 2) - 1e-6);
      const auto end = [&](double k) {
        return curve.from + std::polar(curve.radius, std::lerp(angles[i - 1], angles[i], k / arcs));
      };
      for (int k = 0; k < arcs; ++k) add_stretch({end(k), end(k + 1), curve.from}, cut);
    }
  }

  /// Whether the columns on the two sides of a path differ.
  [[nodiscard]] bool is_wall(const Path& path) const {
    const Point middle = path.at(0.5);
    const Point aside =
        (path.to - path.from) * Point(0, 10 * outline_.rounding / length(path.to - path.from));
    std::vector<double> depths = scene_.setup.specimen.interface_depths();
    for (const Piece& piece : scene_.pieces) {
      const DepthRange range = piece.depths(piece.footprint.nearest(middle));
      depths.insert(depths.end(), {range.top, range.bottom});
    }
    std::ranges::sort(depths);
    for (std::size_t i = 1; i < depths.size(); ++i)
      for (const Stage stage : {Stage::sound, Stage::flawed}) {
        const double depth = (depths[i - 1] + depths[i]) / 2;
        if (depths[i] - depths[i - 1] > outline_.rounding &&
            scene_.material(stage, middle + aside, depth, middle) !=
                scene_.material(stage, middle - aside, depth, middle))
          return true;
      }
    return false;
  }

  /// Whether a hole or an edge takes in all of a piece's column.
  [[nodiscard]] bool is_hidden(const Piece& piece, Point point) const {
    return std::ranges::any_of(scene_.pieces, [&](const Piece& other) {
      const DepthRange range = other.depths(other.footprint.nearest(point));
      return &other != &piece && other.is_spared && other.footprint.contains(point) &&
             range.top <= piece.range.top && range.bottom >= piece.range.bottom;
    });
  }

  void add_stretch(const Path& path, const CutCurve& cut) {
    if (length(path.to - path.from) < 2 * outline_.rounding ||
        domain_.distance(path.at(0.5)) > outline_.rounding)
      return;
    double finest = infinity;
    if (cut.piece != no_piece) {
      const Piece& piece = scene_.pieces[cut.piece];
      // A floor that runs out leaves a rim, but no wall.
      const bool is_needed = (!piece.is_flat || cut.is_crease) && !is_hidden(piece, path.at(0.5));
      if (!cut.is_crease && (is_needed || is_wall(path)))
        finest = sizes_.finest_at(cut.piece);
      else if (!is_needed)
        return;
    }
    const Outline::Line line{point_at(path.from), point_at(path.to), path.centre, finest,
                             cut.piece == no_piece};
    if (line.from == line.to) return;
    const auto twin = std::ranges::find_if(outline_.lines, [&](const Outline::Line& known) {
      return std::minmax(known.from, known.to) == std::minmax(line.from, line.to);
    });
    if (twin == outline_.lines.end())
      outline_.lines.push_back(line);
    else
      twin->finest = std::min(twin->finest, finest);
  }

  /// Those that are left on a straight line where a curve that was not needed crossed it.
  void drop_idle_points() {
    std::vector<Outline::Line>& lines = outline_.lines;
    for (int point = static_cast<int>(outline_.points.size()) - 1; point >= 0; --point) {
      const Point place = outline_.points[point];
      const auto arriving = std::ranges::find(lines, point, &Outline::Line::to);
      const auto leaving = std::ranges::find(lines, point, &Outline::Line::from);
      const auto is_centre = [&](const Piece& piece) {
        return piece.footprint.is_disc && length(piece.footprint.origin - place) < outline_.rounding;
      };
      if (std::ranges::count_if(
              lines, [&](const Outline::Line& line) { return line.from == point || line.to == point; }) !=
              2 ||
          arriving == lines.end() || leaving == lines.end() || arriving->centre || leaving->centre ||
          arriving->finest != leaving->finest ||
          distance_to_segment(place, outline_.points[arriving->from], outline_.points[leaving->to]) >
              outline_.rounding / 10 ||
          std::ranges::any_of(scene_.pieces, is_centre))
        continue;
      arriving->to = leaving->to;
      lines.erase(leaving);
      outline_.points.erase(outline_.points.begin() + point);
      for (Outline::Line& line : lines)
        for (int* end : {&line.from, &line.to}) *end -= *end > point ? 1 : 0;
    }
  }

  /// A cone's tip, and for any disc the point that keeps two of its arcs out of one triangle.
  void add_centres() {
    for (const Piece& piece : scene_.pieces) {
      const Point centre = piece.footprint.origin;
      const auto is_near = [&](const Outline::Line& line) {
        return distance_to_segment(centre, outline_.points[line.from], outline_.points[line.to]) <
               length(piece.footprint.along) / 20;
      };
      if (piece.footprint.is_disc && domain_.distance(centre) == 0 &&
          std::ranges::none_of(outline_.lines, is_near))
        point_at(centre);
    }
  }

  [[nodiscard]] double bypassed_width(Point point) const {
    bool is_on_fastener = false;
    double width = infinity;
    for (const Piece& piece : scene_.pieces) {
      if (piece.footprint.distance_to_border(point) > 2 * outline_.rounding) continue;
      is_on_fastener = is_on_fastener || (piece.is_spared && piece.material.conductivity > 0);
      if (piece.is_narrow) width = std::min(width, 2 * length(piece.footprint.across));
    }
    return is_on_fastener ? width : infinity;
  }

  void find_corners() {
    struct Leg {
      Point direction;
      double finest;
    };
    std::map<int, std::vector<Leg>> walls_at;
    for (const Outline::Line& line : outline_.lines) {
      if (line.finest == infinity) continue;
      const Path path = outline_.path(line);
      walls_at[line.from].push_back({path.at(1e-3) - path.from, line.finest});
      walls_at[line.to].push_back({path.at(1 - 1e-3) - path.to, line.finest});
    }
    constexpr double least_turn = 20 * degree;
    for (const auto& [point, legs] : walls_at)
      if (legs.size() > 2 ||
          (legs.size() == 2 && std::abs(std::arg(-legs[0].direction / legs[1].direction)) > least_turn))
        outline_.corners.push_back(
            {point, std::ranges::min(legs, {}, &Leg::finest).finest, bypassed_width(outline_.points[point])});
  }

  const Scene& scene_;
  const Sizes& sizes_;
  PlanBox domain_;
  std::vector<CutCurve> curves_;
  Outline outline_;
};

}  // namespace

Outline outline_of(const Scene& scene, const Sizes& sizes) { return OutlineBuilder(scene, sizes).take(); }

}  // namespace foucault::solid
