#include <Eigen/Core>

#include "foucault/fem/core/scan_error.h"
#include "foucault/fem/make_solver.h"
#include "foucault/inspection/scenario.h"
#include "harness.h"

namespace foucault::testing {
namespace {

Inspection raster_over(const std::string& bodies) {
  return parse_scenario(R"(
geometry = "plate"
frequencies_hz = [2e4]
layer = [{thickness_mm = 2, conductivity_s_per_m = 1e7}]
scan = {x_mm = {from = -5, to = 4, count = 46}, z_mm = {from = -1, to = 5, count = 31}}
probe = {lift_off_mm = 0.5, coil = [{inner_radius_mm = 1, outer_radius_mm = 2, height_mm = 1, turns = 50, current_a = 0.1}]}
)" + bodies,
                        "raster.toml")
      .draw(0)
      .inspection;
}

const std::string one_slot =
    "case = [{defects = [{shape = 'slot', length_mm = 4, width_mm = 0.1, depth_mm = 1, angle_deg = 30}]}]";

/// Every 13th position, which is too few to thin.
constexpr std::size_t stride = 13;

template <class Value>
std::vector<Value> sampled(const std::vector<Value>& all) {
  std::vector<Value> some;
  for (std::size_t i = 0; i < all.size(); i += stride) some.push_back(all[i]);
  return some;
}

}  // namespace

TEST_CASE("a dense raster reads what its positions do by themselves") {
  const bool has_hole = GENERATE(false, true);
  const Inspection dense = raster_over(
      has_hole ? "feature = [{shape = 'hole', diameter_mm = 3}]\ncase = [{defects = []}]" : one_slot);
  Inspection sparse = dense;
  sparse.setup.scan = {sampled(dense.setup.scan.x_mm), sampled(dense.setup.scan.z_mm)};
  const Response all = make_solver(1e-2)->solve(dense);
  const Response some = make_solver(5e-3)->solve(sparse);
  CHECK(scan_error(sparse.setup, sampled(all.delta), some) < 5e-3);
  const Eigen::ArrayXcd base = Eigen::ArrayXcd::Map(some.base.data(), std::ssize(some.base));
  const std::vector<Complex> found = sampled(all.base);
  CHECK((Eigen::ArrayXcd::Map(found.data(), base.size()) - base).abs().maxCoeff() <=
        1e-2 * (base - base[0]).abs().maxCoeff());
}

TEST_CASE("the differences between nearby dense rasters are smooth derivatives") {
  const Inspection centre = raster_over(one_slot);
  const auto deepened = [&](double step) {
    Inspection other = centre;
    std::get<Slot>(other.defects[0].shape).bottom += step;
    return other;
  };
  constexpr double step = 1e-7;
  const std::vector<Response> found =
      make_solver(1e-2)->solve_nearby(centre, std::vector{deepened(step), deepened(10 * step)});
  std::vector<Complex> scaled;
  Response change{found[0].base};
  for (std::size_t i = 0; i < found[0].delta.size(); ++i) {
    scaled.push_back(10.0 * (found[1].delta[i] - found[0].delta[i]));
    change.delta.push_back(found[2].delta[i] - found[0].delta[i]);
  }
  CHECK(scan_error(centre.setup, scaled, change) < 1e-2);
}

}  // namespace foucault::testing
