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
  std::vector<MeshPart> objects = join_faces(load_parts(path));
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

/// The length of the folders that all the paths start with. Names go without those, so that a list
/// of accepted pairs still holds when the assembly has moved.
std::size_t shared_folders(const std::set<std::string>& paths) {
  const std::string& first = *paths.begin();
  const std::string_view shared(first.begin(), std::ranges::mismatch(first, *paths.rbegin()).in1);
  const std::size_t slash = shared.rfind('/');
  return slash == std::string_view::npos ? 0 : slash + 1;
}

void add_paths_to_shared_names(std::vector<AssemblyPart>& parts) {
  const auto short_name = [](const AssemblyPart& part) {
    return part.name.empty() ? std::filesystem::path(part.file).filename().string() : part.name;
  };
  std::map<std::string, std::set<std::string>> files;
  for (const AssemblyPart& part : parts) files[name_key(short_name(part))].insert(part.file);
  for (AssemblyPart& part : parts) {
    const std::set<std::string>& paths = files[name_key(short_name(part))];
    if (paths.size() == 1) {
      part.name = short_name(part);
    } else {
      const std::string path = part.file.substr(shared_folders(paths));
      part.name = part.name.empty() ? path : path + ":" + part.name;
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

struct ListedFile {
  std::string path;
  bool is_checked, is_against;
};

/// A pattern after --against often takes in the very file that is checked, which is no duplicate.
std::vector<ListedFile> listed_files(std::span<const std::string> paths,
                                     std::span<const std::string> against) {
  const auto identity_of = [](const std::string& path) {
    std::error_code fault;
    const std::filesystem::path real = std::filesystem::canonical(path, fault);
    return fault ? path : real.string();
  };
  std::vector<ListedFile> files;
  std::map<std::string, std::size_t> places;
  for (const std::string& path : paths) {
    places.emplace(identity_of(path), files.size());
    files.push_back({path, true, false});
  }
  for (const std::string& path : against) {
    const std::size_t place = places.emplace(identity_of(path), files.size()).first->second;
    if (place == files.size()) files.push_back({path, false, true});
    files[place].is_against = true;
  }
  return files;
}

}  // namespace

std::string name_key(const std::string& name) { return json_text(name); }

Assembly load_assembly(std::span<const std::string> paths, std::span<const std::string> against) {
  const std::vector<ListedFile> listed = listed_files(paths, against);
  Progress progress("Reading files", listed.size());
  const std::vector<Assembly> files = parallel_map(listed.size(), [&](std::size_t i) {
    Assembly file = file_assembly(listed[i].path);
    for (AssemblyPart& part : file.parts) {
      part.is_checked = listed[i].is_checked;
      part.is_against = listed[i].is_against;
    }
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
