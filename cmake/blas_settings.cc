#include <cstdlib>

namespace {

// OpenBLAS reads these as it starts. It is linked statically beside this file so that this runs first.
// foucault-solver inherits them from foucault.
[[gnu::constructor(101)]] void set_up_blas() {
  // It would spawn a thread for each core, and each spins and maps a large buffer. We call it on one only.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
#ifdef __x86_64__
  // Debian 12's predates AMD's processors with AVX-512, and runs a third slower on them than it could.
  __builtin_cpu_init();
  if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512vl"))
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
#endif
}

}  // namespace
