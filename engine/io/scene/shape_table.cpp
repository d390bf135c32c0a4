#include "io/scene/shape_table.hpp"

#include <atomic>
#include <exception>

#include "base/parallel.hpp"
#include "graze/io.hpp"
#include "io/scene/shape_json.hpp"

namespace graze::detail::scene_json {
namespace {

constexpr std::size_t most_copied_triangles = 20'000'000;

/// The limit of `Compound`, checked here too because a chain of names recurses before any is built.
constexpr int deepest_compound = 64;

}  // namespace

ShapeTable::ShapeTable(const std::optional<Field>& named_shapes,
                       const std::filesystem::path& folder)
    : files_(folder) {
  if (!named_shapes) return;
  const auto entries = named_shapes->entries();
  for (const auto& [name, shape] : entries) by_name_.emplace(name, Named{shape});
  for (const auto& [name, shape] : entries) index_of_named(by_name_.at(name), shape);
}

std::size_t ShapeTable::index_of(const Field& shape) {
  if (shape.value().is_string()) {
    const auto named = by_name_.find(shape.text());
    if (named != by_name_.end()) return index_of_named(named->second, shape);
    shape.fail("there is no " + shortened(json_text(shape.value())) + " in shapes");
  }
  if (!shape.value().is_object()) shape.fail_expecting("a shape, or the name of one");
  std::string text = json_text(shape.value());
  if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second;
  const std::size_t index = add(shape);
  by_text_.emplace(std::move(text), index);
  return index;
}

std::size_t ShapeTable::index_of_named(Named& named, const Field& use) {
  if (!named.index) {
    if (named.is_begun) use.fail(shortened(json_text(use.value())) + " would be a part of itself");
    named.is_begun = true;
    named.index = add(named.shape);
  }
  return *named.index;
}

std::size_t ShapeTable::add(const Field& shape) {
  if (const auto key = model_key_of(shape, files_)) {
    const auto [entry, is_new] = by_model_.emplace(*key, entries_.size());
    if (!is_new) return entry->second;
  }
  const std::vector<Field> parts = part_shapes(shape);
  if (!parts.empty() && depth_ == deepest_compound) {
    shape.fail("compounds are nested more than " + std::to_string(deepest_compound) + " deep",
               ErrorCode::limit_exceeded);
  }
  ++depth_;
  for (const Field& part : parts) by_part_.emplace(&part.value(), index_of(part));
  --depth_;
  entries_.push_back({shape, !parts.empty()});
  return entries_.size() - 1;
}

/// Each set of options for a mesh file makes a model of its own.
void ShapeTable::check_copies() const {
  std::map<std::filesystem::path, std::size_t> variants;
  for (const auto& model : by_model_) ++variants[model.first.path];
  std::size_t copied = 0;
  for (const auto& [path, count] : variants) {
    try {
      if (count > 1) copied += (count - 1) * load_mesh(path).triangles.size();
    } catch (const Error&) {
      continue;  // Building the shape finds it again, and knows the key's path.
    }
    if (copied <= most_copied_triangles) continue;
    throw Error(ErrorCode::limit_exceeded, path.string() + " is used at " + std::to_string(count) +
                                               " scales, and such copies may add at most " +
                                               std::to_string(most_copied_triangles) +
                                               " triangles");
  }
}

std::vector<Shape> ShapeTable::build() {
  check_copies();
  const std::size_t count = entries_.size();
  std::vector<Shape> shapes(count, Sphere(0));
  const ShapeSources sources{files_,
                             [&](const Field& part) { return shapes[by_part_.at(&part.value())]; }};

  // The fault of the first shape is the one thrown, on any number of threads.
  std::vector<std::exception_ptr> faults(count);
  std::atomic<std::size_t> failed = count;
  for_each_index(count, 1, [&](std::size_t i) {
    if (entries_[i].has_parts || i > failed) return;
    try {
      shapes[i] = read_shape(entries_[i].shape, sources);
    } catch (...) {
      faults[i] = std::current_exception();
      failed = i;
    }
  });
  for (std::size_t i = 0; i < count; ++i) {
    if (faults[i]) std::rethrow_exception(faults[i]);
    if (entries_[i].has_parts) shapes[i] = read_shape(entries_[i].shape, sources);
  }
  return shapes;
}

std::vector<std::filesystem::path> ShapeTable::mesh_paths() const {
  std::vector<std::filesystem::path> paths;
  for (const Entry& entry : entries_) {
    if (const auto file = entry.shape.find("file")) paths.push_back(files_.folder() / file->text());
  }
  return paths;
}

}  // namespace graze::detail::scene_json
