#pragma once

#include <deque>

#include "foucault/study/inversion/inversion_job.h"

namespace foucault {

/// What the standards and notches tell about the probe and the instrument.
class ProbeCalibration {
 public:
  /// Fits `options.calibrations`, which may be none, at the frequencies and channels of the specimens' job.
  /// It gives `shared` its probe errors.
  ProbeCalibration(const InversionJob& specimens, const InvertOptions& options, SharedByModels& shared,
                   const Progress& progress);

  /// A specimen's fit with all that is known, and with the doubts about that.
  [[nodiscard]] CaseInversion fit(std::size_t case_index, fit::FitOptions options) const;

  [[nodiscard]] bool has_sound_standards() const { return !probe_.standards.empty(); }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  void fit_sound_standards(const ProbeErrors& errors);
  void fit_notches();

  const InversionJob& specimens_;
  /// Whether a measured specimen is fitted with the probe's errors even where there is no standard.
  bool always_fits_probe_;
  std::deque<InversionJob> sound_standards_;
  std::deque<InversionJob> notches_;

  fit::KnownProbe probe_;
  std::vector<Complex> gains_;  ///< From the notches, by (frequency, channel).
  double gain_error_ = 0;
  std::vector<fit::Doubt> doubts_;
  std::vector<std::string> notes_;
};

}  // namespace foucault
