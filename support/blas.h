#pragma once

#include <cblas.h>

namespace foucault {

/// Call it before using the BLAS. Our own threads already fill the cores, and OpenBLAS's would fight them.
inline void use_one_blas_thread() {
  [[maybe_unused]] static const bool done = (openblas_set_num_threads(1), true);
}

}  // namespace foucault
