#include "foucault/signals/corrections.h"

#include "foucault/signals/channels.h"
#include "foucault/signals/known.h"
#include "foucault/support/random.h"
#include "harness.h"

namespace foucault {
namespace {

using namespace testing;

/// Whole readings from 100 Hz to 10 MHz, ten a decade, as a function of jω.
Signals sweep_of(const std::function<Complex(Complex)>& impedance) {
  Signals sweep{.cases = {{"a"}}, .x_mm = {0}, .channels = channels_called({"Z"}), .source = "sweep.csv"};
  for (int i = 20; i <= 70; ++i) {
    sweep.frequencies_hz.push_back(std::pow(10, i / 10.0));
    sweep.base.push_back(impedance({0, angular_frequency(sweep.frequencies_hz.back())}));
    sweep.delta.emplace_back(0);
  }
  return sweep;
}

Signals scan_of(const std::function<Complex(double)>& reading) {
  Signals scan{
      .cases = {{"a"}}, .frequencies_hz = {1e3}, .channels = channels_called({"Z"}), .source = "scan.csv"};
  for (int x = -20; x <= 20; ++x) {
    scan.x_mm.push_back(x);
    scan.base.push_back(reading(x));
    scan.delta.emplace_back(0);
  }
  return scan;
}

Complex with_capacitance(Complex z, Complex s) { return 1.0 / (1.0 / z + s * 4.3e-12); }
Complex coil_in_air(Complex s) { return 14.7 + s * 375e-6; }
/// A shorted loop coupled to the coil stands for the metal.
Complex change_by_metal(Complex s) { return -s * s * 1e-10 / (0.1 + s * 1e-6); }
Complex notch_signal(double x) { return Complex(0.2, 0.5) * std::exp(-x * x / 4); }

TEST_CASE("a coil's circuit is recovered from a noisy sweep through its resonance") {
  Random random(3);
  const auto noise = [&] { return 1.0 + 1e-4 * Complex(random.normal(), random.normal()); };
  const CoilCircuit circuit =
      fit_coil_circuit(sweep_of([&](Complex s) { return with_capacitance(coil_in_air(s), s) * noise(); }));
  CHECK(circuit.resistance == Approx(14.7).epsilon(1e-3));
  CHECK(circuit.inductance == Approx(375e-6).epsilon(1e-3));
  CHECK(circuit.capacitance * 1e12 == Approx(4.3).epsilon(1e-3));
  CHECK(fit_coil_circuit(sweep_of([&](Complex s) { return coil_in_air(s) * noise(); })).capacitance == 0);
}

TEST_CASE("corrections leave the metal's own change from air, and say what they did") {
  const Signals raw =
      sweep_of([](Complex s) { return with_capacitance(coil_in_air(s) + change_by_metal(s) + 0.09, s); });
  Corrections corrections{.air = sweep_of([](Complex s) { return with_capacitance(coil_in_air(s), s); })};
  std::string warning;
  Signals signals = raw;
  correct(signals, corrections, {.warn = [&](std::string_view text) { warning = text; }});
  CHECK(mentions(warning, "4.3 pF"));

  corrections.fit_stray_capacitance = corrections.fit_wire_resistance = corrections.resistance_drift = true;
  correct(signals = raw, corrections);
  const Signals expected = sweep_of(change_by_metal);
  for (std::size_t i = 0; i < signals.delta.size(); ++i) {
    CHECK(std::abs(signals.delta[i] - expected.base[i]) < 1e-3 + 1e-8 * std::abs(expected.base[i]));
    CHECK(std::abs(signals.base[i].real()) < 1e-4);
  }
  CHECK(has_reference(signals, Reference::air));
  CHECK(signals.history.size() == 4);
  signals.base.assign(signals.base.size(), not_read);
  CHECK(mentions(failure_of([&] { remove_stray_capacitance(signals, 1e-12); }), "needs whole readings"));
}

TEST_CASE("the warning of a stray capacitance is in plain digits, and absent where there is none") {
  const auto warning_for = [](const std::function<Complex(Complex)>& impedance) {
    std::string warning;
    Signals sweep = sweep_of(impedance);
    correct(sweep, {}, {.warn = [&](std::string_view text) { warning = text; }});
    return warning;
  };
  CHECK(mentions(warning_for([](Complex s) { return 1.0 / (1.0 / coil_in_air(s) + s * 140e-12); }),
                 "about 140 pF"));
  CHECK(warning_for([](Complex s) { return std::conj(coil_in_air(s)); }).empty());
}

TEST_CASE("corrections made one import at a time give what they give at once, and none is made twice") {
  const Signals raw =
      sweep_of([](Complex s) { return with_capacitance(coil_in_air(s) + change_by_metal(s), s); });
  const Signals air = sweep_of([](Complex s) { return with_capacitance(coil_in_air(s), s); });
  Signals at_once = raw, in_turn = raw;
  correct(at_once, {.air = air, .stray_capacitance = 4.3e-12, .wire_resistance = 14.7});
  correct(in_turn, {.wire_resistance = 14.7});
  correct(in_turn, {.stray_capacitance = 4.3e-12});
  correct(in_turn, {.air = air});
  CHECK(in_turn.cases == at_once.cases);
  for (std::size_t i = 0; i < raw.base.size(); ++i)
    CHECK(std::abs(in_turn.delta[i] - at_once.delta[i]) + std::abs(in_turn.base[i] - at_once.base[i]) < 1e-9);
  CHECK(mentions(failure_of([&] { remove_wire_resistance(in_turn, 5); }),
                 "14.7 ohm was already taken out of case 'a'"));
  CHECK(mentions(failure_of([&] { remove_stray_capacitance(in_turn, 1e-12); }),
                 "4.3 pF was already taken out"));
}

TEST_CASE("a reactance alone takes a reference, and no correction that needs the resistance") {
  Signals signals = scan_of([](double x) { return Complex(0, 7 + notch_signal(x).imag()); });
  signals.channels[0].parts = ChannelInfo::Parts::imaginary;
  subtract_reference(signals, scan_of([](double) { return Complex(5, 7); }), Reference::sound_metal);
  CHECK(signals.base[20] == Complex(0, 7));
  CHECK(signals.delta[20] == Complex(0, 0.5));
  CHECK(mentions(failure_of([&] { remove_wire_resistance(signals, 5); }),
                 "only one of resistance and reactance"));
  CHECK(mentions(failure_of([&] { rotate_lift_off_flat(signals, signals); }), "only one part of Z was read"));
}

TEST_CASE("a baseline and a notch undo an offset, a tilt, a gain and a phase") {
  const auto measured = [](double size) {
    return scan_of([=](double x) {
      return Complex(50, 300) + Complex(0.01, -0.02) * x + std::polar(1.2 * size, 0.3) * notch_signal(x);
    });
  };
  Signals expected = scan_of(notch_signal);
  std::swap(expected.base, expected.delta);
  Signals signals = measured(0.5);
  correct(signals, {.baseline = true, .measured_notch = measured(1), .expected_notch = expected});
  for (std::size_t p = 0; p < signals.x_mm.size(); ++p)
    CHECK(std::abs(signals.delta[p] - 0.5 * expected.delta[p]) < 1e-11);
  CHECK(!has_reference(signals, Reference::air));
  CHECK(mentions(signals.history.back(), "0.83333 and -17.19 degrees"));
}

TEST_CASE("sound metal read at one point serves a whole scan, and a short reference is refused") {
  Signals signals = scan_of([](double x) { return Complex(5, 7) + notch_signal(x); });
  Signals sound{.cases = {{"s-1", "", "s"}, {"s-2", "", "s"}},
                .frequencies_hz = {1000.001},
                .x_mm = {99},
                .channels = channels_called({"coil.Z"}),
                .base = {{4, 7}, {6, 7}},
                .delta = {0.0, 0.0}};
  subtract_reference(signals, sound, Reference::sound_metal);
  CHECK(std::abs(signals.delta[20] - notch_signal(0)) < 1e-14);
  sound.cases.pop_back();
  sound.x_mm = {0, 1};
  CHECK(mentions(failure_of([&] { subtract_reference(signals, sound, Reference::air); }),
                 "no reading at 1000 Hz and x = -20 mm"));
}

TEST_CASE("rotation lays lift-off to the left, and a balanced pair follows its coils") {
  const Complex gap = std::polar(2.0, 1.9);
  const Signals lift_off{.cases = {{"near"}, {"far"}},
                         .frequencies_hz = {1},
                         .x_mm = {0},
                         .channels = channels_called({"a.Z", "b.Z"}),
                         .base = {9.0, 9.0, 9.0 + gap, 9.0 + gap},
                         .delta = {0.0, 0.0, 0.0, 0.0}};
  Signals signals = select_cases(lift_off, {0});
  signals.delta = {3.0 * gap, gap};
  derive_channels(signals, {.differences = {{"a", "b"}}, .kept = {"a-b"}, .lift_off = lift_off});
  REQUIRE(names_of(signals.channels) == std::vector<std::string>{"a-b-rotated.Z"});
  CHECK(std::abs(signals.delta[0] + 4.0) < 1e-12);
  CHECK(mentions(failure_of([&] { rotate_lift_off_flat(signals, signals); }), "two gaps or more"));
}

TEST_CASE("each probe and specimen of a file gets the rotation of its own lift-off readings") {
  const std::string radius = "probe.coil.0.outer_radius_mm", conductivity = "layer.0.conductivity_s_per_m";
  Signals lift_off{.frequencies_hz = {1}, .x_mm = {0}, .channels = channels_called({"a.Z"})};
  for (const double gap : {0.6, 0.5})
    for (const double r : {4, 7})
      for (const double sigma : {1, 2}) {
        lift_off.cases.push_back(
            {.numbers = {{"probe.lift_off_mm", gap}, {radius, r}, {conductivity, sigma}}});
        lift_off.base.push_back(Complex(100 * r, 50 * sigma) - std::polar(gap, -0.1 * r - 0.01 * sigma));
        lift_off.delta.emplace_back(0);
      }
  const auto angle_for = [&](std::map<std::string, double> numbers) {
    Signals signals = select_cases(lift_off, {0});
    signals.cases[0].numbers = std::move(numbers);
    rotate_lift_off_flat(signals, lift_off);
    return signals.series_info(0, 0, 0).rotation.value_or(0);
  };
  CHECK(angle_for({{radius, 4}, {conductivity, 2}}) == Approx(0.42));
  CHECK(angle_for({{radius, 7.1}, {conductivity, 1}}) == Approx(0.71));
  CHECK(angle_for({{radius, 7}}) == Approx(0.715));
  CHECK(mentions(failure_of([&] { angle_for({{radius, 10}}); }), "needs lift-off readings of its own"));
  CHECK(mentions(failure_of([&] { angle_for({}); }), "does not say which is its own"));
}

TEST_CASE("a mix cancels a ring that is a stretched and turned copy at the other frequency") {
  Signals ring{.cases = {{"ring"}},
               .frequencies_hz = {1e5, 4e5},
               .channels = channels_called({"a.Z"}),
               .delta = std::vector<Complex>(40)};
  for (int p = 0; p < 20; ++p) {
    ring.x_mm.push_back(p);
    const Complex low = ring.delta[p] = std::polar(1.0 + p, p / 3.0);
    ring.delta[20 + p] = {0.3 * low.real() - 0.1 * low.imag(), 0.2 * low.real() + 0.5 * low.imag()};
  }
  ring.base = ring.delta;
  Signals signals = ring;
  signals.delta[25] += 1;
  derive_channels(signals, {.ring = ring});
  REQUIRE(signals.frequencies_hz == std::vector{4e5});
  for (int p = 0; p < 20; ++p) CHECK(std::abs(signals.delta[p] - (p == 5 ? 1.0 : 0.0)) < 0.005);
}

}  // namespace
}  // namespace foucault
