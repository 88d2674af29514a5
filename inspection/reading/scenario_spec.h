#pragma once

#include <span>

#include "foucault/inspection/keys/keys.h"
#include "foucault/inspection/problem/setup.h"
#include "foucault/inspection/reading/probe_spec.h"
#include "foucault/inspection/reading/pulse_spec.h"
#include "foucault/inspection/study_plan.h"

// A scenario as the file gives it: in the keys' own units, with its ranges still open.

namespace foucault {

struct TubeSpec {
  Quantity inner_radius;
};

struct LayerSpec {
  Quantity thickness;
  Quantity conductivity;
  Quantity permeability = 1;
  LawSpec law;
};

struct ScanSpec {
  Steps x{{0.0}};
  Steps z;
  Steps around;
};

/// A defect, or the body of a feature.
struct BodySpec {
  std::vector<std::string> shapes;
  Quantity x = 0;
  Quantity z;
  Quantity around;
  std::string feature;
  Quantity top;
  std::vector<std::string> sides;
  std::optional<double> layer;
  Quantity width;
  Quantity height;
  Quantity length;
  Quantity depth;
  std::vector<double> depths;
  Quantity diameter;
  Quantity countersink_diameter;
  Quantity countersink_angle;
  Quantity angle = 0;
  Quantity lean;
  bool mirrored = false;
  Vertices vertices;
  std::vector<std::size_t> corners;
  std::string profile;
  Quantity conductivity;
  Quantity permeability;
  LawSpec law;

  [[nodiscard]] bool is_void() const {
    return !conductivity.has_value() && !permeability.has_value() && !law.is_given();
  }
  /// The combinations of its shapes and sides.
  [[nodiscard]] std::size_t variants() const {
    return shapes.size() * std::max<std::size_t>(1, sides.size());
  }
};

struct FeatureSpec {
  std::string name;
  BodySpec body;
  std::size_t count = 1;
  Quantity pitch;
};

struct SetupSpec {
  Parameters parameters;
  std::string geometry_name;
  Steps frequencies;
  std::vector<std::size_t> harmonics;
  PulseSpec pulse;
  TubeSpec tube;
  std::vector<LayerSpec> layers;
  std::vector<FeatureSpec> features;
  ProbeSpec probe;
  ScanSpec scan;

  [[nodiscard]] Geometry geometry() const;
};

struct CaseSpec {
  std::string name;
  std::string label;
  std::string group;
  std::string role = "train";
  std::optional<double> count;
  std::size_t copies = 1;
  std::vector<BodySpec> defects;
};

struct FitSpec {
  std::optional<double> noise_of_peak;
  std::vector<CaseSpec> cases;
};

struct ScenarioSpec {
  SetupSpec setup;
  std::optional<double> tolerance;
  std::size_t seed = 1;
  std::vector<CaseSpec> cases;
  StudyPlan study;
  FitSpec fit;

  [[nodiscard]] bool is_3d() const;
};

inline constexpr Bounds tolerance_bounds{1e-6, 0.1};

Keys keys_of(TubeSpec& tube);
Keys keys_of(LayerSpec& layer);
Keys keys_of(ScanSpec& scan);
Keys keys_of(SetupSpec& setup);
Keys keys_of(BodySpec& defect);
Keys keys_of(FeatureSpec& feature);
Keys keys_of(CaseSpec& specimen);
Keys keys_of(FitSpec& fit);
Keys keys_of(ScenarioSpec& scenario);

/// One value for each open quantity of a case.
struct Values {
  std::span<const double> of_ranges;

  double operator()(const Quantity& quantity, double if_absent = 0) const {
    if (quantity.is_open()) return quantity.at(of_ranges);
    return quantity.has_value() ? quantity.min : if_absent;
  }
};

}  // namespace foucault
