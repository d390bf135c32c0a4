#include "io/mesh/gltf/assimp_geometry.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cerrno>
#include <new>
#include <utility>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

// The names of the overrides are Assimp's.
class MemoryFileSystem : public Assimp::IOSystem {
 public:
  explicit MemoryFileSystem(const MemoryFiles& files) : files_(files) {}

  bool Exists(const char* name) const override { return files_.contains(name); }
  char getOsSeparator() const override { return '/'; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const auto file = files_.find(name);
    if (file == files_.end()) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(file->second.data()),
                                      file->second.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  const MemoryFiles& files_;
};

void add_assimp_mesh(const aiMesh& source, FileMeshBuilder& mesh) {
  const auto first = static_cast<std::uint32_t>(mesh.vertex_count());
  std::vector<std::uint32_t> corners;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices < 3) continue;
    corners.clear();
    for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
      corners.push_back(first + checked_index(index, source.mNumVertices));
    }
    mesh.add_face(corners);
  }
  if (corners.empty()) return;
  for (const aiVector3D& vertex : std::span(source.mVertices, source.mNumVertices)) {
    mesh.add_vertex({vertex.x, vertex.y, vertex.z});
  }
}

FileMesh geometry_of(const aiNode& node, const aiScene& scene) {
  FileMeshBuilder mesh;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    add_assimp_mesh(*scene.mMeshes[index], mesh);
  }
  return mesh.vertex_count() > 0 ? std::move(mesh).finish() : FileMesh();
}

}  // namespace

std::vector<FileMesh> decode_geometries(const MemoryFiles& files, const std::string& document,
                                        std::size_t count) {
  if (count == 0) return {};
  Assimp::Importer importer;
  importer.SetIOHandler(new MemoryFileSystem(files));  // The importer owns it.
  errno = 0;
  const aiScene* scene = importer.ReadFile(document, 0);
  if (scene == nullptr) {
    // Assimp turns every exception into text.
    if (errno == ENOMEM) throw std::bad_alloc();
    const std::string_view cause = importer.GetErrorString();
    // Assimp drops each face with a bad index, and complains only if none is left.
    if (cause.ends_with("has no faces")) refuse("a vertex index is out of range");
    refuse("bad geometry: " + excerpt(cause, 200));
  }
  if (scene->mRootNode == nullptr || scene->mRootNode->mNumChildren != count) {
    refuse("a geometry could not be read");
  }
  std::vector<FileMesh> geometries;
  for (const aiNode* node : std::span(scene->mRootNode->mChildren, count)) {
    geometries.push_back(geometry_of(*node, *scene));
  }
  return geometries;
}

}  // namespace graze::detail
