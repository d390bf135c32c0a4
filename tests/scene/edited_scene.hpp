#pragma once

// A scene under seeded edits, beside a plain list of what it should hold.

#include <algorithm>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "graze/scene.hpp"
#include "support/random.hpp"

namespace graze::test {

struct ListedBody {
  Scene::Member member;
  Shape shape;
  Pose pose;
  SceneBodyOptions options;
};

inline bool groups_match(const ListedBody& a, const ListedBody& b) {
  return (a.options.group & b.options.mask) != 0 && (b.options.group & a.options.mask) != 0;
}

class EditedScene {
 public:
  /// Bodies lie within `half_size` of `center`, and `unit` is their usual size.
  struct Layout {
    std::vector<Shape> shapes;
    double half_size;
    double unit = 1;
    Vec3 center = Vec3::Zero();
  };

  EditedScene(std::uint64_t seed, Layout layout) : random(seed), layout_(std::move(layout)) {}

  Pose any_pose() {
    return Eigen::Translation3d(layout_.center) * random.pose(layout_.half_size * layout_.unit);
  }
  const Shape& any_shape() { return layout_.shapes[below(layout_.shapes.size())]; }

  void add(const Shape& shape) {
    const SceneBodyOptions options{below(500), below(4) == 0, any_padding(), any_bits(),
                                   any_bits()};
    const Pose pose = any_pose();
    const ListedBody body{{scene.add(shape, pose, options), options.id}, shape, pose, options};
    const auto id_of = [](const ListedBody& listed) { return listed.member.id; };
    bodies.insert(std::ranges::upper_bound(bodies, options.id, {}, id_of), body);
  }

  /// Adds more often than it removes while there are fewer bodies than `goal`.
  void edit(std::size_t goal) {
    if (bodies.size() < 2) return add(any_shape());
    const std::size_t at = below(bodies.size());
    ListedBody& body = bodies[at];
    const Scene::Handle handle = body.member.handle;
    const int kind = random.integer(0, 15);
    if (kind < (bodies.size() < goal ? 6 : 1)) {
      add(any_shape());
    } else if (kind < 7) {
      scene.remove(handle);
      bodies.erase(bodies.begin() + at);
    } else if (kind < 10) {
      scene.move(handle, body.pose = kind == 7 ? any_pose() : nudged(body.pose));
    } else if (kind == 10) {
      scene.set_shape(handle, body.shape = any_shape());
    } else if (kind == 11) {
      scene.set_padding(handle, body.options.padding = any_padding());
    } else if (kind == 12) {
      scene.set_static(handle, body.options.is_static = below(3) == 0);
    } else if (kind == 13) {
      scene.set_groups(handle, body.options.group = any_bits(), body.options.mask = any_bits());
    } else {
      toggle_a_pair();
    }
  }

  /// Nudges about one body in `one_in`, all at once.
  void move_many(std::size_t one_in) {
    const bool pads = below(2) == 0;
    std::vector<Scene::Handle> handles;
    std::vector<Pose> poses;
    std::vector<double> paddings;
    for (ListedBody& body : bodies) {
      if (below(one_in) != 0) continue;
      handles.push_back(body.member.handle);
      poses.push_back(body.pose = nudged(body.pose));
      if (pads) paddings.push_back(body.options.padding = any_padding());
    }
    scene.move_all(handles, poses, paddings);
  }

  void set_static_pairs(bool are_paired) { scene.set_static_pairs(static_pairs_ = are_paired); }
  void set_callback(const Scene::PairFilter& filter) { scene.set_pair_filter(callback_ = filter); }

  /// Calls `visit(a, b)` for each pair that `is_near` and passes the filters, in order.
  template <class IsNear, class Visit>
  void for_each_pair(const IsNear& is_near, const Visit& visit) const {
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      for (std::size_t j = i + 1; j < bodies.size(); ++j) {
        if (is_near(i, j) && is_pair(bodies[i], bodies[j])) visit(bodies[i], bodies[j]);
      }
    }
  }

  std::size_t below(std::size_t count) { return random.integer(0, static_cast<int>(count) - 1); }

  Random random;
  Scene scene;
  std::vector<ListedBody> bodies;  // In the order of results.

 private:
  bool is_pair(const ListedBody& a, const ListedBody& b) const {
    return groups_match(a, b) && (static_pairs_ || !a.options.is_static || !b.options.is_static) &&
           !ignored_.contains({a.member.handle, b.member.handle}) &&
           (!callback_ || callback_(a.member, b.member));
  }

  /// Ignores a pair that overlaps now, or restores one.
  void toggle_a_pair() {
    if (below(3) == 0 && !ignored_.empty()) {
      const auto [a, b] = ignored_.extract(ignored_.begin()).value();
      if (scene.contains(a) && scene.contains(b)) scene.ignore_pair(b, a, false);
    } else if (below(4) == 0) {
      const std::vector<Scene::Pair> pairs = scene.overlapping_pairs();
      if (pairs.empty()) return;
      const Scene::Pair pair = pairs[below(pairs.size())];
      scene.ignore_pair(pair.a.handle, pair.b.handle);
      ignored_.emplace(pair.a.handle, pair.b.handle);
    }
  }

  Pose nudged(const Pose& pose) {
    Pose result = random.pose(0.5 * layout_.unit);
    result.translation() += pose.translation();
    return result;
  }
  double any_padding() { return below(3) == 0 ? layout_.unit * random.uniform(0, 0.3) : 0; }
  std::uint32_t any_bits() { return below(4) == 0 ? below(4) : 3; }

  Layout layout_;
  std::set<std::pair<Scene::Handle, Scene::Handle>> ignored_;
  bool static_pairs_ = false;
  Scene::PairFilter callback_;
};

}  // namespace graze::test

namespace graze {

inline std::ostream& operator<<(std::ostream& out, const Scene::Member& member) {
  return out << "id " << member.id << " at " << member.handle.index();
}
inline std::ostream& operator<<(std::ostream& out, const Scene::Pair& pair) {
  return out << '(' << pair.a << ", " << pair.b << ')';
}

}  // namespace graze
