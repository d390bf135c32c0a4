#if GRAZE_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#include "io/faults.hpp"
#include "io/mesh/gltf/compression.hpp"

namespace graze::detail::gltf {

#if GRAZE_HAS_MESHOPT

std::string decode_meshopt(std::string_view bytes, const MeshoptLayout& layout) {
  const auto [mode, filter, count, stride] = layout;
  const bool holds_vertices = mode == "ATTRIBUTES", holds_triangles = mode == "TRIANGLES";
  if (!holds_vertices && !holds_triangles && mode != "INDICES") {
    refuse(excerpt(mode) + " is not a mode of meshopt compression");
  }
  // The library asserts these, and would end the program.
  const bool stride_fits =
      holds_vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4;
  if (!stride_fits || count == 0 || (holds_triangles && count % 3 != 0)) {
    refuse("the count or the stride of a meshopt view does not suit its mode");
  }

  std::string decoded(count * stride, '\0');
  int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) =
      meshopt_decodeIndexSequence;
  if (holds_vertices) decode = meshopt_decodeVertexBuffer;
  if (holds_triangles) decode = meshopt_decodeIndexBuffer;
  const auto* source = reinterpret_cast<const unsigned char*>(bytes.data());
  if (decode(decoded.data(), count, stride, source, bytes.size()) != 0) {
    refuse("the meshopt data is damaged, or needs a newer meshoptimizer than this build has");
  }

  // The other filters are for normals and colours, which are never read.
  if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(decoded.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && holds_vertices) {
    meshopt_decodeFilterExp(decoded.data(), count, stride);
  } else if (!filter.empty() && filter != "NONE") {
    refuse("the meshopt filter " + excerpt(filter) + " does not suit the data of a shape");
  }
  return decoded;
}

#else

std::string decode_meshopt(std::string_view /*bytes*/, const MeshoptLayout& /*layout*/) {
  refuse_without_library("glTF with meshopt compression", "meshoptimizer");
}

#endif

}  // namespace graze::detail::gltf
