#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "foucault/hardware/simulators/device.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

/// The short forms of its commands, with the functions R-X and, as after a reset, Cp-D.
class VirtualE4980a : public VirtualDevice {
 public:
  VirtualE4980a(VirtualProbe probe, const FaultPlan& faults)
      : VirtualDevice(faults), probe_(std::move(probe)) {
    for (auto& [header, is_on] : settings_.switches) is_on = true;  // as its operator left it
  }

 private:
  struct Settings {
    std::map<std::string, std::string> words{{":form", "asc"},      {":form:asc:long", "off"},
                                             {":func:imp", "cpd"},  {":aper", "med,1"},
                                             {":trig:sour", "int"}, {":init:cont", "off"}};
    std::map<std::string, double> numbers{{":freq", 1e3}, {":volt:lev", 1}};
    // No source says whether a reset switches these off, so here it does.
    std::map<std::string, bool> switches{{":corr:open:stat", false}, {":corr:shor:stat", false}};
  };

  void run_line(const std::string& line) override {
    for (const std::string_view command : split(line, ';')) {
      const std::string header(command.substr(0, command.find(' ')));
      if (header.ends_with('?'))
        answer(header.substr(0, header.size() - 1));
      else if (!header.empty())
        set(header, std::string(trimmed(command.substr(header.size()))));
    }
  }

  void answer(const std::string& header) {
    if (header == "*idn") return say("Keysight Technologies,E4980A,VIRTUAL,A.00.00\n");
    if (header == ":fetc") return say_reading(last_reading_ + '\n', readings_);
    if (header == ":syst:err") {
      say(errors_.empty() ? "+0,\"No error\"\n" : errors_.front() + '\n');
      if (!errors_.empty()) errors_.pop_front();
    } else if (settings_.numbers.contains(header)) {
      say(fmt::format("{:+.5E}\n", settings_.numbers[header]));
    } else if (settings_.switches.contains(header)) {
      say(settings_.switches[header] ? "1\n" : "0\n");
    } else if (settings_.words.contains(header)) {
      std::string word = settings_.words[header];
      std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::toupper(letter); });
      say(word + '\n');
    } else {
      complain("-113,\"Undefined header\"");  // and no reply
    }
  }

  void set(const std::string& header, const std::string& value) {
    static const std::map<std::string, std::pair<double, double>> ranges{
        {":freq", {20, 2e6}}, {":volt:lev", {0, 2}}, {":curr:lev", {0, 0.02}}};
    if (header == "*cls") return errors_.clear();
    if (header == ":trig:imm" || header == ":trig") return trigger();
    if (header == "*rst") {
      settings_ = {};
    } else if (settings_.switches.contains(header)) {
      settings_.switches[header] = value == "on" || value == "1";
    } else if (const auto range = ranges.find(header); range != ranges.end()) {
      const double number = parse_number(value).value_or(-1);
      if (number < range->second.first || number > range->second.second)
        return complain("-222,\"Data out of range\"");
      if (header != ":freq") settings_.numbers.erase(header == ":volt:lev" ? ":curr:lev" : ":volt:lev");
      settings_.numbers[header] = number;
    } else if (settings_.words.contains(header) &&
               (header != ":func:imp" || value == "rx" || value == "cpd")) {
      settings_.words[header] = value;
    } else {
      complain("-113,\"Undefined header\"");
    }
  }

  void trigger() {
    if (settings_.words[":init:cont"] != "on") return complain("-211,\"Trigger ignored\"");
    ++readings_;
    const double frequency_hz = settings_.numbers[":freq"];
    const std::optional<Complex> z = probe_(frequency_hz);
    Complex terms = z.value_or(1);
    if (const Complex y = 1.0 / terms; settings_.words[":func:imp"] == "cpd")
      terms = {y.imag() / angular_frequency(frequency_hz), y.real() / y.imag()};
    int status = z ? 0 : -1;
    if (faults_.strikes(Fault::overload, readings_)) status = 1;
    if (status != 0) terms = {9.9e37, 9.9e37};
    if (faults_.strikes(Fault::negative_overload, readings_)) terms.imag(-9.9e37);
    if (faults_.strikes(Fault::invalid, readings_)) {  // an overloaded source gives numbers that look normal
      status = 3;
      terms *= 1.1;
    }
    const int decimals = settings_.words[":form:asc:long"] == "on" ? 9 : 5;
    last_reading_ = fmt::format("{0:+.{3}E},{1:+.{3}E},{2:+}", terms.real(), terms.imag(), status, decimals);
  }

  void complain(const char* error) {
    if (constexpr std::size_t queue_length = 10; errors_.size() < queue_length) errors_.emplace_back(error);
  }

  VirtualProbe probe_;
  Settings settings_;
  std::deque<std::string> errors_;
  std::string last_reading_ = "+9.90000E+37,+9.90000E+37,-1";
  std::size_t readings_ = 0;
};

}  // namespace

std::unique_ptr<VirtualDevice> make_virtual_e4980a(VirtualProbe probe, const FaultPlan& faults) {
  return std::make_unique<VirtualE4980a>(std::move(probe), faults);
}

}  // namespace foucault
