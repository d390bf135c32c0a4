#pragma once

#include <string>

#include "common/shape_file.hpp"

namespace graze::cli {

/// Whether two files meet, of which at least one is a point cloud or voxels. Those have no pairs of
/// triangles to list, so it gives one point that both hold. The files must outlive it.
class SensorMeeting {
 public:
  SensorMeeting(const ShapeFile& a, const ShapeFile& b, const Pose& pose_b);

  Json json() const;
  void print() const;
  std::string page() const;

 private:
  bool intersects() const { return nearest_.distance == 0; }
  std::string verdict() const {
    return intersects() ? "The shapes meet." : "The shapes do not meet.";
  }
  std::string whereabouts() const;

  const ShapeFile& a_;
  const ShapeFile& b_;
  Pose pose_b_;
  Separation nearest_;
};

}  // namespace graze::cli
