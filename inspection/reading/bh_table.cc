#include "foucault/inspection/reading/bh_table.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "foucault/inspection/reading/curve_file.h"
#include "foucault/inspection/reading/limits.h"
#include "foucault/signals/tables/text.h"

namespace foucault {
namespace {

using BhPairs = std::vector<std::pair<double, double>>;

/// In lower case, without blanks and punctuation but for slashes and points.
std::string plain_name(std::string_view text) {
  std::string name = lower_case(text);
  std::erase_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '/' && letter != '.'; });
  return name;
}

/// As the TEAM workshop's problems 24, and 10 and 13, publish them. Empty for any other name.
BhPairs built_in_steel(const std::string& name) {
  if (name == "en9")
    return {{0, 0},          {4000, 1.413},   {8010, 1.594},   {16010, 1.751},  {24020, 1.839},
            {32030, 1.896},  {40030, 1.936},  {48040, 1.967},  {64050, 2.008},  {80070, 2.042},
            {96080, 2.073},  {112100, 2.101}, {128110, 2.127}, {144120, 2.151}, {176150, 2.197},
            {208180, 2.240}, {240200, 2.281}, {272230, 2.321}, {304260, 2.361}, {336290, 2.400},
            {396340, 2.472}};
  if (name == "team13" || name == "team10")
    return {{0, 0.0},     {16, 0.0025}, {30, 0.005},  {54, 0.0125}, {93, 0.025},  {143, 0.05}, {191, 0.1},
            {210, 0.2},   {222, 0.3},   {233, 0.4},   {247, 0.5},   {258, 0.6},   {272, 0.7},  {289, 0.8},
            {313, 0.9},   {342, 1.0},   {377, 1.1},   {433, 1.2},   {509, 1.3},   {648, 1.4},  {933, 1.5},
            {1228, 1.55}, {1934, 1.6},  {2913, 1.65}, {4993, 1.7},  {7189, 1.75}, {9423, 1.8}};
  return {};
}

struct BhColumn {
  enum class Kind { unknown, strength, flux_density, polarisation };
  Kind kind = Kind::unknown;
  double scale = 1;  ///< To A/m or T.
};

BhColumn bh_column(const Heading& heading, const std::string& path) {
  using enum BhColumn::Kind;
  constexpr double oersted = 1e-4 / mu0;
  static const std::vector<std::pair<std::string_view, BhColumn>> units{
      {"a/m aperm am am1 at/m amp/m amps/m", {strength, 1}},
      {"ka/m kaperm kam kam1", {strength, 1e3}},
      {"a/cm apercm acm acm1", {strength, 100}},
      {"a/mm apermm", {strength, 1e3}},
      {"oe oersted oersteds", {strength, oersted}},
      {"koe", {strength, 1e3 * oersted}},
      {"t tesla teslas wb/m2", {flux_density, 1}},
      {"mt millitesla", {flux_density, 1e-3}},
      {"g gs gauss", {flux_density, 1e-4}},
      {"kg kgs kgauss kilogauss", {flux_density, 0.1}}};
  const std::string text = replaced(replaced(heading.text, "_", " "), "·", " ");
  const std::string name = heading.key.substr(0, heading.key.find('_'));
  BhColumn column{name == "h" ? strength : name == "b" ? flux_density : unknown};
  bool has_unit = false;
  // The longest ending that is a unit, as "A per m" is three words.
  for (std::size_t start = 0; start < text.size() && !has_unit; ++start) {
    if (start > 0 && std::isalnum(static_cast<unsigned char>(text[start - 1])) != 0) continue;
    const std::string ending = plain_name(text.substr(start));
    for (const auto& [spellings, meaning] : units)
      if (!ending.empty() && is_among(ending, spellings)) column = meaning, has_unit = true;
  }
  if (!has_unit && text.find_first_of("([/") != std::string::npos)
    throw KeyError(
        path, "names a table with the column {}; H must be in A/m, kA/m, A/cm or Oe, and B in T, mT, G or kG",
        excerpt(heading.text));
  if (name == "j" || name.starts_with("polari")) column.kind = polarisation;
  return column;
}

BhPairs read_bh_file(const Curve& curve, const std::string& path, const std::filesystem::path& scenario) {
  using enum BhColumn::Kind;
  if (!exists(scenario.parent_path() / curve.name))
    throw KeyError(
        path,
        "is '{}', which is neither a file beside the scenario nor one of the steels 'EN9' and 'TEAM-13'",
        curve.name);
  CurveFile file = read_curve_file(curve, path, scenario, scenario_limit::curve_points, {"h", "b"});
  std::array columns{bh_column(file.headings[0], path), bh_column(file.headings[1], path)};
  if (columns[0].kind != unknown && columns[1].kind != unknown &&
      (columns[0].kind == strength) == (columns[1].kind == strength))
    throw KeyError(path, "names a table of {} and {}; it needs one column of H and one of B",
                   excerpt(file.headings[0].text), excerpt(file.headings[1].text));
  const bool is_swapped =
      columns[1].kind == strength || (columns[0].kind != unknown && columns[0].kind != strength);
  if (is_swapped) std::swap(columns[0], columns[1]);
  for (auto& [h, b] : file.points) {
    if (is_swapped) std::swap(h, b);
    h *= columns[0].scale;
    b = b * columns[1].scale + (columns[1].kind == polarisation ? mu0 * h : 0);
  }
  return file.points;
}

void check_rising(const BhPairs& points, const std::string& path) {
  if (points.size() < 2) throw KeyError(path, "needs a point besides the origin");
  for (std::size_t i = 1; i < points.size(); ++i)
    if (points[i].first <= points[i - 1].first || points[i].second <= points[i - 1].second)
      throw KeyError(path,
                     "goes from [{:g}, {:g}] to [{:g}, {:g}]; H and B must both rise from point to point, "
                     "starting at [0, 0]",
                     points[i - 1].first, points[i - 1].second, points[i].first, points[i].second);
}

void check_bh_units(const BhPairs& points, const std::string& path) {
  // Iron-cobalt's 2.43 T is the highest polarisation known, and the best electrical steel needs 20 A/m
  // for 1.5 T.
  constexpr double highest_polarisation = 2.45;
  constexpr double high_polarisation = 1.45;
  constexpr double least_strength_for_it = 12;
  constexpr double highest_permeability = 2e6;
  constexpr std::string_view advice = "each pair is [H, B], with H in A/m and B in T";
  const double last_ratio = points.back().second / points.back().first;
  // A straight line stands for a linear material, at any field.
  const bool is_straight = std::all_of(points.begin() + 1, points.end(), [&](const auto& point) {
    return std::abs(point.second / point.first / last_ratio - 1) < 0.01;
  });
  for (const auto& [h, b] : std::span(points).subspan(1)) {
    const double polarisation = b - mu0 * h;
    if (b < 0.99 * mu0 * h || b > highest_permeability * mu0 * h)
      throw KeyError(path, "has [{:g}, {:g}], a relative permeability of {:.3g}; {}", h, b, b / (mu0 * h),
                     advice);
    if (!is_straight && polarisation > highest_polarisation)
      throw KeyError(path, "has [{:g}, {:g}], but every material saturates below {} T; {}", h, b,
                     highest_polarisation, advice);
    if (!is_straight && polarisation > high_polarisation && h < least_strength_for_it)
      throw KeyError(path,
                     "has [{:g}, {:g}], but no steel reaches {:g} T in so weak a field; H must be in A/m, "
                     "not kA/m or Oe",
                     h, b, b);
  }
}

}  // namespace

void complete_bh_table(Curve& curve, const std::string& path, const std::filesystem::path& scenario) {
  BhPairs& points = curve.points;
  if (points.empty()) points = built_in_steel(plain_name(curve.name));
  if (points.empty()) points = read_bh_file(curve, path, scenario);
  // Tables are also printed from the top down, without the origin, or with a row twice.
  if (std::ranges::is_sorted(points, std::greater())) std::ranges::reverse(points);
  points.insert(points.begin(), {0, 0});
  points.erase(std::unique(points.begin(), points.end()), points.end());
  check_rising(points, path);
  check_bh_units(points, path);
}

}  // namespace foucault
