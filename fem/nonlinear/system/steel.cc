#include "foucault/fem/nonlinear/system/steel.h"

#include <boost/container/small_vector.hpp>

#include "foucault/support/vector_clones.h"

namespace foucault::nonlinear {
namespace {

/// The rows of a point's state.
enum StatePart { bx_part, by_part, hx_part, hy_part, xx_part, xy_part, yy_part, state_parts };

constexpr int most_points = 40;  // of a cell's quadrature
constexpr int most_functions = 28;

/// For each point, Bx at every instant and then By.
template <class Lanes>
FOUCAULT_VECTOR_CLONES void curl_lanes(const SteelCell& cell, const double* __restrict field,
                                       std::ptrdiff_t samples, double* __restrict flux) {
  const std::ptrdiff_t count = cell.bx.cols();
  for (std::ptrdiff_t first = 0; first < samples; first += lanes_in<Lanes>) {
    Lanes own[most_functions];
    for (std::ptrdiff_t i = 0; i < count; ++i)
      own[i] = load<Lanes>(field + cell.unknowns[i] * samples + first);
    for (std::ptrdiff_t q = 0; q < cell.bx.rows(); ++q) {
      Lanes x{};
      Lanes y{};
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        x += cell.bx.data()[q * count + i] * own[i];
        y += cell.by.data()[q * count + i] * own[i];
      }
      store(flux + 2 * q * samples + first, x);
      store(flux + (2 * q + 1) * samples + first, y);
    }
  }
}

/// Its transpose, with the volumes.
template <class Lanes>
FOUCAULT_VECTOR_CLONES void test_lanes(const SteelCell& cell, const double* __restrict strength,
                                       std::ptrdiff_t samples, double* __restrict residual) {
  const std::ptrdiff_t count = cell.bx.cols();
  for (std::ptrdiff_t first = 0; first < samples; first += lanes_in<Lanes>) {
    Lanes weighted[2 * most_points];
    for (std::ptrdiff_t row = 0; row < 2 * cell.bx.rows(); ++row)
      weighted[row] = cell.volumes.data()[row / 2] * load<Lanes>(strength + row * samples + first);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      Lanes x{};
      Lanes y{};
      for (std::ptrdiff_t q = 0; q < cell.bx.rows(); ++q) {
        x += cell.bx.data()[q * count + i] * weighted[2 * q];
        y += cell.by.data()[q * count + i] * weighted[2 * q + 1];
      }
      add_to<Lanes>(residual + cell.unknowns[i] * samples + first, x + y);
    }
  }
}

/// `tensors` holds xx, xy and yy, `part_stride` apart, for points that are `point_stride` apart.
template <class Lanes>
FOUCAULT_VECTOR_CLONES void stiffen_lanes(const SteelCell& cell, const double* __restrict tensors,
                                          std::ptrdiff_t part_stride, std::ptrdiff_t point_stride,
                                          double* __restrict values) {
  const std::ptrdiff_t count = cell.bx.cols();
  const std::ptrdiff_t points = cell.bx.rows();
  const double* const bx = cell.bx.data();
  const double* const by = cell.by.data();
  const int* place = cell.places.data();
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    Lanes hx[most_points];
    Lanes hy[most_points];
    for (std::ptrdiff_t q = 0; q < points; ++q) {
      const double* const tensor = tensors + q * point_stride;
      const double x = cell.volumes.data()[q] * bx[q * count + i];
      const double y = cell.volumes.data()[q] * by[q * count + i];
      hx[q] = x * load<Lanes>(tensor) + y * load<Lanes>(tensor + part_stride);
      hy[q] = x * load<Lanes>(tensor + part_stride) + y * load<Lanes>(tensor + 2 * part_stride);
    }
    for (std::ptrdiff_t j = 0; j <= i; ++j) {
      Lanes x{};
      Lanes y{};
      for (std::ptrdiff_t q = 0; q < points; ++q) {
        x += bx[q * count + j] * hx[q];
        y += by[q * count + j] * hy[q];
      }
      add_to<Lanes>(values + std::ptrdiff_t{*place++} * lanes_in<Lanes>, x + y);
    }
  }
}

void take_curl(const SteelCell& cell, const RealRows& field, double* flux) {
  if (field.cols() == 1) return curl_lanes<double>(cell, field.data(), 1, flux);
  curl_lanes<EightLanes>(cell, field.data(), field.cols(), flux);
}

void add_tested(const SteelCell& cell, const double* strength, RealRows& residual) {
  if (residual.cols() == 1) return test_lanes<double>(cell, strength, 1, residual.data());
  test_lanes<EightLanes>(cell, strength, residual.cols(), residual.data());
}

/// The change of H for a small change of B, from one point's state.
Vector tangent_times(const double* state, std::ptrdiff_t samples, std::ptrdiff_t instant, const Vector& b) {
  const auto part = [&](StatePart row) { return state[row * samples + instant]; };
  return {part(xx_part) * b.x() + part(xy_part) * b.y(), part(xy_part) * b.x() + part(yy_part) * b.y()};
}

/// Moves one point's tangents to follow a curve, and turns `flux` from B into their H. The surprise is that
/// of a unit volume, and its step is a sum of squares.
FOUCAULT_VECTOR_CLONES Steel::Surprise follow_curve(const CurveLaw& curve, bool is_limited,
                                                    std::ptrdiff_t samples, double* __restrict state,
                                                    double* __restrict flux) {
  constexpr double no_field = 1e-60;  // T², which keeps H/B finite
  constexpr double far_off = 0.25;    // the squared share of H by which a tangent misses before it is limited
  Steel::Surprise surprise;
  for (std::ptrdiff_t i = 0; i < samples; ++i) {
    const auto part = [&](StatePart row) -> double& { return state[row * samples + i]; };
    const Point last(part(bx_part), part(by_part));
    const Point b(flux[i], flux[samples + i]);
    const Point step = b - last;
    const Point foreseen(part(hx_part) + part(xx_part) * step.real() + part(xy_part) * step.imag(),
                         part(hy_part) + part(xy_part) * step.real() + part(yy_part) * step.imag());
    Point at = b;
    CurveLaw::Value value = curve.at(std::sqrt(std::norm(b) + no_field));
    const double miss = std::norm(value.reluctivity * b - foreseen);
    surprise.missed += std::sqrt(miss * std::norm(step));
    surprise.foreseen += section::dot(foreseen - Point(part(hx_part), part(hy_part)), step);
    surprise.flux_step += std::norm(step);
    if (is_limited && miss > far_off * std::norm(foreseen) + no_field) {
      const double strength = std::sqrt(std::norm(foreseen) + no_field);
      const double size = curve.flux_density(strength);
      if (const Point other = size / strength * foreseen; std::norm(other - last) < std::norm(step)) {
        at = other;
        value = curve.at(size);
      }
    }
    const Point extra = (value.slope - value.reluctivity) / (std::norm(at) + no_field) * at;
    part(bx_part) = at.real();
    part(by_part) = at.imag();
    part(hx_part) = value.reluctivity * at.real();
    part(hy_part) = value.reluctivity * at.imag();
    part(xx_part) = value.reluctivity + extra.real() * at.real();
    part(xy_part) = extra.real() * at.imag();
    part(yy_part) = value.reluctivity + extra.imag() * at.imag();
    const Point h = value.reluctivity * b + section::dot(at, b - at) * extra;
    flux[i] = h.real();
    flux[samples + i] = h.imag();
  }
  return surprise;
}

/// The same for hysteresis, which is limited only on its way into saturation. False if the loop is lost.
bool follow_loop(const Law& law, bool is_limited, PeriodicLoop& loop, double* state,
                 const std::vector<Vector>& b, std::vector<Vector>& h) {
  const std::size_t samples = b.size();
  const auto part = [&](StatePart row, std::size_t i) -> double& { return state[row * samples + i]; };
  const auto on_tangent = [&](std::size_t i) {
    const Vector step = b[i] - Vector(part(bx_part, i), part(by_part, i));
    return Vector(Vector(part(hx_part, i), part(hy_part, i)) + tangent_times(state, samples, i, step));
  };
  const JilesAtherton& parameters = law.hysteresis->parameters();
  boost::container::small_vector<Vector, 64> at(b.begin(), b.end());
  for (std::size_t i = 0; i < samples && is_limited; ++i) {
    const double most =
        1.3 * on_tangent(i).norm() + parameters.shape + 2 * parameters.pinning;  // beyond any loop
    const double size = b[i].norm();
    if (size > 0 && law.curve.at(size).reluctivity * size > most)
      at[i] *= law.curve.flux_density(most) / size;
  }
  const bool is_found = loop.follow({at.data(), samples}, h);
  for (std::size_t i = 0; i < samples; ++i) {
    const Tensor tensor = loop.reluctivity(static_cast<int>(i));
    const std::array parts{at[i].x(),    at[i].y(),    h[i].x(),    h[i].y(),
                           tensor(0, 0), tensor(0, 1), tensor(1, 1)};
    for (std::size_t row = 0; row < parts.size(); ++row) state[row * samples + i] = parts[row];
    h[i] = on_tangent(i);
  }
  return is_found;
}

/// Lets `work(b, h)` turn one point's `flux` from B into H.
template <class Work>
void as_vectors(double* flux, std::vector<Vector>& b, std::vector<Vector>& h, const Work& work) {
  const std::size_t samples = b.size();
  for (std::size_t i = 0; i < samples; ++i) b[i] = {flux[i], flux[samples + i]};
  work();
  for (std::size_t i = 0; i < samples; ++i) {
    flux[i] = h[i].x();
    flux[samples + i] = h[i].y();
  }
}

}  // namespace

Steel::Steel(const Space& space, Stage stage, const Period& period, bool remembers)
    : space_(space),
      medium_(space.media[stage]),
      samples_(period.samples()),
      points_(medium_.steel.empty() ? 0 : static_cast<int>(medium_.steel.front().first->bx.rows())),
      state_(medium_.steel.size() * points_ * state_parts * samples_) {
  for (const auto& [cell, law] : medium_.steel)
    if (remembers && law->hysteresis)
      loops_.insert(loops_.end(), points_, PeriodicLoop(*law->hysteresis, samples_, period.is_half()));
}

Steel::Surprise Steel::linearise(const RealRows& field, bool is_limited, RealRows& residual) {
  Surprise surprise;
  LaneBuffer flux(2L * points_ * samples_);
  std::vector<Vector> b(samples_);
  std::vector<Vector> h(samples_);
  double weights = std::numeric_limits<double>::min();
  double* state = state_.data();
  auto loop = loops_.begin();
  for (const auto& [cell, own_law] : medium_.steel) {
    const Law* const law = own_law;  // Clang 14 cannot capture a binding
    take_curl(*cell, field, flux.data());
    for (int q = 0; q < points_; ++q, state += state_parts * samples_) {
      double* const own = &flux[2L * q * samples_];
      if (!has_loops(*law)) {
        const Surprise here = follow_curve(law->curve, is_limited, samples_, state, own);
        surprise.missed += cell->volumes[q] * here.missed;
        surprise.foreseen += cell->volumes[q] * here.foreseen;
        // Points count alike, as they crowd where it matters. But in a corner's last cells B is all rounding.
        constexpr double speck = 1e-15;
        const double weight = cell->volumes[q] / (cell->volumes[q] + speck);
        surprise.flux_step += weight * here.flux_step;
        weights += weight * samples_;
        continue;
      }
      as_vectors(own, b, h, [&] { surprise.is_lost |= !follow_loop(*law, is_limited, *loop, state, b, h); });
      ++loop;
    }
    add_tested(*cell, flux.data(), residual);
  }
  surprise.flux_step = std::sqrt(surprise.flux_step / weights);
  return surprise;
}

void Steel::add_stiffness(LaneFactors& factors) const {
  const std::ptrdiff_t stride = state_parts * samples_;
  for (int first = 0; first < samples_; first += lanes_in<EightLanes>) {
    for (std::size_t i = 0; i < medium_.steel.size(); ++i) {
      const SteelCell& cell = *medium_.steel[i].first;
      const double* const tensors = &state_[i * points_ * stride + xx_part * samples_ + first];
      if (samples_ == 1)
        stiffen_lanes<double>(cell, tensors, samples_, stride, factors.entries_from(first));
      else
        stiffen_lanes<EightLanes>(cell, tensors, samples_, stride, factors.entries_from(first));
    }
  }
}

template <class Reluctivity>
void Steel::add_one_stiffness(const Reluctivity& reluctivity_at, std::vector<double>& values) const {
  std::array<std::array<double, 3>, most_points> tensors{};
  const double* state = state_.data();
  for (const auto& [cell, law] : medium_.steel) {
    for (int q = 0; q < points_; ++q, state += state_parts * samples_)
      tensors[q] = reluctivity_at(*law, state);
    stiffen_lanes<double>(*cell, tensors[0].data(), 1, 3, values.data());
  }
}

void Steel::add_mean_stiffness(std::vector<double>& values) const {
  add_one_stiffness(
      [&](const Law& /*law*/, const double* state) {
        const auto mean = [&](StatePart part) {
          return Eigen::VectorXd::Map(state + part * samples_, samples_).mean();
        };
        return std::array{mean(xx_part), mean(xy_part), mean(yy_part)};
      },
      values);
}

void Steel::add_incremental_stiffness(std::vector<double>& values) const {
  add_one_stiffness(
      [](const Law& law, const double* state) {
        if (!law.hysteresis) return std::array{state[xx_part], state[xy_part], state[yy_part]};
        const Tensor tensor = law.hysteresis->reversible_reluctivity({state[bx_part], state[by_part]});
        return std::array{tensor(0, 0), tensor(0, 1), tensor(1, 1)};
      },
      values);
}

void Steel::add_tangents(const RealRows& change, RealRows& image) const {
  LaneBuffer flux(2L * points_ * samples_);
  const double* state = state_.data();
  for (const auto& [cell, law] : medium_.steel) {
    take_curl(*cell, change, flux.data());
    for (int q = 0; q < points_; ++q, state += state_parts * samples_) {
      for (int i = 0; i < samples_; ++i) {
        double& x = flux[2L * q * samples_ + i];
        double& y = flux[(2L * q + 1) * samples_ + i];
        const Vector h = tangent_times(state, samples_, i, {x, y});
        x = h.x();
        y = h.y();
      }
    }
    add_tested(*cell, flux.data(), image);
  }
}

void Steel::add_memory(const RealRows& change, RealRows& image) const {
  LaneBuffer flux(2L * points_ * samples_);
  std::vector<Vector> b(samples_);
  std::vector<Vector> h(samples_);
  auto loop = loops_.begin();
  for (std::size_t index = 0; index < medium_.steel.size(); ++index) {
    const SteelCell* const cell = medium_.steel[index].first;
    if (!has_loops(*medium_.steel[index].second)) continue;
    take_curl(*cell, change, flux.data());
    for (int q = 0; q < points_; ++q, ++loop) {
      const double* const state = &state_[(index * points_ + q) * state_parts * samples_];
      as_vectors(&flux[2L * q * samples_], b, h, [&] {
        loop->answer(b, h);
        for (int i = 0; i < samples_; ++i) h[i] -= tangent_times(state, samples_, i, b[i]);
      });
    }
    add_tested(*cell, flux.data(), image);
  }
}

}  // namespace foucault::nonlinear
