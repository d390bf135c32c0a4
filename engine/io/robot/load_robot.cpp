#include <optional>

#include "base/subnormals.hpp"
#include "graze/robot_file.hpp"
#include "io/file_bytes.hpp"
#include "io/robot/srdf.hpp"
#include "io/robot/urdf.hpp"

namespace graze {
namespace detail {
namespace {

/// The text of a file, or one that the caller gave.
struct RobotSource {
  /// Runs `read`, and starts the message of any `Error` with the source's name.
  template <class Read>
  auto blame(const Read& read) const {
    return with_place([&] { return path.empty() ? kind : path.string(); }, read);
  }
  std::string bytes() const { return path.empty() ? std::string(text) : file_bytes(path); }

  std::string kind;
  std::filesystem::path path;
  std::string_view text;
};

void add_base_joint(RobotDescription& description, RobotJointType type, pugi::xml_node srdf) {
  if (type != RobotJointType::planar && type != RobotJointType::floating)
    refuse("a base can only be fixed, planar or floating", ErrorCode::invalid_argument);
  const std::string root = description.links[Robot(description).root()].name;
  const auto unused = [](const auto& items, std::string name) {
    while (std::ranges::any_of(items, [&](const auto& item) { return item.name == name; }))
      name += '_';
    return name;
  };
  const std::string link = unused(description.links, "world");
  const std::string joint = unused(
      description.joints, srdf.child("virtual_joint").attribute("name").as_string("root_joint"));
  description.links.insert(description.links.begin(), {link});
  description.joints.insert(description.joints.begin(), {joint, type, link, root});
}

Robot read_robot(const RobotSource& urdf, const RobotSource& srdf,
                 const std::filesystem::path& folder, const RobotFileOptions& options) {
  const KeptSubnormals kept;
  std::optional<XmlFile> semantics;
  if (!srdf.path.empty() || !srdf.text.empty())
    srdf.blame([&] { refuse_xacro(semantics.emplace(srdf.bytes(), "robot")); });
  Robot bare = urdf.blame([&] {
    RobotDescription description = read_urdf(urdf.bytes(), folder, options);
    for (const RobotSource* source : {&srdf, &urdf}) {
      if (!source->path.empty())
        description.files.insert(description.files.begin(), source->path.string());
    }
    if (options.base != RobotJointType::fixed)
      add_base_joint(description, options.base, semantics ? semantics->root() : pugi::xml_node());
    return Robot(std::move(description));
  });
  if (!semantics) return bare;
  return srdf.blame([&] {
    RobotDescription description = bare.description();
    read_srdf(*semantics, bare, description);
    return Robot(std::move(description));
  });
}

}  // namespace
}  // namespace detail

Robot load_robot(const std::filesystem::path& urdf, const RobotFileOptions& options) {
  return detail::read_robot({"the URDF", urdf, {}}, {"the SRDF", options.srdf, {}},
                            urdf.parent_path(), options);
}

Robot parse_robot(std::string_view urdf, std::string_view srdf, const std::filesystem::path& folder,
                  const RobotFileOptions& options) {
  return detail::read_robot({"the URDF", {}, urdf},
                            {"the SRDF", srdf.empty() ? options.srdf : "", srdf}, folder, options);
}

}  // namespace graze
