#include "harness.h"
#include "scenario_text.h"

namespace foucault::testing {
namespace {

std::string plate_with(const std::string& feature, const std::string& defect) {
  return with_defect(
      defect, replaced(planar_text, "planar", "plate") + "[[feature]]\nname = 'rivet'\n" + feature + "\n");
}

const std::string rivet = "shape = 'hole'\nx_mm = 2\ndiameter_mm = 4";
const std::string tight_crack = "shape = 'slot', length_mm = 3, width_mm = 0, depth_mm = 1";

}  // namespace

TEST_CASE("a crack starts at the wall of its hole, whatever is drawn") {
  const Scenario scenario = parsed(
      plate_with("shape = 'hole'\nx_mm = 2\ndiameter_mm = {min = 2, max = 6}\ncount = 3\npitch_mm = 20",
                 tight_crack + ", feature = 'rivet-2', angle_deg = {min = 0, max = 360}") +
      "count = 20");
  for (std::size_t i = 0; i < scenario.case_count(); ++i) {
    const Inspection inspection = scenario.draw(i).inspection;
    const auto& hole = std::get<Hole>(inspection.setup.specimen.features.at(1).body.shape);
    const auto& slot = std::get<Slot>(inspection.defects[0].shape);
    CHECK(hole.x == Approx(22e-3));
    CHECK(std::abs(Complex(slot.x - hole.x, slot.z) - std::polar(hole.radius + 1.5e-3, slot.angle)) < 1e-15);
  }
}

TEST_CASE("a table of depths is straight between its points") {
  const Case drawn =
      parsed(plate_with(rivet,
                        "shape = 'slot', length_mm = 4, width_mm = 0.1, side = 'far', depths_mm = [0, 2, 1]"))
          .draw(0);
  const auto& slot = std::get<Slot>(drawn.inspection.defects[0].shape);
  CHECK(slot.depths_at(1e-3).first == Approx(slot.bottom - 1.5e-3));
  CHECK(drawn.numbers.at("depth_mm") == 2);
}

TEST_CASE("bodies that cannot be are refused with their key") {
  const std::vector<std::pair<std::string, std::string>> faults{
      {plate_with(rivet, tight_crack + ", feature = 'rivets'"),
       "feature is 'rivets', which names no hole or edge"},
      {plate_with(rivet, tight_crack + ", feature = 'rivet', x_mm = 1"), "leave out its x_mm"},
      {plate_with("shape = 'edge'", tight_crack + ", feature = 'rivet'"), "within 75 of 180"},
      {plate_with(rivet + "\ncountersink_diameter_mm = 3", tight_crack), "must be above diameter_mm"},
      {plate_with(rivet + "\ncount = 2\npitch_mm = 3", tight_crack), "run into each other"},
      {plate_with(rivet, "shape = 'pit', diameter_mm = 2, depth_mm = 1.5, profile = 'spherical'"),
       "undercuts the mouth"},
      {plate_with(rivet, tight_crack + ", profile = 'conical'"), "that of a slot is one of"},
      {plate_with(rivet, tight_crack + ", around_deg = 30"), "around_deg needs"},
      {plate_with(rivet, tight_crack + ", conductivity_s_per_m = 1e6"), "no room for a filling"},
      {with_defect("shape = 'rectangle', side = 'near', width_mm = 0, height_mm = 1"), "width_mm is 0"}};
  for (const auto& fault : faults) {
    const std::string message = failure_of([&] { parsed(fault.first); });
    INFO(message);
    CHECK(mentions(message, fault.second));
  }
}

}  // namespace foucault::testing
