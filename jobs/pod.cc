#include "foucault/detection/pod_output.h"
#include "foucault/jobs/jobs.h"
#include "foucault/signals/storage/csv.h"

namespace foucault::jobs {
namespace {

detection::Scale scale_option(const Request& request, const std::string& name, detection::Scale usual) {
  const auto choice = request.choice(name, {"linear", "log"});
  return choice ? static_cast<detection::Scale>(*choice) : usual;
}

void refuse_options(const Request& request, const std::vector<std::string>& names, std::string_view use) {
  for (const std::string& name : names)
    if (request.has(name)) throw InputError("--{} is only for {}", name, use);
}

Findings pod_of_table(const Request& request) {
  refuse_options(request, {"false-calls", "channel", "frequency", "noise", "wobble-mm", "study"},
                 "a scenario or simulated signals");
  detection::TrialColumns columns{request.required("size"), request.words("response"), request.words("hit"),
                                  request.text("flaw")};
  if (const auto mark = request.choice("decimal", {"point", "comma"}))
    columns.decimal_mark = mark == 0 ? '.' : ',';
  const detection::PodOptions options{scale_option(request, "size-scale", detection::Scale::log),
                                      scale_option(request, "response-scale", detection::Scale::linear),
                                      request.number("threshold"), request.number("floor"),
                                      request.number("ceiling")};
  const detection::Trials trials =
      read_trials(request.lines(request.operands.at(0)), columns, request.progress);
  const detection::PodCurve curve = fit_pod(trials, options);
  return {.text = [=] { return pod_text(curve, trials, options); },
          .json = [=] { return pod_json(curve, trials); },
          .html = [=] { return pod_page(curve, trials, options).html(); }};
}

Findings pod_of_simulations(const Request& request) {
  refuse_options(request, {"threshold", "floor", "ceiling", "response-scale", "flaw", "decimal"},
                 "a table, with --response COLUMN or --hit COLUMN");
  const std::string& input = request.operands.at(0);
  const LabSolver* solver = request.is_scenario(input) ? &request.solver() : nullptr;
  detection::ModelAssistedOptions options{
      .size = request.required("size"),
      .size_scale = scale_option(request, "size-scale", detection::Scale::log),
      .channel = request.text("channel"),
      .frequency_hz = request.number("frequency"),
      .noise = request.number("noise"),
      .wobble_mm = request.number("wobble-mm")};
  options.false_calls = request.share("false-calls").value_or(options.false_calls);
  if (const auto study = request.text("study")) options.scenario = request.scenario(*study);
  Signals signals;
  if (solver != nullptr) {
    const Scenario scenario = request.scenario(input);
    check_request(scenario, options);
    signals = solver->simulate(scenario, request.progress);
  } else if (request.is_database(input) || is_signal_csv(request.lines(input))) {
    signals = request.signals(input);
  } else {
    throw InputError("{}: a table needs either --response COLUMN with --threshold, or --hit COLUMN", input);
  }
  const auto result = std::make_shared<const detection::ModelAssistedPod>(
      model_assisted_pod(std::move(signals), options, request.progress));
  return {.text = [result] { return pod_text(*result); },
          .json = [result] { return pod_json(*result); },
          .html = [result] { return pod_page(*result).html(); }};
}

}  // namespace

Findings pod(const Request& request) {
  return request.has("response") || request.has("hit") ? pod_of_table(request) : pod_of_simulations(request);
}

}  // namespace foucault::jobs
