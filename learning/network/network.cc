#include "foucault/learning/network/network.h"

#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/network/levenberg_marquardt.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"
#include "foucault/support/parallel.h"

namespace foucault::learning {
namespace {

bool has_levelled_off(const std::vector<double>& losses) {
  constexpr std::size_t span = 5;
  return losses.size() > span && losses.back() > (1 - 2e-3) * losses[losses.size() - 1 - span];
}

/// The weights with the lowest validation loss, or the last ones without a validation set.
Row train_member(const NetworkLoss& training, const NetworkLoss& validation, const Network::Options& options,
                 Row best, Random& random, Network::History& history) {
  LevenbergMarquardt minimiser(training, options.decay, options.samples_per_weight, best);
  for (int iteration = 0, best_iteration = 0; history.stop_reason.empty(); ++iteration) {
    history.training.push_back(minimiser.objective() / training.rows());
    if (validation.rows() > 0)
      history.validation.push_back(validation.value(minimiser.weights()) / validation.rows());
    if (validation.rows() == 0 || history.validation.back() <= history.validation[best_iteration]) {
      best = minimiser.weights();
      best_iteration = iteration;
    }
    if (iteration >= options.iterations)
      history.stop_reason = "the iteration limit was reached";
    else if (iteration - best_iteration > options.patience)
      history.stop_reason = "the validation loss stopped falling";
    else if ((has_levelled_off(history.training) && !minimiser.is_gathering_pace()) ||
             !minimiser.step(random.bits()))
      history.stop_reason = "the loss stopped falling";
  }
  return best;
}

}  // namespace

void Network::fit(const Matrix& inputs, const Targets& targets) {
  sizes_ = options_.hidden;
  sizes_.insert(sizes_.begin(), inputs.cols());
  sizes_.push_back(targets.columns());
  const Perceptron network(sizes_);
  const Index count = network.weight_count();
  if (count > max_weights)
    throw InputError(
        "a network of {} weights needs {:.0f} MB for each copy of its normal equations; the limit is {} "
        "weights, so use fewer inputs or units",
        count, 8e-6 * count * count, max_weights);

  Split split{all_rows(inputs.rows())};
  if (options_.patience > 0 && inputs.rows() >= 500)
    if (const auto folds = grouped_folds(targets, 10, options_.seed); folds.size() == 10) split = folds[0];
  const NetworkLoss training(network, select_rows(inputs, split.training), targets.select(split.training));
  const NetworkLoss validation(network, select_rows(inputs, split.held_out), targets.select(split.held_out));
  const double variance = total_variance(inputs);
  std::vector<History> histories(options_.members);
  weights_.resize(options_.members, count);
  parallel_for(options_.members, [&](std::size_t member) {
    Random random(options_.seed, member);
    Row start = network.initial_weights(variance, random);
    // Hidden units would saturate to make up for an offset of the numbers.
    if (!targets.are_classes()) start.tail(targets.columns()) += column_means(targets.numbers);
    weights_.row(member) = train_member(training, validation, options_, start, random, histories[member]);
  });
  history_ = histories.at(0);
}

Matrix Network::apply(const MatrixView& inputs) const {
  const Perceptron network(sizes_);
  return map_row_blocks(inputs, sizes_.back(), [&](const MatrixView& block) -> Matrix {
    Matrix sum = Matrix::Zero(block.rows(), sizes_.back());
    for (Index member = 0; member < weights_.rows(); ++member)
      sum += network.forward(weights_.row(member), block).back();
    return sum / static_cast<double>(weights_.rows());
  });
}

void Network::exchange_state(const Archive& archive) {
  std::vector<double> sizes(sizes_.begin(), sizes_.end());
  archive("sizes", sizes);
  archive("weights", weights_);
  for (const double size : sizes) archive.require(size >= 1 && size <= max_weights);
  if (archive.is_loading()) sizes_.assign(sizes.begin(), sizes.end());
  archive.require(sizes_.size() >= 2 && weights_.rows() > 0 &&
                  Perceptron(sizes_).weight_count() == weights_.cols());
}

namespace {

Indices usual_hidden_units(Index examples) {
  if (examples <= Task::few_examples) return {8, 6};
  return examples <= 10 * Task::few_examples ? Indices{12, 8} : Indices{20, 12};
}

MethodPart network_part(const Task& task) {
  return {{{"decay", {1e-2, 1e-3, 1e-1}},
           {"iterations", {task.is_small() && task.is_of_classes ? 30.0 : 80.0}},
           {"members", {task.examples <= 50 ? 3.0 : 1.0}}},
          [task](Chain& chain, const Settings& settings, Index examples) {
            chain.then(Network(
                {.hidden = task.hidden_units.empty() ? usual_hidden_units(examples) : task.hidden_units,
                 .decay = settings.at("decay"),
                 .iterations = static_cast<int>(whole_setting(settings, "iterations")),
                 .members = static_cast<int>(whole_setting(settings, "members")),
                 .seed = task.seed}));
          }};
}

Pipeline plain_network(const Task& task) {
  using enum ScanView::Scaling;
  if (task.is_small())
    return {.parts = {Whitening::part({1e-2, 1, 1e-4}, 16), network_part(task)},
            .scalings = {shape_and_size, plain, shape},
            .is_slow = true};
  return {.parts = {Whitening::part({1e-4, 1e-2}, 32), network_part(task)},
          .scalings = {shape_and_size, plain},
          .windows = {3, ScanView::whole_scan},
          .is_slow = true};
}

Pipeline kernel_pca_network(const Task& task) {
  return {.parts = {KernelPca::part(task), Whitening::part({1e-1, 1e-3}), network_part(task)},
          .is_slow = true};
}

}  // namespace

LearnerEntry Network::entry() {
  return {make_blank<Network>,
          {{"decay", "The network's weight decay."},
           {"iterations", "The most Levenberg-Marquardt iterations.", 1, 100000},
           {"members", "So many networks are trained, and their outputs averaged.", 1, 100}},
          {{"mlp", plain_network}, {"kpca-mlp", kernel_pca_network}}};
}

}  // namespace foucault::learning
