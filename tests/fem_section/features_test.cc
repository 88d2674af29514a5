#include <algorithm>
#include <functional>

#include "sections.h"

namespace foucault::testing {
namespace {

const Material steel{5e6, 100};

std::vector<Complex> less(std::vector<Complex> values, const std::vector<Complex>& others) {
  std::ranges::transform(values, others, values.begin(), std::minus());
  return values;
}

double peak_of(const std::vector<Complex>& values) {
  return std::abs(std::ranges::max(values, {}, [](Complex value) { return std::abs(value); }));
}

/// With the features as its first defects.
SectionInspection all_as_defects(SectionInspection inspection) {
  for (const Feature& feature : inspection.setup.specimen.features)
    inspection.defects.insert(inspection.defects.end() - 1,
                              bodies_as<CrossSection>({&feature.body, 1}).front());
  inspection.setup.specimen.features.clear();
  return inspection;
}

/// A groove in the far face of a thin wall, under the edge of a steel support.
SectionInspection groove_at_support(Geometry geometry) {
  SectionInspection inspection = simple_inspection(geometry, {1e6}, 2e4);
  inspection.setup.specimen.features = {{"support", rectangle(-7 * mm, mm, 2.3 * mm, 6 * mm, steel)}};
  inspection.defects = {rectangle(0.5 * mm, 1.5 * mm, 1.4 * mm, 2 * mm)};
  return inspection;
}

}  // namespace

TEST_CASE("base holds the features, and delta is what the defect adds to them") {
  Random random(11, GENERATE(range(0, 2)));
  SectionInspection inspection = random_inspection(random);
  std::vector<Feature>& features = inspection.setup.specimen.features;
  SECTION("a support behind the wall") {
    features = {{"support", rectangle(-mm, 5 * mm, 2.2 * mm, 5 * mm, {1e6, 20})}};
  }
  SECTION("an insert that the defect cuts into") {
    features = {{"insert", rectangle(0, 4 * mm, 0, mm, {3e6, 5})}};
  }
  SECTION("two windows that cut a strip off") {
    features = {{"left", rectangle(-7 * mm, -4 * mm, 0, 2 * mm)},
                {"right", rectangle(3 * mm, 5 * mm, 0, 2 * mm)}};
  }
  const Response response = solve_section(inspection);
  SectionInspection plain = all_as_defects(inspection);
  const Response flawed = solve_section(plain, 2e-5);
  plain.defects.pop_back();
  const Response sound = solve_section(plain, 2e-5);
  CHECK(feature_error(inspection.setup, less(response.base, sound.base), sound) < 1e-3);
  CHECK(scan_error(inspection.setup, response.delta, {sound.base, less(flawed.delta, sound.delta)}) < 1e-3);

  inspection.defects.clear();
  const Response without = solve_section(inspection);
  CHECK(without.base == response.base);
  CHECK(peak_of(without.delta) == 0);
}

TEST_CASE("a very long feature reads as a layer, and so does a defect beside or in it") {
  SectionInspection layered = simple_inspection(GENERATE(Geometry::planar, Geometry::tube), {2e6}, 2e4);
  SectionInspection featured = layered;
  layered.setup.specimen.layers.push_back({mm, {3e7}});
  featured.setup.specimen.features = {{"sleeve", rectangle(-0.4, 0.4, 2 * mm, 3 * mm, {3e7})}};
  const double bottom = GENERATE(1.5 * mm, 2.4 * mm);
  layered.defects = featured.defects = {rectangle(0, mm, mm, bottom)};
  const Response expected = solve_section(layered, 1e-4);
  const Response response = solve_section(featured);
  CHECK(relative_gap(response.base[2], expected.base[2]) < 1e-4);
  CHECK(scan_error(layered.setup, response.delta, expected) < 1e-3);
}

TEST_CASE("a faint defect keeps its digits beside a feature ten thousand times stronger") {
  SectionInspection inspection = groove_at_support(Geometry::tube);
  const bool is_inside = GENERATE(false, true);
  const Material host = is_inside ? steel : Material{1e6};
  if (is_inside) inspection.defects = {rectangle(-mm, 0, 2.3 * mm, 2.5 * mm)};
  const auto with_conductivity_times = [&](double factor) {
    inspection.defects[0].material = {factor * host.conductivity, host.relative_permeability};
    return solve_section(inspection);
  };
  const Response faint = with_conductivity_times(1 + 1e-4);
  Response scaled = with_conductivity_times(1 + 1e-3);
  for (Complex& value : scaled.delta) value /= 10;
  CHECK(peak_of(faint.delta) < 1e-4 * std::abs(faint.base.front() - faint.base.back()));
  CHECK(scan_error(inspection.setup, faint.delta, scaled) < 1e-3);
}

TEST_CASE("a defect that no field reaches reads as nothing beside a window in iron") {
  SectionInspection inspection = simple_inspection(Geometry::tube, {3e6, 3000}, 2e5);
  inspection.setup.specimen.features = {{"window", rectangle(2 * mm, 9 * mm, 0, 2 * mm)}};
  inspection.defects = {rectangle(-2 * mm, -mm, 0.8 * mm, 1.2 * mm)};
  const Response response = solve_section(inspection);
  CHECK(peak_of(response.delta) < 1e-9 * peak_of(response.base));
}

TEST_CASE("shifts move the defects past the features, and no result depends on the work that cases share") {
  const SectionInspection inspection = groove_at_support(Geometry::tube);
  const std::vector<double> shifts{-3 * mm, 0, 2 * mm};
  const std::vector<Response> together = section_method.make(1e-3)->solve_shifted(inspection, shifts);
  const Response last = solve_section(shifted(inspection, shifts[2]));
  CHECK(together[2].delta == last.delta);
  CHECK(together[0].base == last.base);
  // Under the support, at the position that is as far from it, the groove reads otherwise.
  CHECK(relative_gap(together[1].delta[2], last.delta[3]) > 0.02);
}

TEST_CASE("nearby responses beside a feature give the derivatives of finite differences") {
  const SectionInspection centre = groove_at_support(GENERATE(Geometry::planar, Geometry::tube));
  const bool moves_feature = GENERATE(false, true);
  const auto changed = [&](double step) {
    Inspection inspection = centre;
    shift(moves_feature ? inspection.setup.specimen.features[0].body : inspection.defects[0], step * mm);
    return inspection;
  };
  const auto solver = section_method.make(1e-3);
  const std::vector<Response> near = solver->solve_nearby(centre, std::array{changed(1e-4)});
  const Response above = solver->solve(changed(0.1));
  const Response below = solver->solve(changed(-0.1));
  for (const auto part : {&Response::base, &Response::delta}) {
    std::vector<Complex> slope = less(near[1].*part, near[0].*part);
    for (Complex& value : slope) value *= 0.2 / 1e-4;
    const std::vector<Complex> expected = less(above.*part, below.*part);
    CHECK(peak_of(less(slope, expected)) <= 0.02 * peak_of(expected));
  }
}

TEST_CASE("a support that is given as a defect reads as it does on one mesh with the groove") {
  const SectionInspection inspection = all_as_defects(groove_at_support(Geometry::tube));
  const auto solver = section_method.make(1e-3);
  const Response apart = solver->solve(inspection);
  const Response together = solver->solve_shifted(inspection, std::array{0.0, 1e-6}).front();
  CHECK(apart.unknowns < together.unknowns / 2);
  CHECK(scan_error(inspection.setup, apart.delta, together) < 1e-3);
}

TEST_CASE("a feature shows in the fields as the same body does as a defect") {
  const SectionInspection inspection = groove_at_support(Geometry::planar);
  const auto loss = [](const Inspection& pictured) {
    double most = 0;
    for (const FieldSample& sample : section_method.make(1e-2)->fields(pictured, 2e4, 0, 0).samples)
      if (sample.position[1] < -2.2 * mm) most = std::max(most, sample.loss_density);
    return most;
  };
  CHECK(loss(inspection) > 0);
  CHECK(loss(inspection) == loss(all_as_defects(inspection)));
}

TEST_CASE("bodies that lie far apart keep their coupling") {
  // Iron leads the flux from one groove to the other.
  SectionInspection both = simple_inspection(Geometry::tube, {1e5, 500}, 10);
  both.defects = {rectangle(0, 2 * mm, 0, 1.9 * mm), rectangle(14 * mm, 16 * mm, 0.1 * mm, 2 * mm)};
  both.setup.scan.x_mm.clear();
  for (int x = -10; x <= 26; x += 2) both.setup.scan.x_mm.push_back(x);
  const Response apart = solve_section(both);
  std::vector<Complex> coupling = apart.delta;
  for (const BodyOf<CrossSection>& groove : both.defects)
    coupling = less(coupling, solve_section(SectionInspection{both.setup, {groove}}).delta);
  CHECK(peak_of(coupling) > 3e-3 * peak_of(apart.delta));

  // A thread of all but the wall's own metal joins them into one cluster.
  SectionInspection joined = both;
  joined.defects.push_back(rectangle(2 * mm, 14 * mm, mm, 1.2 * mm, {1.000001e5, 500}));
  CHECK(scan_error(both.setup, apart.delta,
                   section_method.make(1e-4)->cross_check(joined, std::array{0.0}).front()) < 1e-3);
}

}  // namespace foucault::testing
