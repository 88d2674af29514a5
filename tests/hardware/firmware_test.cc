// What GRBL 1.1h and Marlin 2.1.2 were seen to do: first that the simulator does it too, then that a scan is
// right.
#include "foucault/support/files.h"
#include "stage_rig.h"

namespace foucault::testing {
namespace {

constexpr Carriage::Mechanics stock_marlin{.travel_mm = 200, .steps_per_mm = {80, 80}};
constexpr Carriage::Mechanics stock_grbl{.travel_mm = 200, .steps_per_mm = {250, 250}, .acceleration = 10};

void check_scan_at(const Signals& stored, const std::vector<double>& x_mm) {
  REQUIRE(stored.x_mm == x_mm);
  for (std::size_t p = 0; p < x_mm.size(); ++p) CHECK(stored.base[p].real() == Approx(x_mm[p]).margin(1e-9));
}

TEST_CASE("a pitch that Marlin would drop is made by detours, within the travel") {
  StageRig rig(Firmware::marlin, stock_marlin, {0, 100});
  CHECK(mentions(rig.tell("G1 X0.05\nM114\n"), "X:0.05 Y:100.00 Z:0.00 E:0.00 Count X:0 "));
  rig.options.travel[0] = {0, 0.1};
  CHECK(mentions(failure_of([&] { rig.scan({0, 0.05, 0.1}); }), "no room"));
  CHECK_FALSE(rig.has_moved());
  rig.options.travel[0] = {0, 10};
  check_scan_at(rig.scan({0, 0.05, 0.1, 0.15}), {0, 0.05, 0.1, 0.15});
  CHECK(rig.carriage.record().lowest[0] == 0);
}

TEST_CASE("Marlin's steps are hit although it prints their size coarsely") {
  StageRig rig(Firmware::marlin, {.travel_mm = 400, .steps_per_mm = {26.6649, 80}}, {0, 100});
  rig.options.is_homed = true;
  rig.speed_mm_per_s = 50;
  const Signals stored = rig.scan({50, 100, 150, 200, 250, 300});
  for (std::size_t p = 0; p < stored.x_mm.size(); ++p)
    CHECK(stored.base[p].real() * 26.6649 == Approx(stored.x_mm[p] * 26.66).margin(1e-6));
}

TEST_CASE("coarse steps are stored as they are, and a finer pitch is refused") {
  StageRig rig(GENERATE(Firmware::grbl, Firmware::marlin), {.steps_per_mm = {5, 5}}, {100, 100});
  std::string warning;
  rig.options.progress.warn = [&](std::string_view text) { warning = text; };
  rig.options.is_homed = true;
  CHECK(mentions(failure_of([&] { rig.scan({0, 0.1, 0.2, 0.3}); }), "steps of 0.2 mm"));
  CHECK_FALSE(rig.has_moved());
  check_scan_at(rig.scan({0, 0.25, 0.5, 0.75}), {0, 0.2, 0.6, 0.8});
  CHECK(mentions(warning, "up to 0.1 mm"));
}

TEST_CASE("an unhomed Marlin's limits are not trusted") {
  StageRig rig(Firmware::marlin, stock_marlin, {143, 100}, {.is_homed = false});
  SECTION("even on the user's word, if it is heard to restart") {
    rig.options.is_homed = true;
    CHECK(mentions(failure_of([&] { rig.scan({0, 100}); }), "restarted"));
  }
  SECTION("and it enforces none") {
    CHECK(mentions(rig.tell("M114\nM211\n"), "Count X:0 Y:0"));
    CHECK(mentions(failure_of([&] { rig.scan({0, 100}); }), "--homed"));
    CHECK_FALSE(rig.has_moved());
    rig.tell("G1 X100\n");
    CHECK(rig.carriage.target()[0] == 243);
  }
}

TEST_CASE("the limits of a GRBL that was only unlocked are not trusted") {
  StageRig rig(Firmware::grbl, stock_grbl, {20, 100}, {.is_homed = false});
  rig.options.is_homed = true;
  const std::string locked = failure_of([&] { rig.scan({-50, 0}); });
  CHECK((mentions(locked, "$H") && !mentions(locked, "$X")));
  CHECK(mentions(rig.tell("$X\n?"), "<Idle|MPos:0.000,0.000"));
  CHECK(mentions(failure_of([&] { rig.scan({-50, 0}); }), "unlocked without homing"));
  rig.options.travel[0] = {-20, 20};
  CHECK(mentions(failure_of([&] { rig.scan({-5, 5}); }), "soft limits allow only -200 to 0"));
  CHECK_FALSE(rig.has_moved());
  check_scan_at(rig.scan({-5, 0}), {-5, 0});
}

TEST_CASE("a leftover mode speeds up a bare move, and not a scan") {
  const auto [firmware, mode, factor] =
      GENERATE(Catch::Generators::table<Firmware, std::string, double>({{Firmware::grbl, "G93\n", 5},
                                                                        {Firmware::grbl, "\x91", 1.1},
                                                                        {Firmware::marlin, "M220 S500\n", 5},
                                                                        {Firmware::marlin, "M205 T3\n", 3}}));
  StageRig rig(firmware, {}, {100, 100});
  rig.tell(mode + "G91\nG1 X5 F60\n");
  CHECK(rig.carriage.record().top_speed == Approx(factor));
  rig.begin();
  rig.options.is_homed = true;
  rig.speed_mm_per_s = 1;
  check_scan_at(rig.scan({0, 5}), {0, 5});
  CHECK(rig.carriage.record().top_speed == 1);
}

TEST_CASE("GRBL is reset only once it has braked, which is said to clear its offsets") {
  StageRig rig(Firmware::grbl, {.travel_mm = 1000, .acceleration = 10}, {10, 100});
  rig.tell("G55\nG92 X1\n");
  rig.options.is_homed = true;
  rig.speed_mm_per_s = 50;
  rig.interrupt_beyond_mm = 200;
  const std::string message = failure_of([&] { rig.scan({0, 900}); });
  CHECK((mentions(message, "The stage is stopped. ") && mentions(message, "G92")));
  CHECK(rig.carriage.target()[0] == Approx(10 + 200 + 50.0 * 50 / (2 * 10)).margin(3));
  const std::string status = rig.tell("?");
  CHECK((mentions(status, "<Idle") && mentions(status, "WCO:-7.000")));
  rig.interrupt_beyond_mm = infinity;
  check_scan_at(rig.scan({0, 900}), {0, 900});
}

TEST_CASE("GRBL's silence after a limit alarm is told from a wrong baud rate") {
  StageRig rig(Firmware::grbl, stock_grbl, {100, 100});
  CHECK(mentions(rig.tell("G53 G0 X5\n"), "ALARM:2"));
  CHECK(rig.tell("?").empty());
  const std::string message = failure_of([&] { rig.scan({0, 1}); });
  CHECK((mentions(message, "limit alarm") && !mentions(message, "baud")));
  CHECK(mentions(rig.tell("?"), "<Alarm"));
}

TEST_CASE("a journal of version 1 is resumed, also under Marlin's offsets") {
  StageRig rig(Firmware::marlin, stock_marlin, {100, 100});
  rig.tell("G92 X30 Y0\n");
  rig.options.is_homed = true;
  rig.interrupt_beyond_mm = 0;
  failure_of([&] { rig.scan({0, 10, 20}); });
  const std::string fresh = read_file(journal_of(rig.output()), 1000);
  const std::string settings = fresh.substr(fresh.find('\n'), fresh.find("# zero") - fresh.find('\n'));
  write_file(journal_of(rig.output()),
             "# foucault scan journal, version 1" + settings +
                 "# origin 30 0\nscan,1000,0,0,coil.Z,0,0,0,0\n# stage 30 0 to 40 0\n");
  rig.interrupt_beyond_mm = infinity;
  check_scan_at(rig.scan({0, 10, 20}), {0, 10, 20});
}

}  // namespace
}  // namespace foucault::testing
