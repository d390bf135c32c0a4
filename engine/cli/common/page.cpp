#include "common/page.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>

#include "viewer_files.hpp"

namespace graze::cli {
namespace {

static_assert(std::endian::native == std::endian::little, "Pages hold little-endian arrays.");

std::string_view viewer_file(std::string_view name) {
  for (const auto& [file_name, content] : viewer_files) {
    if (file_name == name) return content;
  }
  throw std::logic_error("the viewer has no file " + std::string(name));
}

/// Appends a JavaScript module, with each line that imports another replaced by that module. They
/// end up in one scope, so their top-level names must differ.
void append_module(std::string_view name, std::vector<std::string_view>& seen,
                   std::string& script) {
  if (std::ranges::find(seen, name) != seen.end()) return;
  seen.push_back(name);
  for (std::string_view rest = viewer_file(name); !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (line.starts_with("import ")) {
      const std::size_t start = line.find("'./") + 3;
      append_module(line.substr(start, line.rfind('\'') - start), seen, script);
    } else {
      script += line;
    }
  }
}

/// JSON with no `<`, so that no text in it can end its script element.
std::string embeddable_json(const Json& data) {
  std::string result;
  for (const char character : json_text(data)) {
    if (character == '<') {
      result += "\\u003c";
    } else {
      result += character;
    }
  }
  return result;
}

}  // namespace

std::string render_page(std::string_view name, const Json& data) {
  const std::string stem(name);
  std::string script;
  std::vector<std::string_view> seen;
  const std::string main_module = stem + ".js";
  append_module(main_module, seen, script);

  std::string page(viewer_file("page.html"));
  const auto fill = [&page](std::string_view slot, std::string_view content) {
    page.replace(page.find(slot), slot.size(), content);
  };
  fill("{{style}}", viewer_file("style.css"));
  fill("{{body}}", viewer_file(stem + ".html"));
  fill("{{script}}", script);
  // Last, because users' text may spell a slot.
  fill("{{data}}", embeddable_json(data));
  return page;
}

std::string base64(std::span<const std::byte> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= std::to_integer<std::uint32_t>(bytes[start + i]) << (16 - 8 * i);
    }
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

PackedPoints::PackedPoints(const Bounds& bounds)
    : center_(bounds.center()), radius_(bounds.diagonal().stableNorm() / 2) {}

void PackedPoints::add_vector(const Vec3& vector) {
  for (const double value : vector) {
    coordinates_.push_back(radius_ > 0 ? static_cast<float>(value / radius_) : 0);
  }
}

Json PackedPoints::json() const {
  return {{"center", json_of(center_)}, {"radius", radius_}, {"values", packed(coordinates_)}};
}

Json mesh_json(const TriangleMesh& mesh) {
  PackedPoints vertices(bounds_at(mesh, Pose::Identity()));
  for (const Vec3& vertex : mesh.vertices) vertices.add_point(vertex);
  return {{"vertices", vertices.json()},
          {"triangle_count", mesh.triangles.size()},
          {"triangles", packed(mesh.triangles)}};
}

Json matrix_json(const Pose& pose) {
  return std::vector<double>(pose.data(), pose.data() + pose.matrix().size());
}

Json part_json(const MeshFile& file, const Pose& pose) {
  Json part = mesh_json(file.mesh);
  part["name"] = file.name;
  part["pose"] = matrix_json(pose);
  return part;
}

}  // namespace graze::cli
