#if GRAZE_HAS_DRACO
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif
#if GRAZE_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

#include "io/mesh/gltf_writer.hpp"

namespace graze::test {
namespace {

using namespace detail;
using testing::HasSubstr;

// A tetrahedron, whose coordinates the quantization of either library keeps exact.
const std::vector<float> tetrahedron_points{0, 0, 0, 3, 0, 0, 0, 3, 0, 0, 0, 3};
const std::vector<unsigned> tetrahedron_corners{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

/// Compression may reorder the triangles, and start each at any of its corners.
[[maybe_unused]] void expect_tetrahedron(const FileMesh& mesh, const Point& shift = {}) {
  std::vector<Triangle> found = triangles_of(mesh);
  for (Triangle& each : found) {
    for (Point& corner : each) corner = corner - shift;
    std::rotate(each.begin(), std::ranges::min_element(each), each.end());
  }
  std::ranges::sort(found);
  const Point o{}, x{3, 0, 0}, y{0, 3, 0}, z{0, 0, 3};
  EXPECT_EQ(found, (std::vector<Triangle>{{o, z, y}, {o, y, x}, {o, x, z}, {z, x, y}}));
}

/// The view's own buffer is the fallback, which a file leaves out.
void add_meshopt_view(GlbWriter& file, const std::string& bytes, const std::string& layout) {
  file.add_view(R"("buffer":1,"byteLength":48,"extensions":{"EXT_meshopt_compression":{)" +
                file.store(bytes) + "," + layout + "}}");
}

const std::string draco_primitive = one_primitive(R"("attributes":{"POSITION":0},
"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}})");

#if GRAZE_HAS_MESHOPT

template <class Encode, class... Arguments>
std::string meshopt_bytes(const Encode& encode, Arguments... arguments) {
  std::vector<unsigned char> bytes(1024);
  bytes.resize(encode(bytes.data(), bytes.size(), arguments...));
  return bytes_of(bytes);
}

TEST(GltfCompression, DecodesEveryModeAndFilterOfMeshopt) {
  // The exponential filter has an exponent in the top byte: this is 6 times 2 to the power of -1.
  std::vector<std::uint32_t> filtered(tetrahedron_points.size());
  for (std::size_t i = 0; i < filtered.size(); ++i)
    filtered[i] = tetrahedron_points[i] == 0 ? 0 : 0xff000006;
  // The quaternion filter leaves out the largest entry, whose place is in the last two bits.
  const std::array<std::int16_t, 4> no_turn{0, 0, 0, 0x7fff};

  GlbWriter file;
  add_meshopt_view(file,
                   meshopt_bytes(meshopt_encodeVertexBuffer, tetrahedron_points.data(), 4, 12),
                   R"("mode":"ATTRIBUTES","count":4,"byteStride":12)");
  add_meshopt_view(
      file, meshopt_bytes(meshopt_encodeIndexBuffer<unsigned>, tetrahedron_corners.data(), 12),
      R"("mode":"TRIANGLES","count":12,"byteStride":2)");
  add_meshopt_view(file, meshopt_bytes(meshopt_encodeVertexBuffer, filtered.data(), 4, 12),
                   R"("mode":"ATTRIBUTES","filter":"EXPONENTIAL","count":4,"byteStride":12)");
  add_meshopt_view(
      file, meshopt_bytes(meshopt_encodeIndexSequence<unsigned>, tetrahedron_corners.data(), 12),
      R"("mode":"INDICES","count":12,"byteStride":4)");
  add_meshopt_view(file, meshopt_bytes(meshopt_encodeVertexBuffer, no_turn.data(), 1, 8),
                   R"("mode":"ATTRIBUTES","filter":"QUATERNION","count":1,"byteStride":8)");
  file.add_accessor(5126, "VEC3", 4, R"(,"bufferView":0)");
  file.add_accessor(5123, "SCALAR", 12, R"(,"bufferView":1)");
  file.add_accessor(5126, "VEC3", 4, R"(,"bufferView":2)");
  file.add_accessor(5125, "SCALAR", 12, R"(,"bufferView":3)");
  file.add_accessor(5122, "VEC4", 1, R"(,"bufferView":4,"normalized":true)");

  const std::string plain = one_primitive(R"("attributes":{"POSITION":0},"indices":1)") +
                            R"(,"extensionsRequired":["EXT_meshopt_compression"])";
  expect_tetrahedron(file.read(plain));
  expect_tetrahedron(file.reader()(replaced(file.text(plain), "EXT_", "KHR_")));
  const std::string instanced =
      one_primitive(R"("attributes":{"POSITION":2},"indices":3)",
                    R"(,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"ROTATION":4}}})");
  expect_tetrahedron(file.read(instanced));
  // With 0 in those two bits, the entry that is left out is x, so this is a half turn about x.
  const std::string half_turn = replaced(
      file.file(instanced), meshopt_bytes(meshopt_encodeVertexBuffer, no_turn.data(), 1, 8),
      meshopt_bytes(meshopt_encodeVertexBuffer, std::array<std::int16_t, 4>{0, 0, 0, 0x7ffc}.data(),
                    1, 8));
  EXPECT_EQ(read_lone_gltf(half_turn).vertices[2], (Point{0, -3, 0}));

  expect_refusals(file.reader(), file.text(plain),
                  {{"Stride\":12", "Stride\":13", "does not suit its mode"},
                   {"12,\"byteStride\":2", "11,\"byteStride\":2", "does not suit its mode"},
                   {"4,\"byteStride", "400,\"byteStride", "the meshopt data is damaged"},
                   {"4,\"byteStride", "400000000,\"byteStride", "more than its data could hold"},
                   {"TRIANGLES\"", R"(TRIANGLES","filter":"QUATERNION")", "filter 'QUATERNION'"},
                   {"TRIANGLES", "QUADS", "'QUADS' is not a mode"}});
  expect_damage_survived(read_lone_gltf, file.file(instanced), 300);
}

#else

TEST(GltfCompression, NamesMeshoptimizerAsMissing) {
  GlbWriter file;
  add_meshopt_view(file, "data", R"("mode":"ATTRIBUTES","count":4,"byteStride":12)");
  file.add_accessor(5126, "VEC3", 4, R"(,"bufferView":0)");
  EXPECT_THAT(refusal(read_lone_gltf, file.file(one_primitive())),
              HasSubstr("needs meshoptimizer"));
}

#endif

#if GRAZE_HAS_DRACO

/// The tetrahedron with positions, joints and weights as the attributes 0, 1 and 2.
std::string draco_tetrahedron(int method) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(4);
  builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (int i = 0; i < 2; ++i)
    builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
  const std::array<std::uint8_t, 4> joints{0, 1, 0, 0}, weights{0, 255, 0, 0};
  for (unsigned i = 0; i < 4; ++i) {
    const auto corner = [&](unsigned k) {
      return &tetrahedron_points[3 * tetrahedron_corners[3 * i + k]];
    };
    builder.SetAttributeValuesForFace(0, draco::FaceIndex(i), corner(0), corner(1), corner(2));
    builder.SetPerFaceAttributeValueForFace(1, draco::FaceIndex(i), joints.data());
    builder.SetPerFaceAttributeValueForFace(2, draco::FaceIndex(i), weights.data());
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 2);
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  return {buffer.data(), buffer.size()};
}

TEST(GltfCompression, DecodesDracoWithItsSkin) {
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    const std::string bytes = draco_tetrahedron(method);
    GlbWriter file;
    file.add_view(file.store(bytes));
    file.add_accessor(5126, "VEC3", 4);
    file.add_accessor(5121, "VEC4", 4);
    file.add_accessor(5121, "VEC4", 4, R"(,"normalized":true)");
    expect_tetrahedron(file.read(draco_primitive));

    std::string skinned =
        replaced(draco_primitive, "POSITION\":0", R"(POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2)");
    skinned = replaced(skinned, "\"mesh\":0}", R"("mesh":0,"skin":0},{"translation":[0,7,0]})");
    expect_tetrahedron(file.read(skinned + R"(,"skins":[{"joints":[0,1]}])"), {0, 7, 0});

    expect_refusals(file.reader(), file.text(draco_primitive),
                    {{"0}}}", "5}}}", "an attribute is missing"},
                     {"0}}}", "1}}}", "differs from its accessor"},
                     {std::to_string(bytes.size()), "20", "the Draco data is damaged"}});
  }
}

#else

TEST(GltfCompression, NamesDracoAsMissing) {
  GlbWriter file;
  file.add_view(file.store("data"));
  file.add_accessor(5126, "VEC3", 4);
  EXPECT_THAT(refusal(read_lone_gltf, file.file(draco_primitive)), HasSubstr("needs Draco"));
}

#endif

}  // namespace
}  // namespace graze::test
