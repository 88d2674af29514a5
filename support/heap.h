#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace foucault {

/// Call it once, at a program's start. glibc would hand each freed matrix back to the system, and page faults
/// would take up to half of the time.
inline void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 48 << 20);
}

/// For a large block that is about to be filled: it then takes far fewer page faults, where the kernel
/// agrees.
inline void prefer_huge_pages(void* block, std::size_t bytes) {
  const std::size_t before = reinterpret_cast<std::uintptr_t>(block) % getpagesize();
  madvise(static_cast<char*>(block) - before, before + bytes, MADV_HUGEPAGE);
}

}  // namespace foucault
