#include "foucault/fem/core/gauss.h"

#include <gsl/gsl_integration.h>

#include <array>

namespace foucault {

const std::vector<GaussPoint>& gauss_rule(std::size_t points) {
  static const auto rules = [] {
    std::array<std::vector<GaussPoint>, 33> all;
    for (std::size_t n = 1; n < all.size(); ++n) {
      gsl_integration_fixed_workspace* rule =
          gsl_integration_fixed_alloc(gsl_integration_fixed_legendre, n, 0, 1, 0, 0);
      for (std::size_t i = 0; i < n; ++i) all[n].push_back({rule->x[i], rule->weights[i]});
      gsl_integration_fixed_free(rule);
    }
    return all;
  }();
  return rules.at(points);
}

}  // namespace foucault
