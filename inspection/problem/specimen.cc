#include "foucault/inspection/problem/specimen.h"

namespace foucault {

std::vector<double> Specimen::interface_depths() const {
  std::vector<double> depths{0.0};
  for (const Layer& layer : layers) depths.push_back(depths.back() + layer.thickness);
  return depths;
}

Material Specimen::material_at(double depth) const {
  if (depth < 0) return {};
  for (const Layer& layer : layers) {
    if (depth < layer.thickness) return layer.material;
    depth -= layer.thickness;
  }
  return {};
}

}  // namespace foucault
