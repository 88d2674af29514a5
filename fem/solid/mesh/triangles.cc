#include "foucault/fem/solid/mesh/triangles.h"

#include <map>
#include <set>

#include "foucault/fem/solid/mesh/delaunay.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// A point that sees a line under more than this would make a triangle whose gradients are poor.
constexpr double widest_angle = 125 * degree;

/// Far more than any scene that could be solved has.
constexpr std::size_t most_points = 20'000;

double angle_at(Point corner, Point one, Point other) {
  return std::abs(std::arg((other - corner) / (one - corner)));
}

/// The number of cells of the wanted size up to each of some fractions of a way, which crowd towards its
/// ends.
std::vector<std::pair<double, double>> cells_along(const Path& path, const Sizes& sizes) {
  constexpr int steps = 12;
  std::vector<std::pair<double, double>> counts{{0, 0}};
  for (int i = 1; i <= steps; ++i) {
    const auto [cells, before] = counts.back();
    const double fraction = (1 - std::cos(pi * i / steps)) / 2;
    counts.emplace_back(
        cells + length(path.at(fraction) - path.at(before)) / sizes.cell_at(path.at((before + fraction) / 2)),
        fraction);
  }
  return counts;
}

double fraction_after(double cells, const std::vector<std::pair<double, double>>& counts) {
  const auto next = std::lower_bound(counts.begin() + 1, counts.end() - 1, std::pair(cells, 0.0));
  return std::lerp((next - 1)->second, next->second,
                   (cells - (next - 1)->first) / (next->first - (next - 1)->first));
}

class Triangulator {
 public:
  Triangulator(Outline& outline, const Sizes& sizes) : outline_(outline), sizes_(sizes) {}

  std::vector<Triangle> run() {
    divide_lines(false);
    match_across_gaps(false);
    part_crossing_chords();
    add_rings();
    divide_lines(true);
    match_across_gaps(true);
    while (add_free_points(triangles())) {
    }
    // An arc that grazes a neighbour is halved some times, and then taken as straight.
    for (int pass = 0; mend_arcs(triangles(), pass >= 5); ++pass) {
    }
    return triangles();
  }

 private:
  [[nodiscard]] std::vector<Triangle> triangles() const {
    std::vector<std::pair<int, int>> constraints;
    for (const Outline::Line& line : outline_.lines) constraints.emplace_back(line.from, line.to);
    std::vector<Triangle> all = constrained_delaunay(outline_.points, constraints);
    // Rounding leaves slivers between the domain's border and its convex hull.
    std::erase_if(all, [&](const Triangle& corners) {
      const Point centre =
          (outline_.points[corners[0]] + outline_.points[corners[1]] + outline_.points[corners[2]]) / 3.0;
      return sizes_.domain().widened(-outline_.rounding).distance(centre) > 0;
    });
    return all;
  }

  /// The line that is the same one on the other side of a tube's seam.
  [[nodiscard]] std::optional<std::size_t> twin_of(std::size_t index) const {
    const PlanBox& domain = sizes_.domain();
    const Point middle = outline_.path(outline_.lines[index]).at(0.5);
    const double girth = (domain.high - domain.low).imag();
    if (!sizes_.has_seam() ||
        std::abs(std::remainder(middle.imag() - domain.low.imag(), girth)) > outline_.rounding)
      return {};
    const Point opposite(middle.real(), (domain.low + domain.high).imag() - middle.imag());
    for (std::size_t i = 0; i < outline_.lines.size(); ++i)
      if (length(outline_.path(outline_.lines[i]).at(0.5) - opposite) < 4 * outline_.rounding) return i;
    return {};
  }

  /// The line keeps its first part, and the other goes to the end of the list.
  void split(std::size_t index, double fraction) {
    if (outline_.points.size() > most_points) throw Error("the bodies have too much detail to mesh");
    for (const auto each : {std::optional(index), twin_of(index)}) {
      if (!each) continue;
      Outline::Line second = outline_.lines[*each];
      outline_.points.push_back(outline_.path(second).at(fraction));
      second.from = outline_.lines[*each].to = static_cast<int>(outline_.points.size()) - 1;
      outline_.lines.push_back(second);
    }
  }

  void divide_lines(bool of_borders) {
    for (std::size_t i = 0; i < outline_.lines.size(); ++i)
      while (outline_.lines[i].is_border == of_borders) {
        const auto counts = cells_along(outline_.path(outline_.lines[i]), sizes_);
        const double cells = std::ceil(counts.back().first - 0.2);
        if (cells < 2) break;
        const double fraction = fraction_after(counts.back().first * std::floor(cells / 2) / cells, counts);
        // The rings part a plate's borders well enough, but for its mirror plane within a body.
        if (of_borders && !sizes_.is_tube() &&
            !sizes_.is_lit_body(outline_.path(outline_.lines[i]).at(fraction)))
          break;
        split(i, fraction);
      }
  }

  /// Gives each point a partner across a narrow gap, which then fills with long rectangles.
  void match_across_gaps(bool on_borders) {
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (std::size_t i = 0; i < outline_.lines.size(); ++i)
        for (std::size_t k = 0; k < outline_.points.size(); ++k) {
          const Path path = outline_.path(outline_.lines[i]);
          const Point point = outline_.points[k];
          if ((outline_.lines[i].is_border && !on_borders) || dot(path.from - point, path.to - point) >= 0 ||
              angle_at(point, path.from, path.to) < widest_angle)
            continue;
          const double fraction =
              path.centre ? std::arg((point - *path.centre) / (path.from - *path.centre)) / path.sweep()
                          : fraction_along(point, path.from, path.to);
          const double gap = length(point - path.at(fraction));
          const double to_end = std::min(fraction, 1 - fraction) * length(path.to - path.from);
          // Between two lines that meet at a sharp angle, partners would beget partners for ever.
          if (to_end < std::max(0.7 * gap, 0.02 * length(path.to - path.from))) continue;
          split(i, fraction);
          has_changed = true;
        }
    }
  }

  /// An arc's chord may cross a line that the arc itself clears.
  void part_crossing_chords() {
    const auto straddles = [&](const Outline::Line& line, const Outline::Line& other) {
      const Point start = outline_.points[line.from];
      const Point way = outline_.points[line.to] - start;
      return cross(way, outline_.points[other.from] - start) * cross(way, outline_.points[other.to] - start) <
             0;
    };
    const auto crosses = [&](const Outline::Line& one, const Outline::Line& other) {
      return std::set{one.from, one.to, other.from, other.to}.size() == 4 && straddles(one, other) &&
             straddles(other, one);
    };
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (std::size_t i = 0; i < outline_.lines.size(); ++i) {
        const Outline::Line arc = outline_.lines[i];
        if (!arc.centre ||
            std::ranges::none_of(outline_.lines, [&](const auto& line) { return crosses(arc, line); }))
          continue;
        split(i, 0.5);
        has_changed = true;
      }
    }
  }

  struct Ray {
    Point tip;
    Point direction;
    double opening;  ///< The angle that it stands for.
  };

  /// From each point of the bodies' lines, a ray into each opening between them.
  [[nodiscard]] std::vector<Ray> rays() const {
    struct Leg {
      double angle;
      bool is_border;
    };
    std::vector<std::vector<Leg>> legs(outline_.points.size());
    for (const Outline::Line& line : outline_.lines) {
      const Path path = outline_.path(line);
      legs[line.from].push_back({std::arg(path.to - path.from) - path.sweep() / 2, line.is_border});
      legs[line.to].push_back({std::arg(path.from - path.to) + path.sweep() / 2, line.is_border});
    }
    std::vector<Ray> all;
    for (std::size_t point = 0; point < legs.size(); ++point) {
      std::vector<Leg>& own = legs[point];
      if (std::ranges::all_of(own, &Leg::is_border)) continue;
      for (Leg& leg : own) leg.angle = std::remainder(leg.angle, 2 * pi);
      std::ranges::sort(own, {}, &Leg::angle);
      for (std::size_t k = 0; k < own.size(); ++k) {
        const double opening =
            k + 1 < own.size() ? own[k + 1].angle - own[k].angle : own[0].angle + 2 * pi - own[k].angle;
        if (own[k].is_border) all.push_back({outline_.points[point], std::polar(1.0, own[k].angle), 2 * pi});
        if (opening > widest_angle)
          all.push_back({outline_.points[point], std::polar(1.0, own[k].angle + opening / 2), opening});
      }
    }
    // Those from corners come first, and so outlive the others as the rings thin out.
    std::ranges::stable_sort(all, std::greater(),
                             [](const Ray& ray) { return std::round(ray.opening / (pi / 8)); });
    return all;
  }

  /// Moves the ray's tip on by one cell and puts a point there, unless something else is as near to that
  /// place.
  bool advance(Ray& ray) {
    const Point before = ray.tip;
    constexpr int steps = 6;
    for (int step = 0; step < steps; ++step) {
      const double first_guess = sizes_.cell_at(ray.tip) / steps;
      ray.tip += ray.direction * sizes_.cell_at(ray.tip + ray.direction * first_guess / 2.0) /
                 static_cast<double>(steps);
    }
    const double run = length(ray.tip - before);
    const PlanBox& domain = sizes_.domain();
    if (domain.distance(ray.tip) > outline_.rounding) return false;
    std::optional<std::size_t> border;
    for (std::size_t i = 0; i < outline_.lines.size(); ++i) {
      const Path path = outline_.path(outline_.lines[i]);
      const double gap = distance_to_segment(ray.tip, path.from, path.to);
      if (outline_.lines[i].is_border && gap < outline_.rounding)
        border = i;
      else if (gap < (outline_.lines[i].is_border ? 0.3 : 0.55) * run &&
               (!outline_.lines[i].is_border ||
                std::abs(cross(ray.direction, path.to - path.from)) > outline_.rounding))
        return false;
    }
    if (std::ranges::any_of(outline_.points,
                            [&](Point point) { return length(point - ray.tip) < 0.6 * run; }))
      return false;
    if (border) {
      const Path path = outline_.path(outline_.lines[*border]);
      split(*border, fraction_along(ray.tip, path.from, path.to));
    } else if (crowds_a_line(ray.tip, false)) {
      return false;
    } else {
      outline_.points.push_back(ray.tip);
    }
    return true;
  }

  /// Rings of points round the bodies, each a cell beyond the last, between which trapezoids form.
  void add_rings() {
    for (std::vector<Ray> living = rays(); !living.empty();) {
      std::vector<Ray> next;
      for (Ray& ray : living)
        if (advance(ray)) next.push_back(ray);
      living = std::move(next);
    }
  }

  [[nodiscard]] bool crowds_a_line(Point point, bool counts_borders = true) const {
    return std::ranges::any_of(outline_.lines, [&](const Outline::Line& line) {
      if (line.is_border && !counts_borders) return false;
      const Point from = outline_.points[line.from], to = outline_.points[line.to];
      return dot(from - point, to - point) < 0 && angle_at(point, from, to) > 110 * degree;
    });
  }

  /// Parts the sides that are too long, the worst first.
  bool add_free_points(const std::vector<Triangle>& mesh) {
    constexpr double longest_side = 2;       // cells; more than the diagonal of a ring's trapezoid
    constexpr double longest_in_body = 1.1;  // where the whole of the probe's field is scattered
    constexpr double least_spacing = 0.45;
    std::set<std::pair<int, int>> sides;
    for (const Triangle& corners : mesh)
      for (int k = 0; k < 3; ++k) sides.insert(std::minmax(corners[k], corners[(k + 1) % 3]));
    for (const Outline::Line& line : outline_.lines) sides.erase(std::minmax(line.from, line.to));
    std::multimap<double, Point, std::greater<>> candidates;
    for (const auto& [from, to] : sides) {
      const Path side{outline_.points[from], outline_.points[to]};
      const auto counts = cells_along(side, sizes_);
      const double cells = counts.back().first;
      const Point middle = side.at(fraction_after(cells / 2, counts));
      if (cells > longest_side || (cells > longest_in_body && sizes_.is_lit_body(middle)))
        candidates.emplace(cells, middle);
    }
    const std::size_t before = outline_.points.size();
    for (const auto& candidate : candidates) {
      const Point point = candidate.second;
      const double size = sizes_.cell_at(point);
      const auto is_close = [&](Point other) {
        const double apart = length(other - point);
        return apart < least_spacing * size && apart < least_spacing * sizes_.cell_at((other + point) / 2.0);
      };
      if (!crowds_a_line(point) && std::ranges::none_of(outline_.points, is_close))
        outline_.points.push_back(point);
    }
    return outline_.points.size() > before;
  }

  /// Finds the arcs that bulge too far into a triangle.
  bool mend_arcs(const std::vector<Triangle>& mesh, bool straightens) {
    std::map<std::pair<int, int>, std::size_t> arcs;  // with the centre on their right
    for (std::size_t i = 0; i < outline_.lines.size(); ++i) {
      const Outline::Line& line = outline_.lines[i];
      if (line.centre)
        arcs[outline_.path(line).sweep() < 0 ? std::pair(line.from, line.to)
                                             : std::pair(line.to, line.from)] = i;
    }
    const auto bulge = [&](int from, int to) {
      const auto arc = arcs.find({from, to});
      return arc == arcs.end() ? 0 : std::abs(outline_.path(outline_.lines[arc->second]).sweep()) / 2;
    };
    std::set<std::size_t> bulging;
    for (const Triangle& corners : mesh)
      for (int k = 0; k < 3; ++k) {
        const int before = corners[(k + 2) % 3], corner = corners[k], next = corners[(k + 1) % 3];
        const double room =
            angle_at(outline_.points[corner], outline_.points[before], outline_.points[next]) +
            bulge(corner, before) + bulge(next, corner);
        if (1.3 * (bulge(before, corner) + bulge(corner, next)) < room) continue;
        for (const auto& side : {std::pair(before, corner), {corner, next}})
          if (arcs.contains(side)) bulging.insert(arcs[side]);
      }
    for (const std::size_t arc : bulging) straightens ? outline_.lines[arc].centre.reset() : split(arc, 0.5);
    part_crossing_chords();
    return !bulging.empty();
  }

  Outline& outline_;
  const Sizes& sizes_;
};

}  // namespace

std::vector<Triangle> triangulate(Outline& outline, const Sizes& sizes) {
  return Triangulator(outline, sizes).run();
}

double even_split(Point from, Point to, const Sizes& sizes) {
  const auto counts = cells_along({from, to}, sizes);
  return fraction_after(counts.back().first / 2, counts);
}

}  // namespace foucault::solid
