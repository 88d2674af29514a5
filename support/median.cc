#include "foucault/support/median.h"

#include <boost/math/statistics/univariate_statistics.hpp>

#include "foucault/support/numbers.h"

namespace foucault {

double median(std::vector<double> values) {
  return values.empty() ? not_a_number : boost::math::statistics::median(values);
}

}  // namespace foucault
