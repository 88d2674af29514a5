#include "foucault/support/files.h"
#include "scenario_text.h"

namespace foucault::testing {

TEST_CASE("every shipped scenario loads, and its resolved form gives the same cases") {
  for (const char* folder : {"tests/data/cases", "scenarios", "examples"}) {
    if (!exists(project_file(folder))) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project_file(folder))) {
      if (entry.path().extension() != ".toml") continue;
      INFO(entry.path());
      const Scenario scenario = read_scenario(entry.path());
      const Scenario again = parsed(scenario.resolved());
      CHECK(again.resolved() == scenario.resolved());
      REQUIRE(again.case_count() == scenario.case_count());
      for (std::size_t i = 0; i < scenario.case_count(); i += 1 + scenario.case_count() / 20) {
        CHECK((again.draw(i).inspection == scenario.draw(i).inspection));
        CHECK(scenario.find_case(again.draw(i).name) == i);
      }
    }
  }
}

TEST_CASE("keys become SI numbers") {
  const Scenario scenario = read_scenario(project_file("tests/data/cases/tube-bobbin.toml"));
  const Setup& setup = scenario.setup();
  CHECK(setup.specimen.geometry == Geometry::tube);
  CHECK(setup.specimen.tube_inner_radius == Approx(9.84e-3));
  CHECK(setup.probe.coils[1].place.x == Approx(-1.5e-3));
  CHECK(setup.scan.x_mm.size() == 41);
  CHECK(scenario.tolerance() == 1e-3);
  CHECK(scenario.probe_numbers().at("probe.coil.1.turns") == 70);
  const Case groove = scenario.draw(1);
  CHECK(groove.label == "outer-groove");
  CHECK(bounding_box(groove.inspection.defects[0]).bottom == setup.specimen.wall_thickness());
  CHECK(groove.numbers ==
        std::map<std::string, double>{
            {"x_mm", 0}, {"top_mm", 0.508}, {"depth_mm", 0.762}, {"width_mm", 1.5}, {"height_mm", 0.762}});
}

TEST_CASE("steps land on the numbers that the user means") {
  const auto scan = [](const std::string& keys) {
    return parsed(replaced(planar_text, "planar", "plate") + "[scan]\n" + keys).setup().scan;
  };
  CHECK(scan("x_mm = {from = -0.3, to = 0.3, step = 0.1}").x_mm ==
        std::vector{-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3});
  CHECK(scan("x_mm = {from = 2, to = 0.5, step = 1}").x_mm == std::vector{2.0, 1.0});
  CHECK(scan("x_mm = {from = 1, to = 100, count = 3, log = true}").x_mm == std::vector{1.0, 10.0, 100.0});
  CHECK((scan("x_mm = [1, 2]\nz_mm = [5, 6]") == Scan{{1, 2, 1, 2}, {5, 5, 6, 6}}));
}

TEST_CASE("layout, comments and the study do not change the fingerprint, and numbers do") {
  const std::uint64_t plain = parsed(planar_text).fingerprint();
  std::string windows = "\xEF\xBB\xBF# saved on Windows\r\n";
  for (const char letter : replaced(planar_text, "planar", "Planar"))
    windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(parsed(windows).fingerprint() == plain);
  CHECK(parsed(replaced(planar_text, "current_a", "Current_A")).fingerprint() == plain);
  const ScratchFolder folder;
  write_file(folder / "ansi.toml", "# 20 \xb0, in Windows-1252\n" + planar_text);
  CHECK(mentions(failure_of([&] { read_scenario(folder / "ansi.toml"); }),
                 "ansi.toml:1: Encountered invalid utf-8"));
  CHECK(parsed("tolerance = 1e-3\n" + planar_text + "[study]\n").fingerprint() == plain);
  CHECK(parsed(replaced(planar_text, "turns = 100", "turns = 101")).fingerprint() != plain);
  CHECK(parsed(planar_text).with_tolerance(1e-4).fingerprint() != plain);
}

TEST_CASE("a fault names the file, the line and the key") {
  const auto changed = [](const char* from, const char* to) { return replaced(planar_text, from, to); };
  const std::string tube = changed("planar", "tube") + "[tube]\ninner_radius_mm = {min = 3.9, max = 5}\n";
  const std::string box = "shape = 'rectangle', width_mm = 1, ";
  const std::vector<std::pair<std::string, std::string>> faults{
      {changed("thickness_mm", "thicknes_mm"),
       "4: unknown key 'layer[0].thicknes_mm'; did you mean 'thickness_mm'?"},
      {changed("= 10\n", "= -3\n"), "4: layer[0].thickness_mm is -3; it must be above 0"},
      {changed("= 10\n", "= nan\n"), "4: layer[0].thickness_mm is nan; it must be a finite number"},
      {changed("= 10\n", "= '10'\n"), "4: layer[0].thickness_mm is '10'; it must be a number"},
      {changed("= 10\n", "= 10,5\n"), "write decimals with a point"},
      {changed("= 10\n", "= {min = 3, max = 2}\n"), "4: layer[0].thickness_mm has min = 3 above max = 2"},
      {changed("= 10\n", "= {min = 0, max = 2}\n"), "4: layer[0].thickness_mm.min is 0"},
      {changed("turns = 100\n", ""), "8: probe.coil[0].turns is missing"},
      {changed("lift_off_mm = 1", ""), "6: probe.lift_off_mm is missing"},
      {changed("lift_off_mm = 1", "lift_off_mm = -1"), "7: probe.lift_off_mm is -1"},
      {changed("planar", "planer"), "1: geometry is 'planer', which is not known; did you mean 'planar'?"},
      {changed("[1000]", "[1000, 1e3]"), "2: frequencies_hz has 1000 twice"},
      {changed("[1000]", "[]"), "2: frequencies_hz is empty"},
      {changed("current_a = 1", ""), "8: probe.coil[0].current_a is missing or 0"},
      {changed("= 2\n", "= {min = 1, max = 4}\n"),
       "11: probe.coil[0].outer_radius_mm is 4; it must be above"},
      {planar_text + "y_mm = -1.5\n", "15: probe.coil[0].y_mm is -1.5, which puts the coil 0.5 mm inside"},
      {tube, "11: probe.coil[0].outer_radius_mm is 4, which puts the coil inside the wall"},
      {planar_text + "[scan]\nx_mm = {from = 0, to = 1, step = 0}", "16: scan.x_mm.step is 0"},
      {planar_text + "[scan]\nz_mm = [1]", "16: scan.z_mm needs geometry"},
      {planar_text + "[[case]]\nname = 'a'\n[[case]]\nname = 'a'", "18: case[1].name is 'a'"},
      {planar_text + "[[case]]\nname = 'a'\ncount = 2\n[[case]]\nname = 'a-2'", "19: case[1].name is 'a-2'"},
      {planar_text + "[[case]]\ncount = 1.5", "16: case[0].count is 1.5"},
      {with_defect("shape = 'polygon', vertices_mm = [[0, 1], [1, 2], [1, 1], [0, 2]]"),
       "16: case[0].defects[0].vertices_mm crosses"},
      {with_defect("shape = 'polygon', vertices_mm = [[0, 1], [1, 2], [2, 3]]"),
       "vertices_mm crosses or touches"},
      {with_defect("shape = 'polygon', vertices_mm = [[0, 1], [1, 2], [0, 1]]"), "has 2 distinct vertices"},
      {with_defect("shape = 'polygon', vertices_mm = [[0, -1], [1, 2], [0, 2]]"),
       "16: case[0].defects[0].vertices_mm puts the defect outside the metal"},
      {with_defect(box + "top_mm = 8, height_mm = {min = 1, max = 3}"),
       "16: case[0].defects[0].height_mm with top_mm puts the defect outside"},
      {with_defect(box + "top_mm = 0, height_mm = 9.99, angle_deg = {min = 0, max = 45}"), "at an extreme"},
      {with_defect(box + "side = 'near', height_mm = 2, angle_deg = {min = 0, max = 180}"), "almost flat"},
      {with_defect(box + "top_mm = -1, height_mm = 1, conductivity_s_per_m = 1e6"),
       "into the path of the probe"},
      {replaced(planar_text, "planar", "tube") + "[tube]\ninner_radius_mm = 6",
       "7: probe.lift_off_mm would have no effect"},
      {with_defect(box + "top_mm = 1"), "16: case[0].defects[0].height_mm is missing"},
      {with_defect(box + "height_mm = 1"), "top_mm is missing"},
      {with_defect(box + "top_mm = 1, height_mm = 1, side = 'far'"), "side and top_mm both"},
      {with_defect(box + "top_mm = 1, depth_mm = 1"), "depth_mm does not apply to the shape 'rectangle'"},
      {with_defect("shape = 'slot'"), "needs geometry = \"plate\""},
      {planar_text + "tolerance = 1e-4", "15: unknown key 'probe.coil[0].tolerance'; move it to the top"},
      {planar_text + "Turns = 5", "also stands in another letter case"},
      {"", "1: geometry is missing"},
  };
  for (const auto& fault : faults) {
    const std::string message = failure_of([&] { parsed(fault.first); });
    INFO(message << "\nshould hold: " << fault.second);
    CHECK((message.starts_with("s.toml:") && mentions(message, fault.second)));
  }
}

TEST_CASE("numbers that look typed in another unit get a warning") {
  const auto warnings_for = [](const std::string& text) {
    std::string said;
    parse_scenario(text, "s.toml", {.warn = [&](std::string_view message) { said += message; }});
    return said;
  };
  CHECK(warnings_for(with_defect("shape = 'rectangle', side = 'near', width_mm = 0.001, height_mm = 1"))
            .empty());
  CHECK(
      mentions(warnings_for(replaced(planar_text, "1e7", "19")), "19 MS/m is 19e6, and 19 %IACS is 11.02e6"));
  CHECK(mentions(warnings_for(with_defect("shape = 'circle', top_mm = 1, width_mm = 0.002")),
                 "s.toml: case[0].defects[0] is under 0.03 mm across"));
}

}  // namespace foucault::testing
