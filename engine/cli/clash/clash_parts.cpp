#include "clash/clash_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

#include "clash/text_rounding.hpp"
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

AssemblyPart unplaced_part(const Shape& shape, const std::string& path) {
  AssemblyPart part{"", path, shape};
  if (const auto* model = shape.get_if<Model>()) {
    TriangleMesh mesh = model->mesh();
    part.text_rounding = text_rounding(mesh);
    if (!model->options().solid && summarize(mesh).closed)
      part.shape = Model(std::move(mesh), {.solid = true});
  }
  return part;
}

Assembly scene_assembly(const std::string& path) {
  const SceneFile scene = load_scene(path);
  if (scene.bodies.empty()) throw Error(ErrorCode::malformed_file, path + ": there are no bodies");
  std::map<const void*, std::size_t> places;
  std::vector<Shape> shapes;
  for (const SceneFile::Body& body : scene.bodies) {
    if (places.emplace(body.shape.identity(), shapes.size()).second) shapes.push_back(body.shape);
  }
  const std::vector<AssemblyPart> unplaced =
      parallel_map(shapes.size(), [&](std::size_t i) { return unplaced_part(shapes[i], path); });
  Assembly assembly{{}, {scene.mesh_paths.begin(), scene.mesh_paths.end()}, {}};
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneFile::Body& body = scene.bodies[i];
    AssemblyPart& part = assembly.parts.emplace_back(unplaced[places[body.shape.identity()]]);
    part.name = scene.name_of(i);
    part.pose = body.options.pose;
  }
  return assembly;
}

/// A part that is a whole file has no name yet.
Assembly mesh_assembly(const std::string& path) {
  std::vector<MeshPart> objects = load_parts(path);
  const auto build = [&](std::size_t i) {
    const ModelOptions options{.solid = summarize(objects[i].mesh).closed};
    const double rounding = text_rounding(objects[i].mesh);
    return AssemblyPart{objects.size() > 1 ? objects[i].name : "", path,
                        build_model(std::move(objects[i].mesh), path, options),
                        StoredPose::Identity(), rounding};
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
