#include "foucault/fem/drives/pulse_fields.h"

#include <algorithm>

#include "foucault/fem/drives/call.h"
#include "foucault/fem/drives/scan_sizes.h"
#include "foucault/fem/drives/traces.h"

namespace foucault {

FieldMap fields_at_time(Solver& solver, const Inspection& inspection, double time, double x, double z) {
  using namespace drives;
  constexpr double accuracy = 1e-8;  // pictures a field that has decayed to 1e-6 of its start
  Pulse pulse = inspection.setup.drive.pulse.value();
  pulse.times_s = {time};
  const TimeTransform transform({pulse, accuracy, true, settling_time(inspection)});
  const std::vector<Frequency> frequencies = transform.frequencies({1, 100 * accuracy});
  const Eigen::Index count = std::ssize(frequencies);

  Inspection here = driven_by(inspection, {.points = frequencies});
  here.setup.scan.x_mm = {x / millimetre};
  here.setup.scan.z_mm.assign(z != 0 ? 1 : 0, z / millimetre);
  ComplexRows shares = ComplexRows::Ones(count, 1);
  if (pulse.source) {
    const Response response = solver.solve(here);
    shares =
        current_shares(here.setup, transform, rows_of(response.base, count) + rows_of(response.delta, count));
  }

  FieldMap sum;
  std::vector<double> resistivities;
  for (Eigen::Index node = 0; node < count; ++node) {
    const FieldMap part = solver.fields(here, frequencies[node], x, z);
    if (node == 0) {
      sum = {part.cell_kind, {}, part.cells};
      for (const FieldSample& sample : part.samples) sum.samples.push_back({sample.position});
      resistivities.resize(sum.samples.size());
    }
    if (!std::ranges::equal(part.samples, sum.samples, {}, &FieldSample::position, &FieldSample::position))
      throw Error("the fields of a pulse's frequencies lie on different meshes");
    const auto weight = [&](const RealRows& weights) {
      return shares(node, 0) * Complex(weights(0, node), -weights(0, count + node));
    };
    const Complex of_flux = weight(transform.values);
    const Complex of_current = weight(transform.slopes) / frequencies[node].s;
    for (std::size_t i = 0; i < part.samples.size(); ++i) {
      const FieldSample& sample = part.samples[i];
      double squared = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        sum.samples[i].a[axis] += (of_flux * sample.a[axis]).real();
        sum.samples[i].b[axis] += (of_flux * sample.b[axis]).real();
        sum.samples[i].j[axis] += (of_current * sample.j[axis]).real();
        squared += std::norm(sample.j[axis]);
      }
      if (resistivities[i] == 0 && squared > 0) resistivities[i] = 2 * sample.loss_density / squared;
    }
  }
  for (std::size_t i = 0; i < sum.samples.size(); ++i)
    for (const Complex current : sum.samples[i].j)
      sum.samples[i].loss_density += resistivities[i] * std::norm(current);
  return sum;
}

}  // namespace foucault
