#include <Eigen/SVD>

#include "examples.h"
#include "foucault/learning/core/chain.h"
#include "foucault/learning/learners/discriminant.h"
#include "foucault/learning/learners/elm.h"
#include "foucault/learning/learners/lvq.h"
#include "foucault/learning/learners/svm.h"
#include "foucault/learning/network/network.h"
#include "foucault/learning/network/network_loss.h"
#include "foucault/learning/selection/splits.h"
#include "foucault/learning/transforms/kernel_pca.h"
#include "foucault/learning/transforms/scan_view.h"
#include "foucault/learning/transforms/whitening.h"
#include "foucault/support/parallel.h"
#include "harness.h"

using namespace foucault;
using namespace foucault::learning;
using namespace foucault::testing;

namespace {

std::vector<Chain> every_learner(bool for_classes) {
  std::vector<Chain> chains(for_classes ? 6 : 4);
  chains[0].then(Whitening()).then(Network({.hidden = {8, 6}, .iterations = 60}));
  chains[1].then(Elm({.ridge = 1e-6}));
  chains[2].then(Svm());
  chains[3].then(KernelPca({.components = 8})).then(Whitening()).then(Elm());
  if (!for_classes) return chains;
  chains[4].then(Discriminant());
  chains[5].then(Lvq({.prototypes = 2}));
  return chains;
}

Chain reloaded(Chain& chain) {
  Record record;
  chain.exchange(Archive(record, Archive::Direction::save));
  Chain copy;
  copy.exchange(Archive(record, Archive::Direction::load));
  return copy;
}

}  // namespace

TEST_CASE("Every learner learns, predicts the same after saving, and checks its inputs") {
  const bool for_classes = GENERATE(true, false);
  const Examples training = for_classes ? blobs(600, 1) : waves(600, 1);
  const Examples fresh = for_classes ? blobs(700, 2) : waves(700, 2);
  for (Chain& learner : every_learner(for_classes)) {
    learner.train(training.inputs, training.targets);
    const Matrix outputs = learner.predict(fresh.inputs);
    if (for_classes)
      CHECK(accuracy(outputs, fresh.targets.classes) > 0.99);
    else
      CHECK((outputs - fresh.targets.numbers).cwiseAbs().mean() < 0.02);
    CHECK(reloaded(learner).predict(fresh.inputs) == outputs);
    CHECK(
        mentions(failure_of([&] { static_cast<void>(learner.predict(Matrix::Zero(1, 7))); }), "is given 7"));
  }
}

TEST_CASE("One seed gives one learner at any thread count") {
  const Examples examples = blobs(1600, 3);
  std::vector<Chain> alone = every_learner(true);
  std::vector<Chain> together = every_learner(true);
  for (std::size_t i = 0; i < alone.size(); ++i) {
    set_thread_count(1);
    alone[i].train(examples.inputs, examples.targets);
    const Matrix expected = alone[i].predict(examples.inputs);
    set_thread_count(0);
    together[i].train(examples.inputs, examples.targets);
    CHECK(together[i].predict(examples.inputs) == expected);
  }
}

TEST_CASE("A class that training never saw is never given") {
  Examples examples = blobs(100, 4);
  examples.targets.class_count = 7;
  for (Chain& learner : every_learner(true)) {
    learner.train(examples.inputs, examples.targets);
    CHECK(accuracy(learner.predict(examples.inputs), examples.targets.classes) == 1);
  }
}

TEST_CASE("Kernel PCA centres a new row on the training set") {
  const Matrix inputs = normal_matrix(40, 5, 5);
  KernelPca pca({.kernel = {.type = static_cast<Kernel::Type>(GENERATE(0, 1, 2, 3))}});
  pca.train(inputs);
  const Matrix scores = pca.predict(inputs);
  CHECK(column_means(scores).norm() < 1e-10);
  CHECK(largest_difference(pca.predict(inputs.row(7)), scores.row(7)) < 1e-10);
}

TEST_CASE("Kernel PCA with a linear kernel is plain PCA") {
  const Matrix inputs = normal_matrix(30, 6, 6);
  KernelPca pca({.kernel = {.type = Kernel::Type::linear}, .components = 3});
  pca.train(inputs);
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(
      Eigen::MatrixXd(
          Matrix(column_products(minus_row(inputs, column_means(inputs))).selfadjointView<Eigen::Upper>())),
      Eigen::ComputeFullV);
  const Matrix expected = times(minus_row(inputs, column_means(inputs)), Matrix(svd.matrixV().leftCols(3)));
  CHECK(largest_difference(pca.predict(inputs).cwiseAbs(), expected.cwiseAbs()) < 1e-10);
}

TEST_CASE("Kernel PCA drops the components that duplicated rows do not span") {
  const Matrix inputs = select_rows(normal_matrix(5, 3, 7), {0, 1, 2, 3, 4, 0, 1, 2, 3, 4});
  KernelPca pca({.components = 9});
  pca.train(inputs);
  CHECK(pca.predict(inputs).cols() == 4);
  CHECK(pca.predict(normal_matrix(3, 3, 8)).allFinite());
  CHECK(mentions(failure_of([&] { KernelPca({.components = 11}).train(inputs); }), "only 10 samples"));
}

TEST_CASE("Approximate kernel PCA follows the exact one") {
  Matrix inputs = normal_matrix(700, 3, 9);
  inputs.col(0) *= 4;
  KernelPca exact({.components = 1, .landmarks = 700});
  KernelPca approximate({.components = 1, .landmarks = 200});
  exact.train(inputs);
  approximate.train(inputs);
  const Matrix a = exact.predict(inputs);
  const Matrix b = approximate.predict(inputs);
  CHECK(std::abs(a.cwiseProduct(b).sum()) / (a.norm() * b.norm()) > 0.98);
}

TEST_CASE("The dominant eigenpairs of a large matrix are those of the full solution") {
  Matrix factors = normal_matrix(200, 200, 3);
  for (Index i = 0; i < factors.rows(); ++i) factors.row(i) *= std::pow(0.7, i);
  const Matrix upper = column_products(factors);
  const Eigenpairs exact = largest_eigenpairs(upper, 16);
  const Eigenpairs quick = dominant_eigenpairs(upper, 16);
  REQUIRE(quick.values.size() == 16);
  CHECK(largest_difference(quick.values.cwiseQuotient(exact.values), Row::Ones(16)) < 1e-9);
  CHECK(largest_difference(quick.vectors, exact.vectors) < 1e-8);
  // Of a rank below the count, only what is there.
  CHECK(dominant_eigenpairs(column_products(factors.topRows(3)), 16).values.size() == 3);
}

TEST_CASE("An SVM of many examples does not depend on the sample that it starts from") {
  const Examples examples = blobs(4000, 4);
  Indices reversed = all_rows(4000);
  std::ranges::reverse(reversed);
  Svm forwards;
  Svm backwards;
  forwards.train(examples.inputs, examples.targets);
  backwards.train(select_rows(examples.inputs, reversed), examples.targets.select(reversed));
  CHECK(largest_difference(forwards.predict(examples.inputs), backwards.predict(examples.inputs)) < 0.02);
}

TEST_CASE("An ELM with more units than examples matches the SVD solution") {
  const Examples examples = waves(20, 10);
  Elm elm({.units = 200, .ridge = 1e-3});
  elm.train(examples.inputs, examples.targets);
  Eigen::MatrixXd square = Eigen::MatrixXd::Zero(201, 201);
  square.topRows(20) = elm.features(examples.inputs);
  const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(
      square, Eigen::ComputeFullU | Eigen::ComputeFullV);
  const Eigen::ArrayXd values = svd.singularValues();
  const Matrix filtered =
      Matrix(svd.matrixU().topRows(20).transpose()).array().colwise() * (values / (values.square() + 1e-3));
  const Matrix weights = times(times(Matrix(svd.matrixV()), filtered), examples.targets.numbers);
  const Matrix fresh = waves(10, 11).inputs;
  CHECK(largest_difference(elm.predict(fresh), times(elm.features(fresh), weights)) < 1e-6);
}

TEST_CASE("An updated ELM equals batch training on the same features, also with a new class") {
  const Examples all = blobs(300, 12);
  Indices early;
  Indices late;
  for (Index i = 0; i < 300; ++i) (i < 150 && all.targets.classes[i] < 4 ? early : late).push_back(i);
  Targets early_targets = all.targets.select(early);
  early_targets.class_count = 4;
  Elm elm({.units = 50, .ridge = 1e-2});
  elm.train(select_rows(all.inputs, early), early_targets);
  elm.update(select_rows(all.inputs, late), all.targets.select(late));

  const Matrix features = elm.features(all.inputs).leftCols(50);
  Elm batch({.units = 0, .ridge = 1e-2});
  batch.train(features, all.targets);
  CHECK(largest_difference(elm.predict(all.inputs), batch.predict(features)) < 1e-9);
  CHECK(accuracy(elm.predict(all.inputs), all.targets.classes) > 0.99);
}

TEST_CASE("LVQ needs two prototypes for a class of two clusters") {
  const Examples examples = xor_clusters(200, 13);
  const Index prototypes = GENERATE(1, 2);
  Lvq lvq({.prototypes = prototypes, .seed = GENERATE(0u, 1u, 2u)});
  lvq.train(examples.inputs, examples.targets);
  const double right = accuracy(lvq.predict(examples.inputs), examples.targets.classes);
  CHECK((prototypes == 1 ? right <= 0.8 : right == 1));
}

TEST_CASE("Products with a Jacobian's factors equal those with the Jacobian written out") {
  const Perceptron network({5, 4, 3, 2});
  Random random(GENERATE(range(0, 5)));
  const Row weights = network.initial_weights(5, random);
  const Jacobian factors =
      network.jacobian(weights, network.forward(weights, normal_matrix(9, 5, random.bits())),
                       normal_matrix(9, 2, random.bits()));
  const Matrix whole = factors.written_out().cast<double>();
  const Row shares = normal_matrix(1, 9, random.bits());
  CHECK(factors.along(weights).isApprox(weights * whole.transpose(), 1e-6));
  CHECK(factors.weighted_sum(shares).isApprox(shares * whole, 1e-6));
  CHECK(factors.gram().isApprox(row_products(whole), 1e-6));
}

TEST_CASE("A network's gradient matches finite differences, and its sampled curvature the exact one") {
  const Examples examples = GENERATE(true, false) ? xor_clusters(3000, 14) : waves(3000, 14);
  const Perceptron network({2, 4, 3, 2});
  const NetworkLoss loss(network, examples.inputs, examples.targets);
  const Row weights = normal_matrix(1, network.weight_count(), 15);
  const Row step = 1e-6 * normal_matrix(1, network.weight_count(), 16);
  CHECK(loss.with_gradient(weights).gradient.dot(step) ==
        Approx((loss.value(weights + step) - loss.value(weights - step)) / 2).epsilon(1e-6));
  const Matrix exact = loss.curvature(weights, 1000, 0).products;
  CHECK((loss.curvature(weights, 60, 0).products - exact).norm() < 0.1 * exact.norm());
}

TEST_CASE("Levenberg-Marquardt survives constant and duplicated inputs with more weights than examples") {
  const Examples examples = waves(12, 17);
  Matrix inputs(12, 5);
  inputs << examples.inputs, examples.inputs, Matrix::Ones(12, 1);
  Network network({.hidden = {10, 10}, .decay = 0, .iterations = 300, .seed = GENERATE(range(0UL, 8UL))});
  network.train(inputs, examples.targets);
  const std::vector<double>& losses = network.history().training;
  CHECK(std::is_sorted(losses.rbegin(), losses.rend()));
  CHECK(largest_difference(network.predict(inputs), examples.targets.numbers) < 1e-4);
}

TEST_CASE("A network stops early on noise, and keeps its best weights") {
  Network network({.hidden = {20, 10}, .decay = 0, .iterations = 200});
  network.train(normal_matrix(600, 5, 18), {.numbers = normal_matrix(600, 1, 19)});
  CHECK(mentions(network.history().stop_reason, "validation"));
  CHECK(std::sqrt(total_variance(network.predict(normal_matrix(200, 5, 20)))) < 0.3);
}

TEST_CASE("An oversized network is refused with its size") {
  const std::string message = failure_of(
      [] { Network({.hidden = {25}}).train(Matrix::Zero(3, 256), {.numbers = Matrix::Zero(3, 2)}); });
  CHECK(mentions(message, "6477 weights needs 336 MB"));
}

TEST_CASE("A view takes out offset and drift, and picks the readings nearest a position") {
  const std::vector<double> positions{0, 1, 2, 4};
  Matrix rows(1, 9);
  rows << 1, 5, 2, 3, 7, 8, 9, 4, 1.4;
  Matrix drifting = rows;
  for (int p = 0; p < 4; ++p) drifting(0, p) += 3 + 2 * positions[p];
  ScanView level({.positions = positions, .series = 2, .baseline = ScanView::Baseline::drift});
  level.train(rows);
  CHECK(largest_difference(level.predict(drifting), level.predict(rows)) < 1e-12);

  ScanView pair({.positions = positions, .series = 2, .window = 0});
  pair.train(rows);
  CHECK(largest_difference(pair.predict(rows).cwiseProduct(pair.scales()), Row{{5, 8}}) < 1e-12);
}

TEST_CASE("The sigmoid is tanh to rounding") {
  Matrix values = Row::LinSpaced(2001, -30, 30);
  const Matrix expected = values.array().tanh();
  apply_sigmoid(values);
  CHECK(largest_difference(values, expected) < 1e-14);
}

TEST_CASE("A view weighs channels by their noise where that differs") {
  Matrix rows = 0.05 * normal_matrix(200, 100, 30);
  const Row wave = Row::LinSpaced(50, 0, 6).array().sin();
  rows.leftCols(50).rowwise() += wave;
  rows.rightCols(50).rowwise() += 0.02 * wave;
  ScanView view({.positions = {wave.begin(), wave.end()}, .series = 2});
  view.train(rows);
  CHECK(view.scales()[1] == Approx(view.scales()[0]).epsilon(0.05));
}

TEST_CASE("LVQ stays within classes that overlap heavily") {
  Examples examples = blobs(3000, 31);
  examples.inputs += 2 * normal_matrix(3000, 20, 32);
  Lvq lvq({.prototypes = 4});
  lvq.train(examples.inputs, examples.targets);
  CHECK(lvq.prototypes().rowwise().norm().maxCoeff() < examples.inputs.rowwise().norm().maxCoeff());
  CHECK(accuracy(lvq.predict(examples.inputs), examples.targets.classes) > 0.4);
}
