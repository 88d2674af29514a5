#include "foucault/cli/commands.h"
#include "foucault/cli/console.h"
#include "foucault/cli/lab_solver.h"
#include "foucault/cli/report_options.h"
#include "foucault/detection/pod_output.h"
#include "foucault/signals/storage/csv.h"
#include "foucault/support/files.h"
#include "foucault/support/hdf5.h"

namespace foucault::cli {
namespace {

detection::Scale scale_option(const Arguments& arguments, const std::string& name, detection::Scale usual) {
  const auto choice = arguments.choice(name, {"linear", "log"});
  return choice ? static_cast<detection::Scale>(*choice) : usual;
}

void refuse_options(const Arguments& arguments, const std::vector<std::string>& names, std::string_view use) {
  for (const std::string& name : names)
    if (arguments.has(name)) throw InputError("--{} is only for {}", name, use);
}

void pod_of_table(const Arguments& arguments, const std::string& page) {
  refuse_options(arguments, {"false-calls", "channel", "frequency", "noise", "wobble-mm", "study"},
                 "a scenario or simulated signals");
  detection::TrialColumns columns{arguments.required("size"), arguments.words("response"),
                                  arguments.words("hit"), arguments.text("flaw")};
  if (const auto mark = arguments.choice("decimal", {"point", "comma"}))
    columns.decimal_mark = mark == 0 ? '.' : ',';
  const detection::PodOptions options{scale_option(arguments, "size-scale", detection::Scale::log),
                                      scale_option(arguments, "response-scale", detection::Scale::linear),
                                      arguments.number("threshold"), arguments.number("floor"),
                                      arguments.number("ceiling")};
  const detection::Trials trials = read_trials(arguments.operands[0], columns, console_progress(arguments));
  const detection::PodCurve curve = fit_pod(trials, options);
  if (!page.empty()) pod_page(curve, trials, options).write(page);
  fmt::print("{}", arguments.has("json") ? pod_json(curve, trials) : pod_text(curve, trials, options));
}

void pod_of_simulations(const Arguments& arguments, const std::string& page) {
  refuse_options(arguments, {"threshold", "floor", "ceiling", "response-scale", "flaw", "decimal"},
                 "a table, with --response COLUMN or --hit COLUMN");
  const std::string& file = arguments.operands[0];
  const bool is_scenario = is_scenario_file(file);
  if (is_scenario && linked_solver() == nullptr) hand_over_to_solver();
  const Progress progress = console_progress(arguments);
  detection::ModelAssistedOptions options{
      .size = arguments.required("size"),
      .size_scale = scale_option(arguments, "size-scale", detection::Scale::log),
      .channel = arguments.text("channel"),
      .frequency_hz = arguments.number("frequency"),
      .noise = arguments.number("noise"),
      .wobble_mm = arguments.number("wobble-mm")};
  options.false_calls = arguments.share("false-calls").value_or(options.false_calls);
  if (const auto study = arguments.text("study")) options.scenario = read_scenario(*study, progress);
  Signals signals;
  if (is_scenario) {
    const Scenario scenario = read_scenario(file, progress);
    check_request(scenario, options);
    signals = linked_solver()->simulate(scenario, progress);
  } else if (hdf5::is_hdf5(file) || is_signal_csv(Lines(file))) {
    signals = read_signals(file, progress);
  } else {
    throw InputError("{}: a table needs either --response COLUMN with --threshold, or --hit COLUMN", file);
  }
  const detection::ModelAssistedPod result = model_assisted_pod(std::move(signals), options, progress);
  if (!page.empty()) pod_page(result).write(page);
  fmt::print("{}", arguments.has("json") ? pod_json(result) : pod_text(result));
}

int run_pod(const Arguments& arguments) {
  const std::string page = arguments.has("output") ? page_file(arguments) : "";
  if (!page.empty()) check_writable(page);
  (arguments.has("response") || arguments.has("hit") ? pod_of_table : pod_of_simulations)(arguments, page);
  return 0;
}

}  // namespace

Command pod_command() {
  return {.operands = "TABLE|SCENARIO|SIGNALS",
          .description =
              "Gives the sizes a50, a90 and a90/95 at which flaws are found, after MIL-HDBK-1823A.\n"
              "A table holds trials on real flaws: responses, or hits and misses.\n"
              "A scenario, or its simulated signals, gives a model-assisted curve under its [study.effects].",
          .example = "foucault pod trials.csv --size length_mm --response volts --threshold 0.4 -o pod.html",
          .options =
              {{"size", "NAME", "the column of sizes, or the cases' number, such as length_mm"},
               {"size-scale", "log|linear", "the scale on which the fit is a straight line (default: log)"},
               {"response", "COLUMNS", "the table's responses; several columns are repeats"},
               {"threshold", "T", "the response above which a flaw is called"},
               {"floor", "F", "responses up to this are lost in noise"},
               {"ceiling", "C", "responses from this on are saturated"},
               {"response-scale", "linear|log", "likewise for the response (default: linear)"},
               {"hit", "COLUMNS", "the table's hits and misses; several columns are repeats"},
               {"flaw", "COLUMN", "rows that agree in it are repeats (default: id, flaw or flaw_id)"},
               {"decimal", "MARK", "point or comma, where the table's numbers leave it open"},
               {"false-calls", "P", "the share of simulated sound scans that may be called (default: 1%)"},
               {"channel", "NAME", "the channel to read, such as lead-trail (default: the best)"},
               {"frequency", "HZ", "the frequency to read (default: the best)"},
               {"noise", "N", "the instrument's noise in ohms, volts or tesla, in place of the scenario's"},
               {"wobble-mm", "W", "likewise the wobble of the lift-off"},
               {"study", "SCENARIO", "take the effects from this scenario's [study.effects]"},
               {"output,o", "REPORT.html", "draw the curve and its checks", Product::page},
               {"json", "", "print {a50, a90, a90_95, ...}"}},
          .run = run_pod};
}

}  // namespace foucault::cli
