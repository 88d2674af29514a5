#include "foucault/inspection/cases/sampling.h"

#include <boost/random/sobol.hpp>

#include "foucault/support/random.h"

namespace foucault {
namespace {

/// Flips each binary digit by a coin that depends on the digits before it.
std::uint32_t scrambled(std::uint32_t digits, std::uint64_t seed) {
  const std::uint64_t marked = digits | (std::uint64_t{1} << 32);  // so that "0" and "00" differ
  std::uint32_t flips = 0;
  for (int place = 31; place >= 0; --place)
    flips |= (Random::mix(seed + (marked >> (place + 1))) & 1) << place;
  return digits ^ flips;
}

}  // namespace

std::vector<double> space_filling_point(std::size_t dimensions, std::size_t index, std::uint64_t seed) {
  if (dimensions == 0) return {};
  boost::random::sobol_engine<std::uint32_t, 32> sequence(dimensions);
  if (index > 0) sequence.seed(index - 1);  // Boost leaves out the first point, the origin
  std::vector<double> point(dimensions);
  for (std::size_t k = 0; k < dimensions; ++k)
    point[k] = (scrambled(index > 0 ? sequence() : 0, Random::mix(Random::mix(seed) + k)) + 0.5) * 0x1p-32;
  return point;
}

}  // namespace foucault
