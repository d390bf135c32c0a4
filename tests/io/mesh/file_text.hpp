#pragma once

// Helpers that write file contents, and that check what a reader makes of them.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <string>

#include "graze/error.hpp"
#include "io/mesh/readers.hpp"

namespace graze::test {

using Reader = std::function<detail::FileMesh(std::string_view)>;

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class... Numbers>
std::string packed(std::endian order, Numbers... numbers) {
  std::string bytes;
  const auto append = [&](auto number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (order != std::endian::native) std::reverse(bytes.end() - sizeof number, bytes.end());
  };
  (append(numbers), ...);
  return bytes;
}

inline std::vector<detail::Triangle> triangles_of(const detail::FileMesh& mesh) {
  std::vector<detail::Triangle> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    triangles.push_back({mesh.vertices.at(a), mesh.vertices.at(b), mesh.vertices.at(c)});
  }
  return triangles;
}

/// The message with which `read` refuses `bytes`.
inline std::string refusal(const Reader& read, const std::string& bytes) {
  try {
    read(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "(accepted)";
}

/// A fault, made by replacing text in a good file, and a piece of the message that it must get.
struct Fault {
  std::string from;
  std::string to;
  std::string message;
};

inline void expect_refusals(const Reader& read, const std::string& good,
                            const std::vector<Fault>& faults) {
  for (const auto& [from, to, message] : faults) {
    EXPECT_THAT(refusal(read, replaced(good, from, to)), testing::HasSubstr(message)) << to;
  }
}

inline void expect_every_cut_refused(const Reader& read, const std::string& good) {
  for (std::size_t size = 0; size <= good.find_last_not_of('\n'); ++size) {
    EXPECT_NE(refusal(read, good.substr(0, size)), "(accepted)") << good.substr(0, size);
  }
}

/// With a few bytes changed, a file gives a sound mesh or an `Error`, and nothing else.
inline void expect_damage_survived(const Reader& read, const std::string& good, int rounds) {
  std::mt19937 random(1);
  for (int round = 0; round < rounds; ++round) {
    std::string bytes = good;
    for (int i = 0; i <= round % 3; ++i) {
      const auto byte = static_cast<char>(round % 2 == 0 ? random() : '0' + random() % 10);
      bytes[random() % bytes.size()] = byte;
    }
    EXPECT_NO_THROW(refusal(
        [&](std::string_view) {
          detail::FileMesh mesh = read(bytes);
          EXPECT_FALSE(triangles_of(mesh).empty());
          return mesh;
        },
        bytes))
        << bytes;
  }
}

/// A folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                ("graze_io_" + std::to_string(std::random_device()()));
};

}  // namespace graze::test
