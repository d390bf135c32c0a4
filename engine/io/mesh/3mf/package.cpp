#include "io/mesh/3mf/package.hpp"

#include <deque>
#include <map>
#include <utility>

#include "io/encoding.hpp"
#include "io/mesh/3mf/model_file.hpp"
#include "io/mesh/3mf/zip_archive.hpp"
#include "io/mesh/readers.hpp"

namespace graze::detail {
namespace {

std::string root_model_path(const PackageFiles& files) {
  const std::optional<std::string> bytes = files("_rels/.rels");
  if (!bytes) refuse("the archive has no '_rels/.rels', so it is not a 3MF package");
  return with_place([] { return excerpt("_rels/.rels"); },
                    [&] {
                      const XmlFile relationships(*bytes, "Relationships");
                      for (const pugi::xml_node relationship : relationships.root()) {
                        if (!attribute_of(relationship, "Type").ends_with("/3dmodel")) continue;
                        return std::string(attribute_of(relationship, "Target"));
                      }
                      refuse("it names no 3D model");
                    });
}

/// Gives each object that is used a node, and each build item and component a node above that one.
class PackageReader {
 public:
  explicit PackageReader(const PackageFiles& files)
      : files_(files), root_(model_at(root_model_path(files))), notes_(read_slicer_notes(files)) {}

  FileMesh read() && {
    SceneNode build;
    for (const pugi::xml_node item : child_of(root_.root(), "build")) {
      if (name_of(item) == "item") add_use(root_, item, {}, build);
    }
    // Reading an object may add more to the queue.
    for (; !unread_.empty(); unread_.pop_front()) {
      SceneNode node = read_object(unread_.front());
      nodes_[unread_.front().node] = std::move(node);
    }
    nodes_.push_back(std::move(build));
    return flatten(nodes_, geometries_);
  }

 private:
  struct Object {
    const ModelFile* model;
    std::int64_t id;
    std::size_t node;
  };

  const ModelFile& model_at(std::string_view path) {
    if (path.starts_with('/')) path.remove_prefix(1);
    const std::string name(path), key = lower_case(percent_decoded(path));
    if (const auto known = models_.find(key); known != models_.end()) return known->second;
    // A path is a URI. Writers differ on whether the archive's entry has its escapes too.
    std::optional<std::string> bytes = files_(name);
    if (!bytes) bytes = files_(percent_decoded(name));
    if (!bytes) refuse("the archive has no " + excerpt(name));
    return with_place([&] { return excerpt(name); },
                      [&] { return models_.try_emplace(key, name, *bytes).first; })
        ->second;
  }

  /// Adds a build item or a component of `model` to `parent`.
  void add_use(const ModelFile& model, pugi::xml_node use, const SlicerNote& note,
               SceneNode& parent) {
    model.at(use, [&] {
      const std::int64_t id = integer_in(attribute_of(use, "objectid"));
      if (note.unprinted_components.contains(id)) return;
      const std::string_view path = attribute_of(use, "path");
      const ModelFile& owner = path.empty() ? model : model_at(path);
      const auto [entry, is_new] = object_nodes_.try_emplace(owner.object(id), nodes_.size());
      if (is_new) {
        unread_.push_back({&owner, id, nodes_.size()});
        nodes_.emplace_back();
      }
      parent.children.push_back(nodes_.size());
      nodes_.push_back({{}, model.transform_of(use), {entry->second}, {}});
    });
  }

  SceneNode read_object(const Object& object) {
    const ModelFile& model = *object.model;
    const pugi::xml_node element = model.object(object.id);
    const SlicerNote note = &model == &root_ ? notes_[object.id] : SlicerNote();
    SceneNode node;
    node.name = attribute_of(element, "name");
    if (node.name.empty()) node.name = note.name;
    if (const pugi::xml_node mesh = child_of(element, "mesh")) {
      node.geometries.push_back({geometries_.size()});
      geometries_.push_back(model.read_mesh(mesh, note));
    } else if (const pugi::xml_node components = child_of(element, "components")) {
      for (const pugi::xml_node component : components) {
        if (name_of(component) == "component") add_use(model, component, note, node);
      }
    } else {
      model.at(element, [] {
        refuse("an object has no mesh and no components: export a plain mesh",
               ErrorCode::unsupported);
      });
    }
    return node;
  }

  const PackageFiles& files_;
  std::map<std::string, ModelFile> models_;
  const ModelFile& root_;
  std::map<std::int64_t, SlicerNote> notes_;
  std::map<pugi::xml_node, std::size_t> object_nodes_;
  std::deque<Object> unread_;
  std::vector<SceneNode> nodes_;
  std::vector<FileMesh> geometries_;
};

}  // namespace

FileMesh read_3mf_package(const PackageFiles& files) { return PackageReader(files).read(); }

FileMesh read_3mf(std::string_view bytes) {
  ZipArchive archive(bytes);
  return read_3mf_package([&](const std::string& name) { return archive.read(name); });
}

}  // namespace graze::detail
