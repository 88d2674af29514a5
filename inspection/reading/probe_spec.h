#pragma once

#include "foucault/inspection/keys/keys.h"
#include "foucault/inspection/reading/magnetic_spec.h"

// The probe as the file gives it.

namespace foucault {

/// Where a part sits in the probe.
struct OffsetSpec {
  Quantity x = 0;
  Quantity y = 0;
  Quantity z = 0;
  Quantity around;
};

/// What coils and cores have in common.
struct RingSpec {
  Quantity inner_radius;
  Quantity outer_radius;
  Quantity height;
  OffsetSpec offset;
  std::string axis;
};

struct CoilSpec : RingSpec {
  std::string name = "coil";
  Quantity turns;
  Quantity current = 0;
  Quantity bias;
  std::vector<double> straight;
};

struct CoreSpec : RingSpec {
  Quantity permeability = 1;
  Quantity conductivity = 0;
  LawSpec law;
};

struct SensorSpec {
  std::string name = "sensor";
  Quantity width;
  Quantity height;
  OffsetSpec offset;
};

struct ChannelSpec {
  std::string name;
  WeightedNames drive;
  WeightedNames read;
};

struct ProbeSpec {
  Quantity lift_off;
  Quantity tilt;
  Quantity eccentricity;
  std::vector<CoilSpec> coils;
  std::vector<CoreSpec> cores;
  std::vector<SensorSpec> sensors;
  std::vector<ChannelSpec> channels;

  /// Whether it may lack a tube's symmetry.
  [[nodiscard]] bool is_asymmetric() const;
  /// The coils, then the cores.
  [[nodiscard]] std::vector<const RingSpec*> rings() const;
};

Keys keys_of(CoilSpec& coil);
Keys keys_of(CoreSpec& core);
Keys keys_of(SensorSpec& sensor);
Keys keys_of(ChannelSpec& channel);
Keys keys_of(ProbeSpec& probe);

}  // namespace foucault
