#include "robot/check/attach.hpp"

#include "query/separation.hpp"
#include "robot/model/faults.hpp"
#include "robot/model/robot_data.hpp"

namespace graze::detail::robot {
namespace {

constexpr double usual_resting_depth = 2e-3;  // A share of the robot's reach.
// In tolerances: the gap that a support is given, so that an edge along it can be proved.
constexpr double rest_play = 4;

Placement link_placement(const Layout& layout, const Placement* frames, std::size_t link) {
  const Mount& mount = layout.chain.links[link];
  return chained(frames[mount.frame], mount.placement);
}

/// The links that `link` and those fixed to it carry, and that are within `reach` of the shape.
std::vector<std::size_t> touching_fingers(const Layout& layout, const Placement* frames,
                                          std::size_t link, const Operand& held, double reach) {
  const RobotTree& tree = RobotData::of(layout.setup.robot).tree;
  const auto is_beyond = [&](std::size_t other) {
    while (tree.heads[other] != tree.heads[link] && other != tree.root)
      other = tree.joints[tree.parent_joints[other]].parent;
    return tree.heads[other] == tree.heads[link];
  };
  std::vector<std::size_t> fingers;
  for (const Piece& piece : layout.pieces) {
    if (piece.owner >= tree.heads.size() || !is_beyond(piece.owner)) continue;
    const Operand finger(piece.solid.shape, composed(frames[piece.frame], piece.solid.placement));
    if (shapes_within(finger, held, reach)) fingers.push_back(piece.owner);
  }
  return fingers;
}

}  // namespace

Placement body_placement(const Layout& layout, const Placement* frames, Scene::Handle body) {
  layout.owner_of(body);
  const std::vector<Attachment>& all = layout.setup.attachments;
  const auto held = std::ranges::find(all, body, &Attachment::body);
  if (held == all.end()) return checked_placement(layout.setup.scene->pose(body), "its pose");
  return composed(link_placement(layout, frames, held->link), held->grasp);
}

std::vector<WrappedShape> carried_shapes(const Shape& shape) {
  if (!local_bounds(shape)) reject("a body that has no bounds cannot be attached");
  EnvelopeCache known;
  std::vector<WrappedShape> shapes;
  wrap(shape, identity_placement, known, shapes);
  return shapes;
}

Attachment attachment_of(const Layout& layout, const Placement* frames, Scene::Handle body,
                         std::size_t link, const AttachOptions& options) {
  const KeptSubnormals kept;
  const Scene& scene = *layout.setup.scene;
  const Placement placement = straightened(body_placement(layout, frames, body));
  const Shape shape = scene.shape(body);
  const double deepest = checked_length(
      options.resting_depth.value_or(usual_resting_depth * layout.size), "the resting depth");
  Attachment attachment{body, link, seen_from(link_placement(layout, frames, link), placement),
                        carried_shapes(shape)};

  const Operand held(ShapeView(shape), placement);
  const double play = rest_play * layout.tolerance;
  const double padding = scene.options(body).padding;
  if (options.touch_links) {
    for (const std::string& name : *options.touch_links)
      attachment.touch_links.push_back(layout.setup.robot.link_index(name));
  } else {
    attachment.touch_links =
        touching_fingers(layout, frames, link, held, layout.self_clearance + padding + play);
  }

  const Pose pose = pose_of(placement);
  for (const auto& near : scene.bodies_within(shape, pose, layout.clearance + padding + play)) {
    if (near.handle == body) continue;
    const Shape support = scene.shape(near.handle);
    const Separation found = signed_distance(shape, pose, support, scene.pose(near.handle));
    if (found.distance < -deepest) continue;
    const double shift = std::max(play - found.distance, 0.0);
    attachment.rests.push_back(
        {near.handle, shift * to_point(found.normal), std::max(found.distance - play, 0.0)});
  }
  return attachment;
}

}  // namespace graze::detail::robot
