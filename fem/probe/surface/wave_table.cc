#include "foucault/fem/probe/surface/wave_table.h"

#include "foucault/support/dense/products.h"
#include "foucault/support/vector_clones.h"

namespace foucault::probes {
namespace {

constexpr int stencil_nodes = LobattoPanels::degree + 1;

FOUCAULT_VECTOR_CLONES void scale_columns(const Eigen::MatrixXcd& matrix, const Spectrum& spectrum,
                                          Complex* scaled) {
  const Eigen::Index rows = matrix.rows();
  for (Eigen::Index i = 0; i < spectrum.amplitudes.size(); ++i) {
    const Complex factor = spectrum.amplitudes[i];
    const Complex* from = &matrix(0, spectrum.waves[i]);
#pragma omp simd
    for (Eigen::Index row = 0; row < rows; ++row) scaled[i * rows + row] = from[row] * factor;
  }
}

}  // namespace

FOUCAULT_VECTOR_CLONES void weigh_runs(const double* first, Eigen::Index stride, Eigen::Index count,
                                       const double* weights, double* sum) {
#pragma omp simd
  for (Eigen::Index i = 0; i < count; ++i) {
    double value = 0;
#pragma GCC unroll 9
    for (int node = 0; node < stencil_nodes; ++node) value += weights[node] * first[node * stride + i];
    sum[i] = value;
  }
}

WaveTable::WaveTable(const SurfaceWaves& waves, const Wall::Potentials& potentials, const Spectrum& spectrum)
    : waves_(waves),
      potentials_(potentials),
      spectrum_(spectrum),
      depths_(potentials[0].rows()),
      components_(potentials[2].size() > 0 ? 3 : 2),
      strips_(waves.z.panels.panels()) {}

const Eigen::MatrixXcd& WaveTable::strip(Eigen::Index panel) {
  Eigen::MatrixXcd& known = strips_[panel];
  if (known.size() > 0) return known;
  const Eigen::Index nodes = waves_.x.values.rows();
  known.resize(components_ * depths_, nodes * stencil_nodes);
  const auto& [xs, zs] = spectrum_.support;
  Eigen::MatrixXcd weighted(depths_ * std::ssize(xs), std::ssize(zs));
  for (int component = 0; component < components_; ++component) {
    const bool is_given = potentials_.at(component).size() > 0;
    if (is_given) scale_columns(potentials_.at(component), spectrum_, weighted.data());
    const Eigen::MatrixXd along_z =
        (is_given ? 1 : -1) * (component == 1 ? waves_.z.values : waves_.z.slopes)(
                                  Eigen::seqN(LobattoPanels::degree * panel, stencil_nodes), zs);
    const Eigen::MatrixXd along_x = (component == 0 ? waves_.x.values : waves_.x.slopes)(Eigen::all, xs);
    const Eigen::MatrixXcd lines = times_transposed(weighted, along_z);
    // All lines go through one product, over (depth, line) and the waves along x.
    Eigen::MatrixXcd stacked(depths_ * stencil_nodes, along_x.cols());
    for (int line = 0; line < stencil_nodes; ++line)
      stacked.middleRows(line * depths_, depths_) =
          Eigen::MatrixXcd::Map(lines.col(line).data(), depths_, along_x.cols());
    const Eigen::MatrixXcd on_nodes = times_transposed(stacked, along_x);
    for (int line = 0; line < stencil_nodes; ++line)
      known.block(component * depths_, line * nodes, depths_, nodes) =
          on_nodes.middleRows(line * depths_, depths_);
  }
  return known;
}

void WaveTable::add(Complex weight, SurfacePoint origin, std::span<const SurfacePoint> points,
                    IncidentField::Values values) {
  const Eigen::Index run = 2 * components_ * depths_;
  const Eigen::Index nodes = waves_.x.values.rows();
  const double period = waves_.z.period();
  const std::array outputs{values.x, values.z, values.down};
  // Neighbours in the list often lie on one line along x, and then share the sum across it.
  Eigen::VectorXd on_line(run * stencil_nodes);
  Eigen::VectorXcd sum(components_ * depths_);
  LobattoPanels::Stencil across{};
  Eigen::Index line_panel = -1;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i == 0 || points[i].z != points[i - 1].z) {
      const double z = points[i].z - origin.z;
      across = waves_.z.panels.stencil(period > 0 ? std::remainder(z, period) : z);
      line_panel = -1;
    }
    const LobattoPanels::Stencil along = waves_.x.panels.stencil(points[i].x - origin.x);
    if (along.panel != line_panel)
      weigh_runs(
          reinterpret_cast<const double*>(&strip(across.panel)(0, LobattoPanels::degree * along.panel)),
          run * nodes, on_line.size(), across.weights.data(), on_line.data());
    line_panel = along.panel;
    weigh_runs(on_line.data(), run, run, along.weights.data(), reinterpret_cast<double*>(sum.data()));
    for (int component = 0; component < components_; ++component)
      if (!outputs.at(component).empty())
        Eigen::VectorXcd::Map(&outputs.at(component)[i * depths_], depths_) +=
            weight * sum.segment(component * depths_, depths_);
  }
}

}  // namespace foucault::probes
