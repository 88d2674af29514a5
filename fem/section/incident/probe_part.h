#pragma once

#include <vector>

#include "foucault/fem/section/incident/filon_rule.h"
#include "foucault/inspection/problem/setup.h"

namespace foucault::section {

/// How a channel's weight is spread over depth: a band, and a sheet on each of its faces.
struct DepthSpread {
  double top = 0;
  double bottom = 0;
  double band = 0;       ///< The band's density is this times radius^radius_power.
  int radius_power = 0;  ///< 0 in a planar problem.
  double sheet = 0;      ///< On the bottom face; the top one has the opposite.
  bool operator==(const DepthSpread&) const = default;
};

/// What a channel reads, as a weight on A that is a product of a spread along x and one over depth: flux
/// linkage for a coil, mean B for a sensor. By reciprocity the same weight is the channel's source current.
struct ProbePart {
  double x = 0;
  std::vector<double> edges;  ///< Their distances from x; the last is the outermost.
  bool is_odd = false;        ///< The weight changes sign across x.
  Pattern pattern;
  DepthSpread spread;
  double current = 0;

  [[nodiscard]] double width() const { return edges.size() > 1 ? edges[1] - edges[0] : 2 * edges[0]; }
  [[nodiscard]] double height() const { return spread.bottom - spread.top; }
};

/// One for each of ports_of(setup), as if it stood upright on its usual axis.
std::vector<ProbePart> probe_parts(const Setup& setup);

/// One harmonic of a part's field with no specimen.
class AirWave {
 public:
  AirWave(const Setup& setup, double wavenumber);

  [[nodiscard]] double at(const DepthSpread& source, double depth) const;
  /// What `receiver` reads of the field of `source`.
  [[nodiscard]] double coupling(const DepthSpread& source, const DepthSpread& receiver) const;
  /// The wave of a unit sheet, at that sheet.
  [[nodiscard]] double at_own_sheet(double depth = 0) const {
    return strength_ * inward_shape(depth) * outward_shape(depth);
  }
  /// What is left at one depth of a wave that is 1 at another.
  [[nodiscard]] double fading(double from, double to) const;

 private:
  // Without their exponentials, the waves that fade towards the probe and away from it: I1 and K1 in a tube.
  [[nodiscard]] double inward_shape(double depth) const;
  [[nodiscard]] double outward_shape(double depth) const;
  [[nodiscard]] double density(const DepthSpread& spread, double depth) const;

  double wavenumber_;
  bool is_tube_;
  double tube_radius_;
  double strength_;
};

}  // namespace foucault::section
