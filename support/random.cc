#include "foucault/support/random.h"

#include <boost/random/normal_distribution.hpp>

namespace foucault {

double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

}  // namespace foucault
