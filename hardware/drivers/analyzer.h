#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "foucault/hardware/drivers/dialogue.h"
#include "foucault/support/numbers.h"

namespace foucault {

struct AnalyzerSettings {
  enum class Speed { fast, medium, slow };

  double level = 0.5;  ///< RMS volts or amperes.
  bool is_current = false;
  Speed speed = Speed::medium;
};

/// Whether the analyzer applies the open and short corrections stored in it. Nothing where it does not tell.
struct FixtureCorrections {
  std::optional<bool> open;
  std::optional<bool> shorted;
  bool operator==(const FixtureCorrections&) const = default;
};

/// An impedance analyzer. It reads every setting back, and a difference or a fault is an Error.
class Analyzer {
 public:
  struct Reading {
    Complex impedance;
    std::string doubt;  ///< If not empty, why the number must not be kept.
  };

  virtual ~Analyzer() = default;

  /// Returns the instrument's identity.
  virtual std::string set_up(const AnalyzerSettings& settings) = 0;
  [[nodiscard]] virtual FixtureCorrections corrections() { return {}; }
  /// Returns the frequency that it took, which its resolution may round.
  virtual double set_frequency(double frequency_hz) = 0;
  virtual Reading measure() = 0;
};

std::unique_ptr<Analyzer> make_wayne_kerr_6500b(Dialogue dialogue);
std::unique_ptr<Analyzer> make_keysight_e4980a(Dialogue dialogue);

// What the drivers share.

/// Sends a query, once sure that no stray reply could pass for its answer.
void send_query(Dialogue& dialogue, std::string_view query);
double number_in_reply(const Dialogue& dialogue, std::string_view query, std::string_view reply);
/// Returns the reply's number if it is within that fraction of the wanted one.
double confirm_setting(const Dialogue& dialogue, std::string_view query, std::string_view reply,
                       double wanted, double tolerance);
/// From a reply's R and X.
Analyzer::Reading reading_in_reply(const Dialogue& dialogue, std::string_view resistance,
                                   std::string_view reactance);

/// Analyzers round these to three or four digits.
inline constexpr double frequency_resolution = 1e-3;
inline constexpr double level_resolution = 2e-2;

}  // namespace foucault
