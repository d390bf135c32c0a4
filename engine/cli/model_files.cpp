#include "model_files.hpp"

#include "graze/error.hpp"
#include "graze/io.hpp"
#include "mesh_file.hpp"

namespace graze::cli {

ModelFiles::Entry& ModelFiles::entry_for(const Key& key) {
  const std::lock_guard lock(mutex_);
  return entries_[key];
}

std::filesystem::path ModelFiles::plain_path(const std::filesystem::path& path) {
  std::error_code fault;
  const auto folder = canonical(absolute(path, fault).parent_path(), fault);
  return fault ? path : folder / path.filename();
}

Model ModelFiles::get(const std::string& name, const ModelOptions& options) {
  namespace fs = std::filesystem;
  const auto build = [&](const fs::path& path) {
    return build_model(load_mesh(path), path, options);
  };
  // A missing file is not remembered, since the asking program may yet write it.
  const fs::path given = folder_ / name;
  std::error_code ignored;
  if (!fs::exists(given, ignored)) return build(given);

  const fs::path path = plain_path(given);
  const Vec3& scale = options.scale;
  Entry& entry = entry_for({path, scale.x(), scale.y(), scale.z(), options.solid});
  // Under a plain lock, the builder could steal a query that needs this same model, and hang.
  tbb::collaborative_call_once(entry.is_built, [&] {
    try {
      entry.model = build(path);
    } catch (const Error&) {
      entry.fault = std::current_exception();
    }
  });
  if (!entry.model) std::rethrow_exception(entry.fault);
  return *entry.model;
}

}  // namespace graze::cli
