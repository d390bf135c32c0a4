#pragma once

// All that a checker has been told.

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "graze/robot_checker.hpp"
#include "robot/check/envelope.hpp"

namespace graze::detail::robot {

/// A body that an attached one rested on when it was picked up. It is checked as if it had been
/// moved by `shift`, and with `gap` in place of the clearance and both paddings.
struct Rest {
  Scene::Handle support;
  Point shift;
  double gap;
};

struct Attachment {
  Scene::Handle body;
  std::size_t link;
  Placement grasp;                   // In the link's frame.
  std::vector<WrappedShape> shapes;  // In the body's frame.
  std::vector<std::size_t> touch_links{};
  std::vector<Rest> rests{};
};

/// A link's place, or a body.
using MemberKey = std::variant<std::size_t, Scene::Handle>;

struct Setup {
  Robot robot;
  std::shared_ptr<const Scene> scene;
  RobotCheckerOptions options{};
  std::map<std::pair<MemberKey, MemberKey>, bool> allowed{};
  std::vector<Attachment> attachments{};
};

}  // namespace graze::detail::robot
