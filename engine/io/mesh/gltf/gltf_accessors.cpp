#include "io/mesh/gltf/gltf_accessors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "io/faults.hpp"
#include "io/mesh/scene_graph.hpp"

namespace graze::detail::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are.");

ComponentType component_type(const json& accessor) {
  return static_cast<ComponentType>(size_in(accessor, "componentType"));
}

ComponentType index_type(const json& accessor) {
  const ComponentType type = component_type(accessor);
  if (type != ComponentType::uint8 && type != ComponentType::uint16 &&
      type != ComponentType::uint32) {
    refuse("indices must be unsigned whole numbers");
  }
  return type;
}

/// Calls `use` with a zero of the C++ type that `type` stands for.
template <class Use>
auto with_type(ComponentType type, const Use& use) {
  // clang-format off
  switch (type) {
    case ComponentType::int8:    return use(std::int8_t{});
    case ComponentType::uint8:   return use(std::uint8_t{});
    case ComponentType::int16:   return use(std::int16_t{});
    case ComponentType::uint16:  return use(std::uint16_t{});
    case ComponentType::uint32:  return use(std::uint32_t{});
    case ComponentType::float32: return use(float{});
  }
  // clang-format on
  refuse(std::to_string(static_cast<std::size_t>(type)) + " is not a 'componentType'");
}

/// Takes `count` elements of `width` numbers. A `stride` of 0 means that there are no gaps.
std::vector<double> unpack(std::string_view bytes, ComponentType type, std::size_t count,
                           std::size_t width, std::size_t stride) {
  const std::size_t size = with_type(type, [](auto number) { return sizeof number; });
  if (stride != 0 && stride < width * size) refuse("a buffer view's stride is too short");
  stride = std::max(stride, width * size);
  // A view may end with its last value, short of a whole stride.
  if (count > 0 && (count - 1) * stride + width * size > bytes.size()) {
    refuse("an accessor's count of " + std::to_string(count) + " is more than its data holds");
  }
  std::vector<double> values(count * width);
  with_type(type, [&](auto number) {
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < width; ++k) {
        std::memcpy(&number, bytes.data() + i * stride + k * sizeof number, sizeof number);
        values[i * width + k] = number;
      }
    }
  });
  return values;
}

/// Maps whole numbers to the range from 0 to 1, or from -1 to 1 if their type has a sign.
void normalize(ComponentType type, std::vector<double>& values) {
  if (type == ComponentType::float32) return;
  const double largest = with_type(
      type, [](auto number) -> double { return std::numeric_limits<decltype(number)>::max(); });
  for (double& value : values) value = std::max(value / largest, -1.0);
}

}  // namespace

std::vector<double> Accessors::read(const json& index, std::size_t width) {
  const json& accessor = accessor_of(index, width);
  const std::size_t count = size_in(accessor, "count");
  if (count == 0) refuse("an accessor has a count of 0");
  std::vector<double> values;
  if (!member_of(accessor, "bufferView").is_null()) {
    values = read_view(accessor, component_type(accessor), count, width);
  } else {
    // An accessor without a view holds zeros. A large one is a morph target, which has the count of
    // the positions that were read before it.
    constexpr std::size_t most_unbacked = 1 << 16;
    if (count > stored_bytes() + most_unbacked) {
      refuse("an accessor's count of " + std::to_string(count) + " is more than its data holds");
    }
    count_elements(count);
    values.resize(count * width);
  }
  complete(accessor, component_type(accessor), width, values);
  return values;
}

std::vector<double> Accessors::read(const json& index, std::size_t width, const DracoMesh& mesh,
                                    std::size_t id) {
  const json& accessor = accessor_of(index, width);
  const DracoMesh::Attribute& attribute = mesh.attributes.at(id);
  if (attribute.width != width) refuse("an attribute in Draco's data differs from its accessor");
  count_elements(mesh.vertex_count);
  std::vector<double> values = unpack(attribute.bytes, attribute.type, mesh.vertex_count, width, 0);
  complete(accessor, attribute.type, width, values);
  return values;
}

std::vector<std::uint32_t> Accessors::read_indices(const json& index) {
  const json& accessor = accessor_of(index, 1);
  index_type(accessor);
  if (member_of(accessor, "normalized") == true) refuse("indices must not be normalized");
  const std::vector<double> values = read(index, 1);
  return {values.begin(), values.end()};
}

DracoMesh Accessors::decompress(const json& compression, const std::vector<std::size_t>& ids) {
  const std::string_view bytes =
      buffers_.bytes_of(item_of(document_, "bufferViews", required_in(compression, "bufferView")));
  DracoMesh mesh = decode_draco(bytes, ids);
  if (draco_sources_.insert(bytes.data()).second) {
    draco_bytes_ += mesh.corners.size() * sizeof(std::uint32_t);
    for (const auto& [id, attribute] : mesh.attributes) draco_bytes_ += attribute.bytes.size();
  }
  count_elements(mesh.corners.size());
  return mesh;
}

const json& Accessors::accessor_of(const json& index, std::size_t width) const {
  const json& accessor = item_of(document_, "accessors", index);
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : "VEC" + std::to_string(width);
  if (text_in(accessor, "type") != type) {
    refuse("an accessor's type is " + excerpt(text_in(accessor, "type")) + " where " +
           excerpt(type) + " is needed");
  }
  return accessor;
}

/// Any number of primitives may share an accessor, and each gets a copy.
void Accessors::count_elements(std::size_t count) {
  elements_read_ += count;
  if (elements_read_ > stored_bytes() + max_repeated) refuse_repetition();
}

std::vector<double> Accessors::read_view(const json& user, ComponentType type, std::size_t count,
                                         std::size_t width) {
  const json& view = item_of(document_, "bufferViews", required_in(user, "bufferView"));
  std::string_view bytes = buffers_.bytes_of(view);
  bytes.remove_prefix(std::min(size_in(user, "byteOffset"), bytes.size()));
  std::vector<double> values = unpack(bytes, type, count, width, size_in(view, "byteStride"));
  count_elements(count);
  return values;
}

/// Puts in the elements that a sparse accessor replaces, and then normalizes.
void Accessors::complete(const json& accessor, ComponentType type, std::size_t width,
                         std::vector<double>& values) {
  if (const json& sparse = member_of(accessor, "sparse"); !sparse.is_null()) {
    const std::size_t count = size_in(sparse, "count");
    const json& indices = required_in(sparse, "indices");
    const std::vector<double> places = read_view(indices, index_type(indices), count, 1);
    const std::vector<double> replacements =
        read_view(required_in(sparse, "values"), type, count, width);
    for (std::size_t i = 0; i < count; ++i) {
      const auto place = static_cast<std::size_t>(places[i]);
      if (place >= values.size() / width) refuse("an index of a sparse accessor is out of range");
      std::copy_n(&replacements[i * width], width, &values[place * width]);
    }
  }
  if (member_of(accessor, "normalized") == true) normalize(type, values);
}

}  // namespace graze::detail::gltf
