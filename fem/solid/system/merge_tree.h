#pragma once

#include <cstddef>
#include <vector>

namespace foucault::solid {

/// What an elimination must know of a finite element.
struct ElementPattern {
  std::vector<int> unknowns;
  bool is_loaded = false;
  bool varies = false;  ///< Its matrix or its loads differ between the variants of the system.
};

/// The order in which elements are joined into ever larger parts. An unknown is eliminated as soon as one
/// part holds all its elements.
struct MergeTree {
  struct Node {
    std::vector<int> elements;
    std::vector<int> children;
    /// Ranks, rising: its pivots, which follow each other, and then the unknowns on its border.
    std::vector<int> front;
    int pivots = 0;
    bool is_loaded = false;
    bool varies = false;
  };

  MergeTree(const std::vector<ElementPattern>& elements, int unknowns);

  std::vector<Node> nodes;  ///< Children first. The last is the root, and has no border.
  std::vector<int> rank;    ///< Of each unknown in the order of elimination.
};

}  // namespace foucault::solid
