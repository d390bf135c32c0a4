#if GRAZE_HAS_DRACO
#include <draco/compression/decode.h>
#endif

#include <stdexcept>

#include "io/faults.hpp"
#include "io/mesh/gltf/compression.hpp"

namespace graze::detail::gltf {

#if GRAZE_HAS_DRACO

namespace {

[[noreturn]] void refuse_draco(const std::string& cause) {
  refuse("the Draco data is damaged: " + excerpt(cause, 100));
}

ComponentType type_of(const draco::PointAttribute& attribute) {
  // clang-format off
  switch (attribute.data_type()) {
    case draco::DT_INT8:    return ComponentType::int8;
    case draco::DT_UINT8:   return ComponentType::uint8;
    case draco::DT_INT16:   return ComponentType::int16;
    case draco::DT_UINT16:  return ComponentType::uint16;
    case draco::DT_UINT32:  return ComponentType::uint32;
    case draco::DT_FLOAT32: return ComponentType::float32;
    default: refuse_draco("an attribute has a type that glTF lacks");
  }
  // clang-format on
}

/// Draco stores each distinct value once, and maps the vertices to them.
DracoMesh::Attribute by_vertex(const draco::PointAttribute& attribute, std::uint32_t vertex_count) {
  DracoMesh::Attribute result{type_of(attribute), attribute.num_components(), {}};
  const std::size_t size = result.width * draco::DataTypeLength(attribute.data_type());
  const bool is_mapped = !attribute.is_mapping_identity();
  if (attribute.buffer() == nullptr || attribute.buffer()->data_size() < attribute.size() * size ||
      (is_mapped && attribute.indices_map_size() < vertex_count)) {
    refuse_draco("an attribute is too short");
  }
  for (draco::PointIndex vertex(0); vertex < vertex_count; ++vertex) {
    const draco::AttributeValueIndex value = attribute.mapped_index(vertex);
    if (value.value() >= attribute.size()) refuse_draco("a vertex has no value");
    result.bytes.append(reinterpret_cast<const char*>(attribute.GetAddress(value)), size);
  }
  return result;
}

std::unique_ptr<draco::Mesh> draco_mesh(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  try {
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) refuse_draco(decoded.status().error_msg());
    return std::move(decoded).value();
  } catch (const std::length_error&) {
    refuse_draco("a count is out of range");
  }
}

}  // namespace

DracoMesh decode_draco(std::string_view bytes, const std::vector<std::size_t>& ids) {
  const std::unique_ptr<draco::Mesh> mesh = draco_mesh(bytes);
  DracoMesh result;
  result.vertex_count = mesh->num_points();
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face))
      result.corners.push_back(corner.value());
  }
  for (const std::size_t id : ids) {
    const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id);
    if (attribute == nullptr) refuse_draco("an attribute is missing");
    result.attributes[id] = by_vertex(*attribute, mesh->num_points());
  }
  return result;
}

#else

DracoMesh decode_draco(std::string_view /*bytes*/, const std::vector<std::size_t>& /*ids*/) {
  refuse_without_library("glTF with Draco compression", "Draco");
}

#endif

}  // namespace graze::detail::gltf
