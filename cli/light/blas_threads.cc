#include <cstdlib>

namespace {

// As it starts, OpenBLAS spawns a thread for each core, and each spins and maps a large buffer. We call it on
// one thread only. It is linked statically into this program so that this runs first.
[[gnu::constructor(101)]] void keep_blas_from_spawning_threads() { setenv("OPENBLAS_NUM_THREADS", "1", 1); }

}  // namespace
