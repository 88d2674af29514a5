#include "foucault/inverse/methods.h"

#include <algorithm>

#include "foucault/learning/learners/discriminant.h"
#include "foucault/learning/learners/elm.h"
#include "foucault/learning/learners/lvq.h"
#include "foucault/learning/learners/svm.h"
#include "foucault/learning/network/network.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"

namespace foucault::inverse {
namespace {

using learning::Chain;
using learning::Knob;
using learning::ScanView;
using learning::Settings;

/// Past this many examples a network is too slow to try settings on, and its own validation stops it in time.
constexpr Index most_for_tuning_networks = 1000;

Index whole(const Settings& settings, const std::string& name) { return std::lround(settings.at(name)); }

/// One step of a method: its knobs, and how it joins the chain.
struct MethodPart {
  std::vector<Knob> knobs;
  std::function<void(Chain&, const Settings&, Index examples)> add;
};

/// The values that the plan gives for a knob; none if it leaves that to the method.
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

/// Makes the parts that methods are put together from.
class MethodParts {
 public:
  MethodParts(const TrainingPlan& plan, const ModelInputs& inputs, const Task& task, std::uint64_t seed)
      : plan_(plan), inputs_(inputs), task_(task), seed_(seed) {}

  [[nodiscard]] MethodPart view(std::vector<double> scalings, std::vector<double> windows) const {
    const bool is_line = inputs_.z_mm.empty() && inputs_.x_mm.size() >= 5;
    std::vector<double> baselines{1, 0, 2};
    // A pair of readings less the scan's mean would differ with the defect's position.
    if (windows[0] == 0 || (task_.is_locating && plan_.method == "mlp-lvq"))
      std::swap(baselines[0], baselines[1]);
    if (inputs_.uses_whole_readings || inputs_.x_mm.size() < 5) baselines = {0};
    if (inputs_.uses_whole_readings) scalings = {0};
    if (!task_.knows_position || !is_line) windows = {windows[0] == 0 && task_.knows_position ? 0.0 : -1.0};
    // A few shapes teach little about others, so a small locator starts from the envelope. One part of the
    // readings may be more local than the other.
    std::vector<double> parts{static_cast<double>(Component::both)};
    if (task_.is_locating && task_.examples <= 300 && is_line) {
      scalings = {3, 1, 2};
      if (inputs_.parts() == 2) parts.insert(parts.end(), {1, 0});
    }
    // Real scans have offsets that simulated ones lack, so keeping them in must pay well.
    std::vector<Knob> knobs{{"baseline", baselines, 0.5},
                            {"scaling", scalings},
                            {.name = "window", .values = windows, .is_inherited = true}};
    if (parts.size() > 1) knobs.insert(knobs.begin(), {"component", parts});
    return {knobs, [options = inputs_.view(), is_located = task_.knows_position](
                       Chain& chain, const Settings& settings, Index) {
              ScanView::Options chosen = options;
              const Index length = std::ssize(options.positions);
              chosen.baseline = static_cast<ScanView::Baseline>(whole(settings, "baseline"));
              chosen.scaling = static_cast<ScanView::Scaling>(whole(settings, "scaling"));
              if (settings.contains("component") && whole(settings, "component") < 2)
                chosen.only_series = whole(settings, "component");
              if (is_located) chosen.window = std::min(whole(settings, "window"), length);
              chain.then(ScanView(chosen));
              // Rasters and long sweeps are cut down at once, so that no later step grows with their square.
              if (chosen.window != 0 && options.series * length > 600)
                chain.then(learning::Whitening({.components = 150, .floor = 1e6}));
            }};
  }

  /// Without `most_inputs`, a floor of 1 leaves the step out.
  [[nodiscard]] static MethodPart whitening(std::vector<double> floors, double most_inputs = 0) {
    return {{{"whitening", std::move(floors)}, {"inputs", {most_inputs > 0 ? most_inputs : 40}}},
            [=](Chain& chain, const Settings& settings, Index) {
              if (most_inputs > 0 || settings.at("whitening") < 1)
                chain.then(learning::Whitening({whole(settings, "inputs"), settings.at("whitening")}));
            }};
  }

  [[nodiscard]] MethodPart kernel_pca() const {
    return {{{"components", {16, 8, 4}},
             {"kernel_gamma", {0.5, 0.05, 0.005}},
             {"kernel", {0}},
             {"degree", {3}},
             {"landmarks", {400}}},
            [seed = seed_](Chain& chain, const Settings& settings, Index examples) {
              const learning::Kernel kernel{
                  .type = static_cast<learning::Kernel::Type>(whole(settings, "kernel")),
                  .gamma = settings.at("kernel_gamma"),
                  .degree = static_cast<int>(whole(settings, "degree"))};
              chain.then(learning::KernelPca({kernel, std::min(whole(settings, "components"), examples),
                                              whole(settings, "landmarks"), seed}));
            }};
  }

  [[nodiscard]] MethodPart linear() const {
    if (task_.is_of_classes)
      return {{{"shrinkage", {0.3, 0.03, 1e-4, 0.8}}}, [](Chain& chain, const Settings& settings, Index) {
                chain.then(learning::Discriminant({settings.at("shrinkage")}));
              }};
    return {{{"ridge", {1e-3, 1e-1, 1e-5, 1e-7}}}, [](Chain& chain, const Settings& settings, Index) {
              chain.then(learning::Elm({.units = 0, .ridge = settings.at("ridge")}));
            }};
  }

  [[nodiscard]] MethodPart elm() const {
    return {{{"ridge", {3e-2, 1e-3, 1e-5, 1e-7, 1}},
             {"unit_gain", {0.5, 1.2, 3}},
             {"units", {task_.is_of_classes || task_.examples < 1000 ? 200.0 : 600.0}}},
            [seed = seed_](Chain& chain, const Settings& settings, Index) {
              chain.then(learning::Elm(
                  {whole(settings, "units"), settings.at("unit_gain"), settings.at("ridge"), seed}));
            }};
  }

  [[nodiscard]] static MethodPart svm() {
    return {{{"svm_gamma", {0.5, 0.05, 4}}, {"cost", {100, 3, 3000}}},
            [](Chain& chain, const Settings& settings, Index) {
              chain.then(learning::Svm({settings.at("cost"), settings.at("svm_gamma")}));
            }};
  }

  [[nodiscard]] MethodPart network() const {
    const bool is_small = task_.examples <= 300;
    return {{{"decay", {1e-2, 1e-3, 1e-1}},
             {"iterations", {is_small && task_.is_of_classes ? 30.0 : 80.0}},
             {"members", {task_.examples <= 50 ? 3.0 : 1.0}}},
            [seed = seed_, hidden = plan_.settings.hidden](Chain& chain, const Settings& settings,
                                                           Index examples) {
              learning::Indices units(hidden.begin(), hidden.end());
              if (units.empty())
                units = examples <= 300    ? learning::Indices{8, 6}
                        : examples <= 3000 ? learning::Indices{12, 8}
                                           : learning::Indices{20, 12};
              chain.then(learning::Network({.hidden = units,
                                            .decay = settings.at("decay"),
                                            .iterations = static_cast<int>(whole(settings, "iterations")),
                                            .members = static_cast<int>(whole(settings, "members")),
                                            .seed = seed}));
            }};
  }

  [[nodiscard]] MethodPart lvq() const {
    return {
        {{"prototypes", task_.examples <= 300 ? std::vector<double>{1, 2, 4} : std::vector<double>{40, 8}}},
        [seed = seed_](Chain& chain, const Settings& settings, Index) {
          chain.then(learning::Lvq({.prototypes = whole(settings, "prototypes"), .seed = seed}));
        }};
  }

  /// The table of methods. A new one is a line here and a name in study_plan.h.
  [[nodiscard]] std::vector<MethodPart> of(const std::string& method) const {
    const bool is_small = task_.examples <= 300;
    const MethodPart plain = view({0, 1}, {-1, 2});
    if (method == "lda" || method == "linear") return {plain, linear()};
    if (method == "elm") return {plain, whitening({1, 1e-2, 1e-4}), elm()};
    if (method == "svm") return {plain, whitening({1, 1e-2, 1e-4}), svm()};
    // On a few scans, an ELM would learn the noise that strong whitening brings out of the minor components.
    if (method == "kpca-elm" && is_small && task_.is_of_classes && given_values(plan_, "components").empty())
      return {plain, kernel_pca(), whitening({1e-1}), elm()};
    if (method == "kpca-elm") return {plain, kernel_pca(), whitening({1e-1, 1e-3, 1e-6}), elm()};
    if (method == "kpca-svm") return {plain, kernel_pca(), whitening({1e-1, 1e-3, 1e-6}), svm()};
    if (method == "kpca-mlp") return {plain, kernel_pca(), whitening({1e-1, 1e-3}), network()};
    if (method == "mlp-lvq" && task_.is_of_classes)
      return is_small ? std::vector{view({0}, {0, 1}), lvq()}
                      : std::vector{view({1}, {2, 1, 0}), whitening({1e-2, 1e-4, 1}), lvq()};
    return is_small ? std::vector{view({1, 0, 2}, {-1, 2}), whitening({1e-2, 1, 1e-4}, 16), network()}
                    : std::vector{view({1, 0}, {3, -1}), whitening({1e-4, 1e-2}, 32), network()};
  }

 private:
  const TrainingPlan& plan_;
  const ModelInputs& inputs_;
  Task task_;
  std::uint64_t seed_;
};

learning::Method assemble(const std::string& name, const std::vector<MethodPart>& parts,
                          const TrainingPlan& plan, const Task& task) {
  learning::Method method{.name = name, .is_slow = name.ends_with("mlp")};
  const bool is_pair = name == "mlp-lvq";
  for (const MethodPart& part : parts)
    for (Knob knob : part.knobs) {
      if (method.is_slow && task.examples > most_for_tuning_networks) knob.values.resize(1);
      // In mlp-lvq, the scaling that the plan gives is the network's.
      const bool is_own =
          (knob.name == "window" && !task.knows_position) || (is_pair && knob.name == "scaling");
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

std::vector<std::string> method_names_for(const std::string& wanted, const Task& task) {
  place_of(method_names, wanted);
  const std::string linear = task.is_of_classes ? "lda" : "linear";
  if (wanted == "lda" || wanted == "linear") return {linear};
  if (wanted == "mlp-lvq" && !task.is_of_classes) return {"mlp"};
  if (wanted != "auto") return {wanted};
  if (!task.is_of_classes) return {linear, "elm", "kpca-elm", "mlp"};
  if (task.knows_position) return {linear, "mlp-lvq", "kpca-elm", "svm", "mlp"};
  return {linear, "kpca-elm", "kpca-svm", "elm", "svm", "mlp"};
}

}  // namespace

std::vector<learning::Method> methods_for(const TrainingPlan& plan, const ModelInputs& inputs,
                                          const Task& task, std::uint64_t seed) {
  for (const double components : given_values(plan, "components"))
    if (components > static_cast<double>(task.examples))
      throw InputError(
          "{:g} components are asked for, but there are only {} samples to train on; ask for fewer",
          components, task.examples);
  const MethodParts parts(plan, inputs, task, seed);
  std::vector<learning::Method> methods;
  for (const std::string& name : method_names_for(plan.method, task))
    methods.push_back(assemble(name, parts.of(name), plan, task));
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
