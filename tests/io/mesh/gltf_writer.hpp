#pragma once

// Writes small GLB files for the tests.

#include <cstdint>
#include <type_traits>

#include "io/mesh/file_text.hpp"

namespace graze::test {

inline std::string glb_of(std::string_view text, const std::string& buffer) {
  const auto word = [](std::size_t size) { return packed(std::endian::little, int(size)); };
  const std::string chunks =
      word(text.size()) + "JSON" + std::string(text) + word(buffer.size()) + "BIN" + '\0' + buffer;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

inline detail::FileMesh read_lone_gltf(std::string_view bytes) {
  return detail::read_gltf(bytes, {});
}

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// Numbers its views and its accessors from 0, in the order in which they are added. Each `more` is
/// further members of the JSON object, and starts with a comma.
class GlbWriter {
 public:
  /// Stores the bytes, and returns the members that say where they are.
  std::string store(const std::string& bytes) {
    const std::size_t offset = buffer_.size();
    buffer_ += bytes;
    return R"("buffer":0,"byteOffset":)" + std::to_string(offset) + R"(,"byteLength":)" +
           std::to_string(bytes.size());
  }

  void add_view(const std::string& members) {
    views_ += (view_count_++ == 0 ? "{" : ",{") + members + "}";
  }

  void add_accessor(int component_type, const std::string& type, std::size_t count,
                    const std::string& more = "") {
    accessors_ += (accessors_.empty() ? "" : ",") +
                  (R"({"componentType":)" + std::to_string(component_type)) + R"(,"type":")" +
                  type + R"(","count":)" + std::to_string(count) + more + "}";
  }

  /// Adds a view of the numbers, and an accessor for it.
  template <class Number>
  void add(const std::string& type, const std::vector<Number>& numbers,
           const std::string& more = "") {
    const int code = std::is_same_v<Number, float>
                         ? 5126
                         : 5120 + 2 * (sizeof(Number) - 1) + std::is_unsigned_v<Number>;
    const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    add_accessor(code, type, numbers.size() / width,
                 R"(,"bufferView":)" + std::to_string(view_count_) + more);
    add_view(store(bytes_of(numbers)));
  }

  /// The document, whose scene is node 0. `members` gives the nodes, the meshes and the like.
  std::string text(const std::string& members) const {
    return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"accessors":[)" + accessors_ +
           R"(],"bufferViews":[)" + views_ + R"(],"buffers":[{"byteLength":)" +
           std::to_string(buffer_.size()) + "}]," + members + "}";
  }

  /// Reads a document with the bytes that were stored.
  Reader reader() const {
    return [buffer = buffer_](std::string_view document) {
      return read_lone_gltf(glb_of(document, buffer));
    };
  }

  std::string file(const std::string& members) const { return glb_of(text(members), buffer_); }
  detail::FileMesh read(const std::string& members) const { return read_lone_gltf(file(members)); }

 private:
  std::string buffer_;
  std::string views_;
  std::string accessors_;
  int view_count_ = 0;
};

/// The members of a document with one node, whose mesh has one primitive.
inline std::string one_primitive(const std::string& primitive = R"("attributes":{"POSITION":0})",
                                 const std::string& more_of_node = "") {
  return R"("nodes":[{"mesh":0)" + more_of_node + R"(}],"meshes":[{"primitives":[{)" + primitive +
         "}]}]";
}

}  // namespace graze::test
