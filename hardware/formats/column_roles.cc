#include "foucault/hardware/formats/column_roles.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

using Kind = ColumnRole::Kind;

struct Spelling {
  Kind kind;
  Meanings meanings;
  std::string_view names;
  bool needs_unit = false;  ///< A letter that means too many things without one.
};

const std::multimap<std::string_view, Spelling>& spellings() {
  static const auto by_name = [] {
    using enum Measure;
    const Kind value = Kind::value;
    const Spelling all[] = {
        {Kind::frequency, {}, "f freq freq. frequency frequenz fsensor"},
        {Kind::x,
         {},
         "position pos pos. x_position position_x x_pos pos_x distance scan_position probe_position "
         "displacement"},
        {Kind::z, {}, "z_position position_z z_pos pos_z"},
        {Kind::case_name, {}, "case specimen"},
        {Kind::channel, {}, "channel"},
        {Kind::repeat, {}, "repeat repetition sweep sweep_number run"},
        {Kind::x_or_reactance, {imaginary, parallel_reactance, real}, "x"},
        {Kind::z_or_magnitude, {magnitude}, "z"},
        {value, {real, parallel_resistance, magnitude}, "r"},
        {value, {real, parallel_resistance}, "resistance"},
        {value,
         {real},
         "rs r_s esr series_resistance series_r re real re_z z_re z_real zre zreal real_z realz z' real_part "
         "in_phase inphase"},
        {value, {imaginary, parallel_reactance}, "reactance"},
        {value,
         {imaginary},
         "xs x_s xl series_reactance series_x im imag imaginary im_z z_im z_imag zim zimg zimag imag_z imagz "
         "z'' imaginary_part quadrature out_of_phase"},
        {value, {.usual = imaginary, .shows_lock_in = true}, "y"},
        {value,
         {magnitude},
         "|z| |v| impedance magnitude mag modulus zmod zmag z_mag mag_z abs_z absz z_abs z_magnitude"},
        {value, {.usual = magnitude, .is_vague = true}, "amplitude"},
        {value,
         {phase},
         "phase theta th phi theta_z thetaz phase_z phasez z_phase zphz phase_angle arg_z phase_of_z"},
        {value, {.usual = phase, .is_vague = true}, "angle"},
        {value, {inductance, parallel_inductance}, "l inductance"},
        {value, {inductance}, "ls l_s series_inductance series_l"},
        {value, {quality}, "q q_factor quality_factor"},
        {value, {dissipation}, "dissipation dissipation_factor tan_delta"},
        {value, {.usual = dissipation, .is_vague = true}, "d"},
        {value, {parallel_resistance}, "rp r_p parallel_resistance parallel_r"},
        {value, {parallel_reactance}, "xp x_p parallel_reactance parallel_x"},
        {value, {parallel_inductance}, "lp l_p parallel_inductance parallel_l"},
        // A table may also list a tank's capacitor or a cable's capacitance so.
        {value, {.usual = capacitance, .is_vague = true}, "cs c_s series_capacitance", true},
        {value, {.usual = parallel_capacitance, .is_vague = true}, "cp c_p parallel_capacitance", true},
        {value, {conductance}, "g gp conductance", true},
        {value, {susceptance}, "b bp susceptance", true},
        {value, {admittance}, "y |y| admittance", true},
        {value, {.usual = real, .is_vague = true}, "i", true},
        {value, {.usual = imaginary, .is_vague = true}, "q", true}};
    std::multimap<std::string_view, Spelling> map;
    for (const Spelling& spelling : all)
      for (const std::string_view name : split(spelling.names, ' ')) map.emplace(name, spelling);
    return map;
  }();
  return by_name;
}

/// The first meaning of the name that suits the unit.
std::optional<ColumnRole> role_spelt(std::string_view name, const std::optional<Unit>& unit) {
  for (auto [found, end] = spellings().equal_range(name); found != end; ++found) {
    const Spelling& spelling = found->second;
    ColumnRole role{.kind = spelling.kind, .meanings = spelling.meanings, .unit = unit};
    if (unit && role.is_open())
      role.kind = unit->dimension != Unit::Dimension::length ? Kind::value
                  : role.kind == Kind::x_or_reactance        ? Kind::x
                                                             : Kind::z;
    // Such as "r (mm)", a radius.
    if (unit ? !role.is_value() || role.has_fitting_unit() : !spelling.needs_unit) return role;
  }
  return std::nullopt;
}

/// Also a word with its symbol, as in "Resistance Rs", where the symbol says more.
std::optional<ColumnRole> role_named(std::string_view name, const std::optional<Unit>& unit) {
  if (auto role = role_spelt(name, unit)) return role;
  const std::size_t last_word = name.rfind('_');
  auto word = role_spelt(name.substr(0, last_word), unit);
  const auto symbol = role_spelt(name.substr(last_word + 1), unit);
  if (!word || !symbol) return std::nullopt;
  if (!word->is_value()) return word->kind == symbol->kind ? word : std::nullopt;
  if (!symbol->is_value() && !symbol->is_open()) return std::nullopt;
  Meanings& meanings = word->meanings;
  const Meanings& also = symbol->meanings;
  if (also.usual == meanings.usual && also.in_parallel == also.usual) meanings.in_parallel = meanings.usual;
  if (also.usual == meanings.usual || also.on_lock_in == meanings.usual) return word;
  return also.usual == meanings.in_parallel ? symbol : std::nullopt;
}

bool drop_prefix(std::string_view& name, std::string_view prefix) {
  const bool is_there = name.starts_with(prefix);
  if (is_there) name.remove_prefix(prefix.size());
  return is_there;
}

bool drop_suffix(std::string_view& name, std::string_view suffix) {
  const bool is_there = name.ends_with(suffix);
  if (is_there) name.remove_suffix(suffix.size());
  return is_there;
}

/// Words that say nothing of which reading it is: "Trace 2: Impedance: Phase" is the phase.
void drop_idle_words(std::string_view& name) {
  if (drop_prefix(name, "trace"))
    name.remove_prefix(std::min(name.find_first_not_of("_0123456789"), name.size()));
  for (const std::string_view word : {"measured_", "coil_", "impedance_"}) drop_prefix(name, word);
}

std::optional<ColumnRole> role_without_prefix(std::string_view name, const std::optional<Unit>& unit) {
  const auto drop_minus = [&] { return drop_prefix(name, "-") || drop_prefix(name, "minus_"); };
  bool is_negated = drop_minus();
  drop_idle_words(name);
  is_negated = is_negated || drop_minus();
  bool is_change = drop_prefix(name, "delta_") || drop_prefix(name, "change_in_") ||
                   drop_prefix(name, "change_of_") || drop_suffix(name, "_change");
  auto role = role_named(name, unit);
  if (!role && !is_change &&
      (drop_prefix(name, "delta") || drop_prefix(name, "d_") ||
       (name.size() == 2 && drop_prefix(name, "d")))) {
    is_change = true;
    role = role_named(name, unit);
  }
  // Such as "dx (mm)", a step.
  if (!role || (is_change && !role->is_value() && !role->is_open())) return std::nullopt;
  role->is_change = is_change;
  role->is_negated = is_negated;
  return role;
}

/// Whether some word of a prefix makes it another quantity than the reading: its scatter, a setting, a
/// model's.
bool changes_the_meaning(std::string_view prefix) {
  static const auto words = split(
      "std stdev stddev sd deviation sigma var variance err error uncertainty u noise residual tolerance "
      "min max minimum maximum limit range offset ref reference nominal set setpoint target memory mem fit "
      "fitted model sim simulated theory expected dc shunt load sense source drive excitation wire cable "
      "open short air norm normalized normalised rel relative ratio log inverse abs neg negative minus delta "
      "d diff difference change parallel par mutual admittance y gain current reflection s11 s21",
      ' ');
  return std::ranges::any_of(split(prefix, '_'), [](std::string_view word) {
    return word.starts_with('-') || std::ranges::count(words, word) > 0;
  });
}

std::optional<ColumnRole> role_after_prefix(std::string_view name, const std::optional<Unit>& unit) {
  constexpr int most_words = 4;  // more is prose
  std::size_t end = name.find('_');
  for (int words = 1; words <= most_words && end != std::string_view::npos;
       ++words, end = name.find('_', end + 1)) {
    auto role = role_without_prefix(name.substr(end + 1), unit);
    if (!role) continue;
    role->prefix = name.substr(0, end);
    const bool is_coordinate = role->kind < Kind::value;
    if (role->is_value() ? changes_the_meaning(role->prefix) : !is_coordinate || !role->has_fitting_unit())
      return std::nullopt;
    return role;
  }
  return std::nullopt;
}

}  // namespace

bool ColumnRole::has_fitting_unit() const {
  using enum Unit::Dimension;
  if (!unit) return is_ratio();
  if (!is_value())
    return kind < Kind::value && unit->dimension == (kind == Kind::frequency ? frequency : length);
  switch (meanings.usual) {
    case Measure::phasor:
    case Measure::real:
    case Measure::imaginary:
    case Measure::magnitude:
      return unit->dimension == resistance || unit->dimension == voltage || unit->dimension == flux_density;
    case Measure::phase:
      return unit->dimension == angle;
    case Measure::inductance:
    case Measure::parallel_inductance:
      return unit->dimension == inductance;
    case Measure::capacitance:
    case Measure::parallel_capacitance:
      return unit->dimension == capacitance;
    case Measure::parallel_resistance:
    case Measure::parallel_reactance:
      return unit->dimension == resistance;
    case Measure::conductance:
    case Measure::susceptance:
    case Measure::admittance:
      return unit->dimension == conductance;
    default:
      return false;
  }
}

std::optional<ColumnRole> role_of(const Heading& heading) {
  std::optional<Unit> unit = parse_unit(heading.unit);
  const std::string words = replaced(heading.name, "._", "_");  // "Meas. R" names no coil
  std::string_view name = words;
  drop_suffix(name, "_data");  // the E4990A's live trace, as against "-mem"
  if (!unit && (drop_suffix(name, "_degrees") || drop_suffix(name, "_deg"))) unit = parse_unit("deg");
  auto role = role_without_prefix(name, unit);
  if (const std::size_t dot = name.find('.'); !role && dot != std::string_view::npos) {
    role = role_without_prefix(name.substr(dot + 1), unit);
    if (!role || (!role->is_value() && !role->is_open())) return std::nullopt;
    name = name.substr(0, dot);
    role->is_negated = drop_prefix(name, "-") || drop_prefix(name, "minus_") || role->is_negated;
    role->source.coil = name;
  }
  if (!role) role = role_after_prefix(name, unit);
  // Such as "D (%)".
  if (role && role->is_ratio() && heading.unit.find_first_not_of("-1 ") != std::string::npos)
    return std::nullopt;
  if (role && (role->is_value() || role->is_open()))
    role->source.frequency_hz = heading.frequency_hz.value_or(0);
  return role;
}

std::optional<ColumnRole> role_of_complex(const Heading& heading) {
  ColumnRole role = role_of(heading).value_or(
      ColumnRole{.is_change = heading.name.starts_with("delta") || contains(heading.name, "change") ||
                              is_among(heading.name, "dv db"),
                 .source = {.frequency_hz = heading.frequency_hz.value_or(0)},
                 .unit = parse_unit(heading.unit)});
  if (!role.measures(Measure::phasor) && !role.measures(Measure::magnitude) &&
      role.kind != Kind::z_or_magnitude)
    return std::nullopt;
  if (role.measures(Measure::phasor) && !role.is_change && changes_the_meaning(heading.name))
    return std::nullopt;
  // "pickup.V (V)" is a channel's whole name.
  if (const std::size_t dot = heading.name.rfind('.');
      dot != std::string::npos && is_among(heading.name.substr(dot + 1), "v bx by bz"))
    role.source.coil = heading.name;
  role.kind = Kind::value;
  role.meanings = {};
  return role.unit && !role.has_fitting_unit() ? std::nullopt : std::optional(role);
}

bool is_of_the_scan(const std::string& prefix) {
  return std::ranges::all_of(split(prefix, '_'), [](std::string_view word) {
    return is_among(
        word,
        "stage encoder motor scanner axis probe scan actual meas test drive excitation stimulus "
        "signal source osc oscillator ref reference lockin lock in sensor tank resonant resonance");
  });
}

}  // namespace foucault
