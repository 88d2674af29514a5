#include "foucault/fem/solid/system/sparse_cholesky.h"

#include <cholmod.h>

#include "foucault/support/error.h"

extern "C" void omp_set_max_active_levels(int levels);

namespace foucault::solid {

struct SparseCholesky::State {
  cholmod_common common{};
  cholmod_factor* factor = nullptr;
  std::array<cholmod_dense*, 3> work{};  ///< A solution and two work spaces, kept from solve to solve.
  Eigen::MatrixXd parts;                 ///< The real and imaginary parts of the loads.

  State() {
    cholmod_start(&common);
    common.print = 0;
    common.supernodal = CHOLMOD_SUPERNODAL;
    common.nmethods = 1;
    common.method[0].ordering = CHOLMOD_NATURAL;
    common.postorder = 0;
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    for (cholmod_dense*& each : work) cholmod_free_dense(&each, &common);
    cholmod_free_factor(&factor, &common);
    cholmod_finish(&common);
  }

  void check() const {
    if (common.status == CHOLMOD_NOT_POSDEF)
      throw Error("rounding spoils the 3D system, as its details differ too much in size");
    if (common.status < CHOLMOD_OK) throw std::bad_alloc();
  }
};

SparseCholesky::SparseCholesky(LowerTriangle matrix, double most_bytes)
    : state_(std::make_unique<State>()), unknowns_(std::move(matrix.unknowns)) {
  omp_set_max_active_levels(0);  // CHOLMOD would start four threads of its own for each copy
  cholmod_sparse view{.nrow = size(),
                      .ncol = size(),
                      .nzmax = matrix.rows.size(),
                      .p = matrix.first_of_column.data(),
                      .i = matrix.rows.data(),
                      .x = matrix.values.data(),
                      .stype = -1,
                      .itype = CHOLMOD_INT,
                      .xtype = CHOLMOD_REAL,
                      .dtype = CHOLMOD_DOUBLE,
                      .sorted = 1,
                      .packed = 1};
  state_->factor = cholmod_analyze(&view, &state_->common);
  state_->check();
  const double bytes = 8.0 * static_cast<double>(state_->factor->xsize + state_->factor->maxcsize) +
                       12.0 * static_cast<double>(view.nzmax);
  if (bytes > most_bytes)
    throw Error(
        "that needs {} unknowns and about {:.3g} GB, and {:.3g} GB is allowed; loosen the tolerance, or use "
        "fewer threads",
        size(), bytes / 1e9, most_bytes / 1e9);
  cholmod_factorize(&view, state_->factor, &state_->common);
  // In a cell that is thin two ways, the energy of a gradient may be lost in the rounding of its curl. A few
  // roundings more on the diagonal hold such fields at 0; should they matter, two attempts will not agree.
  for (const double lift : {2e-15, 5e-14}) {
    if (state_->common.status != CHOLMOD_NOT_POSDEF) break;
    for (std::size_t column = 0; column < size(); ++column)
      matrix.values[matrix.first_of_column[column]] *= 1 + lift;
    cholmod_factorize(&view, state_->factor, &state_->common);
  }
  state_->check();
}

SparseCholesky::~SparseCholesky() = default;

void SparseCholesky::solve(const Eigen::MatrixXcd& loads, Eigen::MatrixXcd& fields) const {
  const Eigen::Index columns = loads.cols();
  Eigen::MatrixXd& parts = state_->parts;
  parts.resize(std::ssize(unknowns_), 2 * columns);
  for (Eigen::Index column = 0; column < columns; ++column)
    for (Eigen::Index row = 0; row < parts.rows(); ++row) {
      parts(row, column) = loads(unknowns_[row], column).real();
      parts(row, columns + column) = loads(unknowns_[row], column).imag();
    }
  cholmod_dense view{.nrow = size(),
                     .ncol = static_cast<std::size_t>(parts.cols()),
                     .nzmax = static_cast<std::size_t>(parts.size()),
                     .d = size(),
                     .x = parts.data(),
                     .xtype = CHOLMOD_REAL,
                     .dtype = CHOLMOD_DOUBLE};
  auto& [solution, first_work, second_work] = state_->work;
  cholmod_solve2(CHOLMOD_A, state_->factor, &view, nullptr, &solution, nullptr, &first_work, &second_work,
                 &state_->common);
  state_->check();
  const Eigen::Map<const Eigen::MatrixXd> solved(static_cast<const double*>(solution->x), parts.rows(),
                                                 parts.cols());
  for (Eigen::Index column = 0; column < columns; ++column)
    for (Eigen::Index row = 0; row < parts.rows(); ++row)
      fields(unknowns_[row], column) = {solved(row, column), solved(row, columns + column)};
}

}  // namespace foucault::solid
