#include "sections.h"

namespace foucault::testing {
namespace {

/// Sums each triangle's area times `mean` of its three samples.
template <class Mean>
Complex sum_over_triangles(const FieldMap& map, const Mean& mean) {
  Complex sum = 0;
  for (std::size_t i = 0; i < map.cells.size(); i += 3) {
    const FieldSample& a = map.samples[map.cells[i]];
    const FieldSample& b = map.samples[map.cells[i + 1]];
    const FieldSample& c = map.samples[map.cells[i + 2]];
    const double twice_area = std::abs((b.position[0] - a.position[0]) * (c.position[1] - a.position[1]) -
                                       (b.position[1] - a.position[1]) * (c.position[0] - a.position[0]));
    sum += twice_area / 2 * mean(a, b, c);
  }
  return sum;
}

template <class Integrand>
Complex integral_over(const FieldMap& map, const Integrand& at) {
  return sum_over_triangles(map, [&](auto& a, auto& b, auto& c) { return (at(a) + at(b) + at(c)) / 3.0; });
}

template <class Filter>
FieldSample nearest_sample(const FieldMap& map, double x, double y, const Filter& counts) {
  return std::ranges::min(map.samples, {}, [&](const FieldSample& sample) {
    return counts(sample) ? std::hypot(sample.position[0] - x, sample.position[1] - y) : infinity;
  });
}

}  // namespace

TEST_CASE("the loss in the metal is the power that the coil's resistance takes") {
  const Geometry geometry = GENERATE(Geometry::planar, Geometry::tube);
  const double permeability = GENERATE(1, 30);
  SectionInspection inspection = simple_inspection(geometry, {2e7, permeability}, 2e4);
  inspection.setup.scan.x_mm = {1};
  inspection.defects = {rectangle(0, 7 * mm, 0, 1.6 * mm)};
  const Response response = solve_section(inspection);
  const FieldMap map = section_method.make(1e-4)->fields(inspection, 2e4, mm, 0);
  const auto at = [&](const FieldSample& sample) {
    return sample.loss_density * (geometry == Geometry::tube ? 2 * pi * sample.position[1] : 1);
  };
  // This blend of the two means follows an exponential far better than either.
  const Complex loss = sum_over_triangles(map, [&](auto& a, auto& b, auto& c) {
    return (at(a) + at(b) + at(c)) / 12 + 0.75 * std::cbrt(at(a) * at(b) * at(c));
  });
  const double resistance = (response.base[0] + response.delta[0]).real();
  // The margin is that of the rule on the map's triangles; the defect's own share is far above it.
  CHECK(loss.real() == Approx(0.5 * resistance * 0.1 * 0.1).epsilon(0.01));
  CHECK(std::abs(response.delta[0].real()) > 0.05 * resistance);
}

TEST_CASE("under a wide coil the current falls by a neper and lags a radian per skin depth") {
  const Material aluminium{3.06e7};
  const double skin = aluminium.skin_depth(900);
  CHECK(skin == Approx(3.033 * mm).epsilon(2e-4));
  const SectionInspection inspection{
      {{Geometry::planar, 0, {{0.1, aluminium}}}, {0.2, {{"wide", 0.2, 0.8, 0.1, 1, 1}}}, {{900}}}};
  const FieldMap map = section_method.make(1e-3)->fields(inspection, 900, 0, 0);
  const FieldSample surface = nearest_sample(
      map, 0.5, 0, [](const FieldSample& s) { return s.loss_density > 0 && s.position[1] == 0; });
  const FieldSample below = nearest_sample(map, surface.position[0], -skin,
                                           [&](const FieldSample& s) { return s.position[1] < -skin / 2; });
  REQUIRE(below.position[1] > -3 * skin);
  CHECK(relative_gap(below.j[2] / surface.j[2], std::exp(Complex(1, 1) * below.position[1] / skin)) < 0.01);
}

TEST_CASE("a round coil in air has its textbook inductance and field, finite on the axis") {
  const Coil coil{"coil", 6.15 * mm, 12.4 * mm, 6.15 * mm, 3790, 0.01};
  const SectionInspection inspection{{{Geometry::tube, 15 * mm}, {0, {coil}}, {{900}}}};
  CHECK(solve_section(inspection).base[0].imag() / angular_frequency(900) == Approx(0.22599).epsilon(5e-5));

  const FieldMap map = section_method.make(1e-3)->fields(inspection, 900, 0, 0);
  CHECK(std::isfinite(
      std::abs(integral_over(map, [](const FieldSample& s) { return s.a[2] + s.b[0] + s.b[1]; }))));
  const FieldSample centre =
      nearest_sample(map, 0, 0, [](const FieldSample& s) { return s.position[1] < 1e-12; });
  const auto end_term = [&](double x) {
    return x * (std::asinh(coil.outer_radius / x) - std::asinh(coil.inner_radius / x));
  };
  const double density = coil.turns * coil.current / (coil.height * (coil.outer_radius - coil.inner_radius));
  const double x = centre.position[0];
  REQUIRE(std::abs(x) < coil.height / 2);
  CHECK(centre.b[0].real() ==
        Approx(mu0 * density / 2 * (end_term(coil.height / 2 + x) + end_term(coil.height / 2 - x)))
            .epsilon(2e-3));
  CHECK(std::abs(centre.b[1]) < 1e-9);
}

TEST_CASE("an isolated planar conductor carries no net current") {
  SectionInspection inspection = simple_inspection(Geometry::planar, {1e7}, 5e3);
  SECTION("a bar in air") {
    inspection.setup.specimen.layers.clear();
    inspection.defects = {rectangle(mm, 6 * mm, 0, 2 * mm, {3e7})};
  }
  SECTION("a strip between two cuts through the sheet") {
    inspection.defects = {rectangle(0, mm, 0, 2 * mm), rectangle(6 * mm, 7 * mm, 0, 2 * mm)};
  }
  const FieldMap map = section_method.make(1e-4)->fields(inspection, 5e3, 0, 0);
  const auto current = [](const FieldSample& s) {
    return std::abs(s.position[0] - 3.5 * mm) < 2.6 * mm ? s.j[2] : 0;
  };
  // Shorted at its far ends it would be near 1; what is left is the error of the corner rule.
  CHECK(std::abs(integral_over(map, current)) <
        2e-3 * integral_over(map, [&](const FieldSample& s) { return std::abs(current(s)); }).real());
}

}  // namespace foucault::testing
