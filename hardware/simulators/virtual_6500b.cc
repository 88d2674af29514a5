#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "foucault/hardware/simulators/device.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// Seven digits and an exponent of three, such as 1.000000e+006.
std::string wayne_kerr_real(double value) {
  std::string text = fmt::format("{:.6e}", value);
  return text.size() - text.find('e') == 4 ? text.insert(text.size() - 2, 1, '0') : text;
}

/// A 65120B, as its remote-control manual describes the meter mode.
class Virtual6500b : public VirtualDevice {
 public:
  Virtual6500b(VirtualProbe probe, Acknowledgement acknowledgement, const FaultPlan& faults)
      : VirtualDevice(faults), probe_(std::move(probe)), acknowledgement_(acknowledgement) {}

 private:
  static constexpr int execution_error = 16;
  static constexpr int command_error = 32;

  void run_line(const std::string& line) override {
    std::vector<std::string> replies;
    const std::size_t earlier_readings = readings_;
    std::string path;  // a command without a leading colon continues the last one's
    for (const std::string_view part : split(line, ';')) {
      if (part.empty()) continue;
      const std::string command =
          (part.starts_with(':') || part.starts_with('*') ? "" : path) + std::string(part);
      const std::string header = command.substr(0, command.find(' '));
      if (header.starts_with(':')) path = header.substr(0, header.rfind(':') + 1);
      if (header.ends_with('?') || header == ":meter:trig")
        replies.push_back(answer(header));
      else
        status_ |= set(header, trimmed(std::string_view(command).substr(header.size())));
    }
    const char* end = acknowledgement_ == Acknowledgement::space ? "" : "\n";
    const std::string reply = fmt::format("{}{}", fmt::join(replies, ";"), end);
    if (readings_ > earlier_readings)
      say_reading(reply, readings_);
    else if (!replies.empty())
      say(reply);
    else if (acknowledgement_ != Acknowledgement::none)
      say(fmt::format(" {}", end));
  }

  std::string answer(const std::string& query) {
    if (query == "*idn?") return "WAYNE KERR, 65120B, VIRTUAL";
    if (query == "*esr?") return std::to_string(std::exchange(status_, 0));
    if (query == ":meter:trig") return reading();
    if (query == ":meter:freq?") return wayne_kerr_real(frequency_hz_);
    if (query == ":meter:lev?" || query == ":meter:level?") return wayne_kerr_real(level_);
    if (const auto code = codes_.find(query.substr(0, query.size() - 1)); code != codes_.end())
      return std::to_string(code->second);
    status_ |= command_error;
    return "Send Command error!";
  }

  /// Returns the status bits that it earns. A value out of range is ignored.
  int set(const std::string& header, std::string_view value) {
    const auto choose = [&](std::string_view names, int first_code, int highest_number = 0) {
      const std::vector<std::string_view> choices = split(names, ' ');
      const auto choice = std::ranges::find(choices, value);
      const double number = parse_number(value).value_or(0);
      if (choice == choices.end() && (number < 1 || number > highest_number)) return execution_error;
      codes_[header] = choice == choices.end() ? static_cast<int>(number)
                                               : first_code + static_cast<int>(choice - choices.begin());
      return 0;
    };
    if (header == ":meter:func:1" || header == ":meter:func:2") return choose("l c r z y x g b q d angle", 0);
    if (header == ":meter:equ-cct") return choose("ser par", 0);
    if (header == ":meter:speed") return choose("max fast med slow", -4, 256);
    if (header == ":meter:range") return choose("auto", 0, 7);
    if (header == ":meter:bias-stat" || header == ":meter:fast-gpib") return choose("off on", 0);
    if (header == ":meter:level" || header == ":meter:lev") return set_level(value);
    if (header != ":meter:freq") return command_error;
    const double scale = value.ends_with('m') ? 1e6 : value.ends_with('k') ? 1e3 : 1;
    const double frequency_hz =
        scale * parse_number(value.substr(0, value.size() - (scale > 1 ? 1 : 0))).value_or(0);
    if (frequency_hz < 20 || frequency_hz > 120e6) return execution_error;
    frequency_hz_ = frequency_hz;
    return 0;
  }

  int set_level(std::string_view value) {
    const int drive = value.ends_with('a') ? 1 : value.ends_with('v') ? 0 : codes_[":meter:drive"];
    const double level = parse_number(value.substr(0, value.find_first_of("av"))).value_or(0);
    if (drive == 1 ? level < 100e-6 || level > 20e-3 : level < 5e-3 || level > 1) return execution_error;
    codes_[":meter:drive"] = drive;
    level_ = level;
    return 0;
  }

  [[nodiscard]] double term(int code, Complex z) const {
    const double omega = angular_frequency(frequency_hz_);
    const Complex y = 1.0 / z;
    const bool is_series = codes_.at(":meter:equ-cct") == 0;
    const double resistance = is_series ? z.real() : 1 / y.real();
    const double reactance = is_series ? z.imag() : -1 / y.imag();
    return std::array{reactance / omega,
                      -1 / (omega * reactance),
                      resistance,
                      std::abs(z),
                      std::abs(y),
                      reactance,
                      y.real(),
                      y.imag(),
                      z.imag() / z.real(),
                      z.real() / z.imag(),
                      std::arg(z) / degree}
        .at(code);
  }

  std::string reading() {
    ++readings_;
    const std::optional<Complex> z = probe_(frequency_hz_);
    if (!z) return "#0.000000e+000, #0.000000e+000";
    const double second = faults_.strikes(Fault::overload, readings_) ? 9.9e37
                          : faults_.strikes(Fault::negative_overload, readings_)
                              ? -9.9e37
                              : term(codes_[":meter:func:2"], *z);
    const bool is_invalid = faults_.strikes(Fault::invalid, readings_);
    return fmt::format("{}, {}{}", wayne_kerr_real(term(codes_[":meter:func:1"], *z)), is_invalid ? "#" : "",
                       wayne_kerr_real(is_invalid ? 1 : second));
  }

  VirtualProbe probe_;
  Acknowledgement acknowledgement_;
  /// As someone else left them: a parallel capacitance and its loss.
  std::map<std::string, int> codes_{{":meter:func:1", 1}, {":meter:func:2", 9}, {":meter:equ-cct", 1},
                                    {":meter:speed", -1}, {":meter:drive", 0},  {":meter:range", 3}};
  double frequency_hz_ = 1e3;
  double level_ = 1;
  int status_ = 128;
  std::size_t readings_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_6500b(VirtualProbe probe, Acknowledgement acknowledgement,
                                                  const FaultPlan& faults) {
  return std::make_unique<Virtual6500b>(std::move(probe), acknowledgement, faults);
}

}  // namespace foucault
