// OctoMap reads the tree and says which leaves are occupied. It trusts its input, and prints what
// it dislikes, so the header is read here and the shape of the tree is checked first.

#include <bit>
#include <optional>
#include <sstream>
#include <string>

#if GRAZE_HAS_OCTOMAP
#include <octomap/OcTree.h>
#endif

#include "io/mesh/binary_reader.hpp"
#include "io/mesh/text_reader.hpp"
#include "io/sensor/readers.hpp"

namespace graze::detail {
namespace {

constexpr int octomap_depth = 16;

struct OctomapHeader {
  bool is_compact;              // As a .bt file is, with two bits for each node.
  std::size_t color_bytes = 0;  // In each node of an .ot file.
  std::int64_t node_count = -1;
  double resolution = 0;
};

/// Leaves `text` just after the word `data`.
OctomapHeader read_octomap_header(TextReader& text) {
  OctomapHeader header{text.rest().starts_with("# Octomap OcTree binary file")};
  if (!header.is_compact && !text.rest().starts_with("# Octomap OcTree file"))
    refuse("expected '# Octomap OcTree', but found " + excerpt(text.rest()));
  for (std::string_view keyword; keyword != "data";) {
    text.next_line();
    if (!text.find_content()) refuse("the file is cut off before 'data'");
    keyword = text.word();
    if (keyword == "size") header.node_count = text.integer();
    if (keyword == "res") header.resolution = text.real();
    if (keyword != "id" || header.is_compact) continue;
    const std::string_view kind = text.word();
    header.color_bytes = kind == "ColorOcTree" ? 3 : 0;
    if (kind != "ColorOcTree" && kind != "OcTree" && kind != "OcTreeStamped" && kind != "1") {
      refuse("a tree of the kind " + excerpt(kind) + " is not read: save it as a .bt file",
             ErrorCode::unsupported);
    }
  }
  if (header.node_count < 0) refuse("the header has no 'size' that is a count of nodes");
  if (!(header.resolution >= min_size && header.resolution <= max_coordinate))
    refuse("the header has no 'res' that is a positive length");
  if (header.node_count == 0) refuse("the map is empty");
  return header;
}

/// Goes through the nodes, and copies their data without any colours.
class OctomapCheck {
 public:
  OctomapCheck(const OctomapHeader& header, BinaryReader& reader)
      : header_(header), reader_(reader) {
    check_node(0);
    if (node_count_ != header.node_count) {
      refuse("the header's size gives a count of " + std::to_string(header.node_count) +
             " nodes, but the tree has " + std::to_string(node_count_));
    }
  }

  std::string data;

 private:
  void check_node(int depth) {
    unsigned children = 0, inner = 0;
    if (header_.is_compact) {
      const auto kinds = BinaryReader(copy(2), 0, std::endian::little).read<std::uint16_t>();
      children = (kinds | kinds >> 1) & 0x5555;
      inner = kinds & kinds >> 1 & 0x5555;
    } else {
      copy(sizeof(float));
      reader_.take(header_.color_bytes);
      children = inner = static_cast<unsigned char>(copy(1)[0]);
    }
    if (children != 0 && depth == octomap_depth) refuse("the tree is more than 16 levels deep");
    node_count_ += std::popcount(children);
    for (int i = std::popcount(inner); i > 0; --i) check_node(depth + 1);
  }

  std::string_view copy(std::size_t count) {
    const std::string_view taken = reader_.take(count);
    data += taken;
    return taken;
  }

  const OctomapHeader& header_;
  BinaryReader& reader_;
  std::int64_t node_count_ = 1;
};

#if GRAZE_HAS_OCTOMAP
std::vector<Voxels::Cube> occupied_cubes(const OctomapHeader& header, const std::string& data) {
  constexpr int key_of_zero = 1 << (octomap_depth - 1);
  octomap::OcTree tree(header.resolution);
  std::istringstream stream(data);
  if (header.is_compact) tree.readBinaryData(stream);
  if (!header.is_compact) tree.readData(stream);
  // A cube as large as the whole map would not be aligned with the origin.
  if (!tree.nodeHasChildren(tree.getRoot())) tree.expandNode(tree.getRoot());
  std::vector<Voxels::Cube> cubes;
  for (auto leaf = tree.begin_leafs(), end = tree.end_leafs(); leaf != end; ++leaf) {
    if (!tree.isNodeOccupied(*leaf)) continue;
    const octomap::OcTreeKey key = leaf.getIndexKey();
    cubes.push_back({{key[0] - key_of_zero, key[1] - key_of_zero, key[2] - key_of_zero},
                     1 << (octomap_depth - leaf.getDepth())});
  }
  return cubes;
}
#else
std::vector<Voxels::Cube> occupied_cubes(const OctomapHeader& /*header*/,
                                         const std::string& /*data*/) {
  refuse_without_library("An OctoMap", "OctoMap");
}
#endif

}  // namespace

Voxels read_octomap(std::string_view bytes) {
  TextReader text(bytes);
  const OctomapHeader header = with_place_of(text, [&] { return read_octomap_header(text); });
  BinaryReader reader(bytes, start_of_binary_data(bytes, text), std::endian::little);
  const std::string data = with_place_of(reader, [&] { return OctomapCheck(header, reader).data; });
  const std::vector<Voxels::Cube> cubes = occupied_cubes(header, data);
  if (cubes.empty()) refuse("the map has no occupied cell");
  return Voxels::from_cubes(header.resolution, cubes);
}

}  // namespace graze::detail
