#include <gmock/gmock.h>

#include <cmath>

#include "../mesh/file_text.hpp"
#include "graze/io.hpp"
#include "graze/probe.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"

namespace graze::test {
namespace {

using testing::HasSubstr;

constexpr auto little = std::endian::little;

class SensorFiles : public testing::Test {
 protected:
  /// The points as text, or the message that refuses the file.
  std::string points_in(const std::string& name, const std::string& bytes) const {
    std::ostringstream text;
    try {
      for (const Vec3& p : load_points(folder.write(name, bytes)))
        text << p.x() << ' ' << p.y() << ' ' << p.z() << ';';
    } catch (const Error& error) {
      return std::string("refused: ") + error.what();
    }
    return text.str();
  }

  void expect_cuts_refused(const std::string& name, const std::string& bytes,
                           std::size_t spare = 0) const {
    for (std::size_t size = 0; size + spare < bytes.size(); ++size)
      EXPECT_THROW(load_voxels(folder.write(name, bytes.substr(0, size)), 0.5), Error) << size;
  }

  ScratchFolder folder;
};

const std::string three_points = "1.5 2 3;nan nan nan;-4 5 6;";
const std::string pcd_header =
    "# .PCD v0.7\nVERSION 0.7\nFIELDS rgb x y z\nSIZE 1 4 8 4\nTYPE U F F F\nCOUNT 2 1 1 1\nWIDTH "
    "3\n"
    "HEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 3\nDATA ";

TEST_F(SensorFiles, PcdReadsAlikeInEachEncoding) {
  const std::string text = pcd_header + "ascii\n7 7 1.5 2 3\n7 7 nan nan nan\n7 7 -4 5 6\n";
  const float nan = std::nanf("");
  const std::string binary = pcd_header + "binary\n" +
                             packed(little, short{10}, 1.5F, 2.0, 3.0F, short{7}, nan, double{nan},
                                    nan, short{7}, -4.0F, 5.0, 6.0F);
  // LZF takes runs of up to 32 plain bytes, each after its length less one.
  const std::string fields =
      "aabbcc" + packed(little, 1.5F, nan, -4.0F, 2.0, double{nan}, 5.0, 3.0F, nan, 6.0F);
  const std::string compressed = pcd_header + "binary_compressed\n" + packed(little, 56, 54) +
                                 '\x1f' + fields.substr(0, 32) + '\x15' + fields.substr(32);
  std::vector<std::string> files{text, binary};
  if (GRAZE_HAS_LZF) files.push_back(compressed);
  for (const std::string& file : files) {
    EXPECT_EQ(points_in("a.pcd", file), three_points);
    EXPECT_EQ(points_in("a.PCD", file + std::string(100, '\0')), three_points);
    expect_cuts_refused("a.pcd", file, file == text ? 1 : 0);
    for (const char* count : {"2", "4", "200000000", "99999999999"}) {
      const std::string false_count =
          replaced(replaced(file, "POINTS 3", std::string("POINTS ") + count), "WIDTH 3",
                   std::string("WIDTH ") + count);
      EXPECT_THAT(points_in("a.pcd", false_count), HasSubstr("refused")) << count;
    }
  }
  EXPECT_EQ(points_in("a.pcd", "\xef\xbb\xbf" + replaced(text, "\n", "\r\n")), three_points);
  EXPECT_THAT(points_in("a.pcd", replaced(text, "x y z", "x y w")), HasSubstr("no 'z'"));
  EXPECT_THAT(points_in("a.pcd", replaced(text, "POINTS 3", "POINTS 2")), HasSubstr("WIDTH times"));
}

TEST_F(SensorFiles, XyzReadsAsScannersAndSpreadsheetsWriteIt) {
  for (const char* text : {"1.5 2 3\nnan nan nan\n-4 5 6",
                           "# scan\r\n1.5\t2\t3\t9\r\n\r\nNaN\tNaN\tNaN\t9\r\n-4\t5\t+6\t9\r\n",
                           "\"X\",\"Y\",\"Z\"\n1.5,2,3\nnan, nan, nan\n-4,5,6\n",
                           "id;z;y;x\n0;3;2;1,5\n1;nan;nan;nan\n2;6;5;-4\n",
                           "//X Y Z\n3\n1,5 2 3\nnan nan nan\n-4 5 6,0\n"}) {
    EXPECT_EQ(points_in("a.xyz", text), three_points) << text;
  }
  EXPECT_EQ(points_in("a.xyz", ",x,y,z\n0,1,,3\n1,4,5,\n"), "1 nan 3;4 5 nan;");
  EXPECT_THAT(points_in("a.xyz", "1 2 3\n4 5"), HasSubstr("line 2: the line is cut off"));
  EXPECT_THAT(points_in("a.xyz", "5\n1 2 3\n"), HasSubstr("count of 5"));
  EXPECT_THAT(points_in("a.xyz", "1 2 3\n4 five 6\n"), HasSubstr("line 2: 'five'"));
  EXPECT_THAT(points_in("a.xyz", "# none\n"), HasSubstr("no points"));
}

TEST_F(SensorFiles, PlyIsACloudUnlessItHasFaces) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
      "z\n";
  const std::string vertices = "end_header\n1.5 2 3\nnan nan nan\n-4 5 6\n";
  const std::string mesh =
      header + "element face 1\nproperty list uchar int vertex_indices\n" + vertices + "3 0 1 2\n";
  EXPECT_EQ(points_in("a.ply", header + vertices), three_points);
  EXPECT_EQ(content_of(folder.path() / "a.ply"), FileContent::points);
  EXPECT_EQ(load_voxels(folder.path() / "a.ply", 2).cube_count(), 2);
  EXPECT_EQ(points_in("a.ply", mesh), three_points);
  EXPECT_EQ(content_of(folder.path() / "a.ply"), FileContent::mesh);
  expect_cuts_refused("a.ply", header + vertices, 1);
}

/// Two cubes of side 2, one above the other, at the origin, and a free one beside them.
std::string small_octomap(bool is_compact, const std::string& color = "") {
  std::string bytes = is_compact ? "# Octomap OcTree binary file\n" : "# Octomap OcTree file\n";
  bytes += std::string("# note\nid ") + (color.empty() ? "" : "Color") +
           "OcTree\nsize 18\nres 0.5\ndata\n";
  const auto node = [&](float odds, char children) {
    return packed(little, odds) + color + children;
  };
  for (int depth = 0; depth < 14; ++depth) {
    bytes += is_compact ? packed(little, std::uint16_t(depth == 0 ? 0xc000 : 3))
                        : node(2, depth == 0 ? '\x80' : '\1');
  }
  return bytes + (is_compact ? packed(little, std::uint16_t{0x0206})
                             : node(2, '\x13') + node(2, 0) + node(-2, 0) + node(2, 0));
}

TEST_F(SensorFiles, OctomapsKeepTheirMergedCubes) {
  if (!GRAZE_HAS_OCTOMAP) GTEST_SKIP() << "built without OctoMap";
  for (const std::string& bytes :
       {small_octomap(true), small_octomap(false), small_octomap(false, "rgb")}) {
    const Voxels map = load_voxels(folder.write("a.bt", bytes));
    EXPECT_EQ(map.size(), 0.5);
    EXPECT_EQ(map.cubes(), (std::vector<Voxels::Cube>{{{0, 0, 0}, 2}, {{0, 0, 2}, 2}}));
    expect_cuts_refused("a.ot", bytes);
    EXPECT_THAT([&] { load_voxels(folder.write("a.bt", replaced(bytes, "size 18", "size 19"))); },
                throws_error(ErrorCode::malformed_file, "count of 19"));
  }
  const std::string endless =
      "# Octomap OcTree binary file\nsize 9\nres 1\ndata\n" + std::string(999, '\xff');
  EXPECT_THAT([&] { load_voxels(folder.write("a.bt", endless)); },
              throws_error(ErrorCode::malformed_file, "16 levels"));
}

TEST_F(SensorFiles, ScenesHoldAllThreeAndSaveThem) {
  folder.write("frame.xyz", "0.2 0.2 0.2\nnan nan nan\n3 0 0\n");
  const SceneFile scene = load_scene(folder.write("scene.json", R"({"bodies": [
    {"shape": {"type": "points", "file": "frame.xyz", "radius": 0.1}},
    {"shape": {"type": "points", "vertices": [[0, 0, 0], null, [1, 2, 3]]}, "motion": "static"},
    {"shape": {"type": "voxels", "file": "frame.xyz", "size": 0.5}},
    {"shape": {"type": "voxels", "size": 0.25, "cells": [[-1, 0, 0], [2, 2, 0, 2]]}},
    {"shape": {"type": "heightfield", "size": [4, 2], "heights": [[0, 1, null], [0, 1, 2]]},
     "motion": "static"}]})"));
  save_scene(folder.path() / "again.json", scene);
  const SceneFile again = load_scene(folder.path() / "again.json");
  const Vec3 above(-1, 0, 0.75);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const ClosestPoint first = closest_point(scene.bodies[i].shape, Pose::Identity(), above);
    const ClosestPoint second = closest_point(again.bodies[i].shape, Pose::Identity(), above);
    EXPECT_EQ(first.point, second.point);
    EXPECT_EQ(first.part, second.part);
  }
  EXPECT_EQ(again.bodies[0].shape.get_if<PointCloud>()->skipped_count(), 1);
  EXPECT_EQ(again.bodies[3].shape.get_if<Voxels>()->cube_count(), 2);
  EXPECT_DOUBLE_EQ(cast_ray(again.bodies[4].shape, Pose::Identity(), {above, {0, 0, -1}})->distance,
                   0.25);
  EXPECT_FALSE(contains(again.bodies[4].shape, Pose::Identity(), {1, 0, -5}));
}

TEST_F(SensorFiles, RealOnesOpen) {
  const std::filesystem::path sensors = shared_data_dir() / "sensors";
  if (!exists(sensors)) GTEST_SKIP() << "no " << sensors;
  if (GRAZE_HAS_LZF + GRAZE_HAS_OCTOMAP < 2) GTEST_SKIP() << "built without liblzf or OctoMap";
  const PointCloud frame(load_points(sensors / "kinect_table.pcd"));
  EXPECT_EQ(frame.point_count(), 241'407);
  EXPECT_EQ(frame.skipped_count(), 640 * 480 - 241'407);
  EXPECT_LE(frame.bytes(), 25 * frame.point_count());
  EXPECT_EQ(load_voxels(sensors / "geb079.bt").size(), 0.08);
}

}  // namespace
}  // namespace graze::test
