#include "foucault/inspection/problem/inspection.h"

#include <algorithm>

namespace foucault {

bool Inspection::has_3d_bodies() const {
  return std::ranges::any_of(defects, &Body::is_3d) ||
         std::ranges::any_of(setup.specimen.features, &Body::is_3d, &Feature::body);
}

Inspection shifted(Inspection inspection, double distance) {
  for (Body& defect : inspection.defects) shift(defect, distance);
  return inspection;
}

}  // namespace foucault
