#include "foucault/signals/case_info.h"

namespace foucault {

SeriesInfo SeriesInfo::rotated(double angle) const {
  SeriesInfo result = *this;
  result.rotation = rotation.value_or(0) + angle;
  if (lift_off_slope) result.lift_off_slope = *lift_off_slope * std::polar(1.0, angle);
  return result;
}

SeriesInfo SeriesInfo::mixed(const PlaneMap& map, const SeriesInfo& auxiliary) const {
  SeriesInfo result = *this;
  result.lift_off_slope.reset();
  if (lift_off_slope && auxiliary.lift_off_slope)
    result.lift_off_slope = *lift_off_slope - map(*auxiliary.lift_off_slope);
  if (mix) {  // see mix_of
    result.mix = map;
    result.rotation.reset();
    return result;
  }
  // The record has the mix first, so earlier rotations go into its map.
  const Complex own = std::polar(1.0, rotation.value_or(0));
  const Complex other = std::polar(1.0, auxiliary.rotation.value_or(0));
  result.mix = {map.direct * other / own, map.mirrored * std::conj(other) / own};
  return result;
}

}  // namespace foucault
