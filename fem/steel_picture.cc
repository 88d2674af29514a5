#include "foucault/fem/steel_picture.h"

#include <algorithm>
#include <cmath>

namespace foucault {

SectionPoint section_point(const Specimen& specimen, const std::array<double, 3>& position) {
  return {position[0],
          specimen.geometry == Geometry::tube ? position[1] - specimen.tube_inner_radius : -position[1]};
}

std::vector<SteelPixel> steel_picture(const FieldMap& fields, const Specimen& specimen,
                                      const SectionBox& window, int columns, int rows) {
  const double width = window.width() / columns;
  const double height = window.height() / rows;
  std::vector<SteelPixel> pixels;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      pixels.push_back({{window.left + (column + 0.5) * width, window.top + (row + 0.5) * height}});

  const auto cross = [](Complex a, Complex b) { return (std::conj(a) * b).imag(); };
  for (std::size_t first = 0; first < fields.cells.size() && !fields.magnetisation.empty(); first += 3) {
    if (!fields.magnetisation[fields.cells[first]].is_nonlinear) continue;
    std::array<Complex, 3> corners;  // in pixels
    for (int i = 0; i < 3; ++i) {
      const SectionPoint place = section_point(specimen, fields.samples[fields.cells[first + i]].position);
      corners[i] = {(place.x - window.left) / width - 0.5, (place.depth - window.top) / height - 0.5};
    }
    const auto span = [](std::initializer_list<double> places, int count) {
      return std::pair<int, int>(std::clamp<double>(std::ceil(std::min(places)), 0, count),
                                 std::clamp<double>(std::floor(std::max(places)) + 1, 0, count));
    };
    const auto [left, right] = span({corners[0].real(), corners[1].real(), corners[2].real()}, columns);
    const auto [top, bottom] = span({corners[0].imag(), corners[1].imag(), corners[2].imag()}, rows);
    const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    for (int row = top; row < bottom; ++row) {
      for (int column = left; column < right; ++column) {
        const Complex pixel(column, row);
        double least = 1;
        double b = 0;
        double log_permeability = 0;
        for (int i = 0; i < 3; ++i) {
          const double weight = cross(corners[(i + 1) % 3] - pixel, corners[(i + 2) % 3] - pixel) / area;
          const Magnetisation& state = fields.magnetisation[fields.cells[first + i]];
          least = std::min(least, weight);
          b += weight * state.peak_b;
          log_permeability += weight * std::log(state.differential_permeability);
        }
        SteelPixel& own = pixels[row * columns + column];
        if (least > -1e-9) own = {own.place, b, std::exp(log_permeability)};
      }
    }
  }
  return pixels;
}

}  // namespace foucault
