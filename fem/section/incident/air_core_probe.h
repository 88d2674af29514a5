#pragma once

#include <memory>
#include <vector>

#include "foucault/fem/section/incident/probe_spectrum.h"
#include "foucault/fem/section/incident/sound_section.h"

namespace foucault::section {

/// Makes incident fields of plain probes, as spectral integrals of the layers' closed form.
/// It keeps the latest ones, as a training set asks for the same one thousands of times.
class AirCoreFields {
 public:
  /// Fine fields have other wavenumbers and tables, and more of both, for checking the usual ones.
  explicit AirCoreFields(bool is_fine = false) : is_fine_(is_fine) {}

  /// A field that is accurate from the depth `shallowest` on. One inside the probe is good for pictures only.
  std::shared_ptr<SoundSection> field(const Setup& setup, const Frequency& frequency, double shallowest);

 private:
  std::shared_ptr<ProbeSpectrum> spectrum(const Setup& setup, double first_depth);
  const std::vector<double>& readings_in_air(const Setup& setup);

  struct Known {
    Setup setup;
    double first_depth;
    std::shared_ptr<SoundSection> field;
  };
  struct KnownSpectrum {
    Setup setup;
    double first_depth;
    std::shared_ptr<ProbeSpectrum> spectrum;
  };
  bool is_fine_;
  std::vector<KnownSpectrum> spectra_;
  std::vector<Known> known_;  // the most recently used last
  Setup air_setup_;
  std::vector<double> air_readings_;
};

}  // namespace foucault::section
