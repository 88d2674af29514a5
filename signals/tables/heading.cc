#include "foucault/signals/tables/heading.h"

#include <utf8.h>

#include <map>
#include <regex>
#include <utility>

#include "foucault/signals/tables/text.h"
#include "foucault/support/numbers.h"

namespace foucault {
namespace {

std::string spelt_in_ascii(std::string_view typed) {
  // Each symbol has look-alikes, and others again once a spreadsheet has changed the letter case.
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"\u0394", "delta "}, {"\u2206", "delta "}, {"\u03b4", "delta "},
      {"\u03a9", "Ohm"},    {"\u2126", "Ohm"},    {"\u03c9", "ohm"},
      {"\u00b5", "u"},      {"\u03bc", "u"},      {"\u039c", "u"},
      {"\u00b0", "deg"},    {"\u00ba", "deg"},    {"\u03b8", "theta"},
      {"\u0398", "theta"},  {"\u03c6", "phi"},    {"\u03a6", "phi"},
      {"\u03d1", "theta"},  {"\u03d5", "phi"},    {"\uff08", "("},
      {"\uff09", ")"},      {"\u00a0", " "},      {"\u2212", "-"},
      {"\u2032", "'"},      {"\u2019", "'"},      {"\u2033", "''"},
      {"\"", "''"},         {"[", "("},           {"]", ")"}};
  std::string text = utf8::replace_invalid(typed);
  for (const auto& [symbol, spelling] : spellings) text = replaced(std::move(text), symbol, spelling);
  return text;
}

/// Keeps a minus that leads a word, and the bars and primes that tell |Z| and Z'' from Z.
std::string snake_case(std::string_view text) {
  text = trimmed(text);
  std::string key;
  const std::string lower = lower_case(text);
  for (std::size_t i = 0; i < lower.size(); ++i) {
    const char letter = lower[i];
    const bool starts_word = key.empty() || (contains(" \t:.", lower.substr(i - 1, 1)) &&
                                             lower[i + 1] >= 'a' && lower[i + 1] <= 'z');
    const bool parts_words = contains(" \t_()/,:#%", {&letter, 1}) || (letter == '-' && !starts_word);
    if (!parts_words)
      key += letter;
    else if (!key.empty() && key.back() != '_' && key != "-")
      key += '_';
  }
  if (key.ends_with('_')) key.pop_back();
  return key;
}

double stated_frequency_hz(const std::string& number, const std::string& unit) {
  static const std::regex thousands("[1-9][0-9]{0,2}[.,][0-9]{3}");
  const double scale = parse_unit(unit).value_or(Unit{.scale = not_a_number}).scale;
  if (std::regex_match(number, thousands) && (scale == 1 || contains(number, ","))) return not_a_number;
  // By way of the text, 1.1 kHz is the 1100 Hz of another file and not 1100.0000000000002.
  return to_digits(scale * number_or_nan(replaced(number, ",", "."), '.'), 15);
}

/// Takes "100kHz", "@ 100 kHz", "(f = 100 kHz)" and the like out of the text.
std::optional<double> take_frequency(std::string& text) {
  constexpr std::size_t longest_searched = 200;
  if (text.size() > longest_searched || !contains(lower_case(text), "hz") ||
      text.find_first_of("0123456789") == std::string::npos)
    return std::nullopt;
  static const std::regex stated(
      R"([ _,;]*(@|\bat\b|_at_|\bf *=)? *([0-9]([0-9.,' ]*[0-9])?(e[+]?[0-9]+)?)[ _]*([kmg]?hz)[_-]?)",
      std::regex::icase);
  std::smatch found;
  if (!std::regex_search(text, found, stated)) return std::nullopt;
  const double frequency_hz = stated_frequency_hz(found[2], found[5]);
  text = replaced(found.prefix().str() + ' ' + found.suffix().str(), "( )", " ");
  return frequency_hz;
}

}  // namespace

Heading parse_heading(std::string_view text) {
  std::string ascii = spelt_in_ascii(text);
  Heading heading{.text = utf8::replace_invalid(text), .key = snake_case(ascii)};
  heading.frequency_hz = take_frequency(ascii);
  heading.name = snake_case(ascii);
  const std::string_view whole = trimmed(ascii);
  const auto take_unit = [&](std::size_t start, std::size_t end) {
    heading.unit = trimmed(whole.substr(start + 1, end - start - 1));
    heading.name = snake_case(std::string(whole.substr(0, start)) + '_' +
                              std::string(whole.substr(std::min(end + 1, whole.size()))));
    if (heading.name.ends_with("_in")) heading.name.resize(heading.name.size() - 3);
  };
  const std::size_t last_word = whole.find_last_of(" _/,");
  const std::size_t open = whole.rfind('(');
  const std::size_t close = whole.find(')', open);
  const bool names_a_part = heading.name.ends_with("re_z") || heading.name.ends_with("im_z");  // Re(Z)
  const bool ends_in_subscript =
      whole.ends_with("_S") || whole.ends_with(" S") || whole.ends_with("_F") || whole.ends_with(" F");
  if (last_word != std::string_view::npos && !ends_in_subscript && parse_unit(whole.substr(last_word + 1)))
    take_unit(last_word, whole.size());
  else if (close != std::string_view::npos && !names_a_part)
    take_unit(open, close);
  return heading;
}

std::optional<Unit> parse_unit(std::string_view text) {
  using enum Unit::Dimension;
  static const std::map<std::string, Unit, std::less<>> units{
      {"hz", {frequency, 1}},       {"hertz", {frequency, 1}},     {"khz", {frequency, 1e3}},
      {"mhz", {frequency, 1e6}},    {"ghz", {frequency, 1e9}},     {"mm", {length, 1}},
      {"um", {length, 1e-3}},       {"cm", {length, 10}},          {"m", {length, 1e3}},
      {"in", {length, 25.4}},       {"inch", {length, 25.4}},      {"inches", {length, 25.4}},
      {"mil", {length, 0.0254}},    {"ohm", {resistance, 1}},      {"o", {resistance, 1}},
      {"uohm", {resistance, 1e-6}}, {"mohm", {resistance, 1e-3}},  {"milliohm", {resistance, 1e-3}},
      {"kohm", {resistance, 1e3}},  {"megohm", {resistance, 1e6}}, {"h", {inductance, 1}},
      {"henry", {inductance, 1}},   {"mh", {inductance, 1e-3}},    {"uh", {inductance, 1e-6}},
      {"nh", {inductance, 1e-9}},   {"deg", {angle, degree}},      {"degree", {angle, degree}},
      {"rad", {angle, 1}},          {"radian", {angle, 1}},        {"mrad", {angle, 1e-3}},
      {"v", {voltage, 1}},          {"volt", {voltage, 1}},        {"mv", {voltage, 1e-3}},
      {"uv", {voltage, 1e-6}},      {"t", {flux_density, 1}},      {"mt", {flux_density, 1e-3}},
      {"ut", {flux_density, 1e-6}}, {"nt", {flux_density, 1e-9}},  {"nv", {voltage, 1e-9}},
      {"farad", {capacitance, 1}},  {"uf", {capacitance, 1e-6}},   {"nf", {capacitance, 1e-9}},
      {"pf", {capacitance, 1e-12}}, {"siemen", {conductance, 1}}};
  std::string typed = spelt_in_ascii(trimmed(text));
  // Instruments write ° and µ as single bytes that are not UTF-8. One is a unit, and the other a prefix.
  typed = replaced(typed, "\ufffd", typed == "\ufffd" ? "deg" : "u");
  if (typed.size() > 3 && (typed.back() == 's' || typed.back() == 'S') && lower_case(typed) != "inches")
    typed.pop_back();
  if (typed == "mHz") return Unit{frequency, 1e-3};
  if (typed == "F") return Unit{capacitance, 1};
  if (typed == "S") return Unit{conductance, 1};
  if (typed == "mS") return Unit{conductance, 1e-3};
  if (typed == "uS") return Unit{conductance, 1e-6};
  if (typed == "MOhm") return Unit{resistance, 1e6};
  if (typed == "MOHM" || typed == "Mohm") return std::nullopt;  // milli in a changed letter case, or mega
  const auto found = units.find(lower_case(typed));
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

bool is_length(const Heading& heading) {
  const auto unit = parse_unit(heading.unit);
  return unit && unit->dimension == Unit::Dimension::length;
}

}  // namespace foucault
