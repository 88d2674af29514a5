#pragma once

#include <array>
#include <map>
#include <optional>

#include "foucault/fem/core/layer_wave.h"
#include "foucault/fem/core/spectral_table.h"
#include "foucault/fem/core/surface_point.h"
#include "foucault/fem/section/incident/filon_rule.h"

namespace foucault::section {

/// A source on either side of the layers, as the waves that it sends them.
struct Emitter {
  double x = 0;
  Pattern pattern;
  bool is_odd = false;
  bool is_beyond = false;
  std::vector<double> edges;      ///< The distances from x at which its field changes fastest,
  double clearance = 0;           ///< and over what length.
  std::vector<Complex> arriving;  ///< At the face on its side, for each wavenumber.
};

/// The patterns of waves that vary as cos kx and sin kx.
inline Pattern plain_pattern(bool is_odd) { return {is_odd ? Complex(0, -1) : 1}; }

/// The bare layers' answer to some emitters, at one frequency.
class LayerWaves {
 public:
  LayerWaves(Setup setup, FilonRule rule, bool is_fine);
  LayerWaves(LayerWaves&&) = delete;

  [[nodiscard]] const std::vector<double>& wavenumbers() const { return rule_.nodes(); }
  [[nodiscard]] double face(bool is_beyond) const { return is_beyond ? wall_ : 0; }
  [[nodiscard]] bool is_on_side(bool is_beyond, double depth) const {
    return is_beyond ? depth > wall_ : depth < 0;
  }

  /// Returns the emitter's number.
  std::size_t add(Emitter emitter);
  /// Adds its field, for one depth, to every `stride`th value. On its own side that is only the reflection.
  void add_field(std::size_t emitter, std::span<const SurfacePoint> points, double depth,
                 std::span<Complex> values, std::size_t stride);
  /// The same where only rounding can have put the depth on the emitter's side.
  void add_passed_field(std::size_t emitter, std::span<const SurfacePoint> points, double depth,
                        std::span<Complex> values, std::size_t stride) {
    const bool is_beyond = emitters_[emitter].is_beyond;
    add_field(emitter, points, is_on_side(is_beyond, depth) ? face(is_beyond) : depth, values, stride);
  }
  /// What one emitter reads of that field of another.
  Complex linkage(std::size_t source, std::size_t receiver);

 private:
  struct Tabulated : Emitter {
    std::array<std::optional<SpectralTable>, 2>
        tables;  ///< Of the field passed on, and of the one sent back.
  };

  SpectralTable make_table(std::size_t emitter, bool is_reflection);
  const std::vector<Complex>& waves_at(bool from_beyond, bool is_reflection, double depth);

  Setup setup_;
  double wall_;
  FilonRule rule_;
  bool is_fine_;
  std::vector<Tabulated> emitters_;
  // By side, and what all emitters share.
  std::array<std::vector<LayerWave>, 2> waves_;
  std::array<std::vector<double>, 2> own_sheets_;
  std::array<std::map<double, std::vector<Complex>>, 2> known_waves_;
  std::array<std::map<double, std::vector<double>>, 2> plain_weights_;  // by parity
  std::vector<double> laterals_;
  std::vector<Complex> at_one_depth_;
};

}  // namespace foucault::section
