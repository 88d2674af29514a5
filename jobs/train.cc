#include <fmt/core.h>

#include "foucault/inspection/keys/toml_keys.h"
#include "foucault/inverse/model_file.h"
#include "foucault/inverse/output/json.h"
#include "foucault/inverse/output/text.h"
#include "foucault/jobs/jobs.h"
#include "foucault/jobs/study_of.h"

namespace foucault::jobs {
namespace {

void take_word(const Request& request, const std::string& option,
               const std::vector<std::string_view>& choices, std::string& word) {
  if (const auto place = request.choice(option, {choices.begin(), choices.end()})) word = choices[*place];
}

void take_options(const Request& request, TrainingPlan& plan) {
  const std::string own_method = plan.method;
  take_word(request, "method", method_names, plan.method);
  if (plan.method != own_method) plan.settings = {};
  take_word(request, "component", component_names, plan.component);
  take_word(request, "baseline", baseline_names, plan.baseline);
  take_word(request, "bench", bench_names, plan.effects.bench);
  if (request.has("kernel")) {
    plan.settings.kernel.resize(1);
    take_word(request, "kernel", kernel_names, plan.settings.kernel[0]);
  }
  if (request.has("target")) plan.targets = request.words("target");
  if (request.has("channel")) plan.channels = request.words("channel");
  if (request.has("target") || request.has("size")) plan.sizing.clear();
  for (const std::string& size : request.all("size")) {
    const std::size_t equals = size.find('=');
    plan.sizing.push_back({.target = size.substr(0, equals)});
    if (equals == std::string::npos) continue;
    for (const std::string_view label : split(std::string_view(size).substr(equals + 1), ','))
      plan.sizing.back().classes.emplace_back(label);
  }
  if (const auto count = request.count("components"))
    read_toml(fmt::format("components = {}", *count), "--components", keys_of(plan.settings), [] {});
  for (const std::string& line : request.all("set")) read_toml(line, "--set", keys_of(plan), [] {});
}

/// Several inputs are joined, and go by the scenario of the first.
Signals training_signals(const Request& request) {
  const std::vector<std::string>& inputs = request.operands;
  if (inputs.size() == 1) return request.signals(inputs[0]);
  ImportPlan plan;
  for (const std::string& input : inputs) plan.files.push_back(request.labelled(input));
  Signals signals = import_files(plan, request.progress);
  if (const auto first = request.database(inputs[0])) signals.scenario = first->header().scenario;
  return signals;
}

inverse::Training train_anew(const Request& request, Signals signals) {
  const std::optional<Scenario> scenario = study_of(request, signals);
  // Files of format version 1 do not hold their walls.
  for (CaseInfo& info : signals.cases)
    if (scenario && !info.wall_mm) info.wall_mm = scenario->setup().specimen.wall_thickness() / millimetre;
  TrainingPlan plan = scenario ? scenario->study().training : TrainingPlan();
  take_options(request, plan);
  return inverse::train(std::move(signals), plan,
                        request.count("seed").value_or(scenario ? scenario->seed() : 0), request.progress);
}

inverse::Training train_further(const Request& request, Signals signals) {
  inverse::Model model = inverse::load_model(request.required("update"));
  for (const char* option :
       {"channel", "component", "baseline", "components", "kernel", "size", "set", "study", "bench"})
    if (request.has(option))
      throw InputError("--update keeps the model's features, so --{} cannot apply", option);
  if (const std::string own = model.estimators.back().method; request.text("method").value_or(own) != own)
    throw InputError("--update keeps the model's method, which is {}", own);
  return inverse::update(std::move(model), std::move(signals));
}

}  // namespace

Trained train(const Request& request) {
  const auto training = std::make_shared<const inverse::Training>(
      (request.has("update") ? train_further : train_anew)(request, training_signals(request)));
  return {{training, &training->model},
          {.text = [training] { return inverse::training_text(*training); },
           .json = [training] { return inverse::json_text(*training); }}};
}

}  // namespace foucault::jobs
