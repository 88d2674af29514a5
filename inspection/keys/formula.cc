#include "foucault/inspection/keys/formula.h"

#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <mutex>

#include "foucault/support/random.h"

namespace foucault {
namespace {

double sine_of_degrees(double angle) { return std::sin(angle * degree); }
double cosine_of_degrees(double angle) { return std::cos(angle * degree); }
double tangent_of_degrees(double angle) { return std::tan(angle * degree); }

void define_vocabulary(mu::Parser& parser) {
  parser.ClearConst();
  parser.DefineConst("pi", pi);
  parser.DefineConst("mu0", mu0);
  parser.DefineFun("sind", sine_of_degrees);
  parser.DefineFun("cosd", cosine_of_degrees);
  parser.DefineFun("tand", tangent_of_degrees);
}

/// At most `count` of a parameter's values, with its lowest and highest.
std::vector<double> spread_values(const Quantity& quantity, std::size_t count) {
  if (!quantity.grid.empty() && quantity.grid.size() <= count) return quantity.grid;
  std::vector<double> grid = quantity.grid, values;
  std::ranges::sort(grid);
  for (std::size_t i = 0; i < count; ++i)
    values.push_back(grid.empty() ? std::lerp(quantity.min, quantity.max, i / (count - 1.0))
                                  : grid[i * (grid.size() - 1) / (count - 1)]);
  return values;
}

}  // namespace

struct Formula::Evaluator {
  /// A name in the text.
  struct Term {
    Quantity quantity;
    std::vector<std::size_t> inputs;  ///< Where it finds its own inputs, or itself, among the formula's.
  };

  std::vector<Term> terms;
  std::mutex mutex;  ///< The parser reads `values`, and keeps its stack in itself.
  std::vector<double> values;
  mu::Parser parser;
};

Formula::Formula(std::string text, const Lookup& lookup, const std::string& path)
    : text_(std::move(text)), evaluator_(std::make_unique<Evaluator>()) {
  const auto input_for = [&](const Parameter& parameter) -> std::size_t {
    const auto place = std::ranges::find(inputs_, parameter.name, &Parameter::name) - inputs_.begin();
    if (place == std::ssize(inputs_)) inputs_.push_back(parameter);
    return place;
  };
  mu::Parser& parser = evaluator_->parser;
  try {
    define_vocabulary(parser);
    parser.SetExpr(text_);
    const mu::varmap_type names = parser.GetUsedVar();
    evaluator_->values.resize(names.size());
    for (const auto& entry : names) {
      parser.DefineVar(entry.first, &evaluator_->values[evaluator_->terms.size()]);
      Evaluator::Term& term = evaluator_->terms.emplace_back(Evaluator::Term{lookup(entry.first)});
      if (term.quantity.formula)
        for (const Parameter& inner : term.quantity.formula->inputs())
          term.inputs.push_back(input_for(inner));
      else if (term.quantity.is_open())
        term.inputs.push_back(input_for({entry.first, term.quantity}));
    }
    parser.Eval();
  } catch (const mu::ParserError& fault) {
    throw KeyError(path, "is \"{:.80}\", which is no number or expression: {}", text_, fault.GetMsg());
  }
  if (parser.GetNumResults() != 1)
    throw KeyError(path, "is \"{:.80}\"; write decimals with a point, and a list in [brackets]", text_);
}

Formula::~Formula() = default;

double Formula::at(std::span<const double> values) const {
  const std::lock_guard lock(evaluator_->mutex);
  for (std::size_t i = 0; i < evaluator_->terms.size(); ++i) {
    const auto& [quantity, places] = evaluator_->terms[i];
    std::vector<double> own(places.size());
    std::ranges::transform(places, own.begin(), [&](std::size_t place) { return values[place]; });
    evaluator_->values[i] = own.empty()        ? quantity.min
                            : quantity.formula ? quantity.formula->at(own)
                                               : own[0];
  }
  return evaluator_->parser.Eval();
}

bool is_parameter_name(const std::string& name) {
  mu::Parser parser;
  define_vocabulary(parser);
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && name.size() <= 64 && std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
         std::ranges::all_of(name, is_letter) && !parser.GetConst().contains(name) &&
         !parser.GetFunDef().contains(name);
}

std::vector<std::vector<double>> trial_values(const Parameters& parameters, std::size_t most) {
  const double dimensions = std::max(1.0, static_cast<double>(parameters.size()));
  const auto each = static_cast<std::size_t>(std::max(2.0, std::pow(most, 1 / dimensions)));
  std::vector<std::vector<double>> trials{{}};
  Random random(1);
  for (const Parameter& parameter : parameters) {
    const std::vector<double> values = spread_values(parameter.quantity, each);
    std::vector<std::vector<double>> longer;
    for (const std::vector<double>& trial : trials)
      if (trials.size() * values.size() > most)
        longer.emplace_back(trial).push_back(values[random.below(values.size())]);
      else
        for (const double value : values) longer.emplace_back(trial).push_back(value);
    trials = std::move(longer);
  }
  return trials;
}

}  // namespace foucault
