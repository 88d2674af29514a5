#include "foucault/fem/plate/fields/slot_field.h"

#include <algorithm>
#include <cmath>

#include "foucault/fem/plate/fields/class_field.h"
#include "foucault/fem/plate/incident/receivers.h"
#include "foucault/fem/plate/incident/sound_field.h"
#include "foucault/fem/plate/scan/slot_scan.h"
#include "foucault/fem/plate/system/projector.h"
#include "foucault/fem/plate/system/slot_system.h"

namespace foucault::plate {
namespace {

Lattice lattice_for(const Setup& setup, const SlotLayout& layout, SurfacePoint probe) {
  const Frequency frequency = setup.drive.frequencies().front();
  const SurfacePoint place = layout.local(probe);
  const double cosine = std::cos(layout.angle);
  const double sine = std::sin(layout.angle);
  std::array landmarks{coil_landmarks(setup.probe, place.x, cosine, sine), depth_landmarks(setup, frequency),
                       coil_landmarks(setup.probe, place.z, -sine, cosine)};
  const double spacing = std::min(layout.smallest / 12, layout.thinnest_skin(frequency) / 3);
  Lattice lattice;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<Break>& breaks = layout.breaks[axis];
    for (int i = 0; i < std::ssize(breaks); ++i) {
      const bool is_face = layout.holds_boxes(axis, i) || layout.holds_boxes(axis, i - 1);
      if (!is_face || (layout.mirrored[axis] && i == 0)) continue;
      const Landmark face{breaks[i].position, breaks[i].is_edge ? spacing : layout.smallest / 6, true};
      landmarks[axis].push_back(face);
      if (layout.mirrored[axis]) landmarks[axis].push_back({-face.position, face.spacing, true});
    }
    if (layout.mirrored[axis]) landmarks[axis].push_back({0, layout.smallest});
    lattice.stations[axis] = stations_through(landmarks[axis], field_margin(setup.probe) / 2);
  }
  return lattice;
}

/// The scattered field outside the slots' boxes, and the total field inside them.
LatticeField solved_field(const Setup& setup, const SlotPlan& plan, SurfacePoint probe,
                          const Lattice& lattice, WindingCache& cache) {
  const Frequency frequency = setup.drive.frequencies().front();
  const std::vector<SlotGrid> classes = symmetry_classes(plan.layout, plan.recipe);
  const ProbeNetwork network(setup);
  Receivers receivers(setup, frequency, plan.layout.angle, plan.layout.top(), cache);
  const std::vector<Eigen::MatrixXcd> incident =
      Projector(setup, frequency, plan.recipe, classes)
          .project(receivers, network.sources(), std::array{plan.layout.local(probe)});
  LatticeField sum = LatticeField::Zero(lattice.index({0, 0, lattice.count(across)}), 6);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const SlotSystem::Solution solution =
        SlotSystem(classes[i], frequency).solve(driving_fields(network, incident[i]));
    LatticeField field = scattered_field(classes[i], frequency, solution.loads, lattice);
    fill_boxes(classes[i], frequency, solution.total, lattice, field);
    sum += field;
  }
  return sum;
}

std::vector<std::size_t> hexahedra_of(const Lattice& lattice) {
  std::array<std::vector<int>, 3> starts;
  for (int axis = 0; axis < 3; ++axis)
    for (int i = 0; i + 1 < lattice.count(axis); ++i)
      if (lattice.stations[axis][i].position < lattice.stations[axis][i + 1].position)
        starts[axis].push_back(i);
  std::vector<std::size_t> cells;
  for (const int k : starts[across])
    for (const int i : starts[along])
      for (const int j : starts[down])
        for (const int corner : {0, 1, 3, 2, 4, 5, 7, 6})
          cells.push_back(lattice.index({i + corner % 2, j + corner / 4, k + corner / 2 % 2}));
  return cells;
}

}  // namespace

FieldMap slot_field(const Setup& setup, const SlotPlan& plan, SurfacePoint probe, WindingCache& cache) {
  const Frequency frequency = setup.drive.frequencies().front();
  const SlotLayout& layout = plan.layout;
  const Lattice lattice = lattice_for(setup, layout, probe);
  const double cosine = std::cos(layout.angle);
  const double sine = std::sin(layout.angle);
  std::vector<SurfacePoint> points;
  for (const Station& w : lattice.stations[across])
    for (const Station& u : lattice.stations[along])
      points.push_back({layout.centre.x + cosine * u.position - sine * w.position,
                        layout.centre.z + sine * u.position + cosine * w.position});
  FieldMap map{FieldMap::CellKind::hexahedron,
               sound_field(setup, frequency, probe, points, lattice.stations[down]), hexahedra_of(lattice)};

  std::vector<double> conductivities;
  for (std::size_t i = 0; i < map.samples.size(); ++i)
    conductivities.push_back(
        setup.specimen.material_at(lattice.stations[down][i % lattice.count(down)].inside).conductivity);
  for (const SlotLayout::Box& box : layout.boxes) {
    for (const Triple& point : points_in(layout, box, lattice)) {
      FieldSample& sample = map.samples[lattice.index(point)];
      sample = {sample.position};
      conductivities[lattice.index(point)] = box.fill.conductivity;
    }
  }

  const LatticeField field = solved_field(setup, plan, probe, lattice, cache);
  for (std::size_t i = 0; i < map.samples.size(); ++i) {
    const auto add = [&](std::array<Complex, 3>& vector, int first, double sign) {
      vector[0] += sign * (cosine * field(i, first + along) - sine * field(i, first + across));
      vector[1] -= sign * field(i, first + down);
      vector[2] += sign * (sine * field(i, first + along) + cosine * field(i, first + across));
    };
    add(map.samples[i].a, 0, 1);
    add(map.samples[i].b, 3, -1);  // Along, down and across are left-handed.
    add_eddy_current(map.samples[i], conductivities[i], frequency);
  }
  return map;
}

}  // namespace foucault::plate
