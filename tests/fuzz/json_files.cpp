#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

#include "common/json.hpp"
#include "graze/error.hpp"
#include "query/query_answer.hpp"
#include "simulate/scene_run.hpp"
#include "targets.hpp"

namespace graze::fuzz {
namespace {

/// With no slash, plain or escaped, the input can name files in the working folder alone.
bool may_leave_folder(std::string_view bytes) {
  return std::ranges::any_of(std::array{"/", "u002f", "u002F"}, [&](const char* slash) {
    return bytes.find(slash) != std::string_view::npos;
  });
}

/// The JSON library writes NaN and infinity as null.
bool has_null(const cli::Json& value) {
  return value.is_null() || (value.is_structured() && std::ranges::any_of(value, has_null));
}

/// Saves the scene at `path`, and returns the file's text.
std::string saved_text(const std::filesystem::path& path, const SceneFile& scene) {
  save_scene(path, scene);
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void check_saving(const SceneFile& scene) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("graze-fuzz-" + std::to_string(getpid()));
  try {
    const std::string text = saved_text(path, scene);
    require(saved_text(path, parse_scene(text)) == text, "a saved scene loads back the same");
  } catch (const Error& error) {
    require(false, error.what());
  }
  std::filesystem::remove(path);
}

}  // namespace

void check_query_json(std::string_view bytes) {
  if (may_leave_folder(bytes)) return;
  const QueryReader queries(".");
  const cli::Answer answer = cli::answer_line({1, std::string(bytes)}, queries);
  require(std::ranges::all_of(answer.text, [](char c) { return c >= ' ' && c <= '~'; }),
          "an answer is one line of printable ASCII");
  cli::Json parsed = cli::Json::parse(answer.text);
  require(parsed.erase("id") == 1, "an answer has an id");
  require(parsed.contains("error") != answer.error.empty(), "an error is reported as one");
  const auto names_library = [](std::string_view text) {
    return text.find("json.exception") != std::string_view::npos;
  };
  require(!names_library(answer.error) || names_library(bytes), "a fault is foreseen");
  require(!has_null(parsed), "an answer is finite");
}

void check_scene_json(std::string_view bytes) {
  if (may_leave_folder(bytes)) return;
  try {
    const SceneFile scene = parse_scene(bytes, ".");
    check_saving(scene);
    cli::SceneRun run("scene", scene);
    for (int step = 0; step < 2; ++step) run.step();
    for (const World::Handle body : run.bodies()) {
      require(run.world().pose(body).matrix().allFinite(), "a body's pose is finite");
    }
    for (const JointHandle joint : run.world().joints()) {
      const JointState state = run.world().state(joint);
      require(std::isfinite(state.position) && state.force.allFinite() && state.torque.allFinite(),
              "a joint's position and reaction are finite");
    }
  } catch (const Error& error) {
    require(error.what()[0] != '\0', "an error has a message");
  }
}

}  // namespace graze::fuzz
