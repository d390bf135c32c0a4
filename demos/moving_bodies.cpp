// Balls and boxes bounce around a room. A tree finds the same contacts as testing all pairs.

#include <algorithm>
#include <chrono>
#include <graze/aabb_tree.hpp>
#include <graze/ball.hpp>
#include <iostream>
#include <random>
#include <vector>

using graze::Aabb3;
using graze::Ball3;
using graze::Vec3;
using Tree = graze::AabbTree<3>;
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

constexpr std::size_t body_count = 3000;
constexpr int steps = 20;
constexpr double half_room = 20;

struct Body {
  Aabb3 box;  // A ball fills its box.
  Vec3 velocity;
  bool is_ball;

  Ball3 ball() const { return {box.center(), box.size().x() / 2}; }

  bool touches(const Body& other) const {
    if (is_ball) return other.is_ball ? ball().overlaps(other.ball()) : ball().overlaps(other.box);
    return other.is_ball ? other.ball().overlaps(box) : box.overlaps(other.box);
  }

  void step() {
    box = box.translated(velocity);
    for (int i = 0; i < 3; ++i) {
      if (std::abs(box.center()[i]) > half_room) velocity[i] = -velocity[i];
    }
  }
};

std::vector<Body> scatter_bodies() {
  std::mt19937 engine(1);
  const auto draw = [&](double low, double high) {
    std::uniform_real_distribution<double> range(low, high);
    return Vec3{range(engine), range(engine), range(engine)};
  };
  std::vector<Body> bodies;
  for (std::size_t id = 0; id < body_count; ++id) {
    const bool is_ball = id % 2 == 0;
    const Vec3 size = is_ball ? Vec3(1, 1, 1) : draw(0.5, 1.5);
    bodies.push_back(
        {Aabb3::from_center(draw(-half_room, half_room), size), draw(-0.2, 0.2), is_ball});
  }
  return bodies;
}

Pairs contacts_by_tree(const std::vector<Body>& bodies, const Tree& tree) {
  Pairs contacts;
  tree.for_each_pair([&](std::size_t a, std::size_t b) {
    if (bodies[a].touches(bodies[b])) contacts.emplace_back(std::min(a, b), std::max(a, b));
  });
  std::sort(contacts.begin(), contacts.end());
  return contacts;
}

Pairs contacts_by_all_pairs(const std::vector<Body>& bodies) {
  Pairs contacts;
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    for (std::size_t b = a + 1; b < bodies.size(); ++b) {
      if (!bodies[a].box.overlaps(bodies[b].box)) continue;
      if (bodies[a].touches(bodies[b])) contacts.emplace_back(a, b);
    }
  }
  return contacts;
}

int main() try {
  std::vector<Body> bodies = scatter_bodies();
  Tree tree;
  std::vector<Tree::Handle> handles(body_count);
  for (std::size_t id = 0; id < body_count; ++id) handles[id] = tree.add(bodies[id].box, id);

  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double, std::milli> tree_time{}, all_pairs_time{};
  std::size_t total = 0;
  std::vector<Aabb3> boxes(body_count);
  for (int step = 0; step < steps; ++step) {
    for (std::size_t id = 0; id < body_count; ++id) {
      bodies[id].step();
      boxes[id] = bodies[id].box;
    }
    const auto start = Clock::now();
    tree.move_all(handles, boxes);
    const Pairs contacts = contacts_by_tree(bodies, tree);
    const auto middle = Clock::now();
    if (contacts != contacts_by_all_pairs(bodies)) {
      std::cerr << "The two methods disagree at step " << step << ".\n";
      return 1;
    }
    tree_time += middle - start;
    all_pairs_time += Clock::now() - middle;
    total += contacts.size();
  }
  std::cout << body_count << " bodies, " << steps << " steps, " << total << " contacts both ways\n"
            << "tree:      " << tree_time.count() / steps << " ms a step, depth " << tree.depth()
            << "\nall pairs: " << all_pairs_time.count() / steps << " ms a step\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
