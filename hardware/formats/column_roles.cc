#include "foucault/hardware/formats/column_roles.h"

#include <map>
#include <string_view>

#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

using Kind = ColumnRole::Kind;

std::optional<Kind> kind_named(std::string_view name) {
  static const auto kinds = [] {
    const std::pair<Kind, std::string_view> spellings[] = {
        {Kind::frequency, "f freq freq. frequency frequenz"},
        {Kind::x,
         "position pos pos. x_position position_x x_pos pos_x distance scan_position probe_position "
         "displacement"},
        {Kind::z, "z_position position_z z_pos pos_z"},
        {Kind::real,
         "r rs resistance series_resistance re real re_z z_re z_real zre zreal real_z z' impedance_real "
         "real_part"},
        {Kind::imaginary,
         "xs xl reactance im imag imaginary im_z z_im z_imag zim zimag imag_z z'' impedance_imaginary "
         "imaginary_part"},
        {Kind::magnitude,
         "|z| impedance magnitude mag modulus amplitude zmod zmag z_mag mag_z abs_z z_abs z_magnitude "
         "impedance_magnitude impedance_|z|"},
        {Kind::phase,
         "phase angle theta phi theta_z thetaz phase_z z_phase zphz phase_angle arg_z impedance_phase"},
        {Kind::inductance, "l ls inductance series_inductance"},
        {Kind::quality, "q q_factor quality_factor"},
        {Kind::parallel_inductance, "lp parallel_inductance"},
        {Kind::parallel_resistance, "rp parallel_resistance"},
        {Kind::case_name, "case specimen"},
        {Kind::channel, "channel"},
        {Kind::repeat, "repeat repetition sweep sweep_number run"},
        {Kind::x_or_reactance, "x"},
        {Kind::z_or_magnitude, "z"}};
    std::map<std::string_view, Kind> by_name;
    for (const auto& [kind, names] : spellings)
      for (const std::string_view spelling : split(names, ' ')) by_name.emplace(spelling, kind);
    return by_name;
  }();
  if (const auto found = kinds.find(name); found != kinds.end()) return found->second;
  // A word with its symbol, as in "Resistance R".
  const std::size_t last_word = name.rfind('_');
  const auto word = kinds.find(name.substr(0, last_word));
  const auto symbol = kinds.find(name.substr(last_word + 1));
  if (word == kinds.end() || symbol == kinds.end()) return std::nullopt;
  const bool agree = word->second == symbol->second ||
                     (word->second == Kind::imaginary && symbol->first == "x") ||
                     (word->second == Kind::magnitude && symbol->first == "z");
  return agree ? std::optional(word->second) : std::nullopt;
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

}  // namespace

bool ColumnRole::has_fitting_unit() const {
  using enum Unit::Dimension;
  if (!unit) return false;
  switch (kind) {
    case Kind::frequency:
      return unit->dimension == frequency;
    case Kind::x:
    case Kind::z:
      return unit->dimension == length;
    case Kind::phase:
      return unit->dimension == angle;
    case Kind::inductance:
    case Kind::parallel_inductance:
      return unit->dimension == inductance;
    case Kind::parallel_resistance:
      return unit->dimension == resistance;
    case Kind::real:
    case Kind::imaginary:
    case Kind::magnitude:
      return unit->dimension == resistance || unit->dimension == voltage || unit->dimension == flux_density;
    default:
      return false;
  }
}

std::optional<ColumnRole> role_of(const Heading& heading) {
  ColumnRole role{};
  role.unit = parse_unit(heading.unit);
  std::string_view name = heading.name;
  drop_suffix(name, "_data");  // the E4990A's live trace, as against "-mem"
  if (!role.unit && (drop_suffix(name, "_degrees") || drop_suffix(name, "_deg")))
    role.unit = parse_unit("deg");
  role.is_negated = drop_prefix(name, "-") || drop_prefix(name, "minus_");
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos && !kind_named(name)) {
    role.source.coil = name.substr(0, dot);
    name.remove_prefix(dot + 1);
  }
  drop_prefix(name, "coil_");
  role.is_change = drop_prefix(name, "delta_") || drop_prefix(name, "change_in_") ||
                   drop_prefix(name, "change_of_") || drop_suffix(name, "_change");
  auto kind = kind_named(name);
  if (!kind && !role.is_change &&
      (drop_prefix(name, "delta") || drop_prefix(name, "d_") ||
       (name.size() == 2 && drop_prefix(name, "d")))) {
    role.is_change = true;
    kind = kind_named(name);
  }
  if (!kind) return std::nullopt;
  role.kind = *kind;
  const bool is_length = role.unit && role.unit->dimension == Unit::Dimension::length;
  if (role.unit && kind == Kind::x_or_reactance) role.kind = is_length ? Kind::x : Kind::imaginary;
  if (role.unit && kind == Kind::z_or_magnitude) role.kind = is_length ? Kind::z : Kind::magnitude;
  // Such as "dx (mm)", a step, or "r (mm)", a radius.
  const bool is_open = role.kind >= Kind::x_or_reactance;
  if (!role.is_value() && !is_open && (role.is_change || !role.source.coil.empty())) return std::nullopt;
  if (role.is_value() && role.unit && !role.has_fitting_unit()) return std::nullopt;
  if (role.is_value() || is_open) role.source.frequency_hz = heading.frequency_hz.value_or(0);
  return role;
}

}  // namespace foucault
