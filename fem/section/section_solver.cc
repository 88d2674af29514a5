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

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return solve_all(inspection, shifts, {});
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    const double in_place = 0;
    return solve_all(centre, {&in_place, 1}, nearby);
  }

  FieldMap fields(const Inspection& inspection, double frequency_hz, double x, double /*z*/) override {
    return total_fields(inspection, frequency_hz, x, tolerance_, fields_);
  }

 private:
  /// A response for each shift, then for each nearby inspection.
  std::vector<Response> solve_all(const Inspection& inspection, std::span<const double> shifts,
                                  std::span<const Inspection> nearby) {
    if (inspection.setup.geometry == Geometry::plate || !inspection.slots.empty())
      throw InputError("a plate and its slots are not a planar or tube problem");
    const MergedScan scan(inspection.setup.scan, shifts);
    std::vector<Response> responses(shifts.size() + nearby.size());
    for (const double frequency_hz : inspection.setup.frequencies_hz) {
      const std::vector<Response> parts = solve_at(frequency_hz, inspection, scan, nearby);
      for (std::size_t i = 0; i < responses.size(); ++i) responses[i].append(parts[i]);
    }
    return responses;
  }

  /// Refines until two solutions agree. The finer is returned; its error is mostly a tenth of their
  /// difference.
  std::vector<Response> solve_at(double frequency_hz, const Inspection& inspection, const MergedScan& scan,
                                 std::span<const Inspection> nearby) {
    const auto responses_of = [&](const ComplexRows& readings) {
      std::vector<Response> responses;
      for (const std::vector<Eigen::Index>& rows : scan.rows)
        responses.push_back(to_response(inspection.setup, frequency_hz, readings, rows));
      return responses;
    };
    if (inspection.flaws.empty()) {
      const ComplexRows none =
          ComplexRows::Zero(std::ssize(scan.positions), std::ssize(channels_of(inspection.setup)));
      std::vector<Response> responses = responses_of(none);
      for (const Inspection& other : nearby)
        responses.push_back(to_response(other.setup, frequency_hz, none, scan.rows.front()));
      return responses;
    }
    std::vector<Response> coarser;
    for (int level = 0;; ++level) {
      const MeshPlan plan = plan_mesh(inspection, scan.positions, frequency_hz, tolerance_, level);
      Scattering scattering(inspection, nearby, scan.positions, plan, fields_);
      if (level == 0) coarser = responses_of(scattering.coarser_readings());
      std::vector<Response> responses = responses_of(scattering.readings());
      double worst = 0;
      for (std::size_t i = 0; i < responses.size(); ++i) {
        responses[i].estimated_error = scan_error(inspection.setup, coarser[i].delta, responses[i]);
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
    const std::shared_ptr<IncidentField> sound = fields_.field(setup, frequency_hz, 0);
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

std::unique_ptr<foucault::Solver> foucault::make_section_solver(double tolerance) {
  return std::make_unique<section::SectionSolver>(tolerance);
}
