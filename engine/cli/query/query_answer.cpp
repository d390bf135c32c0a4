#include "query/query_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/json_parser.hpp"
#include "common/output.hpp"
#include "common/shape_json.hpp"
#include "graze/collision.hpp"
#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/motion.hpp"

namespace graze::cli {
namespace {

struct Body {
  Shape shape;
  Pose pose, end_pose;
};

Body read_body(const Field& body, ModelFiles& files, bool may_move) {
  const auto end_pose = body.find("end_pose");
  if (end_pose && !may_move) end_pose->fail("only a time_of_impact query takes it");
  body.allow_only({"shape", "pose", "end_pose"});
  const Shape shape = read_shape(body.at("shape"), files);
  const auto pose = body.find("pose");
  const Pose start = pose ? read_pose(*pose) : Pose::Identity();
  return {shape, start, end_pose ? read_pose(*end_pose) : start};
}

struct Question {
  Body a, b;
  double margin;
};

Json answer_intersects(const Question& q) {
  return {{"intersects", intersects(q.a.shape, q.a.pose, q.b.shape, q.b.pose)}};
}

Json answer_distance(const Question& q) {
  return json_of(distance(q.a.shape, q.a.pose, q.b.shape, q.b.pose));
}

Json answer_signed_distance(const Question& q) {
  return json_of(signed_distance(q.a.shape, q.a.pose, q.b.shape, q.b.pose));
}

Json answer_contacts(const Question& q) {
  Json list = Json::array();
  for (const Contact& contact : contacts(q.a.shape, q.a.pose, q.b.shape, q.b.pose, {q.margin})) {
    // JSON has no infinity, which is the depth of two crossing half-spaces.
    list.push_back({{"point", json_of(contact.point)},
                    {"normal", json_of(contact.normal)},
                    {"depth", std::min(contact.depth, std::numeric_limits<double>::max())},
                    {"patch", contact.patch},
                    {"id", contact.id}});
  }
  return {{"contacts", list}};
}

Json answer_time_of_impact(const Question& q) {
  const auto impact =
      time_of_impact(q.a.shape, {q.a.pose, q.a.end_pose}, q.b.shape, {q.b.pose, q.b.end_pose});
  if (!impact) return {{"hit", false}};
  return {{"hit", true},
          {"time", impact->time},
          {"point", json_of(impact->point)},
          {"normal", json_of(impact->normal)}};
}

using Answerer = Json (*)(const Question&);

Answerer read_query_name(const Field& field) {
  const std::string& name = field.text();
  if (name == "intersects") return answer_intersects;
  if (name == "distance") return answer_distance;
  if (name == "signed_distance") return answer_signed_distance;
  if (name == "contacts") return answer_contacts;
  if (name == "time_of_impact") return answer_time_of_impact;
  field.fail_expecting("intersects, distance, signed_distance, contacts or time_of_impact");
}

Json answer_query(const Field& query, ModelFiles& files) {
  const Answerer answer = read_query_name(query.at("query"));
  const auto margin = query.find("margin");
  if (margin && answer != answer_contacts) margin->fail("only a contacts query takes it");
  query.allow_only({"id", "query", "a", "b", "margin", "kind", "expect"});
  const bool may_move = answer == answer_time_of_impact;
  return answer({read_body(query.at("a"), files, may_move),
                 read_body(query.at("b"), files, may_move), margin ? read_length(*margin) : 0});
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
  } catch (const std::exception& error) {
    return failure(cause_of(error));
  }
}

}  // namespace graze::cli
