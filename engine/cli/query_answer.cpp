#include "query_answer.hpp"

#include <fmt/format.h>

#include <new>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "json_parser.hpp"
#include "shape_json.hpp"

namespace graze::cli {
namespace {

struct Body {
  Shape shape;
  Pose pose;
};

Body read_body(const Field& body, ModelFiles& files) {
  body.allow_only({"shape", "pose"});
  const auto pose = body.find("pose");
  return {read_shape(body.at("shape"), files), pose ? read_pose(*pose) : Pose::Identity()};
}

Json answer_intersects(const Body& a, const Body& b) {
  return {{"intersects", intersects(a.shape, a.pose, b.shape, b.pose)}};
}

Json answer_distance(const Body& a, const Body& b) {
  return json_of(distance(a.shape, a.pose, b.shape, b.pose));
}

Json answer_signed_distance(const Body& a, const Body& b) {
  return json_of(signed_distance(a.shape, a.pose, b.shape, b.pose));
}

using Answerer = Json (*)(const Body&, const Body&);

Answerer read_query_name(const Field& field) {
  const std::string& name = field.text();
  if (name == "intersects") return answer_intersects;
  if (name == "distance") return answer_distance;
  if (name == "signed_distance") return answer_signed_distance;
  if (name == "contacts" || name == "time_of_impact") {
    field.fail("this version does not answer " + name + " queries");
  }
  field.fail_expecting("intersects, distance or signed_distance");
}

Json answer_query(const Field& query, ModelFiles& files) {
  const Answerer answer = read_query_name(query.at("query"));
  query.allow_only({"id", "query", "a", "b", "kind", "expect"});
  const Body a = read_body(query.at("a"), files);
  const Body b = read_body(query.at("b"), files);
  return answer(a, b);
}

void parse_line(const Line& line, Json& query) {
  try {
    parse_json(line.text, query);
  } catch (const Error& error) {
    // Indented JSON ends too soon, and lines that end in a bare CR go on too long.
    const std::string cause = error.what();
    if (cause.find("end of input") == std::string::npos) throw;
    throw Error(error.code(),
                cause + " (a line must hold exactly one query, and end in LF or CRLF)");
  }
}

std::string text_with_id(const Json& query, const Json& members) {
  Json answer{{"id", query.contains("id") ? query.at("id") : Json()}};
  answer.update(members);
  return json_text(answer);
}

}  // namespace

Answer answer_line(const Line& line, ModelFiles& files) {
  Json query;
  const auto failure = [&](const std::string& cause) {
    const std::string message = fmt::format("line {}: {}", line.number, cause);
    return Answer{text_with_id(query, {{"error", message}}), message};
  };
  if (line.is_too_long) {
    return failure(fmt::format("longer than {} MiB; put a large mesh in a file of its own",
                               longest_line_bytes >> 20));
  }
  try {
    parse_line(line, query);
    return {text_with_id(query, answer_query(Field(query), files))};
  } catch (const std::bad_alloc&) {
    return failure("out of memory");
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

}  // namespace graze::cli
