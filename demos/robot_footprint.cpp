// A square robot among walls: where its centre may go, and a fast move that would tunnel.

#include <graze/aabb.hpp>
#include <iostream>

using graze::Aabb2;
using Vec2 = graze::Vec<2>;

int main() try {
  // The footprint is kept relative to the robot, and translated to wherever that is.
  const Aabb2 footprint = Aabb2::from_center({0, 0}, {0.9, 0.9});
  const Aabb2 left_wall({0, 2}, {4, 2.5});
  const Aabb2 right_wall({5.3, 2}, {9, 2.5});
  const Aabb2 glass({0, 5}, {9, 5.02});

  // Against walls inflated by the footprint, the robot is a point.
  for (const double margin : {0.0, 0.1}) {
    std::cout << "With a margin of " << margin << " the centre passes the door between x = "
              << left_wall.inflated(footprint, margin).max().x() << " and "
              << right_wall.inflated(footprint, margin).min().x() << ".\n";
  }

  const Aabb2 scraping = footprint.translated({4.3, 2.25});
  const Vec2 escape = scraping.escape_from(left_wall);
  std::cout << "At " << scraping << " the robot is in the wall, and (" << escape.x() << ", "
            << escape.y() << ") frees it.\n";

  const Vec2 start(4.65, 0), move(0, 8);
  const Aabb2 robot = footprint.translated(start);
  const bool tunnels = !robot.overlaps(glass) && !robot.translated(move).overlaps(glass);
  if (tunnels) std::cout << "Tests at both ends of an 8 m move miss the pane of glass.\n";

  const auto hit = robot.first_contact(move, glass);
  const bool clears_door =
      !robot.first_contact(move, left_wall) && !robot.first_contact(move, right_wall);
  if (!hit || !clears_door || !tunnels) return 1;
  std::cout << "The sweep clears the door and meets the glass at time " << hit->time
            << ", with the centre at y = " << (start + hit->time * move).y() << ".\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
