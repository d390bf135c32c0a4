#include <cmath>

#include "io/mesh/scene_samples.hpp"

#if GRAZE_HAS_COLLADA

namespace graze::test {
namespace {

using namespace detail;
using testing::ElementsAre;
using testing::HasSubstr;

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

TEST(Collada, AppliesNodesAndUnitsInDouble) {
  const FileMesh mesh = read_collada(collada);
  EXPECT_EQ(triangles_of(mesh), placed_triangles);
  EXPECT_THAT(mesh.part_names, ElementsAre("", "turned", "n0"));
  EXPECT_EQ(read_collada(replaced(collada, "meter=\"1", "meter=\"0.0254")).vertices[2][2], 0.0254);
  EXPECT_EQ(triangles_of(read_collada("\xef\xbb\xbf\n" + collada + "<!-- \xe9 -->" + '\0')),
            placed_triangles);
}

TEST(Collada, ReadsNamesInTheDeclaredEncoding) {
  const auto name_in = [](const std::string& encoding, const std::string& bytes) {
    const std::string declared = replaced(collada, "?>", " encoding='" + encoding + "'?>");
    return read_collada(replaced(declared, "turned", bytes)).part_names[1];
  };
  EXPECT_EQ(name_in("Shift_JIS", "\x95\x5c"), "表");
  EXPECT_EQ(name_in("windows-1251", "\xe2\xe0\xeb"), "вал");
  EXPECT_EQ(name_in("ISO-8859-1", "\x80\xe9"), "€é");
  for (const char* untrue : {"UTF-8", "utf-16", "US-ASCII", "unheard-of", ""}) {
    EXPECT_EQ(name_in(untrue, "é"), "é") << untrue;
    EXPECT_EQ(name_in(untrue, "\xe9"), "é") << untrue;
  }
}

TEST(Collada, RefusesAMatrixThatIsNotAffine) {
  const auto with_last_row = [](const std::string& row) {
    return replaced(collada, "0 0 0 1</matrix>", row + "</matrix>");
  };
  EXPECT_EQ(triangles_of(read_collada(with_last_row("1e-8 0 -0 0.9999999"))), placed_triangles);
  for (const char* row : {"5 0 0 1", "0 0 -1 1", "0 0 0 2", "0 0 0 0"}) {
    EXPECT_THAT(refusal(read_collada, with_last_row(row)), HasSubstr("last row")) << row;
  }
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

TEST(Collada, ReadsEveryKindOfFace) {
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

TEST(Collada, FindsPositionsAsTheAccessorSays) {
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

TEST(Collada, LetsAnyElementHaveItsOwnUnitAndUpAxis) {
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

TEST(Collada, PlacesASkinAsItWasBound) {
  const std::string skinned =
      replaced(replaced(collada, "<instance_geometry url=\"#g", "<instance_controller url=\"#c"),
               "<library_nodes>", R"(<library_controllers><controller id="c"><skin source="#g">
<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 2 5 0 0 0 1</bind_shape_matrix>
</skin></controller></library_controllers><library_nodes>)");
  EXPECT_EQ(read_collada(skinned).vertices[2], (Point{far, 0, 7}));
}

TEST(Collada, RefusesFaults) {
  expect_refusals(
      read_collada, collada,
      {{"0 1 2<", "0 1 3<", "index"},
       {"0 1 2<", "0 1 -1<", "line 8: vertex index -1 is out of range"},
       {"\"9\">1 0", "\"9\">nan 0", "NaN"},
       {"\"9\">1 0", "\"9\">1,5,0", "line 4: '1,5,0' is not a number"},
       {"count=\"9", "count=\"2000000000", "line 4: the count of 'float_array'"},
       {"count=\"3", "count=\"300", "line 4: an accessor reaches outside"},
       {"count=\"1", "count=\"2000000000", "line 8: the count of 'triangles'"},
       {"meter=\"1", "meter=\"0 01", "line 2: '0 01' is not one number"},
       {"</COLLADA>", "</COLLADA><COLLADA/>", "line 16: bad XML: there is a second root"},
       {"</mesh>", "</hsem>", "line 9: bad XML"},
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

TEST(Collada, RefusesExplosiveInstancingAndNesting) {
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
  EXPECT_THAT(refusal(read_collada,
                      "<COLLADA>" + levels(10'000, "<a>") + levels(10'000, "</a>") + "</COLLADA>"),
              HasSubstr("depth of nesting"));
}

TEST(Collada, ReadsDecimalCommasAndInterruptedLists) {
  EXPECT_EQ(triangles_of(read_collada(
                replaced(replaced(collada, "9.123", "9,123"), "meter=\"1", "meter=\"1,0"))),
            placed_triangles);
  EXPECT_EQ(read_collada(replaced(collada, "0 0 1</f", "0 0 2,5e-1</f")).vertices[2][2], 0.25);
  EXPECT_EQ(triangles_of(read_collada(
                replaced(collada, "0 1 2<", "0<!-- a --> <!-- b -->1 <![CDATA[2]]><"))),
            placed_triangles);
}

TEST(Collada, CutsHolesFromAPolygon) {
  const auto with_hole = [](const std::string& square) {
    std::string text =
        replaced(collada, "9\">1 0 0 0 1 0 0 0 1", "24\">0 0 0 4 0 0 4 4 0 0 4 0 " + square);
    text = replaced(replaced(text, "count=\"3", "count=\"8"), "triangles", "polygons");
    return replaced(text, "<p>0 1 2</p>", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>");
  };
  const std::vector<Triangle> triangles =
      triangles_of(read_collada(with_hole("1 1 0 1 3 0 3 3 0 3 1 0")));
  double area = 0;
  for (const auto& [a, b, c] : triangles) area += std::abs(cross(b - a, c - a)[2]) / 2;
  EXPECT_EQ(triangles.size(), 2 * 8);
  EXPECT_EQ(area, 2 * (16 - 4));
  EXPECT_EQ(refusal(read_collada, with_hole("-3 1 0 -3 3 0 -1 3 0 -1 1 0")),
            "line 8: a hole is not inside its polygon");
}

}  // namespace
}  // namespace graze::test

#endif
