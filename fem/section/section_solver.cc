#include "foucault/fem/section/section_solver.h"

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/section/section_fields.h"
#include "foucault/fem/section/system/scattering.h"
#include "foucault/support/error.h"

namespace foucault::section {
namespace {

/// Moving the defects one way is moving the probe the other, so all shifts are one longer scan.
struct MergedScan {
  std::vector<double> positions;                ///< Ascending and distinct.
  std::vector<std::vector<Eigen::Index>> rows;  ///< For each shift, where its positions stand among them.

  MergedScan(const Scan& scan, std::span<const double> shifts) {
    constexpr double same_place = 1e-12;
    for (const double shift : shifts)
      for (const double x_mm : scan.x_mm) positions.push_back(x_mm * millimetre - shift);
    std::ranges::sort(positions);
    positions.erase(std::unique(positions.begin(), positions.end(),
                                [](double a, double b) { return b - a < same_place; }),
                    positions.end());
    for (const double shift : shifts) {
      rows.emplace_back();
      for (const double x_mm : scan.x_mm)
        rows.back().push_back(
            std::ranges::upper_bound(positions, x_mm * millimetre - shift + same_place / 2) -
            positions.begin() - 1);
    }
  }
};

class SectionSolver : public Solver {
 public:
  explicit SectionSolver(double tolerance) : tolerance_(tolerance) {}

  Response solve(const Inspection& inspection) override { return solve_nearby(inspection, {}).front(); }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return solve_all(problem_of(inspection), shifts, {});
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Problem> others(nearby.size());
    std::ranges::transform(nearby, others.begin(), problem_of);
    return solve_all(problem_of(centre), std::array{0.0}, others);
  }

  FieldMap fields(const Inspection& inspection, double frequency_hz, double x, double /*z*/) override {
    return total_fields(problem_of(inspection), frequency_hz, x, tolerance_, fields_);
  }

 private:
  /// A response for each shift, then for each nearby problem.
  std::vector<Response> solve_all(const Problem& problem, std::span<const double> shifts,
                                  std::span<const Problem> nearby) {
    const MergedScan scan(problem.setup.scan, shifts);
    std::vector<Response> responses(shifts.size() + nearby.size());
    for (const double frequency_hz : problem.setup.drive.frequencies_hz) {
      const std::vector<Response> parts = solve_at(frequency_hz, problem, scan, nearby);
      for (std::size_t i = 0; i < responses.size(); ++i) responses[i].append(parts[i]);
    }
    return responses;
  }

  /// Refines until two solutions agree. The finer is returned; its error is mostly a tenth of their
  /// difference.
  std::vector<Response> solve_at(double frequency_hz, const Problem& problem, const MergedScan& scan,
                                 std::span<const Problem> nearby) {
    const auto responses_of = [&](const ComplexRows& readings) {
      std::vector<Response> responses;
      for (const std::vector<Eigen::Index>& rows : scan.rows)
        responses.push_back(to_response(problem.setup, frequency_hz, readings, rows));
      return responses;
    };
    if (problem.flaws.empty()) {
      const ComplexRows none =
          ComplexRows::Zero(std::ssize(scan.positions), std::ssize(channels_of(problem.setup)));
      std::vector<Response> responses = responses_of(none);
      for (const Problem& other : nearby)
        responses.push_back(to_response(other.setup, frequency_hz, none, scan.rows.front()));
      return responses;
    }
    std::vector<Response> coarser;
    for (int level = 0;; ++level) {
      const MeshPlan plan = plan_mesh(problem, scan.positions, frequency_hz, tolerance_, level);
      Scattering scattering(problem, nearby, scan.positions, plan, fields_);
      if (level == 0) coarser = responses_of(scattering.coarser_readings());
      std::vector<Response> responses = responses_of(scattering.readings());
      double worst = 0;
      for (std::size_t i = 0; i < responses.size(); ++i) {
        responses[i].estimated_error = scan_error(problem.setup, coarser[i].delta, responses[i]);
        responses[i].unknowns = scattering.unknowns();
        worst = std::max(worst, responses[i].estimated_error);
      }
      if (worst <= tolerance_) {
        const std::vector<ComplexRows> readings = scattering.nearby_readings();
        for (std::size_t i = 0; i < nearby.size(); ++i)
          responses.push_back(to_response(nearby[i].setup, frequency_hz, readings[i], scan.rows.front()));
        return responses;
      }
      if (level == finest_level)
        throw Error(
            "cannot reach the tolerance of {:g} at {:g} Hz: the finest mesh leaves an error of about {:.1e}",
            tolerance_, frequency_hz, worst);
      coarser = std::move(responses);
    }
  }

  /// From flux linkages to impedances and voltages.
  Response to_response(const Setup& setup, double frequency_hz, const ComplexRows& readings,
                       const std::vector<Eigen::Index>& rows) {
    const std::shared_ptr<SoundSection> sound = fields_.field(setup, frequency_hz, 0);
    const std::vector<Channel> channels = channels_of(setup);
    Response response;
    for (const Eigen::Index row : rows) {
      for (std::size_t i = 0; i < channels.size(); ++i) {
        const Complex scale = reading_per_flux(setup.probe, channels[i], frequency_hz);
        response.base.push_back(scale * sound->reading(i));
        response.delta.push_back(scale * readings(row, i));
      }
    }
    return response;
  }

  double tolerance_;
  AirCoreFields fields_;
};

}  // namespace
}  // namespace foucault::section

const foucault::Method foucault::section_method{[](const Inspection& inspection) {
                                                  const Specimen& specimen = inspection.setup.specimen;
                                                  return !specimen.has_z() && !inspection.has_3d_bodies() &&
                                                         specimen.features.empty();
                                                },
                                                [](double tolerance) -> std::unique_ptr<Solver> {
                                                  return std::make_unique<section::SectionSolver>(tolerance);
                                                }};
