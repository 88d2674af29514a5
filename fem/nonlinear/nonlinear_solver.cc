#include "foucault/fem/nonlinear/nonlinear_solver.h"

#include <map>

#include "foucault/fem/nonlinear/nonlinear_fields.h"
#include "foucault/fem/nonlinear/scan/scan.h"

namespace foucault::nonlinear {
namespace {

/// The specimen is built up in three steps, each solved as what it adds to the one before. Mesh errors then
/// stay a small share of that, and the bare layers read the same in every case and at every position.
enum class Addition { layers, features, defects };

Inspection step_of(Inspection inspection, Addition addition) {
  if (addition == Addition::defects) return inspection;
  inspection.defects.clear();
  for (const Feature& feature : inspection.setup.specimen.features)
    if (addition == Addition::features) inspection.defects.push_back(feature.body);
  inspection.setup.specimen.features.clear();
  if (addition == Addition::layers) inspection.setup.scan = {};
  return inspection;
}

class NonlinearSolver : public Solver {
 public:
  explicit NonlinearSolver(section::Accuracy accuracy) : accuracy_(accuracy) {}

  Response solve(const Inspection& inspection) override { return solve_nearby(inspection, {}).front(); }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Inspection> inspections{centre};
    inspections.insert(inspections.end(), nearby.begin(), nearby.end());
    const Drive& drive = centre.setup.drive;
    std::map<double, Task> tasks;
    for (const double frequency_hz : drive.frequencies_hz) {
      const Harmonic harmonic = drive.harmonic_at(frequency_hz);
      tasks.try_emplace(harmonic.drive_hz, Task{harmonic.drive_hz, {}, accuracy_})
          .first->second.wanted.push_back(harmonic.order);
    }
    std::map<double, std::array<ScanResult, 3>> results;
    for (auto& [drive_hz, task] : tasks) {
      task.is_small_signal = task.highest_order() == 1 && Layout(centre, drive_hz).is_driven();
      for (const Addition addition : {Addition::layers, Addition::features, Addition::defects}) {
        ScanResult& result = results[drive_hz][static_cast<int>(addition)] =
            added(inspections, addition, task);
        task.is_small_signal &= result.signals.empty() || result.is_small_signal;
      }
    }
    std::vector<Response> responses(inspections.size());
    for (const double frequency_hz : drive.frequencies_hz) {
      const Harmonic harmonic = drive.harmonic_at(frequency_hz);
      for (std::size_t i = 0; i < inspections.size(); ++i)
        responses[i].append(response_of(inspections[i].setup, i, harmonic, results[harmonic.drive_hz]));
    }
    return responses;
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    if (!checker_) checker_ = std::make_unique<NonlinearSolver>(section::Accuracy{accuracy_.tolerance, true});
    return checker_->solve_shifted(inspection, shifts);
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double /*z*/) override {
    return periodic_fields(inspection, inspection.setup.drive.harmonic_at(frequency.highest_hz), x, accuracy_,
                           workspaces_);
  }

 private:
  /// What most cases of a scenario share.
  struct Known {
    Inspection inspection;
    std::vector<int> wanted;
    bool tried_small_signal = false;
    ScanResult result;
  };

  /// Empty if there is nothing to add. It holds one layout's signals where all have the same.
  ScanResult added(const std::vector<Inspection>& inspections, Addition addition, const Task& task) {
    std::vector<Inspection> steps;
    steps.reserve(inspections.size());
    for (const Inspection& inspection : inspections) steps.push_back(step_of(inspection, addition));
    if (addition != Addition::layers && steps.front().defects.empty()) return {};
    if (std::ranges::count(steps, steps.front()) == std::ssize(steps)) steps.resize(1);
    const auto solved = [&] {
      std::vector<Layout> layouts;
      layouts.reserve(steps.size());
      for (const Inspection& step : steps) layouts.emplace_back(step, task.drive_hz);
      std::vector<double> positions = steps.front().setup.scan.x_mm;
      for (double& x : positions) x *= millimetre;
      // All positions and cases share the error of the bare layers, which has no others to cancel against.
      Task own = task;
      if (addition == Addition::layers) own.accuracy.tolerance *= 0.7;
      return solve_scan(own, layouts, positions, workspaces_);
    };
    if (addition == Addition::defects || steps.size() > 1) return solved();
    Known& known = known_[{addition, task.drive_hz}];
    if (known.inspection != steps.front() || known.wanted != task.wanted ||
        known.tried_small_signal != task.is_small_signal)
      known = {steps.front(), task.wanted, task.is_small_signal, solved()};
    return known.result;
  }

  static Response response_of(const Setup& setup, std::size_t layout, Harmonic harmonic,
                              const std::array<ScanResult, 3>& results) {
    Response response;
    const std::vector<Channel> channels = ports_of(setup);
    for (std::size_t position = 0; position < setup.scan.x_mm.size(); ++position) {
      for (Eigen::Index port = 0; port < std::ssize(channels); ++port) {
        const auto of = [&](Addition addition) -> Complex {
          const auto& signals = results[static_cast<int>(addition)].signals;
          if (signals.empty()) return 0;
          const std::vector<ComplexRows>& scan = signals[signals.size() > 1 ? layout : 0];
          return scan[addition == Addition::layers ? 0 : position](harmonic.order, port);
        };
        const Complex scale = reading_per_flux(setup.probe, channels[port], harmonic.frequency_hz());
        response.base.push_back(scale * (of(Addition::layers) + of(Addition::features)));
        response.delta.push_back(scale * of(Addition::defects));
      }
    }
    for (const ScanResult& result : results) {
      response.estimated_error = std::max(response.estimated_error, result.error);
      response.unknowns = std::max(response.unknowns, result.unknowns);
    }
    return response;
  }

  section::Accuracy accuracy_;
  Workspaces workspaces_;
  std::map<std::pair<Addition, double>, Known> known_;
  std::unique_ptr<NonlinearSolver> checker_;
};

bool needs_total_field(const Inspection& inspection) {
  const Drive& drive = inspection.setup.drive;
  return !inspection.is_linear() || !drive.harmonics.empty() ||
         std::ranges::count(drive.frequencies_hz, 0.0) > 0;
}

std::unique_ptr<Solver> make_nonlinear_solver(double tolerance) {
  return std::make_unique<NonlinearSolver>(section::Accuracy{tolerance});
}

}  // namespace
}  // namespace foucault::nonlinear

const foucault::Method foucault::nonlinear_method{nonlinear::needs_total_field,
                                                  nonlinear::make_nonlinear_solver};
