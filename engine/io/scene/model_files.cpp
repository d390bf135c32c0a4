#include "io/scene/model_files.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "graze/error.hpp"
#include "graze/io.hpp"
#include "io/faults.hpp"

namespace graze::detail::scene_json {

ModelFiles::Key ModelFiles::key_of(const std::string& name, const ModelOptions& options) const {
  // A link keeps its own name, whose extension tells the format.
  const std::filesystem::path given = folder_ / name;
  std::error_code fault;
  const auto folder = canonical(absolute(given, fault).parent_path(), fault);
  const Vec3& scale = options.scale;
  return {fault ? given : folder / given.filename(),
          {scale.x(), scale.y(), scale.z()},
          options.solid,
          options.box_type};
}

std::shared_ptr<ModelFiles::Entry> ModelFiles::entry_for(const Key& key) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Entry>& entry = entries_[key];
  if (!entry) entry = std::make_shared<Entry>();
  return entry;
}

void ModelFiles::note_variant(const Key& key, std::size_t triangles) {
  constexpr std::size_t kept_triangles = 2'000'000, fewest_kept = 8, most_kept = 2000;
  const std::lock_guard lock(mutex_);
  std::deque<Key>& variants = variants_[key.path];
  variants.push_back(key);
  if (variants.size() <= std::clamp(kept_triangles / triangles, fewest_kept, most_kept)) return;
  entries_.erase(variants.front());
  variants.pop_front();
}

Model ModelFiles::get(const std::string& name, const ModelOptions& options) {
  namespace fs = std::filesystem;
  const auto build = [&](const fs::path& path) {
    TriangleMesh mesh = load_mesh(path);
    return with_place([&] { return path.string(); },
                      [&] { return Model(std::move(mesh), options); });
  };
  // A missing file is not remembered, since the asking program may yet write it.
  const fs::path given = folder_ / name;
  std::error_code ignored;
  if (!fs::exists(given, ignored)) return build(given);

  const Key key = key_of(name, options);
  const std::shared_ptr<Entry> entry = entry_for(key);
  const std::lock_guard lock(entry->building);
  // Outside isolation, the builder could steal a query that needs this same model, and hang.
  tbb::this_task_arena::isolate([&] {
    if (entry->model || entry->fault) return;
    try {
      entry->model = build(key.path);
      note_variant(key, entry->model->triangle_count());
    } catch (const Error&) {
      entry->fault = std::current_exception();
    }
  });
  if (!entry->model) std::rethrow_exception(entry->fault);
  return *entry->model;
}

Shape ModelFiles::get(const std::string& name, ShapeType type, double length,
                      FunctionRef<Shape(const std::filesystem::path&)> load) {
  constexpr std::size_t most_kept = 16;
  const SensedKey key{key_of(name, {}).path, type, length};
  // Loading takes no task from TBB, so nothing that needs this lock can be stolen meanwhile.
  const std::lock_guard lock(sensed_mutex_);
  for (const auto& [known, shape] : sensed_) {
    if (known == key) return shape;
  }
  sensed_.emplace_back(key, load(folder_ / name));
  if (sensed_.size() > most_kept) sensed_.pop_front();
  return sensed_.back().second;
}

}  // namespace graze::detail::scene_json
