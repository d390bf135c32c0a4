#pragma once

#include <array>
#include <compare>
#include <deque>
#include <exception>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/function_ref.hpp"
#include "graze/shape.hpp"

namespace graze::detail::scene_json {

/// The models of the mesh files that a JSON file names. Each is built once for each set of
/// options, however many threads ask for it. Of very many such variants, the oldest are dropped.
class ModelFiles {
 public:
  /// Equal for requests that give the same model.
  struct Key {
    std::filesystem::path path;
    std::array<double, 3> scale;
    bool solid;
    BoxType box_type;

    auto operator<=>(const Key&) const = default;
  };

  /// Relative names start from `folder`.
  explicit ModelFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& folder() const { return folder_; }

  Key key_of(const std::string& name, const ModelOptions& options) const;

  /// Throws `Error` with the file's name if it cannot be read or `Model` refuses it.
  Model get(const std::string& name, const ModelOptions& options);

  /// The same for a point cloud or voxels, which `load` makes of a file. `length` is the radius or
  /// the size. The last few are kept.
  Shape get(const std::string& name, ShapeType type, double length,
            FunctionRef<Shape(const std::filesystem::path&)> load);

 private:
  struct Entry {
    std::mutex building;
    std::optional<Model> model;
    std::exception_ptr fault;
  };

  std::shared_ptr<Entry> entry_for(const Key& key);
  void note_variant(const Key& key, std::size_t triangles);

  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  std::map<std::filesystem::path, std::deque<Key>> variants_;  // Oldest first.
  using SensedKey = std::tuple<std::filesystem::path, ShapeType, double>;
  std::mutex sensed_mutex_;
  std::deque<std::pair<SensedKey, Shape>> sensed_;  // Oldest first.
};

}  // namespace graze::detail::scene_json
