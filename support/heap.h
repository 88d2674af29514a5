#pragma once

#include <malloc.h>

namespace foucault {

/// Call it once, at a program's start. glibc would hand each freed matrix back to the system, and page faults
/// would take up to half of the time.
inline void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 48 << 20);
}

}  // namespace foucault
