#include "io/scene/scene_links.hpp"

#include <algorithm>
#include <map>

#include "io/faults.hpp"
#include "io/scene/json_field.hpp"
#include "io/scene/keyframe_keys.hpp"

namespace graze::detail::scene_json {
namespace {

template <class Handle>
Handle handle_at(const std::vector<Handle>& handles, const std::string& list, std::size_t place) {
  if (place >= handles.size()) {
    refuse("there is no " + item_path(list, place), ErrorCode::invalid_argument);
  }
  return handles[place];
}

/// Runs a check of our own, whose `Error` then names the joint as those of a `World` do.
template <class Check>
auto for_joint(const std::string& name, const Check& check) {
  return with_place([&] { return "joint \"" + name + '"'; }, check);
}

JointHandle add_joint(const SceneFile::Joint& joint, const std::string& name,
                      const std::vector<World::Handle>& bodies, World& world) {
  std::optional<World::Handle> a;
  const World::Handle b = for_joint(name, [&] {
    if (joint.options.follows) {
      refuse("its options name a leader by a handle, which means nothing in a scene",
             ErrorCode::invalid_argument);
    }
    if (!joint.keyframes.empty()) check_keyframes(joint);
    if (joint.a) a = handle_at(bodies, "bodies", *joint.a);
    return handle_at(bodies, "bodies", joint.b);
  });
  JointOptions options = joint.options;
  options.name = name;
  // Until it has its leader, a distance joint with no limits would be taken for a rod.
  if (joint.follows && options.type == JointType::distance && !options.limits) {
    options.limits.emplace();
  }
  return world.add_joint(a, b, options);
}

/// `names` are what the world will call the joints.
void add_joints(const SceneFile& scene, const std::vector<std::string>& names, World& world) {
  const auto for_each_joint = [&](const auto& act) {
    for (std::size_t i = 0; i < scene.joints.size(); ++i) {
      if (scene.joints[i].options.name.empty()) {
        act(i);
      } else {
        // Names may repeat, so the message also gets the joint's place.
        with_place([&] { return item_path("joints", i); }, [&] { act(i); });
      }
    }
  };
  const std::vector<World::Handle> bodies = world.bodies();
  std::vector<JointHandle> joints;
  for_each_joint([&](std::size_t i) {
    joints.push_back(add_joint(scene.joints[i], names[i], bodies, world));
  });
  for_each_joint([&](std::size_t i) {
    const std::optional<SceneFile::Leader>& follows = scene.joints[i].follows;
    if (!follows) return;
    const JointHandle leader =
        for_joint(names[i], [&] { return handle_at(joints, "joints", follows->joint); });
    world.set_follows(joints[i], Follows{leader, follows->ratio, follows->offset});
  });
}

void add_pairs(const SceneFile& scene, World& world) {
  const std::vector<World::Handle> bodies = world.bodies();
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> places;
  for (std::size_t i = 0; i < scene.pairs.size(); ++i) {
    const SceneFile::Pair& pair = scene.pairs[i];
    const auto add = [&] {
      const World::Handle a = handle_at(bodies, "bodies", pair.a);
      const World::Handle b = handle_at(bodies, "bodies", pair.b);
      if (a == b) refuse("it pairs a body with itself", ErrorCode::invalid_argument);
      if (const auto [first, is_new] = places.emplace(std::minmax(pair.a, pair.b), i); !is_new) {
        refuse("it has the same bodies as " + item_path("pairs", first->second),
               ErrorCode::invalid_argument);
      }
      if (pair.material) {
        world.set_material(a, b, pair.material);
      } else {
        world.ignore_pair(a, b);
      }
    };
    with_place([&] { return item_path("pairs", i); }, add);
  }
}

}  // namespace

void add_links(const SceneFile& scene, World& world) {
  std::vector<std::string> names;
  names.reserve(scene.joints.size());
  for (std::size_t i = 0; i < scene.joints.size(); ++i) names.push_back(scene.name_of_joint(i));
  add_joints(scene, names, world);
  add_pairs(scene, world);
}

void ignore_pairs(const SceneFile& file, const std::vector<Scene::Handle>& bodies, Scene& scene) {
  for (std::size_t i = 0; i < file.pairs.size(); ++i) {
    const SceneFile::Pair& pair = file.pairs[i];
    if (pair.material) continue;
    with_place([&] { return item_path("pairs", i); },
               [&] {
                 scene.ignore_pair(handle_at(bodies, "bodies", pair.a),
                                   handle_at(bodies, "bodies", pair.b));
               });
  }
}

void check_links(const SceneFile& scene) {
  if (scene.joints.empty() && scene.pairs.empty()) return;
  // What makes a joint is decided in one place, so a world of bare frames is asked.
  World frames;
  for (const SceneFile::Body& body : scene.bodies) {
    frames.add({.type = BodyType::kinematic, .pose = body.options.pose});
  }
  std::vector<std::string> names;
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    // A name may be long, or hold a zero byte, which would end the message.
    const std::string quoted = json_text(scene.name_of_joint(i));
    names.push_back(shortened(std::string_view(quoted).substr(1, quoted.size() - 2)));
  }
  add_joints(scene, names, frames);
  add_pairs(scene, frames);
}

}  // namespace graze::detail::scene_json
