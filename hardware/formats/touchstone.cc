#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "foucault/hardware/formats/formats.h"

namespace foucault {
namespace {

/// The option line, with the standard's defaults.
struct TouchstoneOptions {
  double hertz_per_unit = 1e9;
  std::string parameter = "s";
  std::string notation = "ma";
  std::optional<double> reference_ohm;
};

std::string touchstone_content(std::string_view line) {
  return lower_case(trimmed(line.substr(0, line.find('!'))));
}

/// Nothing if the line is some other comment that starts with #.
std::optional<TouchstoneOptions> parse_option_line(std::string_view line) {
  if (!line.starts_with('#')) return std::nullopt;
  TouchstoneOptions options;
  const std::vector<std::string_view> words = split(line.substr(1), ' ');
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto unit = parse_unit(words[i]);
    if (unit && unit->dimension == Unit::Dimension::frequency)
      options.hertz_per_unit = unit->scale;
    else if (words[i].size() == 1 && contains("syzhg", words[i]))
      options.parameter = words[i];
    else if (words[i] == "ri" || words[i] == "ma" || words[i] == "db")
      options.notation = words[i];
    else if (words[i] == "r" && i + 1 < words.size() && parse_number(words[i + 1]))
      options.reference_ohm = parse_number(words[++i]);
    else if (words[i] != "r" || i + 1 < words.size())  // scikit-rf leaves a bare R where comments state it
      return std::nullopt;
  }
  return options;
}

/// The number of ports that an extension such as .s2p states.
std::optional<double> ports_by_name(std::string_view file) {
  const std::string extension = lower_case(file.substr(file.rfind('.') + 1));
  if (extension.size() < 3 || !extension.starts_with('s') || !extension.ends_with('p')) return std::nullopt;
  return parse_number(std::string_view(extension).substr(1, extension.size() - 2));
}

class TouchstoneReader {
 public:
  TouchstoneReader(Lines lines, ReadingCollector& collector)
      : lines_(std::move(lines)), collector_(collector), numbers_(collector.options().decimal_mark) {}

  void read() {
    while (const auto raw = lines_.next()) {
      const std::string line = touchstone_content(*raw);
      if (line == "[end]") break;
      read_content(line);
      if (const std::size_t mark = raw->find('!'); mark != std::string_view::npos)
        read_comment(lower_case(trimmed(raw->substr(mark + 1))));
    }
    add_point();
    numbers_.check(lines_.file(), ' ');
    if (announced_points_ && *announced_points_ != points_)
      lines_.fail(fmt::format("the file announces {} frequencies and has {}", *announced_points_, points_));
  }

 private:
  /// A row, which a comment on its port's impedance may yet follow.
  struct Point {
    double frequency_hz;
    Complex value;
    TextPlace at;
    std::optional<Complex> port_impedance;
  };

  void read_content(std::string_view line) {
    if (line.starts_with("[end information]")) is_in_information_ = false;
    if (line.empty() || is_in_information_) return;
    if (line.starts_with('['))
      read_keyword(line);
    else if (line.starts_with('#'))
      read_options(line);
    else if (std::exchange(awaits_reference_, false))
      reference_ohm_ = number(line);
    else
      read_point(line);
  }

  /// Field solvers and scikit-rf state in comments what each row's S is measured against.
  void read_comment(std::string_view comment) {
    is_unnormalised_ |= contains(comment, "data is not renormalized");
    has_power_waves_ |= contains(comment, "uses the power definition");
    constexpr std::string_view mark = "port impedance";
    if (!comment.starts_with(mark)) return;
    std::vector<double> parts;
    for (const std::string_view word :
         split(comment.substr(std::min(comment.find_first_of("+-.0123456789"), comment.size())), ' '))
      if (const double part = NumberReader().read(word, 0); !std::isnan(part)) parts.push_back(part);
    if (parts.empty()) return;
    if (!point_ && parts.size() <= 2 && !heading_impedance_) {
      heading_impedance_.emplace(Complex(parts[0], parts.size() == 2 ? parts[1] : 0));
      return;
    }
    if (!point_ || point_->port_impedance || parts.size() != 2)
      lines_.fail("a port's impedance must follow each row once, as its real and imaginary parts");
    point_->port_impedance = Complex(parts[0], parts[1]);
  }

  double number(std::string_view word) {
    const auto value = unless_nan(numbers_.read(word, lines_.number()));
    if (!value) lines_.fail(fmt::format("{} is not a number", excerpt(word)));
    return *value;
  }

  void require_one_port(double ports) const {
    if (ports != 1)
      lines_.fail(
          fmt::format("this is a {}-port file, whose impedance depends on how the part was connected; "
                      "measure and save it as a one-port (.s1p)",
                      ports == 2 ? "two" : fmt::to_string(ports)));
  }

  void read_options(std::string_view line) {
    if (options_) return;  // the standard ignores later option lines
    options_ = parse_option_line(line);
    if (!options_ || !contains("syz", options_->parameter))
      lines_.fail("the option line must read like '# Hz S RI R 50', with S, Y or Z");
  }

  void read_keyword(std::string_view line) {
    const std::string_view keyword = line.substr(0, line.find(']') + 1);
    const std::string_view value = trimmed(line.substr(keyword.size()));
    if (keyword == "[version]") is_version_2_ = true;
    if (keyword == "[version]" && !value.starts_with('2'))
      lines_.fail(fmt::format("Touchstone {} is unknown; versions 1 and 2 are read", excerpt(value)));
    if (keyword == "[number of ports]") require_one_port(number(value));
    if (keyword == "[number of frequencies]") announced_points_ = number(value);
    if (keyword == "[begin information]") is_in_information_ = true;
    if (keyword == "[reference]") awaits_reference_ = value.empty();
    if (keyword == "[reference]" && !value.empty()) reference_ohm_ = number(value);
  }

  void read_point(std::string_view line) {
    add_point();
    if (!options_) lines_.fail("numbers come before the option line, such as '# Hz S RI R 50'");
    const std::vector<std::string_view> words = split(line, ' ');
    if (points_ == 0) require_one_port(words.size() == 9 ? 2 : ports_by_name(lines_.file()).value_or(1));
    if (words.size() != 3)
      lines_.fail(fmt::format("the row has {} numbers, and a one-port's has 3", words.size()));
    const double first = number(words[1]);
    const double second = number(words[2]);
    const double magnitude = options_->notation == "db" ? std::pow(10, first / 20) : first;
    const Complex value =
        options_->notation == "ri" ? Complex(first, second) : magnitude * std::polar(1.0, second * degree);
    point_ = {to_digits(number(words[0]) * options_->hertz_per_unit, 15), value, lines_.place()};
    ++points_;
  }

  void add_point() {
    if (!point_ || !options_) return;
    if (points_ == 1) has_port_impedances_ = point_->port_impedance.has_value();
    if (point_->port_impedance.has_value() != has_port_impedances_ ||
        (is_unnormalised_ && !has_port_impedances_ && !heading_impedance_))
      point_->at.fail("this row or another lacks its '! Port Impedance' line; the file may be cut short");
    collector_.add_impedance(point_->frequency_hz, impedance(*point_, *options_), point_->at);
  }

  /// What the row is measured against.
  [[nodiscard]] Complex reference(const Point& point, const TouchstoneOptions& options) const {
    const std::optional<double> stated = reference_ohm_ ? reference_ohm_ : options.reference_ohm;
    const double standard = stated.value_or(50);
    const Complex port = point.port_impedance.value_or(heading_impedance_.value_or(standard));
    if (!(standard > 0) || port == 0.0) point.at.fail("the reference resistance must be above 0");
    constexpr double same_share = 1e-6;
    if (std::abs(port - standard) <= same_share * standard) return standard;
    // Some exports list the ports' own impedances beside data that were renormalised.
    if (options.parameter != "s" || (stated && !is_unnormalised_))
      point.at.fail(
          fmt::format("the reference is {} ohm, but '! Port Impedance' says {:g}{:+g}j; delete the one that "
                      "does not hold, or export the "
                      "file renormalised",
                      standard, port.real(), port.imag()));
    return port;
  }

  /// Version 1 stores Z and Y over the reference, and version 2 as they are.
  [[nodiscard]] Complex impedance(const Point& point, const TouchstoneOptions& options) const {
    const Complex port = reference(point, options);
    const Complex value = point.value;
    if (options.parameter == "s")
      return ((has_power_waves_ ? std::conj(port) : port) + port * value) / (1.0 - value);
    return (is_version_2_ ? 1 : port.real()) * (options.parameter == "z" ? value : 1.0 / value);
  }

  Lines lines_;
  ReadingCollector& collector_;
  NumberReader numbers_;
  std::optional<TouchstoneOptions> options_;
  std::optional<double> reference_ohm_;
  std::optional<double> announced_points_;
  std::optional<Complex> heading_impedance_;  ///< From a comment above all rows.
  std::optional<Point> point_;
  double points_ = 0;
  bool has_port_impedances_ = false;
  bool is_unnormalised_ = false;
  bool has_power_waves_ = false;
  bool is_version_2_ = false;
  bool is_in_information_ = false;
  bool awaits_reference_ = false;
};

bool is_touchstone(const Lines& start) {
  if (ports_by_name(start.file())) return true;
  for (Lines lines = start; const auto line = lines.next();)
    if (const std::string content = touchstone_content(*line); !content.empty())
      return content.starts_with("[version]") ||
             (split(content, ' ').size() > 3 && parse_option_line(content));
  return false;
}

}  // namespace

ImportFormat touchstone_format() {
  return {"Touchstone", is_touchstone, [](Lines lines, ReadingCollector& collector) {
            TouchstoneReader(std::move(lines), collector).read();
          }};
}

}  // namespace foucault
