#include <fmt/ranges.h>

#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/hardware/import.h"
#include "foucault/hardware/read.h"
#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inspection/scenario.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/signals/storage/database.h"
#include "foucault/signals/tables/text.h"
#include "foucault/support/error.h"

namespace foucault::cli {
namespace {

void take_word(const Arguments& arguments, const std::string& option,
               const std::vector<std::string_view>& choices, std::string& word) {
  if (const auto place = arguments.choice(option, {choices.begin(), choices.end()})) word = choices[*place];
}

void take_options(const Arguments& arguments, TrainingPlan& plan) {
  const std::string own_method = plan.method;
  take_word(arguments, "method", method_names, plan.method);
  if (plan.method != own_method) plan.settings = {};
  take_word(arguments, "component", component_names, plan.component);
  take_word(arguments, "baseline", baseline_names, plan.baseline);
  take_word(arguments, "bench", bench_names, plan.effects.bench);
  if (arguments.has("kernel")) {
    plan.settings.kernel.resize(1);
    take_word(arguments, "kernel", kernel_names, plan.settings.kernel[0]);
  }
  if (arguments.has("target")) plan.targets = arguments.words("target");
  if (arguments.has("channel")) plan.channels = arguments.words("channel");
  if (arguments.has("target") || arguments.has("size")) plan.sizing.clear();
  for (const std::string& size : arguments.all("size")) {
    const std::size_t equals = size.find('=');
    plan.sizing.push_back({.target = size.substr(0, equals)});
    if (equals == std::string::npos) continue;
    for (const std::string_view label : split(std::string_view(size).substr(equals + 1), ','))
      plan.sizing.back().classes.emplace_back(label);
  }
  if (const auto count = arguments.count("components"))
    read_toml(fmt::format("components = {}", *count), "--components", keys_of(plan.settings), [] {});
  for (const std::string& line : arguments.all("set")) read_toml(line, "--set", keys_of(plan), [] {});
}

/// Several files are joined, and go by the scenario of the first.
Signals training_signals(const std::vector<std::string>& files, const Progress& progress) {
  if (files.size() == 1) return read_signals(files[0], progress);
  ImportPlan plan;
  for (const std::string& file : files) plan.files.push_back({file});
  Signals signals = import_files(plan, progress);
  if (hdf5::is_hdf5(files[0])) signals.scenario = DatabaseReader(files[0]).header().scenario;
  return signals;
}

inverse::Training train_anew(const Arguments& arguments, Signals signals, const Progress& progress) {
  std::optional<Scenario> scenario;
  if (arguments.has("study"))
    scenario = read_scenario(arguments.required("study"));
  else if (!signals.scenario.empty() && is_simulated(signals) && !arguments.has("no-study"))
    scenario = parse_scenario(signals.scenario, signals.source + " (its scenario)");
  // Files of format version 1 do not hold their walls.
  for (CaseInfo& info : signals.cases)
    if (scenario && !info.wall_mm) info.wall_mm = scenario->setup().specimen.wall_thickness() / millimetre;
  TrainingPlan plan = scenario ? scenario->study().training : TrainingPlan();
  take_options(arguments, plan);
  return inverse::train(std::move(signals), plan,
                        arguments.count("seed").value_or(scenario ? scenario->seed() : 0), progress);
}

inverse::Training train_further(const Arguments& arguments, Signals signals) {
  inverse::Model model = inverse::load_model(arguments.required("update"));
  for (const char* option :
       {"channel", "component", "baseline", "components", "kernel", "size", "set", "study", "bench"})
    if (arguments.has(option))
      throw InputError("--update keeps the model's features, so --{} cannot apply", option);
  if (const std::string own = model.estimators.back().method; arguments.text("method").value_or(own) != own)
    throw InputError("--update keeps the model's method, which is {}", own);
  return inverse::update(std::move(model), std::move(signals));
}

int run_train(const Arguments& arguments) {
  const std::filesystem::path output =
      arguments.required(arguments.has("update") && !arguments.has("output") ? "update" : "output");
  check_writable(output);
  const Progress progress = console_progress(arguments);
  Signals signals = training_signals(arguments.operands, progress);
  const inverse::Training training = arguments.has("update")
                                         ? train_further(arguments, std::move(signals))
                                         : train_anew(arguments, std::move(signals), progress);
  inverse::save_model(output, training.model);
  fmt::print("{}", arguments.has("json") ? inverse::json_text(training) : inverse::training_text(training));
  return 0;
}

}  // namespace

Command train_command() {
  static const std::string method_help =
      fmt::format("one of {} (default: auto)", fmt::join(method_names, ", "));
  return {
      .operands = "SIGNALS...",
      .description =
          "Trains a model on labelled signals, simulated or measured, and scores it on held-out cases.\n"
          "Settings are chosen by cross-validation, and cases of one group never straddle a split.\n"
          "Simulated cases get the noise, wobble and other errors of a careful bench.\n"
          "A simulated database is trained as its scenario's [study] says; options override that.\n"
          "Several files are joined as 'import' joins them, and the first one's [study] counts.",
      .example = "foucault train scans.csv -o model.h5 --method kpca-elm",
      .options = {{"output,o", "MODEL", "the model file to write (with --update, by default that model)",
                   Product::model},
                  {"method", "M", method_help},
                  {"target", "NAME,...",
                   "label, or numbers such as depth_mm (default: the label, place and sizes that vary)"},
                  {"channel", "NAME,...", "learn from these channels (default: all)"},
                  {"component", "C", "both (default), real, imaginary or magnitude"},
                  {"baseline", "B", "what to take out of each scan: auto (default), none, offset or drift"},
                  {"bench", "B",
                   "the errors to allow for: auto (default: careful, for simulated cases), careful or ideal"},
                  {"components", "N", "the number of kernel-PCA components"},
                  {"kernel", "K", "gaussian (default), polynomial, sigmoid or linear"},
                  {"size", "NAME[=CLASS,...]", "fit a straight line from the scans' peaks to this size"},
                  {"set", "KEY=VALUE",
                   "any [study] key of training as TOML, such as effects.noise_ohm=0.002"},
                  {"study", "SCENARIO", "train as this scenario's [study] says"},
                  {"no-study", "", "ignore the [study] that the database holds"},
                  {"update", "MODEL", "teach these cases to an elm or kpca-elm model", Product::model},
                  {"seed", "N", "for splits, noise and starting weights"},
                  {"json", "", "print {method, accuracy, errors, fit_s, ...}"}},
      .run = run_train};
}

}  // namespace foucault::cli
