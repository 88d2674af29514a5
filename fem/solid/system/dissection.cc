#include "foucault/fem/solid/system/dissection.h"

#include <metis.h>

#include <array>
#include <mutex>
#include <utility>

#include "foucault/support/error.h"

namespace foucault::solid {

std::vector<int> nested_dissection(const std::vector<Bundle>& bundles, std::size_t elements) {
  auto count = static_cast<idx_t>(bundles.size());
  std::vector<std::vector<idx_t>> held(elements);
  for (idx_t i = 0; i < count; ++i)
    for (const int element : bundles[i].holders) held[element].push_back(i);
  std::vector<idx_t> weights, starts{0}, neighbours, seen_by(count, -1);
  for (idx_t i = 0; i < count; ++i) {
    seen_by[i] = i;
    for (const int element : bundles[i].holders)
      for (const idx_t other : held[element])
        if (std::exchange(seen_by[other], i) != i) neighbours.push_back(other);
    starts.push_back(static_cast<idx_t>(neighbours.size()));
    weights.push_back(static_cast<idx_t>(bundles[i].unknowns.size()));
  }
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_COMPRESS] = 0;  // it would drop the weights
  // A graded mesh's best cuts are lopsided. These two save a sixth of the flops.
  options[METIS_OPTION_UFACTOR] = 400;
  options[METIS_OPTION_NSEPS] = 3;
  std::vector<idx_t> order(count), inverse(count);
  static std::mutex its_random_numbers;
  const std::scoped_lock lock(its_random_numbers);
  if (METIS_NodeND(&count, starts.data(), neighbours.data(), weights.data(), options.data(), order.data(),
                   inverse.data()) != METIS_OK)
    throw Error("METIS could not order the unknowns");
  return {order.begin(), order.end()};
}

}  // namespace foucault::solid
