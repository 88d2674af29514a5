#include "foucault/fem/core/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "foucault/support/parallel.h"

namespace foucault {

double memory_for_one_solve(double most) {
  const double machine = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  constexpr double libraries = 1.2e9;
  const double usable = std::min(0.8 * machine, std::max(address_space.rlim_cur - libraries, 2e8));
  return std::min(usable / std::min<std::size_t>(thread_count(), 4), most);
}

}  // namespace foucault
