#include <filesystem>
#include <fstream>
#include <iostream>

#include "samples.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: write_meshes FOLDER\n";
    return 2;
  }
  for (const auto& [name, mesh] : graze::samples::bundled_meshes()) {
    const auto path = std::filesystem::path(argv[1]) / (name + ".obj");
    std::ofstream file(path, std::ios::binary);
    if (!(file << graze::samples::obj_text(mesh) << std::flush)) {
      std::cerr << "write_meshes: cannot write " << path << '\n';
      return 2;
    }
  }
}
