#include "foucault/fem/solid/system/merge_tree.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <utility>

#include "foucault/fem/solid/system/dissection.h"

namespace foucault::solid {
namespace {

struct Substructure {
  std::vector<int> border;  ///< Bundles.
  std::vector<int> pivots;
  std::vector<int> elements;
  std::vector<int> children;
  double border_size = 0;
  double pivot_size = 0;
  bool varies = false;
  bool is_merged = false;
};

std::vector<Bundle> bundles_of(const std::vector<ElementPattern>& elements, int unknowns) {
  // Each element parts the unknowns that it holds from the rest of their bundles.
  std::vector<Bundle> all(1);
  std::vector<int> bundle_of(unknowns);
  for (int element = 0; element < std::ssize(elements); ++element) {
    std::map<int, int> parted;
    for (const int unknown : elements[element].unknowns) {
      const auto [entry, is_new] = parted.try_emplace(bundle_of[unknown], static_cast<int>(all.size()));
      if (is_new) {
        all.push_back(all[bundle_of[unknown]]);
        all.back().holders.push_back(element);
      }
      bundle_of[unknown] = entry->second;
    }
  }
  for (int unknown = 0; unknown < unknowns; ++unknown) all[bundle_of[unknown]].unknowns.push_back(unknown);
  std::erase_if(all, [](const Bundle& bundle) { return bundle.unknowns.empty(); });
  return all;
}

/// A merge is charged for its matrix, less this share of the two that it replaces. The work falls slowly up
/// to 1; beyond, one part grows like a snowball and the work is many times greater.
constexpr double thrift = 0.95;

/// Joins parts, which at first are the elements, into one.
class Agglomeration {
 public:
  Agglomeration(const std::vector<ElementPattern>& elements, std::vector<Bundle> bundles)
      : bundles_(std::move(bundles)), parts_(elements.size()) {
    for (int i = 0; i < std::ssize(bundles_); ++i)
      for (const int holder : bundles_[i].holders) place(i, parts_[holder]);
    for (int i = 0; i < std::ssize(elements); ++i) {
      parts_[i].elements = {i};
      parts_[i].varies = elements[i].varies;
    }
  }

  /// The two neighbours that are cheapest to join, again and again.
  void join_cheapest() {
    for (int i = 0; i < std::ssize(parts_); ++i) offer_merges(i);
    while (!offers_.empty()) {
      const auto [score, one, other] = offers_.top();
      offers_.pop();
      if (!parts_[one].is_merged && !parts_[other].is_merged) offer_merges(merge(one, other));
    }
  }

  /// The holders of each bundle in turn.
  void join_in_order(const std::vector<int>& order) {
    for (const int bundle : order)
      for (const std::vector<int>& holders = bundles_[bundle].holders; holders.size() > 1;)
        merge(holders[0], holders[1]);
  }

  /// Appends the nodes of the whole, with unknowns in place of the ranks in their fronts.
  void write(std::vector<MergeTree::Node>& nodes, std::vector<int>& rank) {
    Substructure root;
    for (int i = 0; i < std::ssize(parts_); ++i)
      if (!parts_[i].is_merged) root.children.push_back(i);
    int ranked = 0;
    write(root, nodes, rank, ranked);
  }

 private:
  using Offer = std::tuple<double, int, int>;

  void place(int bundle, Substructure& part) const {
    const bool is_inside = bundles_[bundle].holders.size() == 1;
    (is_inside ? part.pivots : part.border).push_back(bundle);
    (is_inside ? part.pivot_size : part.border_size) += bundles_[bundle].size();
  }

  void offer_merges(int own) {
    std::map<int, double> saved;  // of the two borders
    for (const int bundle : parts_[own].border)
      for (const int other : bundles_[bundle].holders)
        if (other < own)
          saved[other] += bundles_[bundle].size() * (bundles_[bundle].holders.size() == 2 ? 2 : 1);
    // A part that varies is condensed twice, so such parts are joined late.
    const auto bulk = [](double border, bool varies) { return (varies ? 2 : 1) * border * border; };
    for (const auto& [index, size] : saved) {
      const Substructure &one = parts_[own], &other = parts_[index];
      offers_.emplace(
          bulk(one.border_size + other.border_size - size, one.varies || other.varies) -
              thrift * (bulk(one.border_size, one.varies) + bulk(other.border_size, other.varies)),
          own, index);
    }
  }

  int merge(int one, int other) {
    const int joined = static_cast<int>(parts_.size());
    Substructure whole{.children = {one, other}, .varies = parts_[one].varies || parts_[other].varies};
    for (const int child : whole.children) {
      parts_[child].is_merged = true;
      for (const int bundle : parts_[child].border) {
        std::vector<int>& holders = bundles_[bundle].holders;
        if (holders.back() == joined) continue;
        std::erase_if(holders, [&](int holder) { return holder == one || holder == other; });
        holders.push_back(joined);
        place(bundle, whole);
      }
    }
    parts_.push_back(std::move(whole));
    return joined;
  }

  /// A child with few pivots is cheaper to eliminate within its parent's front than to copy into it.
  void absorb_children(Substructure& part) {
    constexpr double flops_per_copy = 12;  // in units of those that a pivot spends on an entry
    std::vector<int> waiting = std::exchange(part.children, {});
    while (!waiting.empty()) {
      const Substructure& child = parts_[waiting.back()];
      const double front = part.pivot_size + part.border_size;
      const double border = child.border_size;
      if (child.pivot_size *
              (std::pow(front + child.pivot_size / 2, 2) - std::pow(border + child.pivot_size / 2, 2)) >
          flops_per_copy * border * border) {
        part.children.push_back(waiting.back());
        waiting.pop_back();
        continue;
      }
      waiting.pop_back();
      waiting.insert(waiting.end(), child.children.begin(), child.children.end());
      part.elements.insert(part.elements.end(), child.elements.begin(), child.elements.end());
      part.pivots.insert(part.pivots.begin(), child.pivots.begin(), child.pivots.end());
      part.pivot_size += child.pivot_size;
    }
  }

  void write(Substructure& part, std::vector<MergeTree::Node>& nodes, std::vector<int>& rank, int& ranked) {
    absorb_children(part);
    MergeTree::Node node{
        .elements = part.elements, .pivots = static_cast<int>(part.pivot_size), .varies = part.varies};
    for (const int child : part.children) {
      write(parts_[child], nodes, rank, ranked);
      node.children.push_back(static_cast<int>(nodes.size()) - 1);
    }
    for (const auto* own : {&part.pivots, &part.border})
      for (const int bundle : *own)
        node.front.insert(node.front.end(), bundles_[bundle].unknowns.begin(),
                          bundles_[bundle].unknowns.end());
    for (int i = 0; i < node.pivots; ++i) rank[node.front[i]] = ranked++;
    nodes.push_back(std::move(node));
  }

  std::vector<Bundle> bundles_;
  std::vector<Substructure> parts_;
  std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

double flops_of(const std::vector<MergeTree::Node>& nodes) {
  double sum = 0;
  for (const MergeTree::Node& node : nodes)
    sum += (node.varies ? 2 : 1) *
           (std::pow(node.front.size(), 3) - std::pow(node.front.size() - node.pivots, 3));
  return 4 * sum / 3;
}

}  // namespace

MergeTree::MergeTree(const std::vector<ElementPattern>& elements, int unknowns) : rank(unknowns) {
  const std::vector<Bundle> bundles = bundles_of(elements, unknowns);
  Agglomeration cheapest(elements, bundles);
  cheapest.join_cheapest();
  cheapest.write(nodes, rank);
  // Nested dissection saves up to half of a large job, but takes as long as a fifth of these flops, and does
  // not keep apart what varies.
  constexpr double worth_dissecting = 2e10;
  if (flops_of(nodes) > worth_dissecting) {
    Agglomeration dissected(elements, bundles);
    dissected.join_in_order(nested_dissection(bundles, elements.size()));
    std::vector<Node> other_nodes;
    std::vector<int> other_rank(unknowns);
    dissected.write(other_nodes, other_rank);
    if (flops_of(other_nodes) < flops_of(nodes))
      std::tie(nodes, rank) = std::pair(std::move(other_nodes), std::move(other_rank));
  }
  for (Node& node : nodes) {
    for (int& unknown : node.front) unknown = rank[unknown];
    std::ranges::sort(node.front);
    const auto take_on = [&](const auto& part) {
      node.is_loaded = node.is_loaded || part.is_loaded;
      node.varies = node.varies || part.varies;
    };
    for (const int element : node.elements) take_on(elements[element]);
    for (const int child : node.children) take_on(nodes[child]);
  }
}

}  // namespace foucault::solid
