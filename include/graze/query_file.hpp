#pragma once

// The lines of a file of queries, which docs/json.md describes. Link the target graze::io.

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "graze/pose.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail::scene_json {
class ModelFiles;
}

/// A question about two shapes.
struct PairQuery {
  /// The function that answers it.
  enum class Type {
    intersects,       ///< In graze/collision.hpp.
    distance,         ///< In graze/distance.hpp.
    signed_distance,  ///< In graze/distance.hpp.
    contacts,         ///< In graze/contacts.hpp.
    time_of_impact    ///< In graze/motion.hpp.
  };

  /// One of the two shapes.
  struct Body {
    Shape shape;                                   ///< Of any type that JSON has.
    StoredPose pose = StoredPose::Identity();      ///< Where it starts.
    StoredPose end_pose = StoredPose::Identity();  ///< Equal to `pose`, unless it moves.
  };

  Type type;          ///< What is asked.
  Body a, b;          ///< In the order of that function's arguments.
  double margin = 0;  ///< For `contacts`.
};

/// Reads queries, and keeps the models of the mesh files that they name for later ones. Copies
/// share those models, and any number of threads may read at once.
class QueryReader {
 public:
  /// Mesh files are sought from `folder`.
  explicit QueryReader(const std::filesystem::path& folder = {});

  // Moving copies, so that no reader is ever left empty.
  QueryReader(const QueryReader&) = default;
  QueryReader& operator=(const QueryReader&) = default;

  /// Reads one line, or throws `Error` with the path of the key and the cause. Either way, `id`
  /// becomes the line's id as JSON text in ASCII, which is `null` if none could be read.
  PairQuery read(std::string_view line, std::string& id) const;

 private:
  std::shared_ptr<detail::scene_json::ModelFiles> files_;
};

}  // namespace graze
