#include "foucault/fem/section/section_solver.h"

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/section/features/large_body.h"
#include "foucault/fem/section/features/solved_features.h"
#include "foucault/fem/section/section_fields.h"
#include "foucault/fem/section/shared_meshes.h"

namespace foucault::section {
namespace {

using ErrorMeasure = double (*)(const Setup&, std::span<const Complex>, const Response&);

/// The bare layers' readings as `base`, and as `delta` what a scan's rows of `readings` add to those of any
/// bodies that are `there` already, both as flux linkages.
Response fluxes(const Setup& setup, const Task& task, const ComplexRows& readings,
                const std::vector<Eigen::Index>& rows, const ComplexRows* there = nullptr) {
  const std::shared_ptr<SoundSection> sound = task.sound(setup);
  const ProbeNetwork& network = sound->network();
  const auto linkages = [&](const ComplexRows& all, Eigen::Index row) {
    return Eigen::MatrixXcd::Map(&all(row, 0), network.sources(), std::ssize(network.excitations()));
  };
  Response response{.estimated_error = sound->error()};
  Eigen::VectorXcd change;
  for (const Eigen::Index row : rows) {
    if (network.modes() == 0 && setup.probe.slots.empty())
      change = readings.row(row);
    else
      change = there != nullptr ? network.change(linkages(readings, row), linkages(*there, row))
                                : network.change(linkages(readings, row));
    for (Eigen::Index channel = 0; channel < change.size(); ++channel) {
      response.base.push_back(sound->reading(channel));
      response.delta.push_back(change[channel]);
    }
  }
  return response;
}

/// From the response of the defects and that of the features, as if they were defects.
Response with_features_in_base(Response response, const Response& features) {
  std::ranges::transform(response.base, features.delta, response.base.begin(), std::plus());
  response.estimated_error = std::max(response.estimated_error, features.estimated_error);
  response.unknowns = std::max(response.unknowns, features.unknowns);
  return response;
}

/// Holds each shift's scan to the tolerance.
Judge judge_by(ErrorMeasure measure, const Setup& setup, const MergedScan& scan, const Task& task) {
  return {[measure, &setup, &scan, &task](const ComplexRows& coarser, const ComplexRows& finer) {
            double worst = 0;
            for (const std::vector<Eigen::Index>& rows : scan.rows)
              worst = std::max(worst, measure(setup, fluxes(setup, task, coarser, rows).delta,
                                              fluxes(setup, task, finer, rows)));
            return worst;
          },
          task.accuracy.tolerance};
}

/// For the one scan of defects, given what the features add to the base.
Judge judge_beside(const ComplexRows& features, const Setup& setup, const MergedScan& scan,
                   const Task& task) {
  const auto fluxes_of = [&](const ComplexRows& readings) {
    return fluxes(setup, task, readings, scan.rows.front(), &features);
  };
  return {[&setup, fluxes_of, sound = fluxes(setup, task, features, scan.rows.front())](
              const ComplexRows& coarser, const ComplexRows& finer) {
            return error_beside_features(setup, fluxes_of(coarser).delta,
                                         with_features_in_base(fluxes_of(finer), sound));
          },
          task.accuracy.tolerance};
}

/// From the flux linkages of one of the refined problems to impedances and voltages.
Response to_response(const Setup& setup, const Task& task, const Refined& refined, std::size_t problem,
                     const std::vector<Eigen::Index>& rows, const ComplexRows* there = nullptr) {
  Response response = fluxes(setup, task, refined.readings[problem], rows, there);
  const std::vector<Channel> channels = channels_of(setup);
  for (std::size_t i = 0; i < response.delta.size(); ++i) {
    const Complex scale = reading_per_flux(setup.probe, channels[i % channels.size()], task.frequency);
    response.base[i] *= scale;
    response.delta[i] *= scale;
  }
  response.estimated_error = std::max(response.estimated_error, refined.error);
  response.unknowns = refined.unknowns;
  return response;
}

/// Bodies that are solved apart choose their own meshes, which a second opinion or a shared mesh forbids.
bool may_solve_apart(const Task& task) {
  return !task.accuracy.is_cross_check && !task.frequency.shared && task.coupling == CoreCoupling::by_modes;
}

class SectionSolver : public Solver {
 public:
  explicit SectionSolver(Accuracy accuracy) : accuracy_(accuracy), fields_(accuracy) {}

  Response solve(const Inspection& inspection) override { return solve_nearby(inspection, {}).front(); }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    const Problem problem = problem_of(inspection);
    // Defects that move past features meet them differently at each shift.
    const bool is_one_scan =
        problem.features == 0 && (shifts.size() > 1 || with_large_body_as_feature({&problem, 1}).empty());
    return at_all_frequencies(problem, [&](const Task& task) {
      if (is_one_scan) return in_bare_layers({&problem, 1}, shifts, task);
      std::vector<Response> responses;
      for (const double shift : shifts)
        responses.push_back(in_place(std::array{problem_of(shifted(inspection, shift))}, task).front());
      return responses;
    });
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    std::vector<Problem> problems{problem_of(centre)};
    for (const Inspection& other : nearby) problems.push_back(problem_of(other));
    return at_all_frequencies(problems.front(), [&](const Task& task) { return in_place(problems, task); });
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    if (!checker_) checker_ = std::make_unique<SectionSolver>(Accuracy{accuracy_.tolerance, true});
    return checker_->solve_shifted(inspection, shifts);
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double /*z*/) override {
    return total_fields(problem_of(inspection), frequency, x, accuracy_.tolerance, fields_);
  }

 private:
  std::vector<Response> at_all_frequencies(
      const Problem& problem, const std::function<std::vector<Response>(const Task&)>& solve_at) {
    const CoreCoupling coupling = core_coupling_for(problem);
    const auto centre =
        problem.setup.probe.cores.empty() ? nullptr : std::make_shared<const Setup>(problem.setup);
    std::vector<Response> responses;
    for (const Frequency& frequency : problem.setup.drive.frequencies()) {
      const std::vector<Response> parts =
          solve_at({frequency, accuracy_, fields_, shared_meshes_, coupling, centre});
      responses.resize(parts.size());
      for (std::size_t i = 0; i < parts.size(); ++i) responses[i].append(parts[i]);
    }
    return responses;
  }

  /// A response for each shift of the first problem, then for each of the others, which are nearby.
  static std::vector<Response> in_bare_layers(std::span<const Problem> problems,
                                              std::span<const double> shifts, const Task& task) {
    const Setup& setup = problems.front().setup;
    const MergedScan scan(setup.scan, shifts);
    const Refined refined = solve_together(problems, scan, task, judge_by(scan_error, setup, scan, task));
    std::vector<Response> responses;
    for (const std::vector<Eigen::Index>& rows : scan.rows)
      responses.push_back(to_response(setup, task, refined, 0, rows));
    for (std::size_t i = 1; i < problems.size(); ++i)
      responses.push_back(to_response(problems[i].setup, task, refined, i, scan.rows.front()));
    return responses;
  }

  /// A response for each problem. Those after the first are nearby. Likewise the next two.
  std::vector<Response> in_place(std::span<const Problem> problems, const Task& task) {
    if (problems.front().features > 0) return beside_features(problems, task);
    const std::vector<Problem> split = with_large_body_as_feature(problems);
    std::vector<Response> responses;
    if (!split.empty() && may_solve_apart(task)) responses = beside_large_body(split, task);
    return responses.empty() ? in_bare_layers(problems, std::array{0.0}, task) : responses;
  }

  /// The one feature counts as a defect. None if the bodies need one mesh after all.
  std::vector<Response> beside_large_body(std::span<const Problem> problems, const Task& task) {
    const Setup& setup = problems.front().setup;
    const MergedScan scan(setup.scan);
    const Judge judge = judge_by(scan_error, setup, scan, task);
    SolvedFeatures& solved = features_.of(features_alone(problems.front()), task);
    const Refined& large = solved.signal(judge);
    const auto error_of_sum = [&](const ComplexRows& coarser, const ComplexRows& finer) {
      return judge.error(large.readings.front() + coarser, large.readings.front() + finer);
    };
    Refined sum = solved.defects(problems, task, {error_of_sum, judge.tolerance});
    sum.error = std::max(sum.error, large.error);
    std::vector<Response> responses;
    for (std::size_t i = 0; i < sum.readings.size(); ++i) {
      sum.readings[i] += large.readings.front();
      responses.push_back(to_response(setup, task, sum, i, scan.rows.front()));
    }
    return responses;
  }

  std::vector<Response> beside_features(std::span<const Problem> problems, const Task& task) {
    const Problem& centre = problems.front();
    const MergedScan scan(centre.setup.scan);
    std::vector<Problem> sound(problems.size());
    std::ranges::transform(problems, sound.begin(), features_alone);
    const Judge of_features = judge_by(feature_error, centre.setup, scan, task);
    // Their signal may vary by a small part of itself, and their field is needed point by point.
    Task finer = task;
    finer.accuracy.tolerance /= 10;

    const bool is_shared =
        may_solve_apart(task) && std::ranges::count(sound, sound.front()) == std::ssize(sound);
    SolvedFeatures* const solved = is_shared ? &features_.of(sound.front(), finer) : nullptr;
    Refined features =
        is_shared ? solved->signal(of_features) : solve_together(sound, scan, finer, of_features);
    features.readings.resize(problems.size(), features.readings.front());

    const Judge of_defects = judge_beside(features.readings.front(), centre.setup, scan, task);
    Refined defects =
        is_shared && centre.has_defects() ? solved->defects(problems, task, of_defects) : Refined{};
    if (defects.readings.empty()) defects = solve_together(problems, scan, task, of_defects);

    std::vector<Response> responses;
    for (std::size_t i = 0; i < problems.size(); ++i)
      responses.push_back(with_features_in_base(
          to_response(problems[i].setup, task, defects, i, scan.rows.front(), &features.readings[i]),
          to_response(problems[i].setup, task, features, i, scan.rows.front())));
    return responses;
  }

  Accuracy accuracy_;
  ProbeFields fields_;
  SharedMeshes shared_meshes_;
  KnownFeatures features_;
  std::unique_ptr<SectionSolver> checker_;
};

bool is_two_dimensional(const Inspection& inspection) { return !inspection.is_3d(); }

std::unique_ptr<Solver> make_section_solver(double tolerance) {
  return std::make_unique<SectionSolver>(Accuracy{tolerance});
}

}  // namespace
}  // namespace foucault::section

const foucault::Method foucault::section_method{section::is_two_dimensional, section::make_section_solver,
                                                true};
