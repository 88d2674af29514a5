#include "foucault/fem/solid/solid_solver.h"

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/core/solve_steps.h"
#include "foucault/fem/section/section_solver.h"
#include "foucault/fem/solid/geometry/hollow_rod.h"
#include "foucault/fem/solid/groups.h"
#include "foucault/fem/solid/lighting.h"
#include "foucault/fem/solid/refinement.h"
#include "foucault/fem/solid/solid_fields.h"
#include "foucault/support/parallel.h"

namespace foucault::solid {
namespace {

/// The share of the tolerance that may go to the coupling between groups of bodies.
constexpr double neglected_share = 0.1;

/// Moving the defects one way is moving the probe the other, so all shifts are one longer scan.
std::vector<SurfacePoint> places_of(const Scan& scan, std::span<const double> shifts) {
  std::vector<SurfacePoint> places;
  for (const double shift : shifts)
    for (std::size_t i = 0; i < scan.x_mm.size(); ++i)
      places.push_back(
          {scan.x_mm[i] * millimetre - shift, scan.z_mm.empty() ? 0 : scan.z_mm[i] * millimetre});
  return places;
}

/// The error of what features add. Far ones add next to nothing, and then need no digits of their own.
double base_error(const Setup& setup, std::span<const Complex> added, const Response& reference) {
  constexpr double least_of_base = 1e-4;  // less than any instrument drifts
  Readings whole = reference.base;
  for (std::size_t i = 0; i < whole.size(); ++i) whole[i] += added[i] - reference.delta[i];
  return std::min(feature_error(setup, added, reference),
                  scan_error(setup, whole, {reference.base, reference.base}) / least_of_base);
}

Inspection without_defects(const Inspection& inspection) { return {inspection.setup}; }

class SolidSolver : public Solver {
 public:
  explicit SolidSolver(Accuracy accuracy)
      : accuracy_(accuracy), of_sections_(section_method.make(accuracy.tolerance)) {}

  Response solve(const Inspection& inspection) override { return solve_nearby(inspection, {}).front(); }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    if (!inspection.setup.specimen.features.empty()) return Solver::solve_shifted(inspection, shifts);
    prepare(inspection);
    std::vector<Response> responses(shifts.size(), sound_responses({without_defects(inspection)}).front());
    if (!inspection.defects.empty()) add_bodies({inspection}, shifts, &Response::delta, responses);
    return responses;
  }

  std::vector<Response> solve_nearby(const Inspection& centre, std::span<const Inspection> nearby) override {
    prepare(centre);
    std::vector<Inspection> all{centre};
    all.insert(all.end(), nearby.begin(), nearby.end());
    std::vector<Inspection> sound(all.size());
    std::ranges::transform(all, sound.begin(), without_defects);
    std::vector<Response> responses = sound_responses(sound);
    if (!centre.defects.empty()) add_bodies(all, std::array{0.0}, &Response::delta, responses);
    return responses;
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return SolidSolver({accuracy_.tolerance, true}).solve_shifted(inspection, shifts);
  }

  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    prepare(inspection);
    return total_fields(inspection, frequency, {x, z}, lightings_.front());
  }

 private:
  void prepare(const Inspection& inspection) {
    for (Lighting& lighting : lightings_) lighting.prepare(inspection, accuracy_.tolerance);
  }

  /// The base readings come from a mesh of the features alone, so that all cases of a specimen share them.
  std::vector<Response> sound_responses(std::vector<Inspection> sound) {
    if (section_method.can_solve(sound.front()))
      return of_sections_->solve_nearby(sound.front(), std::span(sound).subspan(1));
    const std::size_t count = sound.size();
    if (std::ranges::count(sound, sound.front()) == std::ssize(sound)) sound.resize(1);
    if (sound != latest_sound_) {
      std::vector<Response> responses;
      for (Inspection bare : sound) {
        bare.setup.specimen.features.clear();
        responses.push_back(section_method.can_solve(bare) ? of_sections_->solve(bare)
                                                           : lightings_.front().bare_response(bare.setup));
      }
      if (!sound.front().setup.specimen.features.empty())
        add_bodies(sound, std::array{0.0}, &Response::base, responses);
      std::tie(latest_sound_, latest_responses_) = std::pair(std::move(sound), std::move(responses));
    }
    std::vector<Response> responses = latest_responses_;
    responses.resize(count, latest_responses_.front());
    return responses;
  }

  /// Adds the signal of the defects or, without any, of the features. There is a response for each shift of
  /// the first inspection, then one for each other inspection.
  void add_bodies(const std::vector<Inspection>& inspections, std::span<const double> shifts,
                  Readings Response::*part, std::vector<Response>& responses) {
    const Setup& setup = inspections.front().setup;
    const std::vector<Group> groups =
        independent_groups(hollowed(inspections.front(), harmless_bore(inspections.front())),
                           neglected_share * accuracy_.tolerance);
    const auto error_of = part == &Response::base ? base_error : scan_error;
    const std::size_t count = setup.scan.x_mm.size() * channels_of(setup).size();
    const auto scan_of = [&](const Readings& all, std::size_t index) {
      return Readings(&all[index * count], &all[index * count] + count);
    };
    const std::vector<std::vector<Refined>> solved = refine_all(
        inspections, groups, shifts,
        [&](std::size_t frequency, const Readings& coarser, const Readings& finer) {
          double worst = 0;
          for (std::size_t i = 0; i < shifts.size(); ++i)
            worst = std::max(worst, error_of(setup, scan_of(coarser, i),
                                             {scan_of(responses[i].base, frequency), scan_of(finer, i)}));
          return worst;
        });
    for (std::size_t frequency = 0; frequency < solved.size(); ++frequency)
      for (const Refined& refined : solved[frequency])
        for (std::size_t i = 0; i < responses.size(); ++i) {
          const Readings added = i < shifts.size() ? scan_of(refined.readings.front(), i)
                                                   : refined.readings[i - shifts.size() + 1];
          for (std::size_t k = 0; k < count; ++k) (responses[i].*part)[frequency * count + k] += added[k];
          responses[i].estimated_error = std::max(responses[i].estimated_error, refined.error);
          responses[i].unknowns = std::max(responses[i].unknowns, refined.unknowns);
        }
  }

  /// By frequency and group. A lone case would leave all cores but one idle, so its frequencies take lanes.
  std::vector<std::vector<Refined>> refine_all(
      const std::vector<Inspection>& inspections, const std::vector<Group>& groups,
      std::span<const double> shifts,
      const std::function<double(std::size_t frequency, const Readings& coarser, const Readings& finer)>&
          difference) {
    const std::vector<Frequency> frequencies = inspections.front().setup.drive.frequencies();
    const bool shares_space =
        std::ranges::any_of(frequencies, [](const Frequency& own) { return own.shared.has_value(); });
    const std::size_t lanes =
        shares_space ? 1 : std::min({thread_count(), frequencies.size(), lightings_.size()});
    constexpr std::size_t usual_solves = 4;
    SolveSteps::expect(usual_solves * groups.size() * frequencies.size() / lanes);
    std::vector<std::vector<Refined>> solved(frequencies.size());
    parallel_for(lanes, [&](std::size_t lane) {
      Lighting& lighting = lightings_.at(lane);
      std::vector<std::optional<SharedSpace>> shared(groups.size());
      for (std::size_t frequency = lane; frequency < frequencies.size(); frequency += lanes)
        for (std::size_t group = 0; group < groups.size(); ++group) {
          const Frequency& own = frequencies[frequency];
          std::optional<SharedSpace>& space = shared[group];
          if (own.shared && !(space && space->serves(own)))
            space.emplace(own, accuracy_, [&](const Frequency& sinusoid) {
              return job_of({inspections.front()}, groups[group], sinusoid, shifts, lighting);
            });
          const Job job = job_of(inspections, groups[group], own, shifts, lighting);
          solved[frequency].push_back(own.shared && space
                                          ? space->solve(job)
                                          : refine(job, accuracy_, std::bind_front(difference, frequency)));
        }
    });
    return solved;
  }

  Job job_of(const std::vector<Inspection>& inspections, const Group& group, const Frequency& frequency,
             std::span<const double> shifts, Lighting& lighting) const {
    std::vector<Inspection> parts;
    parts.reserve(inspections.size());
    const double bore = harmless_bore(inspections.front());
    for (const Inspection& inspection : inspections) parts.push_back(group.of(hollowed(inspection, bore)));
    std::vector<LitScene> scenes;
    for (Scene& scene : scenes_of(parts, frequency, places_of(parts.front().setup.scan, shifts)))
      scenes.push_back(lighting.lit(std::move(scene), inspections[scenes.size()].setup,
                                    scenes.empty() ? nullptr : &scenes.front()));
    return {std::move(scenes), accuracy_.tolerance};
  }

  Accuracy accuracy_;
  std::unique_ptr<Solver> of_sections_;
  std::array<Lighting, 4> lightings_;  ///< One for each lane; memory_for_one_solve() counts on no more.
  std::vector<Inspection> latest_sound_;
  std::vector<Response> latest_responses_;
};

}  // namespace
}  // namespace foucault::solid

const foucault::Method foucault::solid_method{
    [](const Inspection& inspection) { return !inspection.setup.specimen.is_endless(); },
    [](double tolerance) -> std::unique_ptr<Solver> {
      return std::make_unique<solid::SolidSolver>(solid::Accuracy{tolerance});
    },
    true};
