#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "foucault/learning/catalogue.h"
#include "foucault/learning/core/method.h"
#include "foucault/learning/transforms/scan_view.h"

// How a learner describes itself to the list in catalogue.cc.
namespace foucault::learning {

/// One thing to learn.
struct Task {
  bool is_of_classes = false;
  bool knows_position = false;  ///< The last column of the inputs holds the located x.
  Index examples = 0;
  bool is_locating = false;

  std::uint64_t seed = 0;
  Indices hidden_units;  ///< As the user gave them; may be empty.
  bool has_given_components = false;

  /// Up to so many examples, the methods keep to few inputs and weights.
  static constexpr Index few_examples = 300;
  [[nodiscard]] bool is_small() const { return examples <= few_examples; }
};

/// One step of a method: its knobs, and how it joins the chain for so many examples.
struct MethodPart {
  std::vector<Knob> knobs;
  std::function<void(Chain&, const Settings&, Index examples)> add;
};

/// The steps that follow the ScanView with which every method starts, and the views worth trying for them.
struct Pipeline {
  std::vector<MethodPart> parts;
  std::vector<ScanView::Scaling> scalings{ScanView::Scaling::plain, ScanView::Scaling::shape_and_size};
  std::vector<double> windows{ScanView::whole_scan, 2};
  bool is_slow = false;             ///< See Method.
  bool keeps_own_scalings = false;  ///< Even where the user gives others.
};

struct MethodEntry {
  std::string_view name;
  Pipeline (*pipeline)(const Task&);
  /// Of a method that gives only numbers or only classes: the one that stands in for it.
  std::string_view instead_for_classes;
  std::string_view instead_for_numbers;
};

struct LearnerEntry {
  std::unique_ptr<Learner> (*blank)();
  std::vector<NumberSetting> settings;
  std::vector<MethodEntry> methods;  ///< Those that end in it.
};

template <class Kind>
std::unique_ptr<Learner> make_blank() {
  return std::make_unique<Kind>();
}

inline NumberSetting positive_setting(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .excludes_low = true};
}

inline Index whole_setting(const Settings& settings, const std::string& name) {
  return std::lround(settings.at(name));
}

const std::vector<LearnerEntry>& all_learners();
/// The method of that name, or the one that stands in for it. An unknown name is an InputError.
const MethodEntry& method_for(std::string_view name, const Task& task);
/// An untrained learner to load into.
std::unique_ptr<Learner> blank_learner(const std::string& kind);

}  // namespace foucault::learning
