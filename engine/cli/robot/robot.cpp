#include "commands.hpp"

namespace graze::cli {

void define_robot(Command& command) {
  command.set_notes(R"(
Examples:
  graze robot info arm.urdf --srdf arm.srdf
  graze robot path arm.urdf path.csv --scene cell.json --html path.html
  graze robot path --help)");
}

}  // namespace graze::cli
