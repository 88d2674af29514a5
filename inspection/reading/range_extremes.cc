#include <algorithm>
#include <cmath>

#include "foucault/inspection/reading/placement.h"
#include "foucault/inspection/reading/scenario_checks.h"
#include "foucault/inspection/shapes/site.h"

namespace foucault {
namespace {

/// Values for a case's ranges that start at their minima.
class Extreme {
 public:
  explicit Extreme(const std::vector<Range>& ranges) {
    for (const Range& range : ranges) values_.push_back(range.min);
  }

  void set(const Quantity& quantity, double value) {
    if (quantity.is_open() && !quantity.formula) values_[quantity.range_index] = value / quantity.unit;
  }
  void raise(const Quantity& quantity) { set(quantity, quantity.max); }
  [[nodiscard]] Values values() const { return {values_}; }

 private:
  std::vector<double> values_;
};

/// Checks the probe, and returns the set-up with the thinnest wall and the least room above it.
Setup tightest_setup(const SetupSpec& spec, const std::vector<Range>& ranges) {
  Extreme thinnest(ranges);
  Extreme nearest(ranges);
  Extreme largest(ranges);
  for (const RingSpec* ring : spec.probe.rings()) {
    thinnest.raise(ring->inner_radius);
    nearest.raise(ring->outer_radius);
    for (const Quantity* size : {&ring->outer_radius, &ring->height, &ring->offset.y}) largest.raise(*size);
  }
  for (const SensorSpec& sensor : spec.probe.sensors)
    for (const Quantity* size : {&sensor.width, &sensor.height, &sensor.offset.y}) largest.raise(*size);
  for (const LayerSpec& layer : spec.layers) largest.raise(layer.thickness);
  for (const Quantity* stance : {&spec.probe.lift_off, &spec.probe.tilt, &spec.probe.eccentricity})
    largest.raise(*stance);
  Extreme round_widest_tube = largest;
  round_widest_tube.raise(spec.tube.inner_radius);
  for (const Extreme& extreme : {thinnest, largest, round_widest_tube}) make_setup(spec, extreme.values());
  return make_setup(spec, nearest.values());
}

/// A turned shape may be tallest at any angle of its range.
std::vector<double> angles_to_try(const Quantity& angle) {
  if (!angle.grid.empty()) return angle.grid;
  const double steps = std::ceil((angle.max - angle.min) * 4);
  std::vector<double> angles{angle.min};
  for (int i = 1; i <= steps; ++i) angles.push_back(std::lerp(angle.min, angle.max, i / steps));
  return angles;
}

void check_body_extremes(const BodyChoice& body, Extreme extreme, const Setup& setup) {
  const BodySpec& spec = body.spec;
  // Each group is at its minimum or its maximum together.
  std::vector<std::vector<const Quantity*>> groups{{&spec.top},
                                                   {&spec.width, &spec.height, &spec.depth, &spec.length},
                                                   {&spec.diameter},
                                                   {&spec.countersink_diameter},
                                                   {&spec.countersink_angle},
                                                   {}};
  for (const auto& vertex : spec.vertices) groups.back().push_back(&vertex.second);
  std::erase_if(groups, [](const auto& group) { return std::ranges::none_of(group, &Quantity::is_open); });
  for (unsigned corner = 0; corner < 1U << groups.size(); ++corner) {
    for (std::size_t k = 0; k < groups.size(); ++k)
      for (const Quantity* quantity : groups[k])
        extreme.set(*quantity, (corner >> k & 1) != 0 ? quantity->max : quantity->min);
    for (const double angle : angles_to_try(spec.angle)) {
      extreme.set(spec.angle, angle);
      body.shape.place(body, Site(setup, extreme.values(), 0));
    }
  }
}

}  // namespace

void check_extremes(const ScenarioSpec& spec, const std::vector<CaseFamily>& families) {
  const Setup tightest = tightest_setup(spec.setup, families.front().ranges);
  for (std::size_t k = 0; k < spec.setup.features.size(); ++k)
    check_body_extremes({spec.setup.features[k].body, 0, fmt::format("feature[{}]", k)},
                        Extreme(families.front().ranges), tightest);
  for (std::size_t i = 0; i < spec.cases.size(); ++i) {
    const std::vector<BodySpec>& defects = spec.cases[i].defects;
    try {
      for (std::size_t k = 0; k < defects.size(); ++k)
        for (std::size_t variant = 0; variant < defects[k].variants(); ++variant)
          check_body_extremes({defects[k], variant, fmt::format("case[{}].defects[{}]", i, k)},
                              Extreme(families[i].ranges), tightest);
    } catch (const KeyError& fault) {
      if (families[i].ranges.empty()) throw;
      throw KeyError(fault.path(), "{} (at an extreme of the ranges, all of which must fit)",
                     fault.what() + fault.path().size() + 1);
    }
  }
}

}  // namespace foucault
