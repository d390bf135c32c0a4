#include <tbb/parallel_for.h>

#include <memory>
#include <vector>

#include "commands.hpp"
#include "common/output.hpp"
#include "common/text.hpp"
#include "query/query_answer.hpp"

namespace graze::cli {
namespace {

constexpr const char* query_notes = R"(
Each line is one query on two shapes: intersects, distance, signed_distance, contacts or
time_of_impact. Each gets one line in answer, in order, with the same id. A bad line gets an
error, the others still run, and the exit status is 2. docs/json.md has the forms.

Examples:
  graze query queries.jsonl
  echo '{"id": 1, "query": "distance", "a": {"shape": {"type": "mesh", "file": "part.stl"}},' \
    '"b": {"shape": {"type": "sphere", "radius": 1}, "pose": {"position": [0, 0, 5]}}}' |
    graze query -)";

struct QueryOptions {
  std::string path;
  bool json = false;
};

std::vector<Answer> answer_lines(const std::vector<Line>& lines, const QueryReader& queries) {
  std::vector<Answer> answers(lines.size());
  tbb::parallel_for(std::size_t{0}, lines.size(),
                    [&](std::size_t i) { answers[i] = answer_line(lines[i], queries); });
  return answers;
}

int run_query(const QueryOptions& options) {
  LineReader reader(options.path);
  const QueryReader queries(reader.folder());
  std::size_t errors = 0;
  std::string first_error;
  for (auto lines = reader.next_lines(); !lines.empty(); lines = reader.next_lines()) {
    for (const Answer& answer : answer_lines(lines, queries)) {
      print(answer.text + '\n');
      if (!answer.error.empty() && errors++ == 0) first_error = answer.error;
    }
    flush_output();
  }
  if (errors == 0) return 0;
  print_error(errors == 1 ? first_error
                          : format_count(errors) + " lines failed, starting with " + first_error);
  return 2;
}

}  // namespace

void define_query(Command& command) {
  const auto options = std::make_shared<QueryOptions>();
  command.add_argument("FILE", options->path, "Queries as JSON Lines; - is standard input");
  command.add_flag("--json", options->json, "No effect: the answers are always JSON");
  command.set_notes(query_notes);
  command.on_run([options] { return run_query(*options); });
}

}  // namespace graze::cli
