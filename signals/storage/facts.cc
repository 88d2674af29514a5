#include "foucault/signals/storage/facts.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "foucault/signals/corrections.h"
#include "foucault/signals/storage/outline_text.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

using Words = std::vector<std::string_view>;

/// An enum or a flag, with one word for each of its values in turn.
template <class Owner, class Choice>
Fact<Owner> choice_fact(std::string_view name, Choice Owner::*member, const Words& words, int column_set) {
  Words allowed = words;
  std::erase(allowed, "");
  return {name,
          [=](const Owner& owner) { return std::string(words.at(static_cast<std::size_t>(owner.*member))); },
          [=](Owner& owner, const FactValue& value) {
            const auto word = std::ranges::find(words, lower_case(std::get<std::string>(value)), lower_case);
            if (word != words.end()) owner.*member = static_cast<Choice>(word - words.begin());
            return word != words.end();
          },
          fmt::format("{} or empty", fmt::join(allowed, ", ")),
          true,
          column_set};
}

Fact<CaseInfo> answer_fact(std::string_view name, std::optional<bool> CaseInfo::*member, int column_set) {
  return {name,
          [=](const CaseInfo& info) {
            return std::string(!(info.*member) ? "" : info.*member == true ? "yes" : "no");
          },
          [=](CaseInfo& info, const FactValue& value) {
            const std::string word = lower_case(std::get<std::string>(value));
            info.*member = word == "yes";
            return word == "yes" || word == "no";
          },
          "yes, no or empty",
          true,
          column_set};
}

Fact<ChannelInfo> channel_name_fact(std::string_view name, std::string ChannelInfo::*member, int column_set) {
  return {name,
          [=](const ChannelInfo& channel) { return channel.*member; },
          [=](ChannelInfo& channel, const FactValue& value) {
            channel.*member = std::get<std::string>(value);
            return true;
          },
          "a channel's name",
          true,
          column_set};
}

Fact<ChannelInfo> frequency_fact(std::string_view name, double ChannelInfo::*member, int column_set) {
  return {name,
          [=](const ChannelInfo& channel) { return channel.*member > 0 ? channel.*member : not_a_number; },
          [=](ChannelInfo& channel, const FactValue& value) {
            return (channel.*member = std::get<double>(value)) >= 0;
          },
          "a frequency or empty",
          false,
          column_set};
}

/// One of the numbers of an optional member, which `part` picks.
template <class Owner, class Value, class Part = std::identity>
Fact<Owner> number_fact(std::string_view name, std::optional<Value> Owner::*member, int column_set,
                        Part part = {}) {
  return {name,
          [=](const Owner& owner) {
            std::optional<Value> copy = owner.*member;
            return copy ? part(*copy) : not_a_number;
          },
          [=](Owner& owner, const FactValue& value) {
            Value whole = (owner.*member).value_or(Value());
            part(whole) = std::get<double>(value);
            owner.*member = whole;
            return true;
          },
          "a number or empty",
          false,
          column_set};
}

// The standard lays a complex number out as its two parts.
double& real_part(Complex& value) { return reinterpret_cast<double*>(&value)[0]; }
double& imaginary_part(Complex& value) { return reinterpret_cast<double*>(&value)[1]; }

auto mix_part(Complex PlaneMap::*factor, double& (*part)(Complex&)) {
  return [=](PlaneMap& map) -> double& { return part(map.*factor); };
}

Fact<CaseInfo> reference_fact() {
  Fact fact = choice_fact("reference", &CaseInfo::reference, {"none", "air", "sound metal", "baseline"}, 0);
  fact.set = [set = fact.set](CaseInfo& info, const FactValue& value) {
    const bool is_allowed = set(info, value);
    if (info.reference == Reference::baseline) info.baseline_ends = usual_baseline_ends;
    return is_allowed;
  };
  return fact;
}

Fact<CaseInfo> baseline_ends_fact(int column_set) {
  return {"baseline_ends",
          [](const CaseInfo& info) {
            const bool is_unusual = info.baseline_ends > 0 && info.baseline_ends != usual_baseline_ends;
            return is_unusual ? info.baseline_ends : not_a_number;
          },
          [](CaseInfo& info, const FactValue& value) {
            info.baseline_ends = std::get<double>(value);
            return info.baseline_ends > 0 && info.baseline_ends <= 0.5;
          },
          "above 0 and at most 0.5",
          false,
          column_set};
}

Fact<CaseInfo> outline_fact() {
  return {"outline_mm",
          [](const CaseInfo& info) { return outlines_text(info.outlines); },
          [](CaseInfo& info, const FactValue& value) {
            info.outlines = outlines_in(std::get<std::string>(value)).value_or(std::vector<OutlineMm>());
            return !info.outlines.empty();
          },
          "a polygon of x and depth, such as POLYGON ((0 1, 2 1, 1 3))",
          true,
          only_in_databases};
}

/// In ASCII, which every spreadsheet keeps.
std::string stored_unit(const ChannelInfo& channel) {
  return channel.extent == ChannelInfo::Extent::unstated ? "" : replaced(channel.unit(), "Ω", "ohm");
}

Fact<ChannelInfo> unit_fact() {
  return {"unit", stored_unit,
          [](ChannelInfo& channel, const FactValue& value) {
            const std::string unit = lower_case(replaced(std::get<std::string>(value), "Ω", "ohm"));
            channel.extent =
                unit.ends_with("/m") ? ChannelInfo::Extent::per_metre : ChannelInfo::Extent::whole;
            return unit == lower_case(stored_unit(channel));
          },
          "that of its quantity: ohm or ohm/m for Z, V or V/m for V, T for B", true};
}

}  // namespace

bool is_stated(const FactValue& value) {
  const auto* word = std::get_if<std::string>(&value);
  return word != nullptr ? !word->empty() : !std::isnan(std::get<double>(value));
}

template <>
const std::vector<Fact<CaseInfo>>& facts_of() {
  static const std::vector<Fact<CaseInfo>> facts{
      choice_fact("origin", &CaseInfo::origin, {"", "simulated", "virtual bench", "measured"}, 0),
      reference_fact(),
      baseline_ends_fact(1),
      choice_fact("group_kind", &CaseInfo::group_kind, {"", "repeats", "partial"}, 2),
      number_fact("stray_capacitance_pf", &CaseInfo::stray_capacitance_pf, 3),
      number_fact("wire_resistance_ohm", &CaseInfo::wire_resistance_ohm, 3),
      answer_fact("analyzer_open", &CaseInfo::analyzer_open, 4),
      answer_fact("analyzer_short", &CaseInfo::analyzer_short, 4),
      number_fact("defect_wall_mm", &CaseInfo::wall_mm, 5),
      answer_fact("disturbed", &CaseInfo::is_disturbed, 6),
      outline_fact()};
  return facts;
}

template <>
const std::vector<Fact<ChannelInfo>>& facts_of() {
  static const std::vector<Fact<ChannelInfo>> facts{
      choice_fact("quantity", &ChannelInfo::quantity, {"", "Z", "V", "Bx", "By", "Bz", "I"}, 0),
      unit_fact(),
      choice_fact("known_part", &ChannelInfo::parts, {"", "real", "imaginary"}, 1),
      frequency_fact("carrier_hz", &ChannelInfo::carrier_hz, 2),
      channel_name_fact("made_from", &ChannelInfo::plus, 3),
      channel_name_fact("subtracted", &ChannelInfo::minus, 3),
      frequency_fact("mixed_with_hz", &ChannelInfo::auxiliary_hz, 4),
      choice_fact("rotated", &ChannelInfo::is_rotated, {"", "yes"}, 5)};
  return facts;
}

template <>
const std::vector<Fact<SeriesInfo>>& facts_of() {
  static const std::vector<Fact<SeriesInfo>> facts{
      number_fact("lift_off_slope_re", &SeriesInfo::lift_off_slope, 1, real_part),
      number_fact("lift_off_slope_im", &SeriesInfo::lift_off_slope, 1, imaginary_part),
      number_fact("drift_ohm", &SeriesInfo::drift_ohm, 2),
      number_fact("notch_gain_re", &SeriesInfo::notch_gain, 3, real_part),
      number_fact("notch_gain_im", &SeriesInfo::notch_gain, 3, imaginary_part),
      number_fact("mix_re", &SeriesInfo::mix, 4, mix_part(&PlaneMap::direct, real_part)),
      number_fact("mix_im", &SeriesInfo::mix, 4, mix_part(&PlaneMap::direct, imaginary_part)),
      number_fact("mix_conj_re", &SeriesInfo::mix, 4, mix_part(&PlaneMap::mirrored, real_part)),
      number_fact("mix_conj_im", &SeriesInfo::mix, 4, mix_part(&PlaneMap::mirrored, imaginary_part)),
      number_fact("rotation_rad", &SeriesInfo::rotation, 5)};
  return facts;
}

bool is_fact_name(std::string_view name) {
  const auto is_among = [&](const auto& facts) {
    return std::ranges::any_of(facts, [&](const auto& fact) { return fact.name == name; });
  };
  return name == "format_version" || name == "time_s" || is_among(facts_of<CaseInfo>()) ||
         is_among(facts_of<ChannelInfo>()) || is_among(facts_of<SeriesInfo>());
}

}  // namespace foucault
