#include "foucault/fem/nonlinear/scan/adaptation.h"

#include <map>
#include <numeric>

#include "foucault/fem/section/mesh/patches.h"

namespace foucault::nonlinear {
namespace {

/// An edge with this many times the least blame that is cut gets four pieces, not two.
constexpr double much_blame = 16;
/// A cell is thin if its shortest side is below this share of its longest.
constexpr double thin_cell = 0.3;

struct MeshEdge {
  int from;
  int to;
  double length;
  double blame = 0;
  int pieces = 1;
  int first_cut = 0;
};

class EdgeCutter {
 public:
  explicit EdgeCutter(const section::Mesh& mesh) : mesh_(mesh), sides_(mesh.cells.size()) {
    std::map<std::pair<int, int>, int> numbers;
    for (std::size_t cell = 0; cell < sides_.size(); ++cell) {
      for (int side = 0; side < 3; ++side) {
        const auto [from, to] =
            std::minmax(mesh.cells[cell].vertices[side], mesh.cells[cell].vertices[(side + 1) % 3]);
        const auto [known, is_new] = numbers.try_emplace({from, to}, static_cast<int>(edges_.size()));
        if (is_new) edges_.push_back({from, to, section::length(mesh.vector(from, to))});
        sides_[cell][side] = known->second;
      }
    }
  }

  void take_blame(const Numbering& numbering, const Eigen::VectorXd& blame) {
    const int order = numbering.order();
    for (std::size_t cell = 0; cell < sides_.size(); ++cell) {
      const std::span<const int> unknowns = numbering.unknowns(cell);
      std::array<double, 3> own{};  // two cells have each
      for (int side = 0; side < 3; ++side) own[side] = blame[unknowns[2 + (side + 1) * (order - 1)]] / 2;
      // That of the functions within the cell goes to the side that has most.
      const std::size_t count = numbering.functions().size();
      for (std::size_t i = count - (order - 2); i < count; ++i)
        *std::ranges::max_element(own) += blame[unknowns[i]];
      for (int side = 0; side < 3; ++side) edges_[sides_[cell][side]].blame += own[side];
    }
  }

  /// Edges are cut until those that are left hold this share of the blame.
  void mark(double blame_left) {
    std::vector<double> rising(edges_.size());
    std::ranges::transform(edges_, rising.begin(), &MeshEdge::blame);
    std::ranges::sort(rising);
    double spare = blame_left * std::reduce(rising.begin(), rising.end());
    const double least =
        *std::find_if(rising.begin(), rising.end() - 1, [&](double each) { return (spare -= each) < 0; });
    for (MeshEdge& edge : edges_)
      edge.pieces = edge.blame > much_blame * least ? 4 : edge.blame >= least ? 2 : 1;
    while (keep_angles()) {
    }
  }

  AdaptedMesh cut() {
    for (MeshEdge& edge : edges_) {
      edge.first_cut = static_cast<int>(mesh_.vertices.size());
      for (int piece = 1; piece < edge.pieces; ++piece)
        section::add_cut(mesh_, {edge.from, edge.to, static_cast<double>(piece) / edge.pieces});
    }
    const std::vector<section::Mesh::Cell> cells = std::exchange(mesh_.cells, {});
    std::vector<std::size_t> origins;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      section::Patch patch{{}, cells[cell].parent};
      for (int side = 0; side < 3; ++side) {
        const MeshEdge& edge = edges_[sides_[cell][side]];
        const bool is_forward = cells[cell].vertices[side] == edge.from;
        patch.vertices.push_back(cells[cell].vertices[side]);
        for (int i = 0; i + 1 < edge.pieces; ++i)
          patch.vertices.push_back(edge.first_cut + (is_forward ? i : edge.pieces - 2 - i));
      }
      section::add_cells(patch, mesh_);
      origins.resize(mesh_.cells.size(), cell);
    }
    return {std::move(mesh_), std::move(origins)};
  }

 private:
  /// Cuts more, so that no cell grows blunt: a thin one's long sides alike, and another's longest with any.
  bool keep_angles() {
    bool has_changed = false;
    const auto raise = [&](MeshEdge& edge, int pieces) {
      has_changed |= edge.pieces < pieces;
      edge.pieces = std::max(edge.pieces, pieces);
    };
    for (std::array<int, 3> sides : sides_) {
      std::ranges::sort(sides, {}, [&](int edge) { return edges_[edge].length; });
      MeshEdge& shortest = edges_[sides[0]];
      MeshEdge& middle = edges_[sides[1]];
      MeshEdge& longest = edges_[sides[2]];
      if (shortest.length < thin_cell * longest.length) {
        raise(longest, middle.pieces);
        raise(middle, longest.pieces);
      } else if (const int most = std::max({shortest.pieces, middle.pieces, longest.pieces}); most > 1) {
        raise(longest, 2);
        raise(middle, most / 2);
      }
    }
    return has_changed;
  }

  section::Mesh mesh_;
  std::vector<MeshEdge> edges_;
  std::vector<std::array<int, 3>> sides_;
};

}  // namespace

AdaptedMesh adapted_mesh(const Numbering& numbering, const Eigen::VectorXd& blame, double wanted_share) {
  EdgeCutter cutter(numbering.grid().mesh);
  cutter.take_blame(numbering, blame);
  // Edges that are cut keep a good part of their error; and one long step is cheaper than two short ones.
  cutter.mark(std::clamp(wanted_share - 0.2, 0.15, 0.45));
  return cutter.cut();
}

// A cell's functions are its three hats, then the product of the two hats of each side.
RealRows carried_over(const RealRows& field, const Numbering& coarse, const Numbering& fine,
                      std::span<const std::size_t> origins) {
  const section::Mesh& mesh = fine.grid().mesh;  // the coarse vertices keep their numbers
  RealRows carried = RealRows::Zero(fine.size() + 1, field.cols());
  for (std::size_t cell = 0; cell < origins.size(); ++cell) {
    const std::array<int, 3>& corners = coarse.grid().mesh.cells[origins[cell]].vertices;
    const Point first = mesh.vector(corners[0], corners[1]);
    const Point second = mesh.vector(corners[0], corners[2]);
    std::array<std::array<double, 3>, 3> hats{};  // the coarse ones, at each fine vertex
    for (int i = 0; i < 3; ++i) {
      const Point offset = mesh.vector(corners[0], mesh.cells[cell].vertices[i]);
      const double xi = section::cross(offset, second) / section::cross(first, second);
      const double eta = section::cross(first, offset) / section::cross(first, second);
      hats[i] = {1 - xi - eta, xi, eta};
    }
    const std::span<const int> from = coarse.unknowns(origins[cell]);
    const std::span<const int> to = fine.unknowns(cell);
    for (int i = 0; i < 3; ++i) {
      auto vertex = carried.row(to[i]).setZero();
      auto side = carried.row(to[3 + i]).setZero();
      const std::array<double, 3>& here = hats[i];
      const std::array<double, 3>& next = hats[(i + 1) % 3];
      for (int k = 0; k < 3; ++k) {
        const int l = (k + 1) % 3;
        vertex += here[k] * field.row(from[k]) + here[k] * here[l] * field.row(from[3 + k]);
        side -= (next[k] - here[k]) * (next[l] - here[l]) * field.row(from[3 + k]);
      }
    }
  }
  const int islands_and_held = fine.size() + 1 - fine.first_island();
  carried.bottomRows(islands_and_held) = field.bottomRows(islands_and_held);
  return carried;
}

}  // namespace foucault::nonlinear
