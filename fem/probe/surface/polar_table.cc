#include "foucault/fem/probe/surface/polar_table.h"

#include "foucault/support/dense/products.h"

namespace foucault::probes {

PolarTable::PolarTable(const SurfaceWaves& waves, const Wall::Potentials& potentials,
                       const Spectrum& spectrum)
    : panels_(waves.x.panels),
      order_(static_cast<int>(spectrum.support.z.front() + 1) / 2),
      is_sine_(order_ > 0 && spectrum.support.z.front() % 2 == 0) {
  const WaveAxis& axis = waves.radial[order_];
  const Eigen::MatrixXcd weighted = potentials[0](Eigen::all, spectrum.waves) *
                                    (spectrum.amplitudes / std::sqrt(order_ == 0 ? 2 * pi : pi)).asDiagonal();
  const Eigen::MatrixXcd slopes = times_transposed(weighted, axis.slopes);
  Eigen::MatrixXcd over_radius = times_transposed(weighted, axis.values);
  over_radius.col(0) = slopes.col(0);
  for (Eigen::Index node = 1; node < over_radius.cols(); ++node)
    over_radius.col(node) /= panels_.nodes()[node];
  table_.resize(2 * slopes.rows(), slopes.cols());
  table_ << slopes, order_ * over_radius;
}

void PolarTable::add(Complex weight, SurfacePoint origin, std::span<const SurfacePoint> points,
                     IncidentField::Values values) const {
  const Eigen::Index depths = table_.rows() / 2;
  Eigen::VectorXcd sum(table_.rows());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Complex offset(points[i].x - origin.x, points[i].z - origin.z);
    const double radius = std::sqrt(offset.real() * offset.real() + offset.imag() * offset.imag());
    const Complex way = radius > 0 ? offset / radius : 1;
    // Its real part is the angular factor, and its imaginary part that factor's slope over minus the order.
    Complex phase = is_sine_ ? Complex(0, -1) : 1;
    Complex power = way;
    for (int bits = order_; bits > 0; bits /= 2, power *= power)
      if (bits % 2 == 1) phase *= power;
    const LobattoPanels::Stencil stencil = panels_.stencil(radius);
    weigh_runs(reinterpret_cast<const double*>(&table_(0, LobattoPanels::degree * stencil.panel)),
               2 * sum.size(), 2 * sum.size(), stencil.weights.data(), reinterpret_cast<double*>(sum.data()));
    const Complex of_slope = weight * phase.real(), of_value = -weight * phase.imag();
    for (Eigen::Index depth = 0; depth < depths; ++depth) {
      const Complex outwards = of_slope * sum[depth], round = of_value * sum[depths + depth];
      values.x[i * depths + depth] += way.imag() * outwards + way.real() * round;
      values.z[i * depths + depth] -= way.real() * outwards - way.imag() * round;
    }
  }
}

}  // namespace foucault::probes
