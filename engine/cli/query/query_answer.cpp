#include "query/query_answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/json.hpp"
#include "common/output.hpp"
#include "graze/collision.hpp"
#include "graze/contacts.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "graze/motion.hpp"

namespace graze::cli {
namespace {

Json answer_contacts(const PairQuery& q) {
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

Json answer_time_of_impact(const PairQuery& q) {
  const auto impact =
      time_of_impact(q.a.shape, {q.a.pose, q.a.end_pose}, q.b.shape, {q.b.pose, q.b.end_pose});
  if (!impact) return {{"hit", false}};
  return {{"hit", true},
          {"time", impact->time},
          {"point", json_of(impact->point)},
          {"normal", json_of(impact->normal)}};
}

Json answer_query(const PairQuery& q) {
  switch (q.type) {
    case PairQuery::Type::intersects:
      return {{"intersects", intersects(q.a.shape, q.a.pose, q.b.shape, q.b.pose)}};
    case PairQuery::Type::distance:
      return json_of(distance(q.a.shape, q.a.pose, q.b.shape, q.b.pose));
    case PairQuery::Type::signed_distance:
      return json_of(signed_distance(q.a.shape, q.a.pose, q.b.shape, q.b.pose));
    case PairQuery::Type::contacts:
      return answer_contacts(q);
    case PairQuery::Type::time_of_impact:
      return answer_time_of_impact(q);
  }
  throw Error(ErrorCode::invalid_argument, "the type of the query is unknown");
}

/// `id` is JSON text already, and `members` an object that is not empty.
std::string text_with_id(const std::string& id, const Json& members) {
  return "{\"id\":" + id + ',' + json_text(members).substr(1);
}

}  // namespace

Answer answer_line(const Line& line, const QueryReader& queries) {
  std::string id = "null";
  const auto failure = [&](const std::string& cause) {
    const std::string message = fmt::format("line {}: {}", line.number, cause);
    return Answer{text_with_id(id, {{"error", message}}), message};
  };
  if (line.is_too_long) {
    return failure(fmt::format("longer than {} MiB; put a large mesh in a file of its own",
                               longest_line_bytes >> 20));
  }
  try {
    const PairQuery query = queries.read(line.text, id);
    return {text_with_id(id, answer_query(query))};
  } catch (const std::exception& error) {
    return failure(cause_of(error));
  }
}

}  // namespace graze::cli
