#include "foucault/learning/learners/lvq.h"

#include <algorithm>

#include "foucault/learning/core/kernel.h"
#include "foucault/learning/core/learner_entry.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/error.h"
#include "foucault/support/random.h"
#include "foucault/support/vector_clones.h"

namespace foucault::learning {
namespace {

/// Up to `count` distinct members, each drawn with the weight of its squared distance from the earlier ones,
/// so that every cluster gets one.
Indices spread_members(const Matrix& inputs, const Indices& members, Index count, Random& random) {
  Indices chosen;
  Row weights = Row::Ones(std::ssize(members));
  while (std::ssize(chosen) < count && weights.sum() > 0) {
    Index drawn = 0;
    for (double left = random.uniform() * weights.sum();
         drawn + 1 < weights.size() && left >= weights[drawn];)
      left -= weights[drawn++];
    chosen.push_back(members[drawn]);
    for (Index i = 0; i < weights.size(); ++i) {
      const double distance = (inputs.row(members[i]) - inputs.row(chosen.back())).squaredNorm();
      weights[i] = chosen.size() == 1 ? distance : std::min(weights[i], distance);
    }
  }
  return chosen;
}

/// `coordinates` has a column for each prototype, so that many distances are summed side by side.
FOUCAULT_VECTOR_CLONES void find_distances(const Row& example, const Matrix& coordinates, Row& distances) {
  distances.setZero(coordinates.cols());
  double* const sums = distances.data();
  const Index count = distances.size();
  for (Index k = 0; k < example.size(); ++k) {
    const double* const others = &coordinates(k, 0);
    const double own = example[k];
#pragma omp simd
    for (Index p = 0; p < count; ++p) sums[p] += (others[p] - own) * (others[p] - own);
  }
}

/// Where classes overlap, plain repulsion drives all prototypes out of the data. So a wrong winner gives way
/// only within Kohonen's window round the border, and the nearest right prototype is drawn in either way.
void learn(const Row& example, int own_class, double rate, const std::vector<double>& classes,
           Matrix& coordinates) {
  Row distances;
  find_distances(example, coordinates, distances);
  const auto [first, last] = std::equal_range(classes.begin(), classes.end(), static_cast<double>(own_class));
  Index right = 0;
  distances.segment(first - classes.begin(), last - first).minCoeff(&right);
  right += first - classes.begin();
  if (const double least = distances.minCoeff(); least < distances[right] && least > 0.5 * distances[right]) {
    const Index winner = std::find(distances.begin(), distances.end(), least) - distances.begin();
    coordinates.col(winner) -= rate * (example.transpose() - coordinates.col(winner));
  }
  coordinates.col(right) += rate * (example.transpose() - coordinates.col(right));
}

}  // namespace

void Lvq::place_prototypes(const Matrix& inputs, const Targets& targets) {
  std::vector<Indices> members(class_count_);
  for (Index i = 0; i < inputs.rows(); ++i) members[targets.classes[i]].push_back(i);
  Random random(options_.seed);
  Indices seeds;
  classes_.clear();
  for (int c = 0; c < class_count_; ++c)
    for (const Index row : spread_members(inputs, members[c], options_.prototypes, random)) {
      seeds.push_back(row);
      classes_.push_back(c);
    }
  prototypes_ = select_rows(inputs, seeds);
}

void Lvq::fit(const Matrix& inputs, const Targets& targets) {
  if (!targets.are_classes()) throw InputError("learning vector quantisation gives classes, not numbers");
  class_count_ = targets.class_count;
  place_prototypes(inputs, targets);
  Random random(options_.seed, 1);
  Indices order = all_rows(inputs.rows());
  Matrix coordinates = prototypes_.transpose();
  for (int epoch = 0; epoch < options_.epochs; ++epoch) {
    random.shuffle(order);
    const double rate = options_.rate * (options_.epochs - epoch) / options_.epochs;
    for (const Index row : order) learn(inputs.row(row), targets.classes[row], rate, classes_, coordinates);
  }
  prototypes_ = coordinates.transpose();
}

Matrix Lvq::apply(const MatrixView& inputs) const {
  return map_row_blocks(inputs, class_count_, [&](const MatrixView& block) {
    const Matrix distances = squared_distances(block, prototypes_).cwiseSqrt();
    Matrix scores = Matrix::Constant(block.rows(), class_count_, unseen_class_score);
    for (Index i = 0; i < block.rows(); ++i)
      for (Index p = 0; p < prototypes_.rows(); ++p)
        scores(i, class_of(p)) = std::max(scores(i, class_of(p)), -distances(i, p));
    return scores;
  });
}

void Lvq::exchange_state(const Archive& archive) {
  archive("prototypes", prototypes_);
  archive("classes", classes_);
  archive("class_count", class_count_);
  archive.require(std::ssize(classes_) == prototypes_.rows());
  for (const double c : classes_) archive.require(c >= 0 && c < class_count_);
}

namespace {

MethodPart lvq_part(std::vector<double> prototypes, std::uint64_t seed) {
  return {{{"prototypes", std::move(prototypes)}}, [seed](Chain& chain, const Settings& settings, Index) {
            chain.then(Lvq({.prototypes = whole_setting(settings, "prototypes"), .seed = seed}));
          }};
}

/// It classifies the readings at the x that a network has located. A scaling that the user gives is that
/// network's.
Pipeline lvq_at_located_x(const Task& task) {
  if (task.is_small())
    return {.parts = {lvq_part({1, 2, 4}, task.seed)},
            .scalings = {ScanView::Scaling::plain},
            .windows = {0, 1},
            .keeps_own_scalings = true};
  return {.parts = {Whitening::part({1e-2, 1e-4, 1}), lvq_part({40, 8}, task.seed)},
          .scalings = {ScanView::Scaling::shape_and_size},
          .windows = {2, 1, 0},
          .keeps_own_scalings = true};
}

}  // namespace

LearnerEntry Lvq::entry() {
  return {make_blank<Lvq>,
          {{"prototypes", "LVQ prototypes for each class.", 1, 1000}},
          {{.name = "mlp-lvq", .pipeline = lvq_at_located_x, .instead_for_numbers = "mlp"}}};
}

}  // namespace foucault::learning
