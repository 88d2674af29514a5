#pragma once

#include "foucault/fem/section/cores/cored_field.h"
#include "foucault/fem/section/incident/air_core_probe.h"

namespace foucault::section {

/// Makes the incident field of any probe. It keeps the latest ones, as a training set asks for the same one
/// thousands of times.
class ProbeFields {
 public:
  explicit ProbeFields(Accuracy accuracy) : accuracy_(accuracy), plain_(accuracy.is_cross_check) {}

  struct Wanted {
    double shallowest = 0;  ///< The depth from which it must be accurate.
    CoreCoupling coupling = CoreCoupling::by_modes;
    const Setup* centre = nullptr;  ///< One nearby, from whose field it is to differ smoothly.
  };
  std::shared_ptr<SoundSection> field(const Setup& setup, const Frequency& frequency, const Wanted& wanted);

 private:
  struct Known {
    Setup setup;
    Setup centre;
    CoreCoupling coupling;
    std::shared_ptr<SoundSection> field;
  };

  Accuracy accuracy_;
  AirCoreFields plain_;
  AirLinkages in_air_;
  std::vector<Known> known_;  // the most recently used last
};

}  // namespace foucault::section
