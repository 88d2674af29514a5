#include "foucault/inspection/study_plan.h"

#include "foucault/learning/catalogue.h"

namespace foucault {

const std::vector<std::string_view> method_names = [] {
  std::vector<std::string_view> names = learning::method_names();
  names.insert(names.begin(), "auto");
  return names;
}();

Keys keys_of(LearnerSettings& settings) {
  Keys keys{
      {"scaling",
       &settings.scaling,
       "`shape` brings each scan to unit length; `shape-and-size` adds that length's logarithm as an input; "
       "`envelope` keeps only each position's share of the power.",
       {},
       scaling_names},
      {"kernel", &settings.kernel, "The kernel of kernel PCA.", {}, kernel_names},
      {"hidden", &settings.hidden, "The units in each hidden layer of the network.", {1, 1000}, {}, 8},
  };
  for (const auto& [name, help, low, high, excludes_low] : learning::number_settings())
    keys.push_back({name, &settings.numbers[std::string(name)], help, {low, high, excludes_low}, {}, 20});
  return keys;
}

Keys keys_of(SizingPlan& plan) {
  return {
      {.name = "target", .target = &plan.target, .help = "The size, such as `depth_mm`.", .required = true},
      {"component",
       &plan.component,
       "Whose peak gives it; by default the one that fits best.",
       {},
       {"real", "imaginary", "magnitude"}},
      {"classes", &plan.classes, "The classes that it holds for; by default all."},
  };
}

Keys keys_of(TrainingPlan& plan) {
  return {
      {"method", &plan.method, "How to learn; `auto` picks by cross-validation.", {}, method_names},
      {"targets", &plan.targets,
       "What to predict: `label`, or numbers such as `x_mm`. By default the label, place and sizes that "
       "vary."},
      {"channels", &plan.channels, "The channels to learn from; by default all."},
      {"frequencies_hz", &plan.frequencies_hz, "The frequencies to learn from; by default all.", above_zero},
      {"x_mm", &plan.x_mm, "Positions to resample the scans to; by default their own."},
      {"component",
       &plan.component,
       "The part of each reading: of an impedance, `real` is R, `imaginary` X and `magnitude` abs(Z).",
       {},
       component_names},
      {"baseline",
       &plan.baseline,
       "Takes each scan's mean (`offset`) or straight line (`drift`) out of it; `auto` cross-validates.",
       {},
       baseline_names},
      {"hold_out",
       &plan.hold_out,
       "What validation leaves out: whole groups, or whole classes to see how numbers fare on new shapes.",
       {},
       {"group", "label"}},
      {"settings", table(plan.settings),
       "Settings of the learners. A list gives the values that cross-validation may choose from."},
      {"effects", table(plan.effects),
       "Measurement effects, added at training time. Each is the standard deviation of a normal draw."},
      {"sizing", tables(plan.sizing), "Straight lines from a scan's peak to a size."},
  };
}

Keys keys_of(ComparisonPlan& plan) {
  return {
      {"name", &plan.name, "What the report calls it."},
      {"methods", &plan.methods, "By default the study's.", {}, method_names},
      {"components", &plan.components, "By default the study's.", {}, component_names},
      {"targets", &plan.targets, "By default the study's."},
      {"frequencies_hz", &plan.frequencies_hz, "By default the study's.", above_zero},
      {"noise_of_peak",
       &plan.noise_of_peak,
       "Noise levels to train and test at; the report plots the scores over them.",
       above_zero,
       {},
       50},
      {"training_share",
       &plan.training_share,
       "Likewise, shares of each table's cases to train on.",
       {0, 1, true},
       {},
       50},
      {"settings", table(plan.settings), "These replace the study's settings of the same names."},
  };
}

Keys keys_of(PublishedResult& result) {
  return {
      {"case", &result.case_name, "The test case for which `x_mm` and `label` were published."},
      {"x_mm", &result.x_mm, "The published position."},
      {"label", &result.label, "The published class."},
      {"method", &result.method, "The method for which `accuracy` was published.", {}, method_names},
      {"component", &result.component, "The component that it used.", {}, component_names},
      {"accuracy", &result.accuracy, "The published share of right classes.", {0, 1}},
      {"target", &result.target, "The size for whose straight line `r` was published."},
      {"r", &result.correlation, "The published correlation.", {-1, 1}},
  };
}

Keys keys_of(StudyPlan& plan) {
  Keys keys{{"title", &plan.title, "The report's heading."},
            {"notes", &plan.notes, "Paragraphs for the start of the report."}};
  for (Key& key : keys_of(plan.training)) keys.push_back(std::move(key));
  keys.push_back({"comparison", tables(plan.comparisons),
                  "Other ways to train, scored beside the study's own: each method with each component."});
  keys.push_back({"published", tables(plan.published), "Figures from the literature, shown beside ours."});
  return keys;
}

}  // namespace foucault
