#include "foucault/signals/known.h"
#include "foucault/signals/processing/match.h"
#include "foucault/signals/processing/resample.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault {
namespace {

using namespace testing;

TEST_CASE("frequencies match within 1e-5, and an unnamed impedance the only driven coil") {
  const Signals signals{.cases = {{"a"}},
                        .frequencies_hz = {125.8925, 1000},
                        .x_mm = {0},
                        .channels = channels_called({"Z"}),
                        .base = {1.0, 2.0},
                        .delta = {3.0, 4.0},
                        .source = "m.csv"};
  const Signals chosen =
      select_readings(signals, {1000, 125.892541}, channels_called({"coil.Z"}), "the model");
  CHECK(chosen.delta == std::vector<Complex>{4.0, 3.0});
  CHECK(names_of(chosen.channels) == std::vector<std::string>{"coil.Z"});
  CHECK(select_shared_readings(signals, {5, 1000}, channels_called({"pick.V", "coil.Z"}), "it").delta ==
        std::vector<Complex>{4.0});
  CHECK(
      mentions(failure_of([&] { select_readings(signals, {1000.02}, channels_called({"Z"}), "the model"); }),
               "m.csv: the model needs the frequency 1000.02 Hz"));
  CHECK(mentions(failure_of([&] {
                   select_readings(signals, {1000}, channels_called({"a.Z", "b.Z"}), "it");
                 }),
                 "names no coil"));
  CHECK(!match_channels(channels_called({"a.Z"}), channels_called({"b.Z"}))[0]);
}

TEST_CASE("interpolation is exact for polynomials up to cubics, in any order and across gaps") {
  Random random(1);
  for (std::size_t count = 2; count < 12; ++count) {
    const auto curve = [&](double x) {
      return Complex(1, 2) * std::pow(x - 0.7, std::min<int>(count - 1, 3)) + x;
    };
    std::vector<double> x;
    for (std::size_t i = 0; i < count; ++i) x.push_back(i + random.uniform(0, 0.8));
    const std::vector<double> wanted{x[0] + 0.05, (x[0] + x.back()) / 2, x.back() - 0.01, x[1],
                                     x.back() + 0.01};
    random.shuffle(x);
    std::vector<Complex> values(count);
    std::ranges::transform(x, values.begin(), curve);
    x.push_back(0.9);
    values.push_back(not_read);
    const std::vector<Complex> found = interpolate(x, values, wanted);
    for (int i = 0; i < 3; ++i) CHECK(std::abs(found[i] - curve(wanted[i])) < 1e-10);
    CHECK(found[3] == curve(wanted[3]));
    CHECK(!is_known(found[4]));
  }
}

TEST_CASE("noise between two readings at nearly one place is not magnified") {
  for (std::size_t twin = 0; twin < 6; ++twin) {
    std::vector<double> x{0, 1, 2, 3, 4, 5};
    std::vector<Complex> values(x.begin(), x.end());
    x.push_back(twin + 1e-4);
    values.emplace_back(twin + 0.01);
    const std::vector<double> wanted{0.5, 1.3, 2.5, 3.7, 4.5};
    const std::vector<Complex> found = interpolate(x, values, wanted);
    for (std::size_t i = 0; i < wanted.size(); ++i) CHECK(std::abs(found[i] - wanted[i]) < 0.01);
  }
}

TEST_CASE("a raster is resampled along both axes") {
  Signals raster{.cases = {{"a"}}, .frequencies_hz = {1}, .channels = channels_called({"Z"})};
  for (int z = -2; z <= 2; ++z) {
    for (int x = 0; x < 5; ++x) {
      raster.x_mm.push_back(x);
      raster.z_mm.push_back(z);
      raster.delta.emplace_back(x * x * z, x + z * z);
    }
  }
  raster.base = raster.delta;
  CHECK(std::abs(resample(raster, {1.5}, {0.5}).delta[0] - Complex(1.125, 1.75)) < 1e-12);
  CHECK(std::abs(resample(raster, {2.5}).delta[0] - Complex(0, 2.5)) < 1e-12);
}

}  // namespace
}  // namespace foucault
