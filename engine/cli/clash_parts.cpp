#include "clash_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

#include "graze/io.hpp"
#include "json.hpp"
#include "mesh_file.hpp"
#include "parallel_map.hpp"
#include "progress.hpp"
#include "scene_json.hpp"

namespace graze::cli {
namespace {

bool is_scene_path(const std::string& path) {
  return std::ranges::equal(std::filesystem::path(path).extension().string(),
                            std::string_view(".json"),
                            [](unsigned char a, char b) { return std::tolower(a) == b; });
}

Shape solid_if_closed(const Shape& shape) {
  const auto* model = shape.get_if<Model>();
  if (model == nullptr || model->options().solid) return shape;
  TriangleMesh mesh = model->mesh();
  if (!summarize(mesh).closed) return shape;
  return Model(std::move(mesh), {.solid = true});
}

Assembly scene_assembly(const std::string& path) {
  const SceneFile scene = read_scene_file(path);
  if (scene.bodies.empty()) throw Error(ErrorCode::malformed_file, path + ": there are no bodies");
  const std::vector<Shape> shapes = parallel_map(
      scene.shapes.size(), [&](std::size_t i) { return solid_if_closed(scene.shapes[i]); });
  Assembly assembly{{}, scene.mesh_paths, {}};
  for (const BodyEntry& body : scene.bodies) {
    assembly.parts.push_back({body.name, path, shapes[body.shape], body.pose});
  }
  return assembly;
}

/// A part that is a whole file has no name yet.
Assembly mesh_assembly(const std::string& path) {
  std::vector<MeshPart> objects = load_parts(path);
  const auto build = [&](std::size_t i) {
    const ModelOptions options{.solid = summarize(objects[i].mesh).closed};
    return AssemblyPart{objects.size() > 1 ? objects[i].name : "", path,
                        build_model(std::move(objects[i].mesh), path, options)};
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

/// Names are compared as JSON, which shows all bytes that are not UTF-8 alike.
std::string name_key(const std::string& name) { return json_text(name); }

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

}  // namespace

bool AssemblyPart::is_surface() const {
  const auto* model = shape.get_if<Model>();
  return model != nullptr && !model->options().solid;
}

Assembly load_assembly(std::span<const std::string> paths) {
  Progress progress("Reading files", paths.size());
  const std::vector<Assembly> files = parallel_map(paths.size(), [&](std::size_t i) {
    Assembly file = file_assembly(paths[i]);
    progress.advance();
    return file;
  });
  Assembly whole;
  for (const Assembly& file : files) {
    std::ranges::copy(file.parts, std::back_inserter(whole.parts));
    std::ranges::copy(file.mesh_paths, std::back_inserter(whole.mesh_paths));
    std::ranges::copy(file.faults, std::back_inserter(whole.faults));
  }
  add_paths_to_shared_names(whole.parts);
  std::ranges::stable_sort(whole.parts, {},
                           [](const AssemblyPart& part) { return std::tie(part.name, part.file); });
  number_repeated_names(whole.parts);
  return whole;
}

}  // namespace graze::cli
