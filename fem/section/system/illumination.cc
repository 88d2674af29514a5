#include "foucault/fem/section/system/illumination.h"

#include <array>

namespace foucault::section {

Eigen::Index field_count(const FieldChoice& choice) {
  Eigen::Index count = 0;
  for (const std::vector<Eigen::Index>& positions : choice) count += std::ssize(positions);
  return count;
}

Illumination layered_illumination(const std::shared_ptr<IncidentField>& field,
                                  const std::vector<double>& positions) {
  return [field, positions](const FieldChoice& choice) -> FieldColumns {
    std::vector<std::vector<double>> places(choice.size());
    for (std::size_t channel = 0; channel < choice.size(); ++channel)
      for (const Eigen::Index position : choice[channel]) places[channel].push_back(positions[position]);
    return [field, places, offsets = std::vector<SurfacePoint>()](Point place,
                                                                  std::span<Complex> values) mutable {
      for (std::size_t channel = 0; channel < places.size(); ++channel) {
        offsets.resize(places[channel].size());
        for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i].x = place.real() - places[channel][i];
        if (!offsets.empty())
          field->evaluate(channel, offsets, std::array{place.imag()}, {.z = values.first(offsets.size())});
        values = values.subspan(offsets.size());
      }
    };
  };
}

}  // namespace foucault::section
