#include <sstream>

#include "graze/io.hpp"
#include "io/mesh/file_text.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

using testing::ElementsAre;

const std::string four_vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

/// Each part as "name: triangles".
std::vector<std::string> parts_of(const std::string& name, const std::string& bytes) {
  std::vector<std::string> found;
  for (const MeshPart& part : load_parts(ScratchFolder().write(name, bytes))) {
    found.push_back(part.name + ": " + std::to_string(part.mesh.triangles.size()));
  }
  return found;
}

TEST(LoadMesh, TakesAnyCaseOfExtensionAndKeepsTheFilesOrder) {
  const TriangleMesh mesh = load_mesh(ScratchFolder().write("a.ObJ", four_vertices + "f 4 2 3\n"));
  EXPECT_EQ(mesh.vertices.at(3), Vec3(0, 0, 1));
  EXPECT_THAT(mesh.triangles, ElementsAre(ElementsAre(3, 1, 2)));
}

TEST(LoadMesh, NamesTheFileAndTheCause) {
  const ScratchFolder folder;
  const auto expect = [](const std::filesystem::path& path, ErrorCode code, const char* cause) {
    EXPECT_THAT([&] { load_mesh(path); }, throws_error(code, path.string() + ": " + cause));
  };
  expect(folder.path() / "no.obj", ErrorCode::unreadable_file, "cannot read the file: No such");
  expect(folder.path(), ErrorCode::unreadable_file, "cannot read the file: it is a directory");
  expect(folder.write("empty.stl", ""), ErrorCode::malformed_file, "the file is empty");
  expect(folder.write("a.max", "ISO"), ErrorCode::unsupported, "unknown extension '.max'");
  expect(folder.write("a.obj", "\nv 1 nan 0"), ErrorCode::malformed_file, "line 2: a vertex");
  if (!GRAZE_HAS_COLLADA) {
    expect(folder.write("a.dae", "<"), ErrorCode::unsupported, "reading COLLADA needs pugixml");
  }
  if (!GRAZE_HAS_3MF) {
    expect(folder.write("a.3mf", "PK"), ErrorCode::unsupported, "reading 3MF needs pugixml");
  }
}

TEST(LoadMesh, NamesAConverterForFormatsThatItDoesNotRead) {
  const auto expect = [](const char* name, const char* converter) {
    EXPECT_THAT([&] { load_mesh(ScratchFolder().write(name, "data")); },
                throws_error(ErrorCode::unsupported, converter));
  };
  expect("a.STEP", "FreeCAD");
  expect("a.stp", "FreeCAD");
  expect("a.ifc", "IfcConvert");
  expect("a.fbx", "Blender");
}

TEST(LoadParts, SplitsByObjectsOrElseByGroups) {
  const std::string face = "f 1 2 3\n";
  EXPECT_THAT(parts_of("plain.obj", four_vertices + face), ElementsAre("plain: 1"));
  EXPECT_THAT(parts_of("a.obj", four_vertices + face + "o left arm # note\ng x\n" + face + "g y\n" +
                                    face + "o unused\no Bolt #2\n" + face + "o caf\xe9\n" + face),
              ElementsAre("a: 1", "left arm: 2", "Bolt #2: 1", "caf\xc3\xa9: 1"));
  EXPECT_THAT(parts_of("a.obj", four_vertices + "g x\n" + face + "g y\n" + face + "g x\n" + face),
              ElementsAre("x: 2", "y: 1"));
}

TEST(LoadParts, NumbersRepeatedNames) {
  const std::string rest =
      "\nfacet outer loop vertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endfacet endsolid\n";
  EXPECT_THAT(parts_of("a.stl", "solid nut" + rest + "solid nut" + rest + "solid nut (2)" + rest),
              ElementsAre("nut: 1", "nut (3): 1", "nut (2): 1"));
}

TEST(LoadParts, GivesEachPartItsOwnVertices) {
  const auto parts =
      load_parts(ScratchFolder().write("a.obj", four_vertices + "o a\nf 1 2 3\no b\nf 4 3 2\n"));
  ASSERT_EQ(parts.size(), 2);
  EXPECT_EQ(parts[1].mesh.vertices, (std::vector<Vec3>{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}));
  EXPECT_THAT(parts[1].mesh.triangles, ElementsAre(ElementsAre(0, 1, 2)));
}

class SharedFiles : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(shared_data_dir())) GTEST_SKIP() << "No " << shared_data_dir();
  }
};

void expect_reading(const std::filesystem::path& path, std::istream& row) {
  std::size_t triangles = 0;
  std::string area;
  Vec3 min;
  Vec3 max;
  ASSERT_TRUE(row >> triangles >> area >> min[0] >> min[1] >> min[2] >> max[0] >> max[1] >> max[2]);
  const MeshSummary found = summarize(load_mesh(path));
  EXPECT_EQ(found.triangles, triangles);
  if (area != "-") {
    EXPECT_NEAR(found.area / std::stod(area), 1, 1e-5);
  }
  EXPECT_LE((found.min - min).norm() + (found.max - max).norm(), 1e-5 * (max - min).norm());
  for (const MeshPart& part : load_parts(path)) triangles -= summarize(part.mesh).triangles;
  EXPECT_EQ(triangles, 0);
}

/// Returns the number of rows.
int expect_table(const std::filesystem::path& folder) {
  std::ifstream table(folder / "expected.tsv");
  std::string line;
  std::getline(table, line);
  int rows = 0;
  for (; std::getline(table, line); ++rows) {
    std::istringstream row(line);
    std::string name;
    std::string outcome;
    row >> name >> outcome;
    SCOPED_TRACE(name);
    const std::filesystem::path path = folder / name;
    const bool is_collada = name.ends_with("dae") || name.ends_with("DAE");
    if (outcome == "refuse") {
      EXPECT_THAT([&] { load_mesh(path); }, throws_error(ErrorCode::malformed_file, "no faces"));
    } else if ((GRAZE_HAS_COLLADA || !is_collada) && (GRAZE_HAS_3MF || !name.ends_with("3mf"))) {
      expect_reading(path, row);
    }
  }
  return rows;
}

TEST_F(SharedFiles, ReadAsTheirTablesSay) {
  EXPECT_GT(expect_table(shared_data_dir() / "formats"), 50);
  EXPECT_GT(expect_table(shared_data_dir() / "more_formats"), 10);
}

TEST_F(SharedFiles, ScansAndRobotLinksLoad) {
  for (const auto& [folder, total] : {std::pair{"meshes", 250'614}, {"robot", 134'300}}) {
    std::size_t triangles = 0;
    for (const auto& file : std::filesystem::directory_iterator(shared_data_dir() / folder)) {
      if (file.path().extension() != ".json") triangles += load_mesh(file).triangles.size();
    }
    EXPECT_EQ(triangles, total);
  }
}

}  // namespace
}  // namespace graze::test
