#include "foucault/fem/time_slots.h"

#include <cmath>
#include <functional>

#include "foucault/inspection/problem/probe_geometry.h"
#include "foucault/inspection/problem/time_slot.h"

namespace foucault {
namespace {

/// An item's place in a list, which it joins if it is new.
template <class Item>
std::size_t place_in(std::vector<Item>& list, const Item& item) {
  const std::size_t place = std::ranges::find(list, item) - list.begin();
  if (place == list.size()) list.push_back(item);
  return place;
}

/// A part as seen from an origin, without its name and the rounding of the difference.
template <class Part>
Part seen_from(const Placement& origin, Part part) {
  const auto rounded = [](double value) { return std::ldexp(std::round(std::ldexp(value, 36)), -36); };
  part.name.clear();
  part.place = {rounded(part.place.x - origin.x), part.place.y, rounded(part.place.z - origin.z),
                rounded(std::remainder(part.place.around - origin.around, 2 * pi))};
  return part;
}

/// Whether each coil and sensor would read the same, and lie where it does, without the others.
bool has_separable_parts(const Setup& setup) {
  const Probe& probe = setup.probe;
  if (!probe.cores.empty() || probe.tilt != 0 || probe.eccentricity != 0 ||
      std::ranges::any_of(probe.coils, std::identity(), &Coil::bias))
    return false;
  // In a bore, the widest part that faces the wall holds the others back.
  std::vector<std::pair<double, double>> facing;
  for (const ProbePiece& piece : pieces_of(setup))
    if (!piece.is_coaxial && !piece.is_beyond) place_in(facing, {piece.half_sizes()[2], piece.place.y});
  return setup.specimen.geometry != Geometry::tube || facing.size() < 2 || has_2d_probe(setup);
}

/// The solves of probes without time slots that give those of one with them.
class SlotPlan {
 public:
  SlotPlan(const Inspection& inspection, bool separates) : inspection_(inspection) {
    const Probe& probe = inspection.setup.probe;
    const std::vector<Channel> ports = ports_of(inspection.setup);
    for (const TimeSlot& slot : probe.slots) {
      const Placement origin = separates ? probe.coils[slot.drive.front().index].place : Placement{};
      std::vector<Coil> coils = probe.coils;
      set_currents(slot, coils);
      std::vector<Coil> driven;
      for (const Coil& coil : coils)
        if (!separates || coil.current != 0) driven.push_back(seen_from(origin, coil));
      auto pass = std::ranges::find(passes_, driven, &Pass::driven);
      if (pass == passes_.end()) pass = passes_.insert(pass, {driven, driven});
      if (!separates) pass->sensors = probe.sensors;

      Reading& reading = readings_.emplace_back(
          Reading{static_cast<std::size_t>(pass - passes_.begin()), place_in(pass->origins, origin)});
      for (const Term& term : slot.read) {
        Channel port = ports[term.index];
        if (separates)
          port.part = port.is_coil() ? place_in(pass->coils, seen_from(origin, coils[port.part]))
                                     : place_in(pass->sensors, seen_from(origin, probe.sensors[port.part]));
        reading.terms.push_back(
            {port.is_coil(), port.part, port.is_coil() ? 0 : component_of(port), term.weight});
      }
    }
  }

  [[nodiscard]] std::size_t passes() const { return passes_.size(); }

  [[nodiscard]] Inspection inspection(std::size_t number) const {
    const Pass& pass = passes_[number];
    Inspection part = inspection_;
    Setup& setup = part.setup;
    setup.probe.slots.clear();
    setup.probe.coils = pass.coils;
    setup.probe.sensors = pass.sensors;
    setup.scan = {{}, {}};
    const Scan& scan = inspection_.setup.scan;
    for (const Placement& origin : pass.origins) {
      const double across = origin.z + origin.around * setup.specimen.arc_radius();
      for (std::size_t i = 0; i < scan.x_mm.size(); ++i) {
        setup.scan.x_mm.push_back(scan.x_mm[i] + origin.x / millimetre);
        setup.scan.z_mm.push_back((scan.z_mm.empty() ? 0 : scan.z_mm[i]) + across / millimetre);
      }
    }
    if (std::ranges::none_of(setup.scan.z_mm, std::identity())) setup.scan.z_mm.clear();
    return part;
  }

  /// Whether another plan's solves differ from these only in their numbers, and not in their scans.
  [[nodiscard]] bool is_like(const SlotPlan& other) const {
    if (readings_ != other.readings_) return false;
    for (std::size_t i = 0; i < passes(); ++i)
      if (inspection(i).setup.scan != other.inspection(i).setup.scan) return false;
    return true;
  }

  /// Fills in the channels that one solve gives.
  void take(std::size_t number, const Response& solved, Response& response) const {
    const Pass& pass = passes_[number];
    const std::size_t components = inspection_.setup.specimen.has_z() ? 3 : 2;
    const std::size_t ports = pass.coils.size() + components * pass.sensors.size();
    const std::size_t positions = inspection_.setup.scan.x_mm.size();
    const std::size_t rows = solved.base.size() / ports / pass.origins.size();
    response.base.resize(rows * readings_.size());
    response.delta.resize(response.base.size());
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t channel = 0; channel < readings_.size(); ++channel) {
        const Reading& reading = readings_[channel];
        if (reading.pass != number) continue;
        const std::size_t solved_row =
            (row / positions * pass.origins.size() + reading.origin) * positions + row % positions;
        for (const PartTerm& term : reading.terms) {
          const std::size_t port =
              term.is_coil ? term.part : pass.coils.size() + components * term.part + term.component;
          response.base[row * readings_.size() + channel] +=
              term.weight * solved.base[solved_row * ports + port];
          response.delta[row * readings_.size() + channel] +=
              term.weight * solved.delta[solved_row * ports + port];
        }
      }
    }
    response.estimated_error = std::max(response.estimated_error, solved.estimated_error);
    response.unknowns = std::max(response.unknowns, solved.unknowns);
  }

 private:
  struct Pass {
    std::vector<Coil> driven;
    std::vector<Coil> coils;  ///< Those, and then the ones that are only read.
    std::vector<Sensor> sensors;
    std::vector<Placement> origins;  ///< It scans from each in turn.
  };
  struct PartTerm {
    bool is_coil;
    std::size_t part;
    std::size_t component;
    double weight;
    bool operator==(const PartTerm&) const = default;
  };
  struct Reading {
    std::size_t pass;
    std::size_t origin;
    std::vector<PartTerm> terms;
    bool operator==(const Reading&) const = default;
  };

  static std::size_t component_of(const Channel& port) {
    return static_cast<std::size_t>(port.quantity) - static_cast<std::size_t>(Channel::Quantity::bx);
  }

  const Inspection& inspection_;
  std::vector<Pass> passes_;
  std::vector<Reading> readings_;  // by time slot
};

using Nearby = std::span<const Inspection>;

class SlotSolver : public Solver {
 public:
  SlotSolver(std::unique_ptr<Solver> solver, bool (*takes_slots)(const Inspection&))
      : solver_(std::move(solver)), takes_slots_(takes_slots) {}

  Response solve(const Inspection& inspection) override {
    return by_slots(inspection, {},
                    [&](const Inspection& part, Nearby) { return std::vector{solver_->solve(part)}; })
        .front();
  }

  std::vector<Response> solve_shifted(const Inspection& inspection, std::span<const double> shifts) override {
    return by_slots(inspection, {},
                    [&](const Inspection& part, Nearby) { return solver_->solve_shifted(part, shifts); });
  }

  std::vector<Response> solve_nearby(const Inspection& centre, Nearby nearby) override {
    return by_slots(centre, nearby, [&](const Inspection& part, Nearby others) {
      return solver_->solve_nearby(part, others);
    });
  }

  std::vector<Response> cross_check(const Inspection& inspection, std::span<const double> shifts) override {
    return by_slots(inspection, {},
                    [&](const Inspection& part, Nearby) { return solver_->cross_check(part, shifts); });
  }

  /// In the first time slot.
  FieldMap fields(const Inspection& inspection, const Frequency& frequency, double x, double z) override {
    return solver_->fields({in_time_slot(inspection.setup, 0), inspection.defects}, frequency, x, z);
  }

 private:
  std::vector<Response> by_slots(
      const Inspection& centre, Nearby nearby,
      const std::function<std::vector<Response>(const Inspection&, Nearby)>& solve) {
    if (centre.setup.probe.slots.empty()) return solve(centre, nearby);
    const auto plans_of = [&](bool separates) {
      std::vector<SlotPlan> all{SlotPlan(centre, separates)};
      for (const Inspection& other : nearby) all.emplace_back(other, separates);
      return all;
    };
    std::vector<SlotPlan> plans =
        plans_of(has_separable_parts(centre.setup) &&
                 std::ranges::all_of(nearby, has_separable_parts, &Inspection::setup));
    const auto are_alike = [&] {
      return std::all_of(plans.begin() + 1, plans.end(),
                         [&](const SlotPlan& plan) { return plan.is_like(plans.front()); });
    };
    if (!are_alike()) plans = plans_of(false);
    if (plans.front().passes() > 1 && takes_slots_(centre)) return solve(centre, nearby);

    std::vector<Response> responses;
    if (!are_alike()) {  // a current varies that two slots had in common
      responses = by_slots(centre, {}, solve);
      for (const Inspection& other : nearby) responses.push_back(by_slots(other, {}, solve).front());
      return responses;
    }
    for (std::size_t pass = 0; pass < plans.front().passes(); ++pass) {
      std::vector<Inspection> parts;
      for (const SlotPlan& plan : plans) parts.push_back(plan.inspection(pass));
      const std::vector<Response> solved = solve(parts.front(), Nearby(parts).subspan(1));
      responses.resize(solved.size());
      for (std::size_t i = 0; i < solved.size(); ++i)
        plans[nearby.empty() ? 0 : i].take(pass, solved[i], responses[i]);
    }
    return responses;
  }

  std::unique_ptr<Solver> solver_;
  bool (*takes_slots_)(const Inspection&);
};

}  // namespace

std::unique_ptr<Solver> with_time_slots(std::unique_ptr<Solver> solver,
                                        bool (*takes_slots)(const Inspection&)) {
  return std::make_unique<SlotSolver>(std::move(solver), takes_slots);
}

}  // namespace foucault
