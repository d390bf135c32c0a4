#include <string>

#include "bullet/bullet_swarm.hpp"

int main(int argc, char** argv) {
  using namespace graze::bench;
  const std::string version = std::to_string(btGetVersion()).insert(1, ".");
  return run_cases(argc, argv, "Bullet " + version, {bullet_swarm_case()});
}
