#include "foucault/inverse/methods.h"

#include <algorithm>

#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

using learning::Chain;
using learning::Knob;
using learning::MethodPart;
using learning::Pipeline;
using learning::ScanView;
using learning::Settings;
using learning::whole_setting;

/// Past this many examples a network is too slow to try settings on, and its own validation stops it in time.
constexpr Index most_for_tuning_networks = 1000;

template <class Enum>
Knob knob_of(std::string name, const std::vector<Enum>& values, double least_gain = 0) {
  Knob knob{.name = std::move(name), .least_gain = least_gain};
  for (const Enum value : values) knob.values.push_back(static_cast<int>(value));
  return knob;
}

/// Those of the pipeline's views that suit these inputs.
std::vector<Knob> view_knobs(const Pipeline& pipeline, const TrainingPlan& plan, const ModelInputs& inputs,
                             const Task& task) {
  using Baseline = ScanView::Baseline;
  using Scaling = ScanView::Scaling;
  const bool is_line = inputs.z_mm.empty() && inputs.x_mm.size() >= 5;
  std::vector<Scaling> scalings = pipeline.scalings;
  std::vector<double> windows = pipeline.windows;
  std::vector baselines{Baseline::offset, Baseline::none, Baseline::drift};
  // A pair of readings less the scan's mean would differ with the defect's position.
  if (windows[0] == 0 || (task.is_locating && plan.method == "mlp-lvq"))
    std::swap(baselines[0], baselines[1]);
  if (inputs.uses_whole_readings || inputs.x_mm.size() < 5) baselines = {Baseline::none};
  if (inputs.uses_whole_readings) scalings = {Scaling::plain};
  if (!task.knows_position || !is_line) windows = {windows[0] == 0 && task.knows_position ? 0.0 : -1.0};

  std::vector<Knob> knobs;
  // A few shapes teach little about others, so a small locator starts from the envelope. One part of the
  // readings may be more local than the other.
  if (task.is_locating && task.is_small() && is_line) {
    scalings = {Scaling::envelope, Scaling::shape_and_size, Scaling::shape};
    if (inputs.parts() == 2)
      knobs.push_back(
          knob_of("component", std::vector{Component::both, Component::imaginary, Component::real}));
  }
  // Real scans have offsets that simulated ones lack, so keeping them in must pay well.
  knobs.push_back(knob_of("baseline", baselines, 0.5));
  knobs.push_back(knob_of("scaling", scalings));
  knobs.push_back({.name = "window", .values = windows, .is_inherited = true});
  return knobs;
}

void add_view(Chain& chain, ScanView::Options options, bool is_located, const Settings& settings) {
  const Index length = std::ssize(options.positions);
  options.baseline = static_cast<ScanView::Baseline>(whole_setting(settings, "baseline"));
  options.scaling = static_cast<ScanView::Scaling>(whole_setting(settings, "scaling"));
  if (settings.contains("component") && whole_setting(settings, "component") < 2)
    options.only_series = whole_setting(settings, "component");
  if (is_located) options.window = std::min(whole_setting(settings, "window"), length);
  chain.then(ScanView(options));
  // Rasters and long sweeps are cut down at once, so that no later step grows with their square.
  if (options.window != 0 && options.series * length > 600)
    chain.then(learning::Whitening({.components = 150, .floor = 1e6}));
}

learning::Method assemble(const learning::MethodEntry& entry, const TrainingPlan& plan,
                          const ModelInputs& inputs, const Task& task) {
  const Pipeline pipeline = entry.pipeline(task);
  std::vector<MethodPart> parts{
      {view_knobs(pipeline, plan, inputs, task), [options = inputs.view(), is_located = task.knows_position](
                                                     Chain& chain, const Settings& settings, Index) {
         add_view(chain, options, is_located, settings);
       }}};
  parts.insert(parts.end(), pipeline.parts.begin(), pipeline.parts.end());

  learning::Method method{.name = std::string(entry.name), .is_slow = pipeline.is_slow};
  for (const MethodPart& part : parts)
    for (Knob knob : part.knobs) {
      if (method.is_slow && task.examples > most_for_tuning_networks) knob.values.resize(1);
      const bool is_own = (knob.name == "window" && !task.knows_position) ||
                          (knob.name == "scaling" && pipeline.keeps_own_scalings);
      if (std::vector<double> given = given_values(plan, knob.name); !given.empty() && !is_own)
        knob.values = std::move(given);
      method.knobs.push_back(std::move(knob));
    }
  method.build = [parts](const Settings& settings, Index examples) {
    Chain chain;
    for (const MethodPart& part : parts) part.add(chain, settings, examples);
    return chain;
  };
  return method;
}

/// `auto` tries those that have won on such tasks, simplest first.
std::vector<std::string> method_names_for(const std::string& wanted, const Task& task) {
  if (wanted != "auto") return {wanted};
  if (!task.is_of_classes) return {"linear", "elm", "kpca-elm", "mlp"};
  if (task.knows_position) return {"lda", "mlp-lvq", "kpca-elm", "svm", "mlp"};
  return {"lda", "kpca-elm", "kpca-svm", "elm", "svm", "mlp"};
}

}  // namespace

std::vector<double> given_values(const TrainingPlan& plan, const std::string& name) {
  if (name == "baseline" && plan.baseline != "auto") return {1.0 * place_of(baseline_names, plan.baseline)};
  std::vector<double> values;
  if (name == "scaling")
    for (const std::string& word : plan.settings.scaling) values.push_back(place_of(scaling_names, word));
  if (name == "kernel")
    for (const std::string& word : plan.settings.kernel) values.push_back(place_of(kernel_names, word));
  const auto numbers = plan.settings.numbers.find(name);
  return numbers == plan.settings.numbers.end() ? values : numbers->second;
}

std::vector<learning::Method> methods_for(const TrainingPlan& plan, const ModelInputs& inputs, Task task,
                                          std::uint64_t seed) {
  for (const double components : given_values(plan, "components")) {
    if (components > static_cast<double>(task.examples))
      throw InputError(
          "{:g} components are asked for, but there are only {} samples to train on; ask for fewer",
          components, task.examples);
    task.has_given_components = true;
  }
  task.seed = seed;
  task.hidden_units.assign(plan.settings.hidden.begin(), plan.settings.hidden.end());
  std::vector<learning::Method> methods;
  for (const std::string& name : method_names_for(plan.method, task))
    methods.push_back(assemble(learning::method_for(name, task), plan, inputs, task));
  return methods;
}

std::string setting_text(const std::string& name, double value) {
  const auto place = static_cast<std::size_t>(std::max(value, 0.0));
  if (name == "baseline") return std::string(baseline_names.at(place));
  if (name == "scaling") return std::string(scaling_names.at(place));
  if (name == "component") return std::string(component_names.at(place));
  if (name == "kernel") return std::string(kernel_names.at(place));
  return fmt::format("{:g}", value);
}

}  // namespace foucault::inverse
