#include "foucault/inspection/problem/inspection.h"

#include <algorithm>

#include "foucault/inspection/problem/probe_geometry.h"

namespace foucault {

bool Inspection::has_3d_bodies() const {
  return std::ranges::any_of(defects, &Body::is_3d) ||
         std::ranges::any_of(setup.specimen.features, &Body::is_3d, &Feature::body);
}

bool Inspection::is_linear() const {
  const auto are_linear = [](const auto& parts) {
    return std::ranges::all_of(parts, [](const auto& part) { return part.material.is_linear(); });
  };
  return are_linear(setup.specimen.layers) && are_linear(setup.probe.cores) && are_linear(defects) &&
         std::ranges::all_of(setup.specimen.features,
                             [](const Feature& feature) { return feature.body.material.is_linear(); }) &&
         std::ranges::all_of(setup.probe.coils, [](const Coil& coil) { return coil.bias == 0; });
}

bool Inspection::is_3d() const { return has_3d_bodies() || !has_2d_probe(setup); }

bool Inspection::has_only_box_slots() const {
  const auto is_box = [](const Body& body) {
    const auto* slot = std::get_if<Slot>(&body.shape);
    return slot != nullptr && slot->width > 0 && slot->lean == 0 &&
           slot->profile == Slot::Profile::rectangular;
  };
  return setup.specimen.has_z() && setup.specimen.features.empty() && std::ranges::all_of(defects, is_box);
}

Inspection shifted(Inspection inspection, double distance) {
  for (Body& defect : inspection.defects) shift(defect, distance);
  return inspection;
}

}  // namespace foucault
