#include "clash/clash_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "common/parallel_map.hpp"
#include "common/progress.hpp"
#include "graze/io.hpp"

namespace graze::cli {
namespace {

bool is_scene_path(const std::string& path) {
  return std::ranges::equal(std::filesystem::path(path).extension().string(),
                            std::string_view(".json"),
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

Assembly scene_assembly(const std::string& path) {
  const SceneFile scene = load_scene(path);
  Assembly assembly{{}, {scene.mesh_paths.begin(), scene.mesh_paths.end()}, {}};
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    if (body.has_shape)
      assembly.parts.push_back({scene.name_of(i), path, body.shape, body.options.pose});
  }
  if (assembly.parts.empty())
    throw Error(ErrorCode::malformed_file, path + ": there are no bodies");
  return assembly;
}

/// A part that is a whole file has no name yet.
Assembly mesh_assembly(const std::string& path) {
  std::vector<MeshPart> objects = load_parts(path);
  const auto build = [&](std::size_t i) {
    return AssemblyPart{objects.size() > 1 ? objects[i].name : "", path,
                        build_part(std::move(objects[i].mesh), path)};
  };
  return {parallel_map(objects.size(), build), {}, {}};
}

Assembly file_assembly(const std::string& path) {
  try {
    return is_scene_path(path) ? scene_assembly(path) : mesh_assembly(path);
  } catch (const Error& error) {
    return {{}, {}, {error.what()}};
  }
}

void add_paths_to_shared_names(std::vector<AssemblyPart>& parts) {
  const auto short_name = [](const AssemblyPart& part) {
    return part.name.empty() ? std::filesystem::path(part.file).filename().string() : part.name;
  };
  std::map<std::string, std::set<std::string>> files;
  for (const AssemblyPart& part : parts) files[name_key(short_name(part))].insert(part.file);
  for (AssemblyPart& part : parts) {
    if (files[name_key(short_name(part))].size() == 1) {
      part.name = short_name(part);
    } else {
      part.name = part.name.empty() ? part.file : part.file + ":" + part.name;
    }
  }
}

void number_repeated_names(std::vector<AssemblyPart>& parts) {
  std::map<std::string, std::size_t> uses;
  for (const AssemblyPart& part : parts) uses[name_key(part.name)] = 0;
  for (AssemblyPart& part : parts) {
    std::size_t& number = uses[name_key(part.name)];
    if (++number == 1) continue;
    while (uses.contains(name_key(fmt::format("{} ({})", part.name, number)))) ++number;
    part.name = fmt::format("{} ({})", part.name, number);
  }
}

void sort_by_name(std::vector<AssemblyPart>& parts) {
  std::multimap<std::pair<std::string, std::string>, AssemblyPart> sorted;
  for (const AssemblyPart& part : parts) sorted.emplace(std::pair(part.name, part.file), part);
  parts.clear();
  for (const auto& entry : sorted) parts.push_back(entry.second);
}

}  // namespace

std::string name_key(const std::string& name) { return json_text(name); }

Assembly load_assembly(std::span<const std::string> paths, std::span<const std::string> against) {
  const std::size_t count = paths.size() + against.size();
  Progress progress("Reading files", count);
  const std::vector<Assembly> files = parallel_map(count, [&](std::size_t i) {
    const bool is_against = i >= paths.size();
    Assembly file = file_assembly(is_against ? against[i - paths.size()] : paths[i]);
    for (AssemblyPart& part : file.parts) part.is_against = is_against;
    progress.advance();
    return file;
  });
  Assembly whole;
  for (const Assembly& file : files) {
    for (const AssemblyPart& part : file.parts) whole.parts.push_back(part);
    for (const std::string& path : file.mesh_paths) whole.mesh_paths.push_back(path);
    for (const std::string& fault : file.faults) whole.faults.push_back(fault);
  }
  add_paths_to_shared_names(whole.parts);
  sort_by_name(whole.parts);
  number_repeated_names(whole.parts);
  return whole;
}

}  // namespace graze::cli
