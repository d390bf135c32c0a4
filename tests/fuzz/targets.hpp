#pragma once

// Each target takes any bytes, and aborts if the product breaks a promise on them.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace graze::fuzz {

void check_obj(std::string_view bytes);
void check_stl(std::string_view bytes);
void check_ply(std::string_view bytes);
void check_off(std::string_view bytes);
void check_gltf(std::string_view bytes);
void check_collada(std::string_view bytes);
void check_3mf(std::string_view bytes);
void check_pcd(std::string_view bytes);
void check_xyz(std::string_view bytes);
void check_ply_points(std::string_view bytes);
void check_octomap(std::string_view bytes);
void check_scene_json(std::string_view bytes);
void check_query_json(std::string_view bytes);
void check_queries(std::string_view bytes);

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

inline void require_plain_message(std::string_view message) {
  require(!message.empty() && message.size() < 500, "a message is short");
  require(std::ranges::all_of(message, [](char c) { return c >= ' ' && c <= '~'; }),
          "a message is printable");
}

}  // namespace graze::fuzz
