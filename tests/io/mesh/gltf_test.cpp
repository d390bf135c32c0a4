#include <cmath>

#include "io/mesh/gltf_writer.hpp"
#include "io/mesh/scene_samples.hpp"

namespace graze::test {
namespace {

using namespace detail;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string gltf = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,5432109.123,0,0,1],"children":[1,2]},
{"name":"turned","rotation":[0,0,0.7071068,0.7071068],"mesh":0},{"scale":[-1,1,1],"mesh":0}],
"meshes":[{"name":"wedge","primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"byteOffset":36,"componentType":5125,"count":3,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":48}],"buffers":[{"byteLength":48}]})";

std::string gltf_buffer(float x = 1, int last_index = 2) {
  return packed(std::endian::little, x, 0.F, 0.F, 0.F, 1.F, 0.F, 0.F, 0.F, 1.F, 0, 1, last_index);
}

std::string glb(std::string_view text, const std::string& buffer = gltf_buffer()) {
  return glb_of(text, buffer);
}

std::string gltf_with_uri(const std::string& uri) {
  return replaced(gltf, R"([{"byteLength")", R"([{"uri":")" + uri + R"(","byteLength")");
}

FileMesh read_as_glb(std::string_view text) { return read_lone_gltf(glb(text)); }

TEST(Gltf, AppliesNodesInDouble) {
  const FileMesh mesh = read_as_glb(gltf);
  EXPECT_EQ(triangles_of(mesh), placed_triangles);
  EXPECT_THAT(mesh.part_names, ElementsAre("", "turned", "wedge"));
}

TEST(Gltf, TakesWhatItsSpecificationAllows) {
  const auto expect_same = [](const std::string& bytes) {
    ASSERT_EQ(refusal(read_lone_gltf, bytes), "(accepted)") << bytes;
    EXPECT_EQ(triangles_of(read_lone_gltf(bytes)), placed_triangles) << bytes;
  };
  expect_same(glb(replaced(replaced(gltf, "\"count\":3", "\"count\":3.0"), "[1,2]", "[1e0,2]")));
  expect_same(
      glb(replaced(gltf, "\"scenes", R"("extensionsRequired":["KHR_materials_unlit"],"scenes)")));
  expect_same(
      glb(replaced(gltf, "\"scenes", R"("extras":"\")" + std::string(600, '[') + "\",\"scenes")));
  // More data than the buffer's length.
  expect_same(
      gltf_with_uri("data:application/gltf-buffer;base64,"
                    "AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAEAAAACAAAAAA=="));
  // A stride, with no padding after the last vertex.
  const std::string spaced =
      packed(std::endian::little, 1.F, 0.F, 0.F, 7, 0.F, 1.F, 0.F, 7, 0.F, 0.F, 1.F);
  const auto strided = [](const std::string& text) {
    return replaced(
        replaced(replaced(text, ",\"indices\":1", ""), "48}],", "44,\"byteStride\":16}],"), "48",
        "44");
  };
  expect_same(glb(strided(gltf), spaced));
  expect_same(
      strided(gltf_with_uri("data:application/gltf-buffer;base64,"
                            "AACAPwAAAAAAAAAABwAAAAAAAAAAAIA/AAAAAAcAAAAAAAAAAAAAAAAAgD8=")));
}

TEST(Gltf, IgnoresExtrasOfAnyType) {
  for (const std::string list : {"accessors", "bufferViews", "buffers"}) {
    const std::string start = '"' + list + R"(":[{)";
    EXPECT_EQ(triangles_of(read_as_glb(replaced(gltf, start, start + R"("extras":[1],)"))),
              placed_triangles);
  }
}

TEST(Gltf, AppliesSparseValuesWithinRange) {
  // The last index names the vertex that takes the value of the first.
  const std::string sparse = replaced(replaced(gltf, ",\"indices\":1", ""), "\"VEC3\"", R"("VEC3",
"sparse":{"count":1,"indices":{"bufferView":0,"byteOffset":44,"componentType":5125},"values":{"bufferView":0}})");
  const FileMesh mesh = read_as_glb(sparse);
  EXPECT_EQ(mesh.vertices[2], mesh.vertices[0]);
  EXPECT_THROW(read_lone_gltf(glb(sparse, gltf_buffer(1, 1 << 30))), Error);
  const std::string no_view = R"({"componentType":5126)",
                    view = R"({"bufferView":0,"componentType":5126)";
  EXPECT_EQ(read_as_glb(replaced(sparse, view, no_view)).vertices[0], (Point{far, 0, 0}));
  EXPECT_EQ(read_as_glb(replaced(gltf, view, no_view)).vertices[2], (Point{far, 0, 0}));
  EXPECT_THAT(refusal(read_as_glb, replaced(replaced(gltf, view, no_view), ":3,", ":3000000,")),
              HasSubstr("more than its data holds"));
}

TEST(Gltf, KeepsTheWindingOfStripsAndFans) {
  const auto triangles = [](const std::string& mode) {
    std::string text = replaced(gltf, "\"indices\":1", "\"mode\":" + mode);
    text = replaced(replaced(text, "3,\"type\":\"VEC3", "4,\"type\":\"VEC3"), "[1,2]", "[1]");
    std::vector<IndexTriangle> found = read_as_glb(text).triangles;
    for (IndexTriangle& each : found)
      std::rotate(each.begin(), std::ranges::min_element(each), each.end());
    return found;
  };
  EXPECT_EQ(triangles("5"), (std::vector<IndexTriangle>{{0, 1, 2}, {1, 3, 2}}));
  EXPECT_EQ(triangles("6"), (std::vector<IndexTriangle>{{0, 1, 2}, {0, 2, 3}}));
}

TEST(Gltf, FindsBuffersInsideOrBesideTheFileOnly) {
  const std::string embedded =
      "data:application/octet-stream;base64,"
      "AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/AAAAAAEAAAACAAAA";
  EXPECT_EQ(triangles_of(read_lone_gltf(gltf_with_uri(embedded))), placed_triangles);
  const ScratchFolder folder;
  const auto path = folder.write("my data.bin", gltf_buffer());
  const Reader read = [&](std::string_view bytes) { return read_gltf(bytes, folder.path()); };
  EXPECT_EQ(triangles_of(read(gltf_with_uri("my%20data.bin"))), placed_triangles);
  expect_refusals(read, gltf_with_uri("URI"),
                  {{"URI", "lost.bin", "buffer 'lost.bin': cannot read the file"},
                   {"URI", "file://" + path.string(), "only relative paths"},
                   {"URI", path.string(), "only relative paths"}});
}

TEST(Gltf, RefusesFaults) {
  expect_refusals(read_as_glb, gltf,
                  {{"\"count\":3", "\"count\":300000000", "more than its data holds"},
                   {"48", "2000000000", "more than the file could hold"},
                   {"[1,2]", "[1,3]", "the index 3 into 'nodes' is out of range"},
                   {"[1,2]", "[1,0]", "contains itself"},
                   {"[-1,1,1]", "[-1,NaN,1]", "line 3: bad JSON at 'NaN"},
                   {"5126", "5124", "5124 is not a 'componentType'"},
                   {"5125", "5126", "indices must be unsigned"},
                   {"VEC3", "VEC2", "'VEC2' where 'VEC3' is needed"},
                   {"48}],", "48,\"byteStride\":8}],", "stride is too short"},
                   {"[1,0,0,0,", "[1,0,0,5,", "last row"},
                   {"\"indices\":1", "\"mode\":0", "no faces"},
                   {"\"scenes", R"("extensionsRequired":["CESIUM_RTC"],"scenes)", "'CESIUM_RTC'"},
                   {"2.0\"", R"(2.1","minVersion":"2.1")", "only glTF 2.0"},
                   {"2.0", "1.0", "only glTF 2"}});
  EXPECT_THAT(refusal(read_lone_gltf, glb(gltf, gltf_buffer(NAN))), HasSubstr("NaN"));
  EXPECT_THAT(refusal(read_lone_gltf, glb(gltf, gltf_buffer(1, 3))), HasSubstr("out of range"));
  EXPECT_EQ(refusal(read_lone_gltf, gltf.substr(0, 70)), "line 2: the file is cut off");
  EXPECT_THAT(refusal(read_lone_gltf, std::string(100'000, '[') + std::string(100'000, ']')),
              HasSubstr("depth of nesting"));
  expect_every_cut_refused(read_lone_gltf, glb(gltf));
  expect_damage_survived(read_lone_gltf, glb(gltf), 1000);
}

using Points = std::vector<Point>;
const std::vector<float> wedge{1, 0, 0, 0, 1, 0, 0, 0, 1};

TEST(Gltf, AppliesSparseValuesOverAStridedView) {
  GlbWriter file;
  file.add_view(file.store(bytes_of<float>({1, 0, 0, 9, 0, 1, 0, 9, 0, 0, 1})) +
                R"(,"byteStride":16)");
  file.add_view(file.store(bytes_of<std::uint8_t>({1, 2})));
  file.add_view(file.store(bytes_of<float>({2, 3, 4, 5, 6, 7})));
  file.add_accessor(5126, "VEC3", 3, R"(,"bufferView":0,"sparse":{"count":2,
"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})");
  EXPECT_EQ(file.read(one_primitive()).vertices, (Points{{1, 0, 0}, {2, 3, 4}, {5, 6, 7}}));
}

template <class Number>
Point first_quantized(Number x, Number y, const std::string& more = R"(,"normalized":true)") {
  GlbWriter file;
  file.add<Number>("VEC3", {x, y, 0, 0, 1, 0, 0, 0, 1}, more);
  return file.read(one_primitive() + R"(,"extensionsRequired":["KHR_mesh_quantization"])")
      .vertices[0];
}

TEST(Gltf, ReadsQuantizedPositions) {
  EXPECT_EQ(first_quantized<std::int8_t>(127, -128), (Point{1, -1, 0}));
  EXPECT_EQ(first_quantized<std::uint8_t>(255, 51), (Point{1, 0.2, 0}));
  EXPECT_EQ(first_quantized<std::int16_t>(32767, -32767), (Point{1, -1, 0}));
  EXPECT_EQ(first_quantized<std::uint16_t>(65535, 13107), (Point{1, 0.2, 0}));
  EXPECT_EQ(first_quantized<std::int16_t>(300, -32768, ""), (Point{300, -32768, 0}));
}

TEST(Gltf, AppliesTheMorphWeightsOfTheNodeOrElseOfTheMesh) {
  GlbWriter file;
  file.add("VEC3", wedge);
  file.add<float>("VEC3", {2, 0, 0, 0, 0, 0, 0, 0, 0});
  file.add<float>("VEC3", {0, 0, 8, 0, 0, 0, 0, 0, 0});
  const std::string text = file.text(R"("nodes":[{"mesh":0,"children":[1,2]},
{"mesh":0,"weights":[0,1,-1]},{"mesh":0}],"meshes":[{"weights":[0.5,1,0.25],"primitives":[
{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"NORMAL":1},{"POSITION":2}]}]}])");
  const Points vertices = file.reader()(text).vertices;
  EXPECT_EQ((Points{vertices[0], vertices[3], vertices[6]}),
            (Points{{2, 0, 2}, {1, 0, -8}, {2, 0, 2}}));
  expect_refusals(file.reader(), text,
                  {{R"(3,"bufferView":1)", R"(2,"bufferView":1)", "another count of vertices"}});
}

TEST(Gltf, PosesASkinByItsJointsAlone) {
  GlbWriter file;
  file.add("VEC3", wedge);
  file.add<std::uint8_t>("VEC4", {0, 9, 9, 9, 1, 0, 0, 0, 0, 0, 0, 0});
  file.add<std::uint8_t>("VEC4", {255, 0, 0, 0, 255, 0, 0, 0, 64, 0, 0, 0},
                         R"(,"normalized":true)");
  file.add<std::uint16_t>("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1});
  file.add<std::uint8_t>("VEC4", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 192}, R"(,"normalized":true)");
  // Both matrices undo the armature's scale, so the joints move a vertex by 0 and by 4 along z.
  file.add<float>("MAT4", {4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 0, 0, 0,  1,
                           4, 0, 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 0, 0, -4, 1});
  const std::string text = file.text(R"("nodes":[{"scale":[0.25,0.25,0.25],"children":[1,2]},
{"mesh":0,"skin":0,"translation":[70,0,0]},{"children":[3]},{"translation":[0,0,20]}],
"skins":[{"joints":[2,3],"inverseBindMatrices":5}],"meshes":[{"primitives":[
{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}])");
  const Reader read = file.reader();
  const FileMesh mesh = read(text);
  EXPECT_EQ(mesh.vertices[0], (Point{1, 0, 0}));
  EXPECT_EQ(mesh.vertices[1], (Point{0, 1, 4}));
  EXPECT_NEAR(mesh.vertices[2][2], 1 + 0.75 * 4, 1e-14);
  EXPECT_EQ(mesh.triangles[0], (IndexTriangle{0, 1, 2}));
  EXPECT_EQ(read(replaced(text, "[0.25,", "[-0.25,")).triangles[0], (IndexTriangle{0, 2, 1}));
  EXPECT_EQ(read(replaced(text, "JOINTS_0", "COLOR_0")).vertices[0], (Point{17.75, 0, 0}));
  expect_refusals(read, text,
                  {{"[2,3]", "[2]", "the index of a joint is out of range"},
                   {"[2,3]", "[2,3,3]", "fewer matrices than joints"},
                   {"[2,3]", "[]", "no joints"},
                   {"WEIGHTS_1", "COLOR_0", "'WEIGHTS_1' is missing"},
                   {"[3]", "[3,0]", "depth of nesting"}});
  expect_damage_survived(read, text, 300);
}

TEST(Gltf, PlacesEachGpuInstanceAsAPart) {
  GlbWriter file;
  file.add("VEC3", wedge);
  file.add<float>("VEC3", {0, 0, 0, 5, 0, 0});
  file.add<std::int16_t>("VEC4", {0, 0, 0, 32767, 0, 0, 23170, 23170}, R"(,"normalized":true)");
  file.add<float>("VEC3", {1, 1, 1, 3, 1, 1});
  const std::string text = file.text(one_primitive(R"("attributes":{"POSITION":0})",
                                                   R"(,"name":"bolt","scale":[2,2,2],
"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}})"));
  const FileMesh mesh = file.reader()(text);
  EXPECT_EQ(mesh.vertices,
            (Points{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {10, 6, 0}, {8, 0, 0}, {10, 0, 2}}));
  EXPECT_THAT(mesh.part_names, ElementsAre("", "bolt", "bolt"));
  EXPECT_EQ(file.reader()(replaced(text, "ROTATION", "_ID")).vertices[3], (Point{16, 0, 0}));
  expect_refusals(file.reader(), text,
                  {{"SCALE\":3", "SCALE\":0", "the counts of GPU instances differ"},
                   {"count\":2", "count\":2000000", "the limit of 1000000"}});
}

}  // namespace
}  // namespace graze::test
