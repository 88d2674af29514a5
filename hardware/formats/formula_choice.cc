#include "foucault/hardware/formats/formula_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "foucault/hardware/drivers/overload.h"

namespace foucault {
namespace {

/// Beyond their rounding, an instrument's numbers agree to far better than this, and no wrong reading of them
/// does.
constexpr double agreeing_share = 0.01;

/// One way to take the headings.
struct Convention {
  bool is_parallel = false;
  bool is_lock_in = false;
  double bare_angle = degree;  ///< The unit of a phase that states none.

  [[nodiscard]] ReadingFormula::Term term(const ValueColumn& column) const {
    const ColumnRole& role = column.role;
    const Meanings& meanings = role.meanings;
    const double scale = role.unit ? role.unit->scale : role.measures(Measure::phase) ? bare_angle : 1;
    return {column.index,
            is_lock_in    ? meanings.on_lock_in
            : is_parallel ? meanings.in_parallel
                          : meanings.usual,
            role.is_negated ? -scale : scale};
  }
};

/// How a further column bears out a formula.
struct Testimony {
  const ValueColumn* witness;
  std::size_t rows = 0;
  std::size_t rows_against = 0;
  bool is_constant = true;
  std::size_t first_row_against = 0;
  double expected_there = 0;  ///< In the column's own unit.

  /// A lock-in that is asked for one number after another disagrees with itself now and then.
  [[nodiscard]] bool contradicts() const { return 4 * rows_against > rows; }
  /// A phase that never moves while the reading does is a setting.
  [[nodiscard]] bool may_be_something_else() const {
    const ColumnRole& role = witness->role;
    return role.meanings.is_vague ||
           (role.measures(Measure::phase) && (!role.unit || (is_constant && rows > 3)));
  }
};

struct Trial {
  Convention convention;
  ReadingFormula formula;
  std::vector<const ValueColumn*> used;
  std::vector<Testimony> testimonies;

  /// The columns against it, those that may be something else, and the rows against it.
  [[nodiscard]] std::array<std::size_t, 3> contradictions() const {
    std::array<std::size_t, 3> counts{};
    for (const Testimony& one : testimonies) {
      if (one.contradicts()) ++counts[one.may_be_something_else() ? 1 : 0];
      counts[2] += one.rows_against;
    }
    return counts;
  }
  [[nodiscard]] bool is_borne_out() const {
    return std::ranges::any_of(testimonies,
                               [](const Testimony& one) { return one.rows > 0 && !one.contradicts(); });
  }
  [[nodiscard]] std::string headings() const {
    return used.size() == 1 ? used[0]->heading : used[0]->heading + " and " + used[1]->heading;
  }
};

bool is_no_reading(double value) { return std::isnan(value) || is_overload_code(value); }

/// Calls `visit(row, numbers)` for the rows of the sample that the formula can be used on.
template <class Visit>
void for_each_usable_row(const ReadingFormula& formula, const Evidence& evidence, Visit visit) {
  std::vector<Complex> numbers(evidence.sample.columns.size());
  for (std::size_t row = 0; row < evidence.omegas.size(); ++row) {
    for (const std::size_t i : {formula.second.column, formula.first.value_or(formula.second).column})
      numbers[i] = evidence.sample.columns[i].values[row];
    if (evidence.omegas[row] > 0 && !formula.any_cell(numbers, is_no_reading)) visit(row, numbers);
  }
}

/// The phasors that the formula's numbers could as well have given, before they were rounded.
std::vector<Complex> rounded_neighbours(const ReadingFormula& formula, std::vector<Complex>& numbers,
                                        const Evidence& evidence, double omega) {
  std::vector<Complex> neighbours;
  for (const auto& term : {formula.first, std::optional(formula.second)}) {
    if (!term) continue;
    const Complex written = numbers[term->column];
    numbers[term->column] += evidence.sample.columns[term->column].rounding.of(written.real());
    neighbours.push_back(formula.value(numbers, omega));
    numbers[term->column] = written;
  }
  return neighbours;
}

/// `noise` is how far the phasor may have moved between the readings of two columns.
Testimony hear(const ValueColumn& witness, const Trial& trial, const Evidence& evidence, double noise) {
  const ReadingFormula::Term term = trial.convention.term(witness);
  const TableSample::Column& column = evidence.sample.columns[term.column];
  const bool is_phase = term.measure == Measure::phase;
  const auto apart = [&](double a, double b) {
    return std::abs(is_phase ? std::remainder(a - b, 2 * pi) : a - b);
  };
  // The same quantity twice must be the same reading, and not another that is much like it.
  const bool is_twin = term.measure == trial.formula.second.measure ||
                       (trial.formula.first && term.measure == trial.formula.first->measure);
  const double share = is_twin ? 1e-9 : agreeing_share;
  Testimony testimony{&witness};
  for_each_usable_row(trial.formula, evidence, [&](std::size_t row, std::vector<Complex>& numbers) {
    const double omega = evidence.omegas[row];
    const Complex phasor = trial.formula.value(numbers, omega);
    const double expected = measure_of(term.measure, phasor, omega);
    const double written = column.values[row].real();
    if (is_no_reading(written) || !std::isfinite(expected) || std::abs(phasor) <= noise) return;
    double leeway =
        share * (is_phase ? 1 : std::abs(expected)) + std::abs(term.scale) * column.rounding.of(written);
    std::vector<Complex> neighbours = rounded_neighbours(trial.formula, numbers, evidence, omega);
    neighbours.insert(neighbours.end(), {phasor + noise, phasor + Complex(0, noise)});
    for (const Complex neighbour : neighbours)
      leeway += apart(measure_of(term.measure, neighbour, omega), expected);
    ++testimony.rows;
    testimony.is_constant &= written == column.values[0].real();
    const double stated = witness.role.is_ratio() ? std::abs(written) : term.scale * written;
    if (!(apart(stated, expected) > leeway) || testimony.rows_against++ > 0) return;
    testimony.first_row_against = row;
    testimony.expected_there = expected / term.scale;
  });
  return testimony;
}

void hear_witnesses(Trial& trial, const std::vector<ValueColumn>& columns, const Evidence& evidence,
                    bool is_impedance) {
  // An analyzer works all its numbers out from one reading. A lock-in's may be read in turn, around a null.
  double peak = 0;
  if (!is_impedance)
    for_each_usable_row(trial.formula, evidence, [&](std::size_t row, NumberRow numbers) {
      peak = std::max(peak, std::abs(trial.formula.value(numbers, evidence.omegas[row])));
    });
  for (const ValueColumn& column : columns)
    if (std::ranges::count(trial.used, &column) == 0)
      trial.testimonies.push_back(hear(column, trial, evidence, agreeing_share * peak));
}

std::optional<Trial> find_pair(const std::vector<ValueColumn>& columns, Convention convention) {
  const auto find = [&](Measure measure) -> const ValueColumn* {
    const ValueColumn* found = nullptr;
    for (const ValueColumn& column : columns)
      if (convention.term(column).measure == measure && (found == nullptr || found->role.meanings.is_vague))
        found = &column;
    return found;
  };
  if (const ValueColumn* whole = find(Measure::phasor))
    return Trial{convention, {.second = convention.term(*whole)}, {whole}};
  for (const auto& [first_measure, second_measure] : measure_pairs()) {
    const ValueColumn* first = find(first_measure);
    const ValueColumn* second = find(second_measure);
    if (first != nullptr && second != nullptr)
      return Trial{convention, {convention.term(*first), convention.term(*second)}, {first, second}};
  }
  return std::nullopt;
}

/// From the likeliest on.
std::vector<Convention> conventions_for(const std::vector<ValueColumn>& columns, bool is_impedance) {
  const auto any = [&](auto test) {
    return std::ranges::any_of(columns, [&](const ValueColumn& column) { return test(column.role); });
  };
  std::vector<Convention> conventions;
  if (!any([](const ColumnRole& role) { return role.meanings.shows_lock_in; })) {
    conventions.emplace_back();
    // At a high Q nothing tells Ls from Lp, so a bare L follows the only resistance there is.
    const bool is_likelier =
        any([](const ColumnRole& role) { return role.measures(Measure::parallel_resistance); }) &&
        !any([](const ColumnRole& role) { return role.measures(Measure::real); });
    if (is_impedance)
      conventions.insert(is_likelier ? conventions.begin() : conventions.end(), {.is_parallel = true});
  }
  conventions.push_back({.is_lock_in = true});
  if (any([](const ColumnRole& role) { return role.measures(Measure::phase) && !role.unit; }))
    for (Convention in_radians : std::vector(conventions)) {
      in_radians.bare_angle = 1;
      conventions.push_back(in_radians);
    }
  return conventions;
}

/// How much the series resistance and inductance change over a sweep, in e-folds. NaN if it is no sweep.
double unsteadiness(const ReadingFormula& formula, const Evidence& evidence) {
  std::array<std::vector<double>, 3> logarithms;
  for_each_usable_row(formula, evidence, [&](std::size_t row, NumberRow numbers) {
    const double omega = evidence.omegas[row];
    const Complex z = formula.value(numbers, omega);
    if (!(z.real() > 0 && z.imag() > 0)) return;
    logarithms[0].push_back(std::log(omega));
    logarithms[1].push_back(std::log(z.real()));
    logarithms[2].push_back(std::log(z.imag() / omega));
  });
  const auto spread = [&](int i) {
    return std::ranges::max(logarithms[i]) - std::ranges::min(logarithms[i]);
  };
  return logarithms[0].empty() || spread(0) < std::log(1.4) ? not_a_number : spread(1) + spread(2);
}

/// A coil's series R and L change slowly. Its parallel ones go as f² where Q is high and 1/f² where it is
/// low.
void settle_circuit(FormulaChoice& choice, const Trial& series, const Trial& parallel,
                    const Evidence& evidence) {
  const double as_series = unsteadiness(series.formula, evidence);
  constexpr double beyond_noise = 0.2;
  const std::string way_out = "name the columns with --columns, as ls_uH and rs_ohm or as lp_uH and rp_ohm";
  if (as_series > beyond_noise && as_series > 2 * unsteadiness(parallel.formula, evidence))
    choice.contradiction = fmt::format(
        "{} do not say which circuit they are of, and the sweep is a coil's only if they are in parallel; {}",
        series.headings(), way_out);
  choice.assumes_series = true;
  choice.doubts.push_back(fmt::format("{} are taken to be in series; if the meter was set to parallel, {}",
                                      series.headings(), way_out));
}

FormulaChoice verdict_on(const Trial& trial, const Evidence& evidence) {
  FormulaChoice choice{trial.formula};
  for (const Testimony& one : trial.testimonies) {
    if (one.rows_against == 0) continue;
    const std::size_t row = one.first_row_against;
    const std::string clash =
        fmt::format("{} is {:.6g} on line {}, where {} give {:.6g}", one.witness->heading,
                    evidence.sample.columns[one.witness->index].values[row].real(),
                    evidence.sample.lines[row], trial.headings(), one.expected_there);
    if (!one.contradicts() || one.may_be_something_else())
      choice.doubts.push_back(clash + "; it is not used");
    else if (choice.contradiction.empty())
      choice.contradiction = fmt::format(
          "the columns contradict each other: {}; mend a heading with --columns, or skip the column with "
          "'--columns {}=-'",
          clash, one.witness->index + 1);
  }
  return choice;
}

std::optional<FormulaChoice> choose_among(const std::vector<ValueColumn>& columns, const Evidence& evidence,
                                          bool is_impedance) {
  const bool has_y = std::ranges::any_of(
      columns, [](const ValueColumn& column) { return column.role.meanings.shows_lock_in; });
  std::vector<Trial> trials;
  for (const Convention& convention : conventions_for(columns, is_impedance)) {
    auto trial = find_pair(columns, convention);
    if (!trial) continue;
    hear_witnesses(*trial, columns, evidence, is_impedance);
    const bool is_guess = (convention.is_lock_in && is_impedance && !has_y) || !trial->used.back()->role.unit;
    if (!is_guess || (trial->is_borne_out() && trial->contradictions()[0] == 0)) trials.push_back(*trial);
  }
  if (trials.empty()) return std::nullopt;
  const Trial& best = *std::ranges::min_element(trials, {}, &Trial::contradictions);
  FormulaChoice choice = verdict_on(best, evidence);
  if (!choice.contradiction.empty()) return choice;
  const auto rival = std::ranges::find_if(trials, [&](const Trial& other) {
    return other.formula.second.measure == Measure::parallel_inductance && other.used == best.used &&
           other.contradictions() == best.contradictions();
  });
  if (best.formula.second.measure == Measure::inductance && rival != trials.end())
    settle_circuit(choice, best, *rival, evidence);
  const bool could_be_lock_in = !is_impedance && !best.convention.is_lock_in && best.used.size() == 2 &&
                                best.used[0]->role.meanings.on_lock_in == Measure::magnitude &&
                                best.formula.second.measure == Measure::imaginary;
  if (could_be_lock_in && !best.is_borne_out())
    choice.doubts.push_back(
        fmt::format("{} are taken as the real and imaginary parts; a lock-in's R is the magnitude, "
                    "and needs Y or the phase beside it",
                    best.headings()));
  return choice;
}

/// Inductances and the like are of an impedance. A phase may be of anything.
bool is_of_dimension(const ColumnRole& role, Unit::Dimension dimension) {
  using enum Unit::Dimension;
  if (role.measures(Measure::phase)) return true;
  if (!role.has_fitting_unit()) return false;
  const bool is_signal =
      role.unit && (role.unit->dimension == voltage || role.unit->dimension == flux_density);
  return dimension == (is_signal ? role.unit->dimension : resistance);
}

}  // namespace

std::optional<FormulaChoice> choose_formula(const std::vector<ValueColumn>& columns,
                                            const Evidence& evidence) {
  using enum Unit::Dimension;
  const auto is_bare_y = [](const ValueColumn& column) {
    return column.role.meanings.shows_lock_in && !column.role.unit;
  };
  for (const Unit::Dimension dimension : {resistance, voltage, flux_density}) {
    if (dimension != resistance && std::ranges::any_of(columns, is_bare_y))
      break;  // R and X are then no pair
    std::vector<ValueColumn> alike = columns;
    std::erase_if(alike, [&](const ValueColumn& column) { return !is_of_dimension(column.role, dimension); });
    auto choice = choose_among(alike, evidence, dimension == resistance);
    if (!choice) continue;
    choice->dimension = dimension;
    return choice;
  }
  return std::nullopt;
}

std::optional<FormulaChoice> choose_reactance_alone(const std::vector<ValueColumn>& columns,
                                                    const Evidence& evidence) {
  const auto is_reactive = [](const ValueColumn& column) {
    return column.role.is_reactive() && is_of_dimension(column.role, Unit::Dimension::resistance);
  };
  std::vector<ValueColumn> reactive = columns;
  std::erase_if(reactive, [](const ValueColumn& column) { return column.role.meanings.is_vague; });
  if (reactive.empty() || !std::ranges::all_of(reactive, is_reactive)) return std::nullopt;
  Trial trial{.formula = {.second = Convention().term(reactive[0])}, .used = {reactive.data()}};
  hear_witnesses(trial, reactive, evidence, true);
  return verdict_on(trial, evidence);
}

}  // namespace foucault
