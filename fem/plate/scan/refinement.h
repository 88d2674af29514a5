#pragma once

#include <Eigen/Core>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "foucault/fem/plate/scan/slot_scan.h"

namespace foucault::plate {

/// What the slots add to the readings at one frequency, solved on finer and finer grids until they agree.
class Refinement {
 public:
  struct Result {
    Eigen::MatrixXcd delta;  ///< Over (channel, position).
    double error = 0;
    std::size_t unknowns = 0;
    int level = 0;
    int echo_level =
        0;  ///< The cores' echoes are a small part of the signal, and a coarser grid serves for them.
  };

  /// The problem has one frequency. `base` holds its sound readings.
  Refinement(Problem problem, std::span<const Complex> base, double tolerance, Lights& lights);

  /// Each shift of the slots along x stops at its own level, so that it does not depend on the others.
  std::vector<Result> solve(std::span<const double> shifts);

  /// The readings of a problem with slightly other numbers, on the grids of `centre` stretched to fit.
  Eigen::MatrixXcd solve_nearby(const Problem& nearby, const Result& centre);

  const SlotPlan& plan(int level);

 private:
  /// For each level solved so far.
  struct Scans {
    std::map<int, Eigen::MatrixXcd> deltas;
    std::map<int, Eigen::MatrixXcd> echoes;
  };
  /// The grids of a result, or others like them.
  struct Plans {
    SlotPlan fine;
    SlotPlan for_echoes;
  };

  const Light& light();
  [[nodiscard]] double error_of(const Eigen::MatrixXcd& difference, const Eigen::MatrixXcd& delta) const;
  void require_room(int level, double error_so_far);
  void scan_level(int level, bool with_echoes, std::span<const double> shifts, std::vector<std::size_t> open,
                  std::vector<Scans>& scans);
  /// Scans a coarser level only where it is needed to judge the error of `fine`, and takes that level's
  /// readings elsewhere.
  void spot_check(int level, int fine, std::span<const double> shifts, std::span<const std::size_t> open,
                  std::vector<Scans>& scans);
  /// Returns the error that is left in each shift's echoes.
  std::vector<double> refine_echoes(int level, std::span<const double> shifts, std::vector<std::size_t> open,
                                    std::vector<Scans>& scans);
  Eigen::MatrixXcd scan_stretched(const Problem& problem, const Plans& models);

  Problem problem_;
  Frequency frequency_;
  std::vector<Complex> base_;
  double tolerance_;
  Lights& lights_;
  std::map<int, SlotPlan> plans_;
  std::map<int, std::size_t> unknowns_;
  std::optional<Light> light_;
};

}  // namespace foucault::plate
