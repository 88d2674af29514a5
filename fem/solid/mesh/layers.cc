#include "foucault/fem/solid/mesh/layers.h"

namespace foucault::solid {
namespace {

/// A cell that is less than this many times too thick gets no layer.
constexpr double least_ratio = 2;

/// For each vertex, how far from it its sides are cut; 0 for one that is not marked.
using Marks = std::vector<double>;

/// Cuts each side that has one marked end, and parts the cells so that they meet side to side again.
class Cutter {
 public:
  Cutter(PlanMesh& mesh, Marks marks) : mesh_(mesh), marks_(std::move(marks)) {
    // Where a cell is thin already, the cut passes beyond it.
    Marks left = marks_;  // of the way to the cut
    for (bool has_spread = true; std::exchange(has_spread, false);)
      for (const PlanMesh::Cell& cell : mesh.cells)
        for (int k = 0; k < 4; ++k) {
          const int from = cell.vertices[k], to = cell.vertices[(k + 1) % 4];
          for (const auto& [marked, other] : {std::pair(from, to), {to, from}}) {
            if (is_marked(other) || side_length(from, to) >= 1.1 * left[marked]) continue;
            marks_[other] = marks_[marked];
            left[other] = left[marked] - side_length(from, to);
            has_spread = true;
          }
        }
  }

  void run() {
    for (const PlanMesh::Cell& cell : std::exchange(mesh_.cells, {})) part(cell);
  }

 private:
  struct Node {
    int vertex;
    Point local;  ///< In the cell that is being parted.
  };

  [[nodiscard]] double side_length(int from, int to) const {
    return length(mesh_.vertices[from] - mesh_.vertices[to]);
  }
  [[nodiscard]] bool is_marked(int vertex) const { return marks_[vertex] > 0; }

  Node add_node(const PlanMesh::Cell& cell, Point local) {
    mesh_.vertices.push_back(mesh_.at(cell, local));
    return {static_cast<int>(mesh_.vertices.size()) - 1, local};
  }

  Node cut_between(const PlanMesh::Cell& cell, Node marked, Node other) {
    if (!is_marked(marked.vertex)) std::swap(marked, other);
    const double fraction = std::min(marks_[marked.vertex] / side_length(marked.vertex, other.vertex), 0.5);
    const Point local = marked.local + fraction * (other.local - marked.local);
    const std::pair<int, int> side = std::minmax(marked.vertex, other.vertex);
    if (const auto known = cuts_.find(side); known != cuts_.end()) return {known->second, local};
    const Node node = add_node(cell, local);
    cuts_[side] = node.vertex;
    if (const auto wall = mesh_.walls.extract(side))
      mesh_.walls[{side.first, node.vertex}] = mesh_.walls[{side.second, node.vertex}] = wall.mapped();
    return node;
  }

  void add_cell(const PlanMesh::Cell& whole, const std::array<Node, 4>& nodes) {
    PlanMesh::Cell& cell = mesh_.cells.emplace_back(whole);
    for (int k = 0; k < 4; ++k)
      std::tie(cell.vertices[k], cell.corners[k]) =
          std::pair(nodes[k].vertex, whole.in_patch(nodes[k].local));
  }

  void part(const PlanMesh::Cell& cell) {
    std::array<Node, 4> at{};
    for (int k = 0; k < 4; ++k) at[k] = {cell.vertices[k], PlanMesh::Cell().corners[k]};
    const auto changes = [&](int k) {
      return is_marked(at[k % 4].vertex) != is_marked(at[(k + 1) % 4].vertex);
    };
    const auto cut = [&](int k) { return cut_between(cell, at[k], at[(k + 1) % 4]); };
    const int changing = changes(0) + changes(1) + changes(2) + changes(3);
    if (changing == 0) return mesh_.cells.push_back(cell);
    if (changing == 4) {
      const std::array cuts{cut(0), cut(1), cut(2), cut(3)};
      const Node inner = add_node(cell, {0.5, 0.5});
      for (int k = 0; k < 4; ++k) add_cell(cell, {at[k], cuts[k], inner, cuts[(k + 3) % 4]});
      return;
    }
    while (!changes(3) || changes(2)) std::rotate(at.begin(), at.begin() + 1, at.end());
    const Node last = cut(3);
    if (changes(1)) {  // a layer along one side
      const Node opposite = cut(1);
      add_cell(cell, {at[0], at[1], opposite, last});
      return add_cell(cell, {last, opposite, at[2], at[3]});
    }
    const Node first = cut(0);  // the first corner differs from the other three
    const Node inner = add_node(cell, first.local + last.local - at[0].local);
    add_cell(cell, {at[0], first, inner, last});
    add_cell(cell, {first, at[1], at[2], inner});
    add_cell(cell, {last, inner, at[2], at[3]});
  }

  PlanMesh& mesh_;
  Marks marks_;
  std::map<std::pair<int, int>, int> cuts_;
};

/// For each `finest` of the walls, the thicknesses of their layers, from that one up to the cells beside
/// them. All those walls get the same layers, since one that stops halfway costs more cells than it saves.
std::map<double, std::vector<double>> layer_thicknesses(const PlanMesh& mesh, const Marks& finest,
                                                        double steepest_ratio) {
  std::map<double, std::vector<double>> beside;
  for (const PlanMesh::Cell& cell : mesh.cells)
    for (int k = 0; k < 4; ++k) {
      const int from = cell.vertices[k], to = cell.vertices[(k + 1) % 4];
      if ((finest[from] > 0) != (finest[to] > 0))
        beside[std::max(finest[from], finest[to])].push_back(length(mesh.vertices[from] - mesh.vertices[to]));
    }
  std::map<double, std::vector<double>> layers;
  for (auto& [thinnest, sides] : beside) {
    // The short ones lie within a narrow piece.
    const auto usual = sides.begin() + std::ssize(sides) * 2 / 3;
    std::ranges::nth_element(sides, usual);
    const double ratio = *usual / thinnest;
    const double count = ratio < least_ratio ? 0 : std::ceil(std::log(ratio) / std::log(steepest_ratio));
    for (int layer = 0; layer < count; ++layer)
      layers[thinnest].push_back(thinnest * std::pow(ratio, layer / count));
  }
  return layers;
}

/// The inside of a narrow piece goes with the marked vertices beside it, and so gets no layers of its own.
void join_narrow_insides(const PlanMesh& mesh, const Scene& scene, Marks& marks) {
  const Marks given = marks;
  for (const Piece& piece : scene.pieces) {
    if (!piece.is_narrow) continue;
    const double width = 2 * length(piece.footprint.across) + mesh.rounding;
    std::vector<std::size_t> inside;
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i)
      if (piece.footprint.distance(mesh.vertices[i]) < mesh.rounding) inside.push_back(i);
    for (const std::size_t from : inside)
      for (const std::size_t to : inside) {
        const Point way = mesh.vertices[to] - mesh.vertices[from];
        const double along = std::abs(dot(way, piece.footprint.along)) / length(piece.footprint.along);
        if (given[from] > 0 && marks[to] == 0 && length(way) < 2 * width && along < given[from] / 2)
          marks[to] = given[from];
      }
  }
}

Marks finest_on_walls(const PlanMesh& mesh) {
  Marks finest(mesh.vertices.size());
  for (const auto& [side, own] : mesh.walls)
    for (const int vertex : {side.first, side.second})
      finest[vertex] = finest[vertex] > 0 ? std::min(finest[vertex], own) : own;
  return finest;
}

}  // namespace

void cut_layers(PlanMesh& mesh, const std::vector<Outline::Corner>& corners, const Scene& scene,
                const Resolution& resolution) {
  std::map<double, std::vector<double>> layers =
      layer_thicknesses(mesh, finest_on_walls(mesh), resolution.layer_ratio);
  std::size_t most = 0;
  for (const auto& entry : layers) most = std::max(most, entry.second.size());
  for (std::size_t layer = most; layer-- > 0;) {
    const auto cut = [&](Marks marks, double scale) {
      for (double& mark : marks) mark = layer < layers[mark].size() ? scale * layers[mark][layer] : 0;
      join_narrow_insides(mesh, scene, marks);
      Cutter(mesh, std::move(marks)).run();
    };
    Marks at_corners(mesh.vertices.size());
    for (const Outline::Corner& corner : corners) at_corners[corner.point] = corner.finest;
    cut(std::move(at_corners), 2);  // wide enough for the layer to pass through it
    cut(finest_on_walls(mesh), 1);
  }
  constexpr double ring_ratio = 5;
  for (double share = 1 / ring_ratio;; share /= ring_ratio) {
    Marks marks(mesh.vertices.size());
    for (const Outline::Corner& corner : corners)
      if (resolution.order * share * corner.finest > corner.bypassed_width / 2)
        marks[corner.point] = share * corner.finest;
    if (std::ranges::max(marks) == 0) return;
    Cutter(mesh, std::move(marks)).run();
  }
}

}  // namespace foucault::solid
