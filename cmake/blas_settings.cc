#include <cstdlib>

namespace {

// OpenBLAS reads these as it starts. It is linked statically beside this file so that this runs first.
// foucault-solver inherits them from foucault.
[[gnu::constructor(101)]] void set_up_blas() {
  // It would spawn a thread for each core, and each spins and maps a large buffer. We call it on one only.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
#ifdef __x86_64__
  // It picks its kernels by the processor's model number. For a model newer than itself, Debian 12's falls
  // back on those of 2004 if that is Intel's, and leaves out AVX-512 if it is AMD's. A user's own choice
  // stands.
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl"))
    setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  else if (__builtin_cpu_is("intel") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    setenv("OPENBLAS_CORETYPE", "Haswell", 0);
#endif
}

}  // namespace
