#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graze/shape.hpp"
#include "io/scene/json_field.hpp"
#include "io/scene/model_files.hpp"

namespace graze::detail::scene_json {

/// Numbers the distinct shapes of a scene, so that each is built once. The parts of a compound have
/// lower numbers than it has. Every fault is an `Error` with the key's path.
class ShapeTable {
 public:
  /// `named_shapes` is the scene's `shapes`. Mesh files are sought from `folder`.
  ShapeTable(const std::optional<Field>& named_shapes, const std::filesystem::path& folder);

  /// Takes a shape, or the name of one.
  std::size_t index_of(const Field& shape);

  /// Builds every shape, on TBB's threads.
  std::vector<Shape> build();

  std::vector<std::filesystem::path> mesh_paths() const;

 private:
  struct Named {
    Field shape;
    std::optional<std::size_t> index{};
    bool is_begun = false;
  };
  struct Entry {
    Field shape;
    bool has_parts;
  };

  std::size_t index_of_named(Named& named, const Field& use);
  std::size_t add(const Field& shape);
  void check_copies() const;

  ModelFiles files_;
  std::vector<Entry> entries_;
  std::map<std::string, Named> by_name_;
  std::map<std::string, std::size_t> by_text_;
  std::map<ModelFiles::Key, std::size_t> by_model_;
  std::map<const Json*, std::size_t> by_part_;
  int depth_ = 0;  // How many compounds `add` is within.
};

}  // namespace graze::detail::scene_json
