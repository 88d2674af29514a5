#include "foucault/inspection/keys/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>

#include "foucault/support/spelling.h"

namespace foucault {
namespace {

constexpr double from_microohm_cm(double resistivity) { return 1e8 / resistivity; }

/// Each value is in the unit that it was published in. docs/reference/parameters.md names the sources.
constexpr std::array alloys{
    Alloy{"Silver", 105 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Copper, annealed", 100 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Gold", 70 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Aluminium, pure", 61 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Al 6061-T6", 42 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Al 7075-T6", 32 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Al 2024-T4", 30 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Magnesium", 37 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Brass 70-30", 28 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Phosphor bronze", 11 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Monel", 3.6 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Zirconium", 3.4 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Titanium", 3.1 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Zircaloy-2", 2.4 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Stainless 304", 2.5 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Inconel 600", 1.7 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Hastelloy X", 1.5 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Waspaloy", 1.4 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Bronze, commercial annealed", 44 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Cadmium", 25.2 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Chromium", 8.8 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Cobalt", 27.6 * per_cent_iacs, not_a_number, "ASNT"},
    Alloy{"Iron, pure", 18 * per_cent_iacs, not_a_number, "ASNT"},
    Alloy{"Molybdenum", 33 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Nickel", 25.2 * per_cent_iacs, not_a_number, "ASNT"},
    Alloy{"Steel, high alloy", 2.9 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Tin", 15 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Tungsten", 31.4 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Zinc, rolled", 28 * per_cent_iacs, 1, "ASNT"},
    Alloy{"Carbon steel A106", from_microohm_cm(16.2), 141, "ASNT"},
    Alloy{"Carbon steel A178", from_microohm_cm(13.6), 166, "ASNT"},
    Alloy{"Carbon steel A179", from_microohm_cm(17.7), 162, "ASNT"},
    Alloy{"Carbon steel A214", from_microohm_cm(14.9), 132, "ASNT"},
    Alloy{"Carbon steel A519 grade 1020", from_microohm_cm(14.9), 109, "ASNT"},
    Alloy{"Al 1100", 59 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 1350", 62 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 2024-O", 50 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 2024-T3", 30 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 2024-T6", 38 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 3003", 48 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 3004", 41 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 5005", 52 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 5052", 35 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 5056", 28 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 6061-O", 47 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Al 6061-T4", 40 * per_cent_iacs, 1, "tubingchina"},
    Alloy{"Copper-nickel 90-10 (C70600)", from_microohm_cm(19.1), 1, "Hussey"},
    Alloy{"Copper-nickel 70-30 (C71500)", from_microohm_cm(37.5), 1, "Hussey"},
    Alloy{"Ti-6Al-4V", from_microohm_cm(171), 1, "Mitchell"},
    Alloy{"Ti-5Al-2.5Sn", from_microohm_cm(157), 1, "Mitchell"},
    Alloy{"Lead", from_microohm_cm(20.6), 1, "Mitchell"},
    Alloy{"Stainless 301", 1.4e6, 1, "Mitchell"},
    Alloy{"Stainless 17-7PH TH1050", 1.45e6, 75, "Aldrin"},
};

/// In lower case, with one spelling of aluminium, and without words that only name the family.
std::set<std::string> words_of_alloy(std::string_view name) {
  std::set<std::string> words;
  std::string word;
  for (const unsigned char letter : std::string(name) + ' ') {
    if (std::isalnum(letter) != 0 || letter == '.') {
      word += static_cast<char>(std::tolower(letter));
    } else if (!word.empty()) {
      words.insert(word == "aluminium" || word == "aluminum" ? "al" : word);
      word.clear();
    }
  }
  if (words.contains("stainless")) words.insert("steel");
  return words;
}

/// Whether the words name the alloy, and not just its family or its state.
bool names_alloy(const std::set<std::string>& typed, const Alloy& alloy) {
  const auto has_digit = [](const std::string& word) {
    return word.find_first_of("0123456789") != word.npos;
  };
  const std::set<std::string> words = words_of_alloy(alloy.name);
  return std::ranges::includes(words, typed) &&
         (typed == words || std::ranges::any_of(typed, has_digit) ||
          (typed == words_of_alloy(alloy.name.substr(0, alloy.name.find(','))) && !typed.contains("steel")));
}

}  // namespace

std::span<const Alloy> all_alloys() { return alloys; }

const Alloy& alloy_named(std::string_view name, const std::string& path) {
  const std::set<std::string> typed = words_of_alloy(name);
  std::vector<std::string> known, alike;
  std::vector<const Alloy*> named;
  for (const Alloy& alloy : alloys) {
    known.emplace_back(alloy.name);
    if (std::ranges::includes(words_of_alloy(alloy.name), typed)) alike.emplace_back(alloy.name);
    if (names_alloy(typed, alloy)) named.push_back(&alloy);
  }
  if (named.size() == 1) return *named.front();
  if (!alike.empty() && !typed.empty())
    throw KeyError(path, "is '{}'; say which: '{}'", name, fmt::join(alike, "', '"));
  throw KeyError(path, "is '{}', which is not in the table, so it needs its conductivity instead{}", name,
                 suggestion(name, known));
}

Keys with_material_keys(Keys keys) {
  const auto key_for = [&](Role role) {
    return std::ranges::find(keys, role, [](const Key& key) { return key.meaning.role; });
  };
  Key iacs = *key_for(Role::conductivity);
  iacs.name = "conductivity_iacs";
  iacs.help = "In place of `conductivity_s_per_m`: per cent IACS, where 100 is 58 MS/m.";
  iacs.bounds = {0, 1000};
  iacs.required = false;
  iacs.unit = per_cent_iacs;

  Quantity* const conductivity = std::get<Quantity*>(iacs.target);
  Quantity* const permeability = std::get<Quantity*>(key_for(Role::permeability)->target);
  const auto fill_in = [=](const std::string& name, const std::string& path, const Shorthand::HasKey& has) {
    const Alloy& alloy = alloy_named(name, path);
    *conductivity = alloy.conductivity;
    // A magnetic law takes the place of the permeability.
    const bool has_magnetism = has("relative_permeability") || has("bh_curve") || has("hysteresis");
    if (has_magnetism && (has("conductivity_s_per_m") || has("conductivity_iacs")))
      throw KeyError(path,
                     "is '{}', which would have no effect, as the conductivity and the permeability are both "
                     "given too; remove those, or the material",
                     name);
    if (has_magnetism) return;
    if (std::isnan(alloy.relative_permeability))
      throw KeyError(path, "is '{}', which is magnetic; give its relative_permeability too", name);
    if (alloy.relative_permeability != 1) *permeability = alloy.relative_permeability;
  };
  const Key material{
      "material", Shorthand{fill_in},
      "An [alloy](#materials), such as `6061-T6`, for its nominal conductivity and permeability. "
      "The key of either overrides it."};
  keys.insert(std::min(key_for(Role::conductivity), key_for(Role::permeability)), {material, iacs});
  return keys;
}

}  // namespace foucault
