#include <cmath>

#include "io/mesh/file_text.hpp"

namespace graze::test {
namespace {

using namespace detail;
using testing::ElementsAre;
using testing::HasSubstr;

class Scenes : public testing::Test {
 protected:
  void SetUp() override {
    if (!GRAZE_WITH_ASSIMP) GTEST_SKIP() << "Built without Assimp";
  }
};

// Both scenes place the triangle (1 0 0, 0 1 0, 0 0 1) twice: turned about z, and mirrored in x.
// A parent node then moves both by more than a float can hold.
constexpr double far = 5432109.123;
const std::vector<Triangle> placed_triangles{{{{far, 1, 0}, {far - 1, 0, 0}, {far, 0, 1}}},
                                             {{{far - 1, 0, 0}, {far, 0, 1}, {far, 1, 0}}}};

const std::string collada = R"(<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset><unit meter="1"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array id="a" count="9">1 0 0 0 1 0 0 0 1</float_array>
<technique_common><accessor source="#a" count="3" stride="3">
<param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="n0"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="all"><node id="top">
<translate>5432109.123 0 0</translate>
<node name="turned"><rotate>0 0 1 90</rotate><instance_geometry url="#g"/></node>
<node><matrix>-1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</matrix><instance_node url="#n0"/></node>
</node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene></COLLADA>)";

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
  const auto word = [](std::size_t size) { return packed(std::endian::little, int(size)); };
  const std::string chunks =
      word(text.size()) + "JSON" + std::string(text) + word(buffer.size()) + "BIN" + '\0' + buffer;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string gltf_with_uri(const std::string& uri) {
  return replaced(gltf, R"([{"byteLength")", R"([{"uri":")" + uri + R"(","byteLength")");
}

FileMesh read_lone_gltf(std::string_view bytes) { return read_gltf(bytes, {}); }
FileMesh read_as_glb(std::string_view text) { return read_lone_gltf(glb(text)); }

/// Repeats `pattern` for the levels 1 to `count`, with @ as the level and $ as the one before.
std::string levels(int count, const std::string& pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    text += replaced(replaced(pattern, "@", std::to_string(i)), "$", std::to_string(i - 1));
  }
  return text;
}

TEST_F(Scenes, ColladaAppliesNodesAndUnitsInDouble) {
  const FileMesh mesh = read_collada(collada);
  EXPECT_EQ(triangles_of(mesh), placed_triangles);
  EXPECT_THAT(mesh.part_names, ElementsAre("", "turned", "n0"));
  EXPECT_EQ(read_collada(replaced(collada, "meter=\"1", "meter=\"0.0254")).vertices[2][2], 0.0254);
  EXPECT_EQ(triangles_of(read_collada("\xef\xbb\xbf\n" + collada + "<!-- \xe9 -->" + '\0')),
            placed_triangles);
}

TEST_F(Scenes, RefuseAMatrixThatIsNotAffine) {
  const auto with_last_row = [](const std::string& row) {
    return replaced(collada, "0 0 0 1</matrix>", row + "</matrix>");
  };
  EXPECT_EQ(triangles_of(read_collada(with_last_row("1e-8 0 -0 0.9999999"))), placed_triangles);
  for (const char* row : {"5 0 0 1", "0 0 -1 1", "0 0 0 2", "0 0 0 0"}) {
    EXPECT_THAT(refusal(read_collada, with_last_row(row)), HasSubstr("last row")) << row;
  }
  EXPECT_THAT(refusal(read_as_glb, replaced(gltf, "[1,0,0,0,", "[1,0,0,5,")),
              HasSubstr("last row"));
}

/// The COLLADA sample with a pyramid's apex and four base corners, in one node that stays put.
FileMesh read_pyramid(const std::string& kind, const std::string& lists, int count = 1) {
  std::string text =
      replaced(collada, "9\">1 0 0 0 1 0 0 0 1", "15\">0 0 9 1 0 0 0 1 0 -1 0 0 0 -1 0");
  text = replaced(replaced(text, "count=\"3", "count=\"5"), "<p>0 1 2</p>", lists);
  text = replaced(text, "triangles count=\"1", "triangles count=\"" + std::to_string(count));
  text = replaced(replaced(text, "triangles", kind), "<translate>5432109.123", "<translate>0");
  text = replaced(replaced(text, "0 0 1 90", "0 0 1 0"), R"(<instance_node url="#n0"/>)", "");
  return read_collada(text);
}

TEST_F(Scenes, ColladaReadsEveryKindOfFace) {
  const auto listed = [](const std::string& indices) {
    return triangles_of(read_pyramid("triangles", "<p>" + indices + "</p>", 4));
  };
  EXPECT_EQ(triangles_of(read_pyramid("trifans", "<p>0 1 2 3 4 1</p>")),
            listed("0 1 2 0 2 3 0 3 4 0 4 1"));
  EXPECT_EQ(triangles_of(read_pyramid("tristrips", "<p>1 2 0 3 4</p><p>0 4 1</p>", 2)),
            listed("1 2 0 0 2 3 0 3 4 0 4 1"));
  const std::vector<Triangle> faces = listed("1 2 3 1 3 4 0 1 2 0 2 3");
  EXPECT_EQ(triangles_of(read_pyramid("polygons", "<p>1 2 3 4</p><p>0 1 2</p><p>0 2 3</p>", 3)),
            faces);
  EXPECT_EQ(triangles_of(read_pyramid("polylist",
                                      "<vcount>4 2 3 3</vcount><p>1 2 3 4 0 1 0 1 2 0 2 3</p>", 4)),
            faces);
  EXPECT_THROW(read_pyramid("polylist", "<vcount>4</vcount><p>0 1 2</p>"), Error);
  EXPECT_THROW(read_pyramid("polylist", "<vcount>3</vcount><p>0 1 2 3</p>"), Error);
}

TEST_F(Scenes, ColladaFindsPositionsAsTheAccessorSays) {
  const auto expect_same = [](const std::vector<std::pair<std::string, std::string>>& changes) {
    std::string text = collada;
    for (const auto& [from, to] : changes) text = replaced(text, from, to);
    ASSERT_EQ(refusal(read_collada, text), "(accepted)") << text;
    EXPECT_EQ(triangles_of(read_collada(text)), placed_triangles) << text;
  };
  expect_same({{"9\">1 0 0 0 1 0 0 0 1", "13\">7 1 7 0 0 0 7 1 0 0 7 0 1"},
               {"stride=\"3", R"(offset="1" stride="4)"},
               {"<param name=\"Y\"/>", "<param/><param name=\"Y\"/>"}});
  expect_same({{"name=\"X", "name=\"U"}, {"name=\"Z", "name=\"X"}});
  expect_same({{"float_array", "int_array"}});
  expect_same(
      {{"<vertices", R"(<source id="n"><float_array count="1">-1.#IND</float_array></source>
                                <source id="m"><Name_array count="1">steel</Name_array></source><vertices)"},
       {"offset=\"0\"/><p>0 1 2",
        R"(offset="1"/><input semantic="NORMAL" source="#n" offset="0"/><p>-1 0 -1 1 -1 2)"}});
  EXPECT_EQ(read_collada(replaced(collada, "0 0 1</f", "0 0 0.1</f")).vertices[2][2], 0.1);
}

TEST_F(Scenes, ColladaLetsAnyElementHaveItsOwnUnitAndUpAxis) {
  const auto with_asset = [](const std::string& start, const std::string& asset) {
    return read_collada(replaced(collada, start, start + "<asset>" + asset + "</asset>")).vertices;
  };
  const std::string half = R"(<unit meter="0.5"/>)", y_up = "<up_axis>Y_UP</up_axis>";
  // Vertices 1 and 2 are (0 1 0) and (0 0 1), turned about z and then moved along x.
  EXPECT_EQ(with_asset("<library_geometries>", half)[2], (Point{far, 0, 0.5}));
  EXPECT_EQ(with_asset("<source id=\"s\">", half)[2], (Point{far, 0, 0.5}));
  EXPECT_EQ(with_asset("<node id=\"top\">", half)[2], (Point{far / 2, 0, 1}));
  EXPECT_EQ(with_asset("<geometry id=\"g\">", y_up)[1], (Point{far, 0, 1}));
  EXPECT_EQ(with_asset("<node id=\"top\">", "<up_axis>X_UP</up_axis>")[1], (Point{0, 1, far}));
}

TEST_F(Scenes, ColladaPlacesASkinAsItWasBound) {
  const std::string skinned =
      replaced(replaced(collada, "<instance_geometry url=\"#g", "<instance_controller url=\"#c"),
               "<library_nodes>", R"(<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 2 5 0 0 0 1</bind_shape_matrix>
</skin></controller></library_controllers><library_nodes>)");
  EXPECT_EQ(read_collada(skinned).vertices[2], (Point{far, 0, 7}));
}

TEST_F(Scenes, ColladaRefusesFaults) {
  expect_refusals(read_collada, collada,
                  {{"0 1 2<", "0 1 3<", "index"},
                   {"0 1 2<", "0 1 -1<", "line 8: vertex index -1 is out of range"},
                   {"\"9\">1 0", "\"9\">nan 0", "NaN"},
                   {"\"9\">1 0", "\"9\">1,5 0", "line 4: '1,5' is not a number"},
                   {"count=\"9", "count=\"2000000000", "line 4: the count of 'float_array'"},
                   {"count=\"3", "count=\"300", "line 4: an accessor reaches outside"},
                   {"count=\"1", "count=\"2000000000", "line 8: the count of 'triangles'"},
                   {"meter=\"1", "meter=\"0,01", "line 2: '0,01' is not a number"},
                   {"url=\"#n0", "url=\"#top", "contains itself"},
                   {"url=\"#n0", "url=\"b.dae#n0", "line 14: 'b.dae#n0' is a link to another file"},
                   {"url=\"#n0", "url=\"#n1", "line 14: the file has no node '#n1'"},
                   {"rotate>", "skew>", "'turned' is placed by"},
                   {"triangles", "lines", "no faces"},
                   {"mesh>", "brep>", "'brep' is not read"},
                   {"stride=\"3", "stride=\"0", "stride is too short"},
                   {"</COLLADA>", "", "line 16: the file is cut off"}});
  expect_every_cut_refused(read_collada, collada);
  expect_damage_survived(read_collada, collada, 1000);
}

TEST_F(Scenes, GltfAppliesNodesInDouble) {
  const FileMesh mesh = read_as_glb(gltf);
  EXPECT_EQ(triangles_of(mesh), placed_triangles);
  EXPECT_THAT(mesh.part_names, ElementsAre("", "turned", "wedge"));
}

TEST_F(Scenes, GltfTakesWhatItsSpecificationAllows) {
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

TEST_F(Scenes, GltfIgnoresExtrasOfAnyType) {
  for (const std::string list : {"accessors", "bufferViews", "buffers"}) {
    const std::string start = '"' + list + R"(":[{)";
    EXPECT_EQ(triangles_of(read_as_glb(replaced(gltf, start, start + R"("extras":[1],)"))),
              placed_triangles);
  }
}

TEST_F(Scenes, GltfAppliesSparseValuesWithinRange) {
  // The last index names the vertex that takes the value of the first.
  const std::string sparse = replaced(replaced(gltf, ",\"indices\":1", ""), "\"VEC3\"", R"("VEC3",
"sparse":{"count":1,"indices":{"bufferView":0,"byteOffset":44,"componentType":5125},"values":{"bufferView":0}})");
  const FileMesh mesh = read_as_glb(sparse);
  EXPECT_EQ(mesh.vertices[2], mesh.vertices[0]);
  EXPECT_THROW(read_lone_gltf(glb(sparse, gltf_buffer(1, 1 << 30))), Error);
  const std::string no_view = R"({"componentType":5126)",
                    view = R"({"bufferView":0,"componentType":5126)";
  EXPECT_EQ(read_as_glb(replaced(sparse, view, no_view)).vertices[0], (Point{far, 0, 0}));
  EXPECT_THROW(read_as_glb(replaced(gltf, view, no_view)), Error);
}

TEST_F(Scenes, GltfKeepsTheWindingOfStripsAndFans) {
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

TEST_F(Scenes, GltfFindsBuffersInsideOrBesideTheFileOnly) {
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

TEST_F(Scenes, GltfRefusesFaults) {
  expect_refusals(read_as_glb, gltf,
                  {{"\"count\":3", "\"count\":300000000", "more than its data holds"},
                   {"48", "2000000000", "more than the file could hold"},
                   {"[1,2]", "[1,3]", "the index '3' into 'nodes' is out of range"},
                   {"[1,2]", "[1,0]", "contains itself"},
                   {"[-1,1,1]", "[-1,NaN,1]", "line 3: bad JSON at 'NaN"},
                   {"5126", "5122", "quantized"},
                   {"\"indices\":1", "\"mode\":0", "no faces"},
                   {"\"scenes", R"("extensionsRequired":["CESIUM_RTC"],"scenes)", "'CESIUM_RTC'"},
                   {"2.0\"", R"(2.1","minVersion":"2.1")", "only glTF 2.0"},
                   {"2.0", "1.0", "only glTF 2"}});
  EXPECT_THAT(refusal(read_lone_gltf, glb(gltf, gltf_buffer(NAN))), HasSubstr("NaN"));
  EXPECT_THAT(refusal(read_lone_gltf, glb(gltf, gltf_buffer(1, 3))), HasSubstr("out of range"));
  EXPECT_EQ(refusal(read_lone_gltf, gltf.substr(0, 70)), "line 2: the file is cut off");
  expect_every_cut_refused(read_lone_gltf, glb(gltf));
  expect_damage_survived(read_lone_gltf, glb(gltf), 1000);
}

TEST_F(Scenes, RefuseExplosiveInstancingAndNesting) {
  const auto doubled = [](int count, const std::string& text) {
    const std::string twice = R"(<node id="n@">)" + levels(2, R"(<instance_node url="#n%"/>)");
    return replaced(replaced(text, "url=\"#n0", "url=\"#n" + std::to_string(count)),
                    "</library_nodes>",
                    levels(count, replaced(twice, "%", "$") + "</node>") + "</library_nodes>");
  };
  EXPECT_EQ(read_collada(doubled(10, collada)).triangles.size(), 1025);
  EXPECT_THAT(refusal(read_collada, doubled(80, collada)), HasSubstr("the limit of 1000000"));
  const std::string heavy = replaced(replaced(collada, "0 1 2<", levels(1000, "0 1 2 ") + "<"),
                                     "count=\"1", "count=\"1000");
  EXPECT_THAT(refusal(read_collada, doubled(15, heavy)), HasSubstr("the limit of 20000000"));
  EXPECT_THAT(refusal(read_collada, doubled(600, collada)), HasSubstr("depth of nesting"));
  EXPECT_THAT(refusal(read_collada, levels(100'000, "<a>")), HasSubstr("depth of nesting"));
  EXPECT_THAT(refusal(read_lone_gltf, std::string(100'000, '[') + std::string(100'000, ']')),
              HasSubstr("depth of nesting"));
}

}  // namespace
}  // namespace graze::test
