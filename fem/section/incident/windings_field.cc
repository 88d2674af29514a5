#include "foucault/fem/section/incident/windings_field.h"

#include "foucault/fem/section/incident/probe_part.h"

namespace foucault::section {
namespace {

/// The distance from which a port's field counts as smooth, even where it touches the layers.
double clearance_of(const BarGroup& port) {
  const Bar& bar = port.bars.front();
  const double thinnest = 2 * std::min(length(bar.along), bar.across == 0.0 ? infinity : length(bar.across));
  // A tilted port's waves are sampled one by one, and their number grows with its width over this.
  return std::max({port.gap, 0.01 * thinnest, port.is_upright ? 0 : port.box().width() / 600});
}

/// Beyond this wavenumber, less than 1e-7 of a port's field crosses its clearance.
double highest_wavenumber(const BarGroup& port) { return 16 / clearance_of(port); }

FilonRule windings_rule(const Specimen& specimen, const std::vector<BarGroup>& ports, bool is_fine) {
  SectionBox all = no_box;
  double highest = 0;
  for (const BarGroup& port : ports) {
    all = joined(all, port.box());
    highest = std::max(highest, highest_wavenumber(port));
  }
  // A remote field is what little the wall's answer leaves of the direct one, so both need more digits.
  const bool is_remote =
      specimen.geometry == Geometry::tube && all.width() > 2 * (specimen.tube_inner_radius + all.bottom);
  const double fineness = is_fine ? 0.7 : 1;
  const auto widest_panel = [&](double k) {
    double widest = infinity;
    for (const BarGroup& port : ports)
      if (!port.is_upright && k < highest_wavenumber(port))
        widest = std::min(widest, fineness * FilonRule::radians_per_panel / radius_of(port.box()));
    return widest;
  };
  return {radius_of(all), highest / fineness, std::pow(is_remote ? 1.3 : 2, fineness), widest_panel};
}

/// sin(w)/w over exp|Im w|, which cannot overflow.
Complex scaled_sinc(Complex w) {
  const double growth = std::abs(w.imag());
  if (std::norm(w) < 1) return w == 0.0 ? 1 : std::sin(w) / w * std::exp(-growth);
  const Complex turn = Complex(0, 1) * w;
  return (std::exp(turn - growth) - std::exp(-turn - growth)) / (2.0 * turn);
}

/// What planar bars read of the wave exp(-jkx) that fades with the distance from a face, taken from `origin`
/// on it. That is an analytic function of x + j·depth, so its mean over a rectangle is a product.
Complex wave_linkage(const BarGroup& port, Point origin, double k) {
  const auto facing = [&](Point vector) { return k * (port.is_beyond ? std::conj(vector) : vector); };
  Complex sum = 0;
  for (const Bar& bar : port.bars) {
    const Complex along = facing(bar.along);
    const Complex across = facing(bar.across);
    sum += bar.weight * scaled_sinc(along) * scaled_sinc(across) *
           std::exp(Complex(0, -1) * facing(bar.centre - origin) + std::abs(along.imag()) +
                    std::abs(across.imag()));
  }
  return sum;
}

std::array<Emitter, 2> tilted_emitters(const BarGroup& port, const LayerWaves& waves) {
  const double x = centre_of(port.box()).real();
  Emitter even{x, plain_pattern(false), false, port.is_beyond, {}, clearance_of(port)};
  for (const Bar& bar : port.bars)
    for (const SectionPoint corner : bar.body(-x, {}).polygon) even.edges.push_back(std::abs(corner.x));
  std::ranges::sort(even.edges);
  const auto are_close = [&](double a, double b) { return b - a < 0.1 * even.clearance; };
  even.edges.erase(std::unique(even.edges.begin(), even.edges.end(), are_close), even.edges.end());
  Emitter odd = even;
  odd.pattern = plain_pattern(true);
  odd.is_odd = true;
  for (const double k : waves.wavenumbers()) {
    const Complex wave = k > highest_wavenumber(port)
                             ? 0
                             : mu0 / (2 * k) * wave_linkage(port, {x, waves.face(port.is_beyond)}, k);
    even.arriving.emplace_back(wave.real());
    odd.arriving.emplace_back(-wave.imag());
  }
  return {even, odd};
}

}  // namespace

double AirLinkages::between(const Specimen& specimen, std::vector<Bar> source, std::vector<Bar> receiver) {
  const bool is_tube = specimen.geometry == Geometry::tube;
  const Point origin(source.front().centre.real(),
                     is_tube ? -specimen.tube_inner_radius : source.front().centre.imag());
  const auto rounded = [](double value) { return std::ldexp(std::round(std::ldexp(value, 50)), -50); };
  std::vector<double> key{is_tube ? 1.0 : 0.0, static_cast<double>(source.size())};
  for (std::vector<Bar>* bars : {&source, &receiver}) {
    for (Bar& bar : *bars) {
      bar.centre = {rounded((bar.centre - origin).real()), rounded((bar.centre - origin).imag())};
      key.insert(key.end(), {bar.centre.real(), bar.centre.imag(), bar.along.real(), bar.along.imag(),
                             bar.across.real(), bar.across.imag(), bar.weight});
    }
  }
  constexpr std::size_t most_kept = 20000;  // all pairs of the largest array
  if (known_.size() == most_kept) known_.clear();
  const auto [known, is_new] = known_.try_emplace(std::move(key));
  if (is_new) known->second = linkage_in_air({specimen.geometry}, source, receiver);
  return known->second;
}

WindingsField::WindingsField(const Setup& setup, bool is_fine, AirLinkages& in_air)
    : specimen_(setup.specimen),
      ports_(port_bars(setup)),
      waves_(setup, windings_rule(specimen_, ports_, is_fine), is_fine),
      network_(setup),
      linkages_(Eigen::MatrixXcd::Zero(network_.sources(), network_.drives())) {
  add_emitters(setup);
  for (Eigen::Index drive = 0; drive < network_.drives(); ++drive)
    for (const Term& coil : network_.excitations()[drive])
      for (Eigen::Index port = 0; port < linkages_.rows(); ++port)
        linkages_(port, drive) += coil.weight * linkage(coil.index, port, in_air);
  readings_ = network_.fluxes(linkages_);
}

void WindingsField::add_emitters(const Setup& setup) {
  const std::vector<ProbePart> parts = probe_parts(setup);
  for (std::size_t i = 0; i < ports_.size(); ++i) {
    const BarGroup& port = ports_[i];
    std::vector<std::size_t>& numbers = emitters_.emplace_back();
    if (!port.is_upright) {
      for (Emitter& emitter : tilted_emitters(port, waves_))
        numbers.push_back(waves_.add(std::move(emitter)));
      continue;
    }
    const ProbePart& part = parts[i];
    Emitter emitter{part.x, part.pattern, part.is_odd, port.is_beyond, part.edges, clearance_of(port)};
    for (const double k : waves_.wavenumbers())
      emitter.arriving.emplace_back(AirWave(setup, k).at(part.spread, waves_.face(port.is_beyond)));
    numbers.push_back(waves_.add(std::move(emitter)));
  }
}

Complex WindingsField::linkage(std::size_t source, std::size_t receiver, AirLinkages& in_air) {
  Complex sum = 0;
  if (ports_[source].is_beyond == ports_[receiver].is_beyond)
    sum = in_air.between(specimen_, ports_[source].bars, ports_[receiver].bars);
  for (const std::size_t from : emitters_[source])
    for (const std::size_t to : emitters_[receiver]) sum += waves_.linkage(from, to);
  return sum;
}

void WindingsField::evaluate(std::size_t port, std::span<const SurfacePoint> points,
                             std::span<const double> depths, Values values) {
  const BarGroup& own = ports_[port];
  for (std::size_t k = 0; k < depths.size(); ++k) {
    const bool is_in_sight = waves_.is_on_side(own.is_beyond, depths[k]);
    for (std::size_t i = 0; i < points.size(); ++i)
      values.z[i * depths.size() + k] =
          is_in_sight ? potential_in_air(specimen_, own.bars, {points[i].x, depths[k]}) : 0;
    for (const std::size_t emitter : emitters_[port])
      waves_.add_field(emitter, points, depths[k], values.z.subspan(k), depths.size());
  }
}

}  // namespace foucault::section
