#pragma once

#include <span>
#include <vector>

#include "foucault/fem/section/mesh/plane.h"
#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault::section {

/// A rectangle of the section, or a sheet. What it adds to a reading is `weight` times its mean of
/// A · radius^radius_power, and by reciprocity that weight is also its source current.
struct Bar {
  Point centre;
  Point along;   ///< From the centre to the middle of one side,
  Point across;  ///< and of the next; 0 for a sheet.
  double weight = 0;
  int radius_power = 0;

  [[nodiscard]] SectionBox box() const;
  /// Its outline, with the probe at x.
  [[nodiscard]] SectionBody body(double x, const Material& material) const;
  bool operator==(const Bar&) const = default;
};

/// The section of a coil, a core or one component of a sensor, with the probe at x = 0.
struct BarGroup {
  std::vector<Bar> bars;
  double gap = 0;  ///< From the layers.
  bool is_beyond = false;
  bool is_upright = false;  ///< Its ProbePart describes it.

  [[nodiscard]] SectionBox box() const;
};

/// One for each of ports_of().
std::vector<BarGroup> port_bars(const Setup& setup);

struct CoreBars : BarGroup {
  Material material;
};
/// One for each core that is not of air.
std::vector<CoreBars> core_bars(const Setup& setup);

/// The A of some bars with no specimen, good to 1e-6 even within them.
double potential_in_air(const Specimen& specimen, std::span<const Bar> source, Point point);
/// What other bars read of that.
double linkage_in_air(const Specimen& specimen, std::span<const Bar> source, std::span<const Bar> receiver);

}  // namespace foucault::section
