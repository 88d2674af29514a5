#include "foucault/fem/solid/system/assembly.h"

#include <metis.h>

#include <mutex>
#include <numeric>

#include "foucault/support/dense/products.h"
#include "foucault/support/error.h"

namespace foucault::solid {
namespace {

/// METIS's nested dissection of a graph without loops: the vertex for each place.
std::vector<idx_t> nested_dissection(const std::vector<std::vector<int>>& neighbours,
                                     std::vector<idx_t> weights) {
  std::vector<idx_t> first{0};
  std::vector<idx_t> all;
  for (const std::vector<int>& own : neighbours) {
    all.insert(all.end(), own.begin(), own.end());
    first.push_back(static_cast<idx_t>(all.size()));
  }
  auto count = static_cast<idx_t>(neighbours.size());
  std::vector<idx_t> order(count);
  std::vector<idx_t> places(count);
  static std::mutex mutex;  // it draws from the process's one random stream
  const std::scoped_lock lock(mutex);
  if (METIS_NodeND(&count, first.data(), all.data(), weights.data(), nullptr, order.data(), places.data()) !=
      METIS_OK)
    throw std::bad_alloc();
  return order;
}

/// For each group, the others of its prisms that are counted, by their numbers.
std::vector<std::vector<int>> graph_of(const Space& space, const std::vector<int>& numbers,
                                       std::size_t count) {
  std::vector<std::vector<int>> neighbours(count);
  for (const Prism& prism : space.prisms) {
    const auto groups = space.groups_of(prism);
    for (const int group : groups)
      for (const int other : groups)
        if (other != group && numbers[group] >= 0 && numbers[other] >= 0)
          neighbours[numbers[group]].push_back(numbers[other]);
  }
  for (std::vector<int>& own : neighbours) {
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
  }
  return neighbours;
}

/// A prism's matrix. For each pair of Parts it is over (two functions of depth, two of the plan).
class PrismMatrix {
 public:
  void compute(const WeakForm::Integrals& integrals, const Factors& factors, const Prism& prism) {
    for (const Part row : {lateral, upright})
      for (const Part column : {lateral, upright}) {
        const Eigen::MatrixXi& rows = prism.unknowns[row];
        const Eigen::MatrixXi& columns = prism.unknowns[column];
        const auto most = std::ssize(integrals.curls) + std::ssize(integrals.values);
        of_depth_.resize(rows.rows() * columns.rows(), most);
        of_plan_.resize(rows.cols() * columns.cols(), most);
        Eigen::Index count = 0;
        for (const auto& [factor, terms] :
             {std::pair(factors.curls.real(), &integrals.curls), {factors.values.real(), &integrals.values}})
          for (const KroneckerTerm& term : *terms) {
            if (term.row != row || term.column != column || factor == 0) continue;
            of_depth_.col(count) = factor * term.of_depth.reshaped();
            of_plan_.col(count++) = term.of_plan.reshaped();
          }
        blocks[row][column] = times_transposed(of_depth_.leftCols(count), of_plan_.leftCols(count));
      }
  }

  std::array<std::array<Eigen::MatrixXd, 2>, 2> blocks;

 private:
  Eigen::MatrixXd of_depth_;
  Eigen::MatrixXd of_plan_;
};

}  // namespace

Assembler::Assembler(const Space& space) : space_(space), place_(space.first_of_group.size() - 1, -1) {
  const std::vector<bool> when_sound = space.free_unknowns(Stage::sound);
  const std::vector<bool> when_flawed = space.free_unknowns(Stage::flawed);
  std::vector<int> groups;
  std::vector<idx_t> weights;
  for (int group = 0; group < std::ssize(place_); ++group) {
    idx_t count = 0;
    for (int i = space.first_of_group[group]; i < space.first_of_group[group + 1]; ++i)
      count += when_sound[i] || when_flawed[i] ? 1 : 0;
    if (count == 0) continue;
    place_[group] = static_cast<int>(groups.size());
    groups.push_back(group);
    weights.push_back(count);
  }
  const std::vector<std::vector<int>> graph = graph_of(space, place_, groups.size());
  const std::vector<idx_t> dissected = nested_dissection(graph, std::move(weights));
  for (const idx_t vertex : dissected) {
    place_[groups[vertex]] = static_cast<int>(order_.size());
    order_.push_back(groups[vertex]);
  }
  for (const idx_t vertex : dissected) {
    std::vector<int>& later = neighbours_.emplace_back(1, place_[groups[vertex]]);
    for (const int other : graph[vertex])
      if (place_[groups[other]] > later.front()) later.push_back(place_[groups[other]]);
    std::ranges::sort(later);
  }
}

LowerTriangle Assembler::assemble(const WeakForm& form, const Coefficients& coefficients,
                                  const std::vector<bool>& is_free) const {
  LowerTriangle matrix;
  std::vector<int> row_of(space_.size(), -1);
  std::vector<int> place_of_row;
  std::vector<int> first_row{0};  // by place
  for (const int group : order_) {
    for (int unknown = space_.first_of_group[group]; unknown < space_.first_of_group[group + 1]; ++unknown) {
      if (!is_free[unknown]) continue;
      row_of[unknown] = static_cast<int>(matrix.unknowns.size());
      matrix.unknowns.push_back(unknown);
      place_of_row.push_back(place_[group]);
    }
    first_row.push_back(static_cast<int>(matrix.unknowns.size()));
  }

  // All columns of a group have the same rows, but for those above the diagonal.
  std::vector<std::vector<int>> offsets(order_.size());
  std::size_t entries = 0;
  for (std::size_t place = 0; place < order_.size(); ++place) {
    offsets[place] = {0};
    for (const int other : neighbours_[place])
      offsets[place].push_back(offsets[place].back() + first_row[other + 1] - first_row[other]);
    entries += static_cast<std::size_t>(offsets[place].back()) * (first_row[place + 1] - first_row[place]);
  }
  if (entries > std::numeric_limits<int>::max()) throw std::bad_alloc();
  matrix.rows.reserve(entries);
  std::vector<int> rows;
  for (std::size_t place = 0; place < order_.size(); ++place) {
    rows.resize(offsets[place].back());
    for (std::size_t k = 0; k < neighbours_[place].size(); ++k)
      std::iota(rows.begin() + offsets[place][k], rows.begin() + offsets[place][k + 1],
                first_row[neighbours_[place][k]]);
    for (int column = 0; column < first_row[place + 1] - first_row[place]; ++column) {
      matrix.first_of_column.push_back(static_cast<int>(matrix.rows.size()));
      matrix.rows.insert(matrix.rows.end(), rows.begin() + column, rows.end());
    }
  }
  matrix.first_of_column.push_back(static_cast<int>(matrix.rows.size()));
  matrix.values.resize(matrix.rows.size());

  struct Local {
    int row;
    Part part;
    int depth;
    int plan;
  };
  std::vector<Local> locals;
  std::vector<int> targets;
  std::array<std::vector<int>, 2> sources;
  PrismMatrix local;
  for (std::size_t index = 0; index < space_.prisms.size(); ++index) {
    const Prism& prism = space_.prisms[index];
    local.compute(form.integrals(index), coefficients(prism), prism);
    locals.clear();
    for (const Part part : {lateral, upright})
      for (int k = 0; k < prism.unknowns[part].cols(); ++k)
        for (int i = 0; i < prism.unknowns[part].rows(); ++i)
          if (const int unknown = prism.unknowns[part](i, k); unknown >= 0 && row_of[unknown] >= 0)
            locals.push_back({row_of[unknown], part, i, k});
    std::ranges::sort(locals, {}, &Local::row);
    targets.resize(locals.size());
    for (const Part part : {lateral, upright}) {
      sources[part].clear();
      for (const Local& row : locals)
        sources[part].push_back(row.depth + row.plan * static_cast<int>(local.blocks[row.part][part].rows()));
    }
    for (std::size_t j = 0; j < locals.size(); ++j) {
      const Local& column = locals[j];
      const int place = place_of_row[column.row];
      if (j == 0 || place != place_of_row[locals[j - 1].row])
        for (std::size_t i = j, k = 0; i < locals.size(); ++i) {
          while (neighbours_[place][k] != place_of_row[locals[i].row]) ++k;
          targets[i] = offsets[place][k] + locals[i].row - first_row[neighbours_[place][k]];
        }
      std::array<const double*, 2> from{};
      for (const Part part : {lateral, upright})
        from[part] = &local.blocks[part][column.part](column.depth * prism.unknowns[part].rows(),
                                                      column.plan * prism.unknowns[part].cols());
      const int start = matrix.first_of_column[column.row] - targets[j];
      for (std::size_t i = j; i < locals.size(); ++i)
        matrix.values[start + targets[i]] += from[locals[i].part][sources[column.part][i]];
    }
  }
  return matrix;
}

}  // namespace foucault::solid
