#if GRAZE_HAS_3MF

#include <zip.h>

#include <map>

#include "io/file_bytes.hpp"
#include "io/mesh/scene_samples.hpp"

namespace graze::test {
namespace {

using namespace detail;
using testing::ElementsAre;
using testing::HasSubstr;

using Entries = std::map<std::string, std::string>;

const std::string wedge_object = R"(<object id="1" name="wedge"><mesh><vertices>
<vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/><vertex x="0" y="0" z="1"/></vertices>
<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>)";

const std::string model_3mf = R"(<model unit="millimeter"><resources>)" + wedge_object + R"(
<object id="2"><components><component objectid="1" transform="0 1 0 -1 0 0 0 0 1 0 0 0"/>
<component objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/></components></object></resources>
<build><item objectid="2" transform="1 0 0 0 1 0 0 0 1 5432109.123 0 0"/></build></model>)";

std::string zipped(const Entries& entries) {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "a.zip";
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : entries) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                 0);
  }
  EXPECT_EQ(zip_close(archive), 0);
  return file_bytes(path);
}

std::string package_of(std::string_view model, Entries entries = {}) {
  entries["3D/main.model"] = model;
  entries["_rels/.rels"] = R"(<Relationships><Relationship Target="/a.png" Type="x/thumbnail"/>
<Relationship Target="/3d/Main.model" Type="x/3dmodel"/></Relationships>)";
  return zipped(entries);
}

Reader model_reader(const Entries& others = {}) {
  return [others](std::string_view model) { return read_3mf(package_of(model, others)); };
}

TEST(ThreeMf, PlacesComponentsInMillimetres) {
  const Reader read = model_reader();
  EXPECT_EQ(triangles_of(read(model_3mf)), placed_triangles);
  EXPECT_THAT(read(model_3mf).part_names, ElementsAre("", "wedge", "wedge"));
  EXPECT_EQ(triangles_of(read(replaced(model_3mf, " unit=\"millimeter\"", ""))), placed_triangles);
  EXPECT_EQ(triangles_of(
                read(replaced(replaced(replaced(model_3mf, "<", "<c:"), "c:/", "/c:"), ".", ","))),
            placed_triangles);
  for (const auto& [unit, size] : std::map<std::string, double>{{"micron", 0.001},
                                                                {"centimeter", 10},
                                                                {"inch", 25.4},
                                                                {"foot", 304.8},
                                                                {"meter", 1000}}) {
    EXPECT_EQ(read(replaced(model_3mf, "millimeter", unit)).vertices[2],
              (Point{far * size, 0, size}));
  }
}

TEST(ThreeMf, FollowsPathsIntoOtherModelFiles) {
  std::string root =
      replaced(model_3mf, "objectid=\"1", R"(p:path="/3D/Objects/a%20b.model" objectid="1)");
  root = replaced(root, "<model", R"(<model xmlns:p="x/production/2015" requiredextensions="p")");
  // The root's own object 1 is another shape, which nothing uses.
  root = replaced(root, "z=\"1", "z=\"9");
  const std::string other = "<model><resources>" + wedge_object + "</resources><build/></model>";
  for (const char* name : {"3D/Objects/a b.model", "3D/Objects/a%20b.model"}) {
    EXPECT_EQ(triangles_of(model_reader({{name, other}})(root)), placed_triangles);
  }
  EXPECT_EQ(refusal(model_reader(), root),
            "'3d/Main.model': line 4: the archive has no '3D/Objects/a%20b.model'");
  EXPECT_THAT(
      refusal(model_reader({{"3D/Objects/a b.model", replaced(other, "v3=\"2", "v3=\"3")}}), root),
      HasSubstr("b.model': line 3: vertex index 3 is out of range"));
}

TEST(ThreeMf, LeavesOutWhatASlicerDoesNotPrint) {
  const std::string unnamed = replaced(model_3mf, " name=\"wedge\"", "");
  std::string with_modifier =
      replaced(unnamed, "</components>", R"(<component objectid="3"/></components>)");
  with_modifier = replaced(with_modifier, "</resources>",
                           replaced(wedge_object, "id=\"1", "id=\"3") + "</resources>");
  const FileMesh components = model_reader({{"Metadata/model_settings.config", R"(<config>
<object id="2"><metadata key="name" value="lid"/><part id="1" subtype="normal_part"/>
<part id="3" subtype="modifier_part"/></object></config>)"}})(with_modifier);
  EXPECT_EQ(triangles_of(components), placed_triangles);
  EXPECT_THAT(components.part_names, ElementsAre("", "lid", "lid"));

  std::string with_blocker =
      replaced(unnamed, "</vertices>", R"(<vertex x="9" y="9" z="9"/></vertices>)");
  with_blocker =
      replaced(with_blocker, "<triangles>", R"(<triangles><triangle v1="3" v2="1" v3="0"/>)");
  const FileMesh runs = model_reader({{"Metadata/Slic3r_PE_model.config", R"(<config><object id="1">
<volume firstid="0" lastid="0"><metadata key="volume_type" value="SupportBlocker"/></volume>
<volume firstid="1" lastid="1"><metadata key="volume_type" value="ModelPart"/></volume>
</object></config>)"}})(with_blocker);
  EXPECT_EQ(triangles_of(runs), placed_triangles);
  EXPECT_EQ(runs.vertices.size(), 6);
}

TEST(ThreeMf, RefusesFaults) {
  expect_refusals(model_reader(), model_3mf,
                  {{"millimeter", "cubit", "'cubit' is not a unit"},
                   {"x=\"1", "x=\"nan", "line 2: a vertex coordinate is NaN"},
                   {" y=\"1\"", "", "line 2: a number is missing"},
                   {"v1=\"0", "v1=\"-1", "line 3: vertex index -1 is out of range"},
                   {"objectid=\"2", "objectid=\"7", "has no object 7"},
                   {"objectid=\"1", "objectid=\"2", "contains itself"},
                   {" id=\"2", " id=\"1", "line 4: two objects have the id 1"},
                   {"123 0 0", "123 0", "line 6: 'transform' needs 12 values"},
                   {"</mesh>", "<b:beamlattice/></mesh>", "beam lattices are not read"},
                   {"mesh>", "bo:booleanshape>", "no mesh and no components"},
                   {"<model", R"(<model xmlns:s="x/slice/2015" requiredextensions="s")",
                    "requires the extension 'x/slice/2015'"},
                   {"<item", "<nothing", "no faces"},
                   {"</model>", "", "line 6: the file is cut off"}});
  EXPECT_THAT(refusal(read_3mf, zipped({{"a.txt", "text"}})), HasSubstr("not a 3MF package"));
  EXPECT_THAT(refusal(read_3mf, model_3mf), HasSubstr("not a zip archive"));
  expect_every_cut_refused(read_3mf, package_of(model_3mf));
}

TEST(ThreeMf, NeverReadsADamagedArchiveAsAnotherShape) {
  const std::string good = package_of(model_3mf);
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string bytes = good;
    bytes[i] ^= 1;
    if (refusal(read_3mf, bytes) != "(accepted)") continue;
    EXPECT_EQ(triangles_of(read_3mf(bytes)), placed_triangles) << i;
  }
}

}  // namespace
}  // namespace graze::test

#endif
