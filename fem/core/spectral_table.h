#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "foucault/inspection/problem/setup.h"
#include "foucault/support/numbers.h"

namespace foucault {

inline constexpr double table_reach = 1e8;  ///< Metres; beyond the far boundary of any mesh.

/// A field of the sound specimen, Σₖ weightₖ(lateral) profileₖ(depth), made quick to evaluate.
///
/// It is a continuous polynomial of degree 7 each way on each tile of a graded grid. A tile is computed
/// when first used, and its values never depend on which others were. The libraries' splines need all their
/// values up front, and converge too slowly for 1e-7.
class SpectralTable {
 public:
  using Weights = std::function<std::vector<double>(double lateral)>;
  using Profile = std::function<std::vector<Complex>(double depth)>;

  /// The breaks ascend. Weights and profile have one entry for each wavenumber.
  SpectralTable(std::vector<double> lateral_breaks, std::vector<double> depth_breaks, Weights weights,
                Profile profile);

  /// The field at one depth and many lateral distances; quickest when neighbours in the list are close.
  void evaluate(double depth, std::span<const double> laterals, std::span<Complex> values);

  static constexpr std::size_t terms = 8;

  /// A run of lateral distances, across which the field is one polynomial in a place from -1 to 1.
  struct Panel {
    std::size_t index = 0;
    double from = infinity;
    double to = 0;
    double scale = 0;

    [[nodiscard]] bool holds(double lateral) const { return lateral >= from && lateral <= to; }
    [[nodiscard]] double place(double lateral) const { return (lateral - from) * scale - 1; }
  };
  /// Searches outwards from the panel numbered `near`.
  [[nodiscard]] Panel panel_at(double lateral, std::size_t near) const;
  /// The coefficients of 1, place, place²... at a depth.
  std::array<Complex, terms> polynomial(const Panel& panel, double depth);

 private:
  /// A depth's panel, and its place there from -1 to 1.
  [[nodiscard]] std::pair<std::size_t, double> row_at(double depth) const;
  std::array<Complex, terms> polynomial(std::size_t panel, std::size_t row, double down);

  using Tile = std::array<std::array<Complex, terms>, terms>;  // [power of depth][power of lateral]

  const Tile& tile(std::size_t lateral_panel, std::size_t depth_panel);
  void compute_tile(std::size_t lateral_panel, std::size_t depth_panel, Tile& result);

  std::vector<double> lateral_breaks_;
  std::vector<double> depth_breaks_;
  Weights weights_;
  Profile profile_;
  std::vector<std::vector<double>> panel_weights_;    // [panel][wavenumber][power]
  std::vector<std::vector<Complex>> panel_profiles_;  // likewise
  std::vector<std::unique_ptr<Tile>> tiles_;
};

/// Breaks from 0 outwards for a source with edges at the given lateral distances, seen from `clearance` on.
std::vector<double> lateral_breaks(const std::vector<double>& edges, double clearance);

/// Breaks from depth `first` on that follow the layers, their skins and the source's faces, which lie at
/// negative depths or beyond the layers. No panel is much thinner than `finest` for the source's sake.
std::vector<double> depth_breaks(const Setup& setup, const Frequency& frequency, double first,
                                 const std::vector<double>& source_faces, double finest);

}  // namespace foucault
