// The general solver against closed forms and the other solvers, where those reach.

#include <cmath>

#include "foucault/fem/plate/incident/sound_field.h"
#include "foucault/fem/solid/geometry/stack.h"
#include "solids.h"

using namespace foucault;
using namespace foucault::testing;

namespace {

/// A cavity far smaller than the skin and the coil, at x = 3 mm, is a current dipole of that effective
/// volume.
double dipole_mismatch(const Body& cavity, double volume, double centroid) {
  Setup setup = small_plate();
  setup.drive.frequencies_hz = {100};
  setup.scan.x_mm = {0};
  const Complex a = plate::sound_field(setup, 100, {}, {{3 * mm, 0}}, {{centroid, centroid}}).front().a[2];
  const Complex expected = -aluminium.conductivity * volume * std::pow(angular_frequency(100) * a, 2);
  return std::abs(in_3d({setup, {cavity}}).delta[0] / expected - 1.0);
}

}  // namespace

TEST_CASE("a small, tight semi-elliptical crack has the dipole moment of half an elliptical disc") {
  const double half_length = 0.1 * mm;
  const double depth = 0.06 * mm;
  const double volume = 2 * pi / 3 * half_length * depth * depth /
                        std::comp_ellint_2(std::sqrt(1 - std::pow(depth / half_length, 2)));
  const Slot crack{
      .x = 3 * mm, .length = 2 * half_length, .bottom = depth, .profile = Slot::Profile::semi_elliptical};
  CHECK(dipole_mismatch({crack}, volume, 3 * depth / 8) < 1e-2);
}

TEST_CASE("a small hemispherical pit has the dipole moment of half a ball") {
  const double radius = 0.05 * mm;
  const Pit pit{.x = 3 * mm, .radius = radius, .bottom = radius, .profile = Pit::Profile::spherical};
  CHECK(dipole_mismatch({pit}, pi * std::pow(radius, 3), 3 * radius / 8) < 1e-2);
}

TEST_CASE("a slanted box slot reads as by the plate solver, on a pick-up and a sensor too") {
  Inspection inspection{
      small_plate(),
      {{Slot{.z = 0.5 * mm, .length = 4 * mm, .width = 0.3 * mm, .bottom = 1.5 * mm, .angle = 0.6}}}};
  inspection.setup.probe.coils.push_back({"pick-up", mm, 2 * mm, mm, 50, 0, {0.5 * mm, 0, 0}});
  inspection.setup.probe.sensors = {{"sensor", 0.5 * mm, 0.3 * mm, {0, 0.5 * mm, mm}}};
  CHECK(scan_error(inspection.setup, in_3d(inspection).delta, plate_method.make(1e-3)->solve(inspection)) <
        1e-2);
}

TEST_CASE("a narrowing slot becomes the tight crack") {
  Slot slot{.length = 4 * mm, .bottom = 1.5 * mm};
  const Response tight = in_3d({small_plate(), {{slot}}});
  slot.width = 0.001 * mm;
  CHECK(scan_error(small_plate(), tight.delta, plate_method.make(1e-3)->solve({small_plate(), {{slot}}})) <
        1e-2);
}

TEST_CASE("a pit far wider than the probe is a thinner plate") {
  const Setup setup{{Geometry::plate, 0, {{1 * mm, aluminium}}},
                    {0.5 * mm, {{"coil", 1 * mm, 2 * mm, GENERATE(0.3, 2.0, 8.0) * mm, 100, 1}}},
                    {{2e4}},
                    {{0, 1, 3}}};
  const Pit pit{.radius = 50 * mm, .top = 0.5 * mm, .bottom = 1 * mm, .opens_far = true};
  Inspection thinner{setup};
  thinner.setup.specimen.layers[0].thickness = pit.top;
  const Response response = in_3d({setup, {{pit}}});
  const Complex expected = in_3d(thinner).base[0] - response.base[0];
  for (const Complex found : response.delta) CHECK(std::abs(found / expected - 1.0) < 1e-2);
}

TEST_CASE("a slot that leans at a wall reads as its like elsewhere") {
  Setup setup = small_plate();
  setup.scan = {{0, 2, 2}, {2.5, 2.5, -2.5}};
  Slot slot{.x = 1.5 * mm, .length = 3 * mm, .width = 0.2 * mm, .bottom = 1.5 * mm, .lean = 0.5};
  const auto at = [&](const Body& feature, Slot rooted) {
    rooted.root = feature.is<Hole>() ? 75 * mm : 1 * mm;
    Inspection inspection{setup, {{rooted}}};
    inspection.setup.specimen.features = {{"wall", feature}};
    return in_3d(inspection);
  };
  const Hole wide{.x = -150 * mm, .radius = 150 * mm, .bottom = 3 * mm};
  // A fastener of the plate's own metal changes nothing, and so wide a hole is an edge.
  const bool is_filled = GENERATE(true, false);
  const Response leaning = at({wide, is_filled ? aluminium : Material{}}, slot);
  const Response like =
      is_filled ? in_3d({setup, {{slot}}}) : at({Edge{.angle = pi, .bottom = 3 * mm}}, slot);
  CHECK(scan_error(setup, leaning.delta, like) < 1.5e-2);
  CHECK(std::abs(leaning.delta[1] / leaning.delta[2] - 1.0) > 0.1);
}

TEST_CASE("a slot that leans in a narrow hole leaves that hole as it is") {
  const Hole hole{.radius = 1.5 * mm, .bottom = 3 * mm, .head_radius = 2.2 * mm, .head_depth = 0.6 * mm};
  const Slot slot{
      .x = 2.5 * mm, .length = 2 * mm, .width = 0.2 * mm, .bottom = 1.5 * mm, .lean = 0.5, .root = 0.75 * mm};
  Inspection inspection{small_plate(), {{slot}}};
  inspection.setup.specimen.features = {{"hole", {hole}}};
  const solid::Scene scene = solid::scenes_of({&inspection, 1}, 5e3, {{0, 0}}).front();
  const solid::Stack stack(scene, 100 * mm);
  for (const double radius : {hole.radius, hole.head_radius})
    for (int step = 0; step < 24; ++step) {
      const std::vector<solid::LevelPoint> levels = stack.levels_at(std::polar(radius, step * pi / 12));
      for (std::size_t i = 0; i + 1 < levels.size(); ++i)
        for (const Complex place :
             {levels[i].place, (levels[i].place + levels[i + 1].place) / 2.0 + levels[i].bow})
          CHECK(std::abs(std::abs(place) / radius - 1) < 1e-9);
    }
  for (const solid::LevelPoint& level : stack.levels_at(2.5 * mm))
    CHECK(std::abs(level.place.imag() - std::clamp(level.depth, 0.0, slot.bottom) * std::tan(slot.lean)) <
          1e-9 * mm);
}

TEST_CASE("a notch right round a tube is the 2D groove: upright, leaning, and beside a support") {
  const auto [lean, is_supported] = GENERATE(table<double, bool>({{0, false}, {0.5, false}, {0, true}}));
  Setup setup = small_tube();
  setup.probe.sensors = {{"sensor", 0.5 * mm, 0.3 * mm, {mm, 0.5 * mm}}};
  if (is_supported)
    setup.specimen.features = {{"support", rectangle(0.2 * mm, 3 * mm, 1.2 * mm, 3 * mm, {1e6, 1})}};
  const Slot notch{.length = 2 * pi * 9.2 * mm,
                   .width = 0.4 * mm,
                   .top = 0.6 * mm,
                   .bottom = 1.2 * mm,
                   .angle = pi / 2,
                   .opens_far = true,
                   .lean = lean};
  const double half = 0.2 * mm / std::cos(lean);
  const double floor = -0.6 * mm * std::tan(lean);
  const Body groove{CrossSection{
      {{floor - half, 0.6 * mm}, {floor + half, 0.6 * mm}, {half, 1.2 * mm}, {-half, 1.2 * mm}}}};
  CHECK(scan_error(setup, in_3d({setup, {{notch}}}).delta, in_2d({setup, {groove}})) < 1e-2);
}

TEST_CASE("two notches that overlap right round a tube are the 2D groove with a step") {
  const auto notch = [](double x, double width, double top) {
    return Body{Slot{.x = x,
                     .length = 2 * pi * 9.2 * mm,
                     .width = width,
                     .top = top,
                     .bottom = 1.2 * mm,
                     .angle = pi / 2,
                     .opens_far = true}};
  };
  const Response stepped =
      in_2d({small_tube(),
             {rectangle(-mm, mm, 0.8 * mm, 1.2 * mm), rectangle(0.5 * mm, 1.5 * mm, 0.4 * mm, 1.2 * mm)}});
  CHECK(scan_error(small_tube(),
                   in_3d({small_tube(), {notch(0, 2 * mm, 0.8 * mm), notch(mm, mm, 0.4 * mm)}}).delta,
                   stepped) < 1e-2);
}

TEST_CASE("two conical pits whose floors cross read as by another mesh") {
  const auto cone = [](double x, double depth) {
    return Body{Pit{.x = x, .radius = 2 * mm, .bottom = depth, .profile = Pit::Profile::conical}};
  };
  const Inspection pits{small_plate(), {cone(0, 0.8 * mm), cone(1.1 * mm, 1.2 * mm)}};
  const Response other = solid_method.make(5e-3)->cross_check(pits, std::array{0.0}).front();
  CHECK(scan_error(pits.setup, in_3d(pits).delta, other) < 1e-2);
}

TEST_CASE("a leaning slot may not cross another body's outline") {
  const Slot slot{.length = 4 * mm, .width = 0.2 * mm, .bottom = 1.5 * mm, .lean = 0.5};
  const Pit pit{.x = 2 * mm, .radius = mm, .bottom = mm};
  CHECK(mentions(failure_of([&] { in_3d({small_plate(), {{slot}, {pit}}}); }), "make it upright"));
}

TEST_CASE("a remote-field pick-up reads a notch right round a tube as the 2D groove") {
  Setup setup = small_tube();
  setup.probe.coils.push_back({"pick-up", 6 * mm, 7.3 * mm, 2 * mm, 100, 0, {40 * mm}});
  setup.scan.x_mm.clear();
  for (double x = -46; x < 7; x += 2) setup.scan.x_mm.push_back(x);
  const Slot notch{.length = 2 * pi * 8 * mm, .width = mm, .bottom = 0.5 * mm, .angle = pi / 2};
  CHECK(scan_error(setup, in_3d({setup, {{notch}}}).delta,
                   in_2d({setup, {rectangle(-mm / 2, mm / 2, 0, 0.5 * mm)}})) < 1e-2);
}

TEST_CASE("a coil centred on a countersunk hole reads as in the axisymmetric problem") {
  Setup plate = small_plate();
  plate.scan.x_mm = {0};
  const Complex bare = in_3d({plate}).base[0];
  plate.specimen.features = {{"hole", {Hole{0, 0, 4 * mm, 3 * mm, 5.5 * mm, 1.2 * mm}}}};
  // The same plate, as a ring round a tube of air whose axis is the hole's.
  Setup ring = plate;
  ring.specimen = {Geometry::tube, 4 * mm};
  ring.probe.lift_off = 0;
  ring.scan.x_mm = {-1.5};
  const Response exact = section_method.make(1e-4)->solve(
      {ring,
       {{CrossSection{{{0, 1.5 * mm}, {1.2 * mm, 0}, {3 * mm, 0}, {3 * mm, 0.2}, {0, 0.2}}}, aluminium}}});
  const Complex expected = exact.base[0] + exact.delta[0] - bare;
  CHECK(std::abs((in_3d({plate}).base[0] - bare) / expected - 1.0) < 1e-2);
}

TEST_CASE("a far edge changes nothing") {
  Setup setup = small_plate();
  const Response bare = in_3d({setup});
  setup.specimen.features = {{"edge", {Edge{80 * mm, 0, 0, 0, 3 * mm}}}};
  CHECK(std::abs(in_3d({setup}).base[0] / bare.base[0] - 1.0) < 1e-6);
}
