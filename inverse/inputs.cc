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

ChannelInfo::Parts parts_for(Component component) {
  if (component == Component::real) return ChannelInfo::Parts::real;
  return component == Component::imaginary ? ChannelInfo::Parts::imaginary : ChannelInfo::Parts::both;
}

bool tells(ChannelInfo::Parts parts, Component component) {
  return parts == ChannelInfo::Parts::both || parts == parts_for(component);
}

learning::ScanView::Options ModelInputs::view() const {
  return {.positions = thinning.places(x_mm), .series = series_count(), .series_per_channel = parts()};
}

double ModelInputs::part_of(Complex reading, Component part, std::size_t pair) const {
  reading = channels[pair % channels.size()].read_part(reading);
  if (part != Component::magnitude) return part == Component::real ? reading.real() : reading.imag();
  const Complex sound(sound_readings[2 * pair], sound_readings[2 * pair + 1]);
  return std::sqrt(std::norm(sound + reading)) - std::sqrt(std::norm(sound));
}

Matrix ModelInputs::series_of(const Signals& conformed, Index scan) const {
  const std::vector<Complex>& readings = uses_whole_readings ? conformed.base : conformed.delta;
  Matrix series(series_count(), x_mm.size());
  for (Index s = 0; s < series.rows(); ++s) {
    const std::size_t pair = s / parts();
    const std::size_t first = conformed.index(scan, pair / channels.size(), 0, pair % channels.size());
    const Component part = component_of(s % parts());
    for (Index p = 0; p < series.cols(); ++p)
      series(s, p) = part_of(readings[first + p * channels.size()], part, pair);
  }
  return series;
}

Matrix ModelInputs::rows_of(const Signals& conformed) const {
  Matrix rows(conformed.cases.size(), series_count() * length() + 1);
  rows.rightCols(1).setZero();
  for (Index scan = 0; scan < rows.rows(); ++scan) {
    Eigen::Map<Matrix> series(&rows(scan, 0), series_count(), length());
    series = thinning.thinned(series_of(conformed, scan));
    wobble_filter.apply(series);
  }
  return rows;
}

Matrix ModelInputs::readings_of(const learning::Row& row) const {
  Matrix readings = Eigen::Map<const Matrix>(row.data(), series_count(), length());
  wobble_filter.undo(readings);
  return readings;
}

void ModelInputs::level(Matrix& readings, learning::ScanView::Baseline baseline) const {
  using Baseline = learning::ScanView::Baseline;
  if (baseline == Baseline::none) return;
  learning::Row ramp = learning::Row::Map(thinning.places(x_mm).data(), length());
  ramp.array() -= ramp.mean();
  ramp.normalize();
  for (auto series : readings.rowwise()) {
    series.array() -= series.mean();
    if (baseline == Baseline::drift) series -= series.dot(ramp) * ramp;
  }
}

void exchange_channels(const learning::Archive& archive, std::vector<ChannelInfo>& channels) {
  std::vector<std::string> names = names_of(channels);
  archive("channels", names);
  channels.resize(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const learning::Archive own = archive / "channel" / std::to_string(i);
    ChannelInfo& channel = channels[i];
    channel.name = names[i];
    own("quantity", channel.quantity);
    own("extent", channel.extent);
    own("parts", channel.parts);
    if (channel.carrier_hz > 0 || own.has("carrier_hz")) own("carrier_hz", channel.carrier_hz);
    own.require(channel.quantity >= ChannelInfo::Quantity::unknown &&
                channel.quantity <= ChannelInfo::Quantity::current);
  }
}

void ModelInputs::exchange(const learning::Archive& archive) {
  archive("frequencies_hz", frequencies_hz);
  if (is_over_time() || archive.has("times_s")) archive("times_s", times_s);
  exchange_channels(archive, channels);
  archive("x_mm", x_mm);
  archive("z_mm", z_mm);
  archive("probe", probe);
  archive("component", component);
  archive("uses_whole_readings", uses_whole_readings);
  archive("sound_readings", sound_readings);
  archive("has_features", has_features);
  thinning.exchange(archive / "thinning");
  archive.require(thinning.empty() || (thinning.fine_length() == std::ssize(z_mm) && length() > 0));
  wobble_filter.exchange(archive / "wobble_filter");
  archive.require(wobble_filter.noise().size() == 0 || wobble_filter.noise().size() == series_count());
  archive.require(!x_mm.empty() && (z_mm.empty() || z_mm.size() == x_mm.size()) && !sound_readings.empty() &&
                  sound_readings.size() == 2 * samples().size() * channels.size());
}

}  // namespace foucault::inverse
