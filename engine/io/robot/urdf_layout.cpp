#include "io/robot/urdf_layout.hpp"

#include <cctype>

#include "robot/model/faults.hpp"

namespace graze::detail {
namespace {

/// Whether at most `slips` letters must be added, dropped or changed, whatever their case.
bool is_spelt_like(std::string_view text, std::string_view word, std::size_t slips) {
  while (!text.empty() && !word.empty() &&
         std::tolower(static_cast<unsigned char>(text[0])) == word[0]) {
    text.remove_prefix(1);
    word.remove_prefix(1);
  }
  if (text.empty() || word.empty()) return text.size() + word.size() <= slips;
  return slips > 0 && (is_spelt_like(text.substr(1), word, slips - 1) ||
                       is_spelt_like(text, word.substr(1), slips - 1) ||
                       is_spelt_like(text.substr(1), word.substr(1), slips - 1));
}

bool is_misspelling(std::string_view text, std::string_view word) {
  return text != word && is_spelt_like(text, word, 2);
}

class UrdfLayout {
 public:
  UrdfLayout(const XmlFile& file, pugi::xml_node owner) : file_(file), owner_(owner) {}

  void check_link(bool takes_visuals) const {
    const char* wanted = takes_visuals && owner_.child("visual") ? "visual" : "collision";
    for (const pugi::xml_node child : owner_) {
      const std::string_view name = child.name();
      if (is_misspelling(name, "collision") || is_misspelling(name, wanted))
        fail(child, "is not in URDF: check its spelling");
      if (name == "geometry") fail(child, "must be in a <collision> or a <visual>");
      refuse_collision_in(child);
      if (name == wanted) check_shape(child);
    }
  }

  void check_joint() const {
    refuse_collision_in(owner_);
    check_origin(owner_);
  }

 private:
  [[noreturn]] void fail(pugi::xml_node element, const std::string& cause) const {
    const std::string message = robot::named(owner_.name(), owner_.attribute("name").value()) +
                                ": the element " + excerpt(element.name()) + ' ' + cause;
    file_.at(element, [&] { refuse(message); });
    refuse(message);
  }

  void refuse_collision_in(pugi::xml_node parent) const {
    const pugi::xml_node stray = parent.find_node(
        [](pugi::xml_node node) { return std::string_view(node.name()) == "collision"; });
    if (stray) fail(stray, "must be directly in a <link>");
  }

  void check_origin(pugi::xml_node parent) const {
    const pugi::xml_node origin = parent.child("origin");
    if (const pugi::xml_node second = origin.next_sibling("origin")) fail(second, "is given twice");
    for (const pugi::xml_attribute attribute : origin.attributes()) {
      const std::string_view name = attribute.name();
      if (name == "quat_xyzw") continue;  // It has a message of its own.
      if (name != "xyz" && name != "rpy" && name.find(':') == std::string_view::npos)
        fail(origin, "takes xyz and rpy, and not " + excerpt(name));
    }
    for (const pugi::xml_node child : parent) {
      if (is_misspelling(child.name(), "origin") || std::string_view(child.name()) == "pose")
        fail(child, "is not in URDF: write <origin>");
    }
  }

  void check_shape(pugi::xml_node holder) const {
    check_origin(holder);
    const pugi::xml_node geometry = holder.child("geometry");
    const std::string advice =
        "is a second shape: give each its own <" + std::string(holder.name()) + '>';
    for (const pugi::xml_node child : holder) {
      if (child != geometry && is_spelt_like(child.name(), "geometry", 2) && geometry)
        fail(child, advice);
    }
    const pugi::xml_node origin =
        geometry.find_node([](pugi::xml_node node) { return name_of(node) == "origin"; });
    if (origin) fail(origin, "must be beside the <geometry>, and not in it");
    pugi::xml_node shape;
    for (const pugi::xml_node child : geometry) {
      if (child.type() != pugi::node_element) continue;
      if (shape) fail(child, advice);
      shape = child;
    }
    for (const pugi::xml_node element : {holder, geometry, shape}) {
      for (const pugi::xml_attribute attribute : element.attributes()) {
        const std::string_view name = attribute.name();
        const bool is_lost_scale =
            element == shape ? is_misspelling(name, "scale") : name == "scale";
        if (name == "xyz" || name == "rpy" || is_lost_scale)
          fail(element, "takes no " + excerpt(name));
      }
    }
  }

  const XmlFile& file_;
  pugi::xml_node owner_;
};

}  // namespace

void check_urdf_layout(const XmlFile& file, bool takes_visuals) {
  for (const pugi::xml_node element : file.root()) {
    const std::string_view name = element.name();
    if (name == "link") UrdfLayout(file, element).check_link(takes_visuals);
    if (name == "joint") UrdfLayout(file, element).check_joint();
    if (name == "collision")
      file.at(element, [] { refuse("a <collision> must be directly in a <link>"); });
  }
}

}  // namespace graze::detail
