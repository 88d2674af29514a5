#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/listing.h"
#include "foucault/hardware/read.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/text.h"
#include "foucault/signals/census.h"
#include "foucault/signals/storage/block_writer.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

/// A database's readings stay on disk, however large it is.
Signals take_census(const std::string& file, Census& census, const Progress& progress) {
  if (!hdf5::is_hdf5(file)) {
    Signals signals = read_signals(file, progress);
    for (const CaseInfo& info : signals.cases) census.add(info);
    return signals;
  }
  const DatabaseReader reader(file);
  const std::size_t step = cases_per_block(reader.header());
  for (std::size_t first = 0; first < reader.case_count(); first += step)
    for (const CaseInfo& info : reader.read_cases(first, std::min(step, reader.case_count() - first)))
      census.add(info);
  return reader.header();
}

void print_probe_numbers(const std::map<std::string, double>& probe) {
  std::string_view heading = "probe";
  for (const auto& [key, value] : probe)
    if (value != 0) print_row(std::exchange(heading, ""), fmt::format("{} = {}", key, value));
}

/// Such as "air (2), baseline (1)".
std::string tally(const std::map<std::string, std::size_t>& counts) {
  std::vector<std::string> items;
  items.reserve(counts.size());
  for (const auto& [name, count] : counts) items.push_back(fmt::format("{} ({})", name, count));
  return listed(items);
}

template <class Choice>
std::string tally(const std::map<Choice, std::size_t>& counts, const std::vector<std::string>& words) {
  std::map<std::string, std::size_t> named;
  for (const auto& [choice, count] : counts) named[words.at(static_cast<std::size_t>(choice))] = count;
  return tally(named);
}

void print_spans(std::string_view heading, const std::map<std::string, std::pair<double, double>>& spans) {
  for (const auto& [key, span] : spans)
    print_row(std::exchange(heading, ""),
              span.first == span.second ? fmt::format("{} = {:.6g}", key, span.first)
                                        : fmt::format("{} = {:.6g} to {:.6g}", key, span.first, span.second));
}

void describe_signals(const std::string& file, const Signals& header, const Census& census) {
  const auto all_are = [&](Origin origin) {
    return census.origins.contains(origin) && census.origins.size() == 1;
  };
  fmt::print("{}: {}signals of {}\n", file,
             all_are(Origin::simulated) || all_are(Origin::virtual_bench) ? "simulated "
             : all_are(Origin::measured)                                  ? "measured "
                                                                          : "",
             counted(census.cases, "case"));
  print_axes(header);
  if (census.origins.size() > 1 || all_are(Origin::virtual_bench))
    print_row("origin", tally(census.origins, {"not recorded", "simulated", "virtual bench", "measured"}));
  if (census.references.size() > 1 || !census.references.contains(Reference::none))
    print_row("reference", tally(census.references, {"none", "air", "sound metal", "baseline"}));
  print_spans("corrections", census.corrections);
  if (!census.analyzer.empty()) print_row("analyzer", tally(census.analyzer));
  if (!census.labels.empty()) print_row("labels", tally(census.labels));
  if (!census.groups.empty()) print_row("groups", std::to_string(census.groups.size()));
  if (census.test_cases > 0) print_row("test cases", std::to_string(census.test_cases));
  print_spans("numbers", census.spans);
  print_probe_numbers(header.probe);
  std::string_view heading = "history";
  for (const std::string& step : header.history) print_row(std::exchange(heading, ""), step);
}

void describe_model(const std::string& file, const inverse::Model& model) {
  fmt::print("{}: a model trained on {} signals\n", file, model.trained_on);
  print_axes(model.inputs.is_over_time(), model.inputs.samples(), model.inputs.x_mm, model.inputs.z_mm,
             names_of(model.inputs.channels));
  for (const inverse::Estimator& estimator : model.estimators) {
    print_row("predicts", fmt::format("{} by {}", inverse::targets_text(estimator), estimator.method));
    if (!estimator.settings.empty()) print_row("", inverse::settings_text(estimator.settings));
    if (!estimator.classes.empty()) print_row("", "classes: " + listed(estimator.classes));
    for (const inverse::PredictedNumber& number : estimator.numbers)
      print_row("",
                fmt::format("{} = {:.6g} to {:.6g} in training", number.name, number.lowest, number.highest));
  }
  for (const inverse::SizingLine& line : model.sizing)
    print_row("sizes", line.target + " by a line through the peaks" +
                           (line.classes.empty() ? "" : " of " + listed(line.classes)));
  print_probe_numbers(model.inputs.probe);
  print_row("seed", model.seed);
}

int run_info(const Arguments& arguments) {
  for (const std::string& file : arguments.operands) {
    if (arguments.has("scenario")) {
      const std::string scenario = DatabaseReader(file).header().scenario;
      if (scenario.empty()) throw InputError("{}: it holds no scenario", file);
      fmt::print("{}", scenario);
    } else if (hdf5::is_hdf5(file) && hdf5::format_of(file) == inverse::model_format.name) {
      describe_model(file, inverse::load_model(file));
    } else {
      Census census;
      const Signals header = take_census(file, census, console_progress(arguments));
      describe_signals(file, header, census);
    }
  }
  return 0;
}

}  // namespace

Command info_command() {
  return {"FILE...",
          "Describes a database, a model, a signal table or an analyzer's export.",
          "foucault info signals.h5",
          {{"scenario", "", "print the scenario that a database was made from instead"}},
          run_info};
}

}  // namespace foucault::cli
