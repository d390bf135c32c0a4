#include "io/faults.hpp"
#include "io/mesh/readers.hpp"

namespace graze::detail {
namespace {

[[noreturn]] void refuse_without_assimp(const std::string& format) {
  refuse("reading " + format +
             " needs Assimp, which this build lacks: configure with -DGRAZE_WITH_ASSIMP=ON, or "
             "convert the file to OBJ, STL, PLY or OFF",
         ErrorCode::unsupported);
}

}  // namespace

FileMesh read_collada(std::string_view /*bytes*/) { refuse_without_assimp("COLLADA"); }

FileMesh read_gltf(std::string_view /*bytes*/, const std::filesystem::path& /*folder*/) {
  refuse_without_assimp("glTF");
}

}  // namespace graze::detail
