#include "foucault/learning/selection/fold_fits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace foucault::learning {

Matrix FoldFits::outputs(const Method& method, const Settings& settings, std::size_t fold,
                         std::optional<std::size_t> hidden) {
  const std::size_t other = hidden.value_or(fold);
  const std::string left_out = fmt::format("{}+{}", std::min(fold, other), std::max(fold, other));
  const auto name_on = [&](std::size_t i) {
    return fmt::format("{} {} {} {}", left_out, method.name, settings, i);
  };
  // Two threads may now and then train the same learner, which is quicker than one of them waiting.
  if (const Memo::Value known = outputs_.find(name_on(fold))) return *known;

  const Indices rows = common_training_rows(folds_[fold], folds_[other]);
  Chain learner = method.build(settings, std::ssize(rows));
  const Transforms transforms = learner.take_transforms();
  const Memo::Value features = transformed(transforms, transforms.size(), rows, left_out);
  learner.train(select_rows(*features, rows), targets_.select(rows));
  const auto predict = [&](std::size_t i) {
    return outputs_.keep(name_on(i), learner.predict(select_rows(*features, folds_[i].held_out)));
  };
  if (hidden) predict(other);
  return *predict(fold);
}

Memo::Value FoldFits::transformed(const Transforms& transforms, std::size_t count, const Indices& training,
                                  const std::string& name) {
  if (count == 0) return {Memo::Value(), &inputs_};
  std::string recipe = name;
  for (std::size_t i = 0; i < count; ++i) recipe += " > " + transforms[i]->recipe();
  if (Memo::Value known = transformed_.find(recipe)) return known;
  const Memo::Value before = transformed(transforms, count - 1, training, name);
  Learner& last = *transforms[count - 1];
  last.train(select_rows(*before, training));
  return transformed_.keep(recipe, last.predict(*before));
}

}  // namespace foucault::learning
