#include "foucault/inverse/inputs.h"

#include <algorithm>

#include "foucault/support/error.h"
#include "foucault/support/spelling.h"

namespace foucault::inverse {

int place_of(const std::vector<std::string_view>& names, std::string_view word) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end())
    throw InputError("'{}' is not known{}", word, suggestion(word, {names.begin(), names.end()}));
  return static_cast<int>(found - names.begin());
}

learning::ScanView::Options ModelInputs::view() const {
  return {.positions = x_mm, .series = series_count(), .series_per_channel = parts()};
}

double ModelInputs::part_of(Complex reading, Component part, std::size_t pair) const {
  if (part != Component::magnitude) return part == Component::real ? reading.real() : reading.imag();
  const Complex sound(sound_readings[2 * pair], sound_readings[2 * pair + 1]);
  return std::sqrt(std::norm(sound + reading)) - std::sqrt(std::norm(sound));
}

Matrix ModelInputs::rows_of(const Signals& conformed) const {
  const std::vector<Complex>& readings = uses_whole_readings ? conformed.base : conformed.delta;
  Matrix rows(conformed.cases.size(), series_count() * std::ssize(x_mm) + 1);
  for (Index scan = 0; scan < rows.rows(); ++scan) {
    Index column = 0;
    for (std::size_t pair = 0; pair < frequencies_hz.size() * channels.size(); ++pair) {
      const std::size_t first = conformed.index(scan, pair / channels.size(), 0, pair % channels.size());
      for (Index i = 0; i < parts(); ++i) {
        const Component part = component == Component::both ? static_cast<Component>(i) : component;
        for (std::size_t p = 0; p < x_mm.size(); ++p)
          rows(scan, column++) = part_of(readings[first + p * channels.size()], part, pair);
      }
    }
    rows(scan, column) = 0;
  }
  return rows;
}

void ModelInputs::exchange(const learning::Archive& archive) {
  archive("frequencies_hz", frequencies_hz);
  archive("channels", channels);
  archive("x_mm", x_mm);
  archive("z_mm", z_mm);
  archive("probe", probe);
  archive("component", component);
  archive("uses_whole_readings", uses_whole_readings);
  archive("sound_readings", sound_readings);
  archive.require(!x_mm.empty() && (z_mm.empty() || z_mm.size() == x_mm.size()) && !sound_readings.empty() &&
                  sound_readings.size() == 2 * frequencies_hz.size() * channels.size());
}

}  // namespace foucault::inverse
