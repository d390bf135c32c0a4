#include "graze/aabb_tree.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "boxes/random_boxes.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace graze::test {
namespace {

using IdPairs = std::vector<std::pair<std::size_t, std::size_t>>;
constexpr std::array both_costs{InsertionCost::side_sum, InsertionCost::volume};

template <class Item>
std::vector<Item> in_order(std::vector<Item> items) {
  std::sort(items.begin(), items.end());
  return items;
}

IdPairs lower_first(IdPairs pairs) {
  for (auto& [a, b] : pairs) {
    if (b < a) std::swap(a, b);
  }
  return in_order(std::move(pairs));
}

// A tree and a plain list, given the same edits. A leaf's value is its place in the list.
template <int Dim>
class MirroredTree {
 public:
  using Tree = AabbTree<Dim>;

  MirroredTree(InsertionCost cost, int span) : tree_(cost), span_(span), random_(Dim) {}

  void edit(bool growing) {
    const int kind = random_.integer(0, 99);
    if (handles_.empty() || kind < (growing ? 45 : 5)) {
      boxes_.push_back(any_box());
      handles_.push_back(tree_.add(boxes_.back(), handles_.size()));
    } else if (kind < 60) {
      remove(any_id());
    } else if (kind < 99) {
      const std::size_t id = any_id();
      boxes_[id] = kind % 2 ? any_box() : boxes_[id].translated(Vec<Dim>::Unit(kind % Dim));
      tree_.move(handles_[id], boxes_[id]);
    } else {
      edit_in_bulk();
    }
  }

  void compare() {
    ASSERT_EQ(tree_.size(), boxes_.size());
    const Aabb<Dim> probe = any_box();
    std::vector<std::size_t> hits;
    IdPairs pairs;
    for (std::size_t a = 0; a < boxes_.size(); ++a) {
      ASSERT_TRUE(tree_.box(handles_[a]) == boxes_[a]);
      if (boxes_[a].overlaps(probe)) hits.push_back(a);
      for (std::size_t b = a + 1; b < boxes_.size(); ++b) {
        if (boxes_[a].overlaps(boxes_[b])) pairs.emplace_back(a, b);
      }
    }
    ASSERT_EQ(in_order(tree_.overlapping(probe)), hits);
    ASSERT_EQ(tree_.overlaps(probe), !hits.empty());
    ASSERT_EQ(lower_first(tree_.overlapping_pairs()), pairs);
    check_nodes();
  }

 private:
  Aabb<Dim> any_box() {
    const int kind = random_.integer(0, 99);
    if (kind < 2) return kind ? Aabb<Dim>() : all_space<Dim>();
    const Aabb<Dim> box = grid_box<Dim>(random_, span_, 3);
    return kind == 2 ? Aabb<Dim>(box.min(), all_space<Dim>().max()) : box;
  }

  std::size_t any_id() { return random_.integer(0, static_cast<int>(handles_.size()) - 1); }

  void remove(std::size_t id) {
    tree_.value(handles_.back()) = id;
    tree_.remove(handles_[id]);
    ASSERT_FALSE(tree_.contains(handles_[id]));
    handles_[id] = handles_.back();
    boxes_[id] = boxes_.back();
    handles_.pop_back();
    boxes_.pop_back();
  }

  void edit_in_bulk() {
    const std::size_t moved = any_id();
    for (std::size_t id = 0; id < moved; ++id) boxes_[id] = any_box();
    tree_.move_all(std::span(handles_).first(moved), std::span(boxes_).first(moved));
    std::vector<typename Tree::Entry> entries;
    for (int count = random_.integer(0, 20); count > 0; --count) {
      boxes_.push_back(any_box());
      entries.emplace_back(boxes_.back(), boxes_.size() - 1);
    }
    for (const auto handle : tree_.add_all(entries)) handles_.push_back(handle);
  }

  // Read backwards, a walk gives each node just after its two subtrees.
  void check_nodes() const {
    std::vector<typename Tree::Node> nodes;
    tree_.walk([&](const typename Tree::Node& node) { nodes.push_back(node); });
    std::vector<std::pair<Aabb<Dim>, int>> subtrees;
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (node->value) {
        subtrees.emplace_back(boxes_[*node->value], 0);
      } else {
        const auto [box, height] = subtrees.back();
        subtrees.pop_back();
        auto& [other_box, other_height] = subtrees.back();
        ASSERT_LE(std::abs(height - other_height), 2);
        subtrees.back() = {box.merged(other_box), 1 + std::max(height, other_height)};
      }
      ASSERT_TRUE(node->box == subtrees.back().first);
    }
    ASSERT_EQ(tree_.depth(), subtrees.empty() ? 0 : subtrees[0].second);
  }

  Tree tree_;
  std::vector<typename Tree::Handle> handles_;
  std::vector<Aabb<Dim>> boxes_;
  int span_;
  Random random_;
};

template <int Dim>
void compare_over_edits(int span) {
  for (const InsertionCost cost : both_costs) {
    MirroredTree<Dim> mirror(cost, span);
    for (int step = 0; step < 12000 && !testing::Test::HasFailure(); ++step) {
      mirror.edit(step % 1500 < 600);
      if (step % 10 == 0) mirror.compare();
    }
  }
}

TEST(AabbTree, AgreesWithAllPairsIn1D) { compare_over_edits<1>(200); }
TEST(AabbTree, AgreesWithAllPairsIn2D) { compare_over_edits<2>(30); }
TEST(AabbTree, AgreesWithAllPairsIn3D) { compare_over_edits<3>(12); }
TEST(AabbTree, AgreesWithAllPairsIn6D) { compare_over_edits<6>(4); }

TEST(AabbTree, StaysShallowWhateverTheOrder) {
  const std::vector<Aabb2 (*)(double)> sequences{
      [](double k) {
        return Aabb2({k, 0}, {k + 1, 1});
      },
      [](double k) {
        return Aabb2({-k, 0}, {-k, 0});
      },
      [](double) {
        return Aabb2({0, 0}, {1, 1});
      },
      [](double k) {
        return Aabb2({-k, -k}, {k, k});
      },
      [](double k) {
        return Aabb2::from_center({std::pow(1.03, k), 0}, {1, 1});
      }};
  for (const InsertionCost cost : both_costs) {
    for (const auto box_at : sequences) {
      AabbTree<2> tree(cost);
      for (std::size_t k = 0; k < 4096; ++k) tree.add(box_at(static_cast<double>(k)), k);
      EXPECT_LE(tree.depth(), 22);
      tree.rebuild();
      EXPECT_LE(tree.depth(), 22);
    }
  }
}

TEST(AabbTree, AHugeFloorDoesNotSpoilIt) {
  const auto nodes_per_query = [](const Aabb3& first) {
    Random random(1);
    AabbTree<3> tree;
    tree.add(first, 0);
    const auto any_box = [&] { return Aabb3::from_center(random.point(20), {1, 1, 1}); };
    for (std::size_t k = 1; k < 5000; ++k) tree.add(any_box(), k);
    int visited = 0;
    for (int query = 0; query < 200; ++query) {
      tree.walk([&visited, probe = any_box()](const AabbTree<3>::Node& node) {
        ++visited;
        return node.box.overlaps(probe);
      });
    }
    return visited / 200;
  };
  const int plain = nodes_per_query(Aabb3({0, 0, 0}, {1, 1, 1}));
  EXPECT_LT(plain, 80);
  EXPECT_LT(nodes_per_query(Aabb3({-1e6, -1e6, -21}, {1e6, 1e6, -20})), 2 * plain);
  EXPECT_LT(nodes_per_query(all_space<3>()), 2 * plain);
}

// The index of the box that the third is put beside, or 2 if it goes beside their parent.
std::size_t sibling_by_volume(const std::array<Aabb2, 3>& boxes) {
  AabbTree<2> tree(InsertionCost::volume);
  for (std::size_t k = 0; k < 3; ++k) tree.add(boxes[k], k);
  std::size_t alone = 0;
  tree.walk([&](const AabbTree<2>::Node& node) {
    if (node.value && node.depth == 1) alone = *node.value;
  });
  return alone == 2 ? 2 : 1 - alone;
}

TEST(AabbTree, InsertionByVolumeTakesTheCheapestOfThree) {
  Random random(2);
  std::array<int, 3> chosen{};
  for (int trial = 0; trial < 2000; ++trial) {
    const std::array boxes{grid_box<2>(random, 9, 5), grid_box<2>(random, 9, 5),
                           grid_box<2>(random, 9, 5)};
    const Aabb2 &x = boxes[2], p = boxes[0].merged(boxes[1]);
    const auto descending = [&](const Aabb2& into, const Aabb2& other) {
      return p.merged(x).volume() - p.volume() + into.merged(x).volume() - into.volume() +
             into.merged(x).overlap_volume(other);
    };
    const std::array costs{descending(boxes[0], boxes[1]), descending(boxes[1], boxes[0]),
                           p.merged(x).volume() + p.overlap_volume(x)};
    const std::size_t choice = sibling_by_volume(boxes);
    ASSERT_EQ(costs[choice], *std::min_element(costs.begin(), costs.end()));
    ++chosen[choice];
  }
  EXPECT_THAT(chosen, testing::Each(testing::Gt(100)));
}

TEST(AabbTree, RefusesStaleHandles) {
  const Aabb<1> box(0, 1), elsewhere(5, 6);
  AabbTree<1> tree, other;
  const auto removed = tree.add(box, 1), foreign = other.add(box, 2);
  tree.remove(removed);
  const auto live = tree.add(box, 3);
  for (const auto handle : {removed, foreign, AabbTree<1>::Handle()}) {
    const auto refusal = throws_error(ErrorCode::invalid_argument, "handle");
    EXPECT_THAT([&] { tree.remove(handle); }, refusal);
    EXPECT_THROW(tree.move(handle, box), Error);
    EXPECT_THROW(tree.value(handle), Error);
    EXPECT_THROW(tree.box(handle), Error);
    EXPECT_THROW(tree.move_all(std::array{live, handle}, std::array{elsewhere, elsewhere}), Error);
  }
  EXPECT_THROW(tree.move_all(std::array{live}, {}), Error);
  EXPECT_EQ(tree.box(live), box);
  tree.clear();
  tree.add(box, 4);
  EXPECT_FALSE(tree.contains(live));
}

TEST(AabbTree, CopiesAreIndependentAndKeepHandles) {
  AabbTree<1> tree;
  const auto handle = tree.add({0, 1}, 7);
  AabbTree<1> copy = tree;
  copy.move(handle, {5, 6});
  EXPECT_TRUE(tree.overlaps({0, 1}));
  EXPECT_FALSE(copy.overlaps({0, 1}));
  const auto only_in_copy = copy.add({2, 3}, 8);
  tree.add({2, 3}, 9);
  EXPECT_FALSE(tree.contains(only_in_copy));
}

TEST(AabbTree, PairsTwoTreesAndStopsWhenAsked) {
  Random random(3);
  std::vector<AabbTree<2>::Entry> entries;
  entries.reserve(300);
  for (std::size_t k = 0; k < 300; ++k) entries.emplace_back(grid_box<2>(random, 30, 3), k);
  AabbTree<2> few, many;
  few.add_all({entries.begin(), entries.begin() + 20});
  many.add_all(entries);
  IdPairs expected, found;
  for (std::size_t k = 0; k < 20 * entries.size(); ++k) {
    if (entries[k % 20].first.overlaps(entries[k / 20].first))
      expected.emplace_back(k % 20, k / 20);
  }
  few.for_each_pair(many, [&](std::size_t a, std::size_t b) { found.emplace_back(a, b); });
  EXPECT_EQ(in_order(found), in_order(expected));

  int calls = 0;
  const auto three_times = [&](auto...) { return ++calls % 3 != 0; };
  many.for_each_pair(three_times);
  many.for_each_pair(few, three_times);
  many.for_each_pair(AabbTree<2>(), three_times);
  many.for_each_overlap(all_space<2>(), three_times);
  EXPECT_EQ(calls, 9);

  const auto list_pairs = [&] { return many.overlapping_pairs(); };
  auto on_another_thread = std::async(std::launch::async, list_pairs);
  const IdPairs on_this_thread = list_pairs();
  EXPECT_EQ(on_another_thread.get(), on_this_thread);
}

TEST(AabbTree, QueriesAllocateNothing) {
  AabbTree<2> tree;
  for (std::size_t k = 0; k < 100; ++k) tree.add({{0, 0}, {1, 1}}, k);
  int calls = 0;
  const auto count = [&](auto...) { ++calls; };
  const std::size_t before = allocation_count();
  tree.for_each_overlap(all_space<2>(), count);
  tree.for_each_pair(count);
  tree.for_each_pair(tree, count);
  tree.walk(count);
  EXPECT_EQ(allocation_count(), before);
  EXPECT_EQ(calls, 100 + 4950 + 10000 + 199);
  EXPECT_EQ(tree.overlapping(all_space<2>()).size(), 100U);
  EXPECT_GT(allocation_count(), before);
}

TEST(AabbTree, HoldsMoveOnlyValuesAndReleasesThem) {
  const auto shared = std::make_shared<int>(1);
  AabbTree<1, std::unique_ptr<std::shared_ptr<int>>> tree;
  const auto handle = tree.add({0, 1}, std::make_unique<std::shared_ptr<int>>(shared));
  EXPECT_EQ(*tree.value(handle), shared);
  tree.remove(handle);
  EXPECT_EQ(shared.use_count(), 1);
}

TEST(AabbTree, Prints) {
  AabbTree<1, std::string> tree;
  std::ostringstream text;
  text << tree;
  tree.add({0, 1}, "door");
  tree.add({2, 3}, "wall");
  text << tree;
  EXPECT_EQ(text.str(), "empty tree\n[0, 3]\n  [0, 1]: door\n  [2, 3]: wall\n");
}

}  // namespace
}  // namespace graze::test
