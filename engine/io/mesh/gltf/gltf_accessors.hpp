#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

#include "io/mesh/gltf/compression.hpp"
#include "io/mesh/gltf/gltf_buffers.hpp"

namespace graze::detail::gltf {

/// Reads the numbers that accessors describe: of any type, strided, normalized or sparse.
class Accessors {
 public:
  Accessors(const json& document, Buffers& buffers) : document_(document), buffers_(buffers) {}

  /// The numbers of the accessor at `index`, whose elements must each have `width` of them.
  std::vector<double> read(const json& index, std::size_t width);
  /// As `read`, for an accessor whose elements are in Draco's data in place of a buffer view.
  std::vector<double> read(const json& index, std::size_t width, const DracoMesh& mesh,
                           std::size_t id);
  /// The indices of a primitive. They are not compared with its count of vertices.
  std::vector<std::uint32_t> read_indices(const json& index);

  /// Decodes a primitive's Draco `compression`, and keeps the attributes with these `ids`.
  DracoMesh decompress(const json& compression, const std::vector<std::size_t>& ids);

 private:
  const json& accessor_of(const json& index, std::size_t width) const;
  std::size_t stored_bytes() const { return buffers_.size() + draco_bytes_; }
  void count_elements(std::size_t count);
  std::vector<double> read_view(const json& user, ComponentType type, std::size_t count,
                                std::size_t width);
  void complete(const json& accessor, ComponentType type, std::size_t width,
                std::vector<double>& values);

  const json& document_;
  Buffers& buffers_;
  std::set<const char*> draco_sources_;
  std::size_t draco_bytes_ = 0;
  std::size_t elements_read_ = 0;
};

}  // namespace graze::detail::gltf
