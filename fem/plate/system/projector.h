#pragma once

#include <Eigen/Core>
#include <array>
#include <span>
#include <vector>

#include "foucault/fem/core/incident_field.h"
#include "foucault/fem/plate/grid/slot_grid.h"

namespace foucault::plate {

/// Interpolates incident fields into the edge elements on the slots' faces. The interpolation commutes with
/// the curl, so the incident and scattered fluxes cancel cleanly in a magnetic plate.
class Projector {
 public:
  /// Between the depths at which they are sampled, fields are met to `accuracy`.
  Projector(const Setup& setup, const Frequency& frequency, const GridRecipe& recipe,
            const std::vector<SlotGrid>& classes, double accuracy = 1e-8);

  /// For each symmetry class, its part of each field as a column, over (place, source).
  [[nodiscard]] std::vector<Eigen::MatrixXcd> project(IncidentField& field, Eigen::Index sources,
                                                      std::span<const SurfacePoint> places) const;

 private:
  /// For each Space, over (sample, function of the axis).
  using Lateral = std::array<Eigen::MatrixXd, 2>;

  void choose_depths(const Setup& setup, const Frequency& frequency, double accuracy);
  void project_component(std::size_t symmetry, int component, const Eigen::MatrixXcd& samples,
                         Eigen::Ref<Eigen::MatrixXcd> columns) const;

  const std::vector<SlotGrid>& classes_;
  std::vector<SurfacePoint> points_;
  std::vector<double> depths_;
  std::vector<Lateral> along_;  ///< For each class.
  std::vector<Lateral> across_;
  Eigen::MatrixXcd down_;  ///< Over (function of the axis, depth).
};

}  // namespace foucault::plate
