#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/shapes/shapes.h"

namespace foucault {

/// Where a body is put: a specimen under its probe, and what may lie where in it.
class Site {
 public:
  /// The bodies' x is measured from `origin_mm`.
  Site(const Setup& setup, const Values& of_ranges, double origin_mm);

  const Specimen& specimen;
  const Values values;

  [[nodiscard]] double wall() const { return interfaces_.back(); }
  /// Of a layer, or of the whole wall.
  [[nodiscard]] std::pair<double, double> faces_of(std::optional<double> layer) const;
  /// A depth that misses an interface by rounding alone would leave a sliver to mesh.
  [[nodiscard]] double snapped(double depth) const;
  /// Whether a body between these depths reaches into the wall from one of its faces.
  [[nodiscard]] bool is_open(const BodyChoice& body, double top, double bottom) const;
  void check_fits(const BodyChoice& body, double top, double bottom) const;

  /// Of a body `height_mm` high; `unplaced_mm` if no key says.
  [[nodiscard]] double top_mm_of(const BodyChoice& body, double height_mm, double unplaced_mm) const;
  [[nodiscard]] double from_origin_mm(double x_mm) const { return x_mm - origin_mm_; }
  [[nodiscard]] double x_of(const BodySpec& body) const {
    return from_origin_mm(values(body.x)) * millimetre;
  }
  [[nodiscard]] double z_of(const BodySpec& body) const;
  [[nodiscard]] Material material_of(const BodySpec& body) const;

  /// The depths of a slot or a pit that reaches `depth_mm` from its mouth.
  struct Span {
    double top = 0;
    double bottom = 0;
    bool opens_far = false;
    std::map<std::string, double> measures;
  };
  [[nodiscard]] Span span_of(const BodyChoice& body, double depth_mm) const;
  /// Refuses a cut with parallel walls that would take most of a tube's side away.
  void check_fits_bore(const BodyChoice& body, std::string_view key, double breadth) const;

 private:
  [[nodiscard]] std::string culprit(const BodyChoice& body, double top) const;

  std::vector<double> interfaces_;
  double origin_mm_;
  double rounding_;
  std::array<double, 2> clearances_;  // of the probe, on the near side and on the far side
};

/// The typed or drawn value where the measured one differs from it by rounding alone.
double as_given(double measured, double given);

/// The place of a body's `profile` among those of its shape.
std::size_t profile_index(const BodyChoice& body);

}  // namespace foucault
