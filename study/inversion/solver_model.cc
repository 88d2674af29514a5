#include "foucault/study/inversion/solver_model.h"

#include <algorithm>

#include "foucault/fem/simulate.h"
#include "foucault/inspection/reading/scenario_spec.h"
#include "foucault/inspection/shapes/body_outline.h"

namespace foucault {
namespace {

/// Plain layers need no mesh, and are this exact whatever the scenario allows.
constexpr double tolerance_of_layers = 1e-4;

/// The shape that is quickest to solve in a free one's box.
void make_plain(Body& body, Freedom freedom) {
  const SectionBox box = bounding_box(body);
  if (auto* slot = std::get_if<Slot>(&body.shape)) {
    slot->profile = Slot::Profile::rectangular;
    slot->shares.clear();
    return;
  }
  const Polygon hexagon{{-2, 0}, {-1, -1}, {1, -1}, {2, 0}, {1, 1}, {-1, 1}};
  const double inwards = freedom == Freedom::open_at_top ? 1 : -1;
  const Polygon trough{{-2, 0}, {-1, inwards}, {1, inwards}, {2, 0}};
  body.shape = CrossSection{stretched_to(freedom == Freedom::buried ? hexagon : trough, box)};
}

/// A tight crack would need the general solver, and a slot this narrow reads much as it does.
void open_slightly(Body& body) {
  if (auto* slot = std::get_if<Slot>(&body.shape))
    slot->width = std::max(slot->width, (slot->bottom - slot->top) / 100);
}

}  // namespace

SolverModel::SolverModel(Scenario scenario, Candidate candidate, SignalForm form, SharedByModels& shared)
    : scenario_(std::move(scenario)),
      candidate_(std::move(candidate)),
      form_(std::move(form)),
      shared_(shared),
      tolerance_(scenario_.tolerance()) {
  const Case middle = case_of({fit::Point(SolverModel::unknowns().size(), 0.5)});
  for (std::size_t i = 0; i < middle.freedoms.size(); ++i) {
    if (middle.freedoms[i] == Freedom::none) continue;
    if (free_defect_)
      throw InputError(
          "{}: case '{}' has more than one free outline; give the others named shapes, or one outline "
          "for them all",
          scenario_.source(), candidate_.name);
    free_defect_ = i;
  }
  const Inspection& typical = middle.inspection;
  is_costly_ = typical.has_3d_bodies();
  if (typical.defects.empty() && typical.setup.specimen.features.empty())
    tolerance_ = std::min(tolerance_, tolerance_of_layers);
}

double SolverModel::tolerance_at(fit::ForwardModel::Accuracy accuracy) const {
  return accuracy == fit::ForwardModel::Accuracy::full
             ? tolerance_
             : std::min(fit::roughness * tolerance_, tolerance_bounds.high);
}

Case SolverModel::case_at(const std::vector<double>& values) const {
  Case made = scenario_.realise(candidate_.family, values, candidate_.variant);
  for (Setup* setup : {&made.inspection.setup, &made.centred.setup}) {
    sample_like(form_.solved(), setup->drive);
    setup->scan = {form_.solved().x_mm, form_.solved().z_mm};
  }
  if (free_defect_)
    for (Inspection* inspection : {&made.inspection, &made.centred})
      make_plain(inspection->defects[*free_defect_], made.freedoms[*free_defect_]);
  return made;
}

Case SolverModel::case_of(const fit::Trial& trial) const {
  Case made = case_at(fit::values_at(SolverModel::unknowns(), trial.point));
  for (Setup* setup : {&made.inspection.setup, &made.centred.setup})
    shared_.probe_errors.deform(*setup, trial.errors);
  return made;
}

fit::Readings SolverModel::formed(fit::Readings solved, const Setup& setup,
                                  std::span<const double> errors) const {
  if (form_.is_change_from_air()) solved.air = air_readings(setup);
  if (errors.empty()) return form_.applied_to(std::move(solved));
  const Signals& grid = form_.solved();
  for (std::size_t frequency = 0; frequency < grid.samples().size(); ++frequency)
    for (std::size_t channel = 0; channel < grid.channels.size(); ++channel) {
      const auto shown = [&](Complex reading) {
        return shared_.probe_errors.shown(reading, channel,
                                          grid.is_over_time() ? 0 : grid.frequencies_hz[frequency], errors);
      };
      for (std::size_t position = 0; position < grid.x_mm.size(); ++position) {
        const std::size_t i = grid.index(0, frequency, position, channel);
        const Complex whole = shown(solved.base[i] + solved.delta[i]);
        solved.base[i] = shown(solved.base[i]);
        solved.delta[i] = whole - solved.base[i];
      }
      if (const std::size_t i = frequency * grid.channels.size() + channel; !solved.air.empty())
        solved.air[i] = shown(solved.air[i]);
    }
  return form_.applied_to(std::move(solved));
}

std::vector<fit::Readings> SolverModel::survey(std::span<const fit::Trial> trials) const {
  std::vector<Case> cases;
  for (const fit::Trial& trial : trials) {
    cases.push_back(case_of(trial));
    if (free_defect_) open_slightly(cases.back().centred.defects[*free_defect_]);
  }
  std::vector<fit::Readings> all;
  while (all.size() < cases.size()) {
    const Inspection& centred = cases[all.size()].centred;
    std::vector<double> shifts;
    for (std::size_t i = all.size(); i < cases.size() && cases[i].centred == centred; ++i)
      shifts.push_back(cases[i].shift);
    for (const Response& response :
         shared_.solvers.with_solver(tolerance_at(fit::ForwardModel::Accuracy::rough),
                                     [&](Solver& solver) { return solver.solve_shifted(centred, shifts); }))
      all.push_back(formed({response.base, response.delta}, centred.setup, trials[all.size()].errors));
  }
  return all;
}

std::vector<Response> SolverModel::solve_nearby(std::span<const Inspection> inspections,
                                                fit::ForwardModel::Accuracy accuracy) const {
  return shared_.solvers.with_solver(tolerance_at(accuracy), [&](Solver& solver) {
    return solver.solve_nearby(inspections.front(), inspections.subspan(1));
  });
}

std::vector<fit::Readings> SolverModel::around(std::span<const fit::Trial> trials,
                                               fit::ForwardModel::Accuracy accuracy) const {
  // An error of the instrument alone needs no solve of its own.
  std::vector<Inspection> distinct;
  std::vector<std::size_t> places;
  for (const fit::Trial& trial : trials) {
    Inspection inspection = case_of(trial).inspection;
    const bool is_centre = !distinct.empty() && inspection == distinct.front();
    places.push_back(is_centre ? 0 : distinct.size());
    if (!is_centre) distinct.push_back(std::move(inspection));
  }
  const std::vector<Response> responses = solve_nearby(distinct, accuracy);
  std::vector<fit::Readings> all;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Response& response = responses.at(places[i]);
    all.push_back(formed({response.base, response.delta}, distinct[places[i]].setup, trials[i].errors));
  }
  return all;
}

}  // namespace foucault
