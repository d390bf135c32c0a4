#include "graze/query_file.hpp"

#include <array>

#include "base/subnormals.hpp"
#include "io/scene/json_parser.hpp"
#include "io/scene/shape_json.hpp"
#include "io/scene/value_json.hpp"

namespace graze {
namespace detail::scene_json {
namespace {

/// In the order of `PairQuery::Type`.
constexpr std::array<std::string_view, 5> query_names{"intersects", "distance", "signed_distance",
                                                      "contacts", "time_of_impact"};

/// A line has no names for shapes, so a compound spells out its parts.
Shape read_whole_shape(const Field& shape, ModelFiles& files) {
  return read_shape(shape,
                    {files, [&](const Field& part) { return read_whole_shape(part, files); }});
}

PairQuery::Body read_query_body(const Field& body, ModelFiles& files, bool may_move) {
  const auto end_pose = body.find("end_pose");
  if (end_pose && !may_move) end_pose->fail("only a time_of_impact query takes it");
  body.allow_only({"shape", "pose", "end_pose"});
  const Shape shape = read_whole_shape(body.at("shape"), files);
  const auto pose = body.find("pose");
  const StoredPose start = pose ? read_pose(*pose) : StoredPose::Identity();
  return {shape, start, end_pose ? read_pose(*end_pose) : start};
}

PairQuery read_query(const Field& query, ModelFiles& files) {
  using Type = PairQuery::Type;
  const auto type = static_cast<Type>(query.at("query").choice(query_names));
  const auto margin = query.find("margin");
  if (margin && type != Type::contacts) margin->fail("only a contacts query takes it");
  query.allow_only({"id", "query", "a", "b", "margin", "kind", "expect"});
  const bool may_move = type == Type::time_of_impact;
  const PairQuery::Body a = read_query_body(query.at("a"), files, may_move);
  const PairQuery::Body b = read_query_body(query.at("b"), files, may_move);
  return {type, a, b, margin ? read_length(*margin) : 0};
}

std::string id_text(const Json& query) {
  return query.contains("id") ? json_text(query.at("id")) : "null";
}

}  // namespace
}  // namespace detail::scene_json

QueryReader::QueryReader(const std::filesystem::path& folder)
    : files_(std::make_shared<detail::scene_json::ModelFiles>(folder)) {}

PairQuery QueryReader::read(std::string_view line, std::string& id) const {
  using namespace detail::scene_json;
  const detail::KeptSubnormals kept;
  Json query;
  id = "null";
  try {
    parse_json(line, query);
  } catch (const Error& error) {
    id = id_text(query);
    // Indented JSON ends too soon, and lines that end in a bare CR go on too long.
    const std::string cause = error.what();
    if (cause.find("end of input") == std::string::npos) throw;
    throw Error(error.code(),
                cause + " (a line must hold exactly one query, and end in LF or CRLF)");
  }
  id = id_text(query);
  return read_query(Field(query), *files_);
}

}  // namespace graze
