#include "common/command.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_group.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <map>

#include "common/numbers.hpp"
#include "common/output.hpp"
#include "graze/error.hpp"
#include "graze/version.hpp"

namespace graze::cli {
namespace {

constexpr const char* program_notes = R"(
Meshes may be OBJ, STL, PLY, OFF, glTF, COLLADA or 3MF files. Errors go to standard
error, with exit status 2.

Examples:
  graze info part.stl
  graze collide part.stl fixture.obj --position 0,0,-1.5
  graze collide --help)";

void add_threads_option(Command& command, std::uint64_t& threads) {
  command.add_option("--threads", "N", "Use at most N threads (default: all cores)",
                     [&threads](const std::string& text) {
                       threads = std::min<std::uint64_t>(parse_count(text, 1),
                                                         tbb::info::default_concurrency());
                     });
}

/// CLI11 2.5 and later would fill the lines of the notes afresh, and lose the examples' indents.
template <class Formatter>
void keep_notes_as_written(Formatter& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); })
    formatter.enable_footer_formatting(false);
}

/// Newer releases of TBB deadlock if memory runs out while their scheduler starts. So it starts
/// first, and only once there has been room for it.
void start_scheduler() {
  constexpr std::size_t room = std::size_t{8} << 20;
  void* volatile reserved = ::operator new(room);
  ::operator delete(reserved);
  tbb::task_group().run_and_wait([] {});
}

/// The innermost command that the arguments name, and all the words that lead to it.
std::pair<const CLI::App*, std::string> chosen_command(const CLI::App& app) {
  if (app.get_subcommands().empty()) return {&app, app.get_name()};
  const auto [inner, words] = chosen_command(*app.get_subcommands().front());
  return {inner, app.get_name() + ' ' + words};
}

bool has_commands(const CLI::App& app) {
  return !app.get_subcommands([](const CLI::App*) { return true; }).empty();
}

[[noreturn]] void throw_usage_error(const CLI::App& app, const std::string& cause) {
  const std::string name = chosen_command(app).second;
  throw Error(ErrorCode::invalid_argument, fmt::format("{} (see '{} --help')", cause, name));
}

}  // namespace

void Command::add_argument(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->required()->option_text(" ");
}

void Command::add_arguments(const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  app_.add_option(name, values, help)->required()->option_text("...");
}

void Command::add_flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
}

void Command::add_option(const std::string& name, const std::string& value_name,
                         const std::string& help, const Reader& read) {
  const auto read_or_name_option = [name, read](const CLI::results_t& texts) {
    try {
      read(texts.front());
    } catch (const Error& error) {
      throw CLI::ValidationError(name, error.what());
    }
    return true;
  };
  app_.add_option(name, CLI::callback_t(read_or_name_option), help)->option_text(value_name);
}

void Command::add_list_option(const std::string& name, const std::string& value_name,
                              std::vector<std::string>& values, const std::string& help) {
  app_.add_option(name, values, help)->option_text(value_name + "...");
}

void Command::add_repeated_option(const std::string& name, const std::string& value_name,
                                  std::vector<std::string>& values, const std::string& help) {
  app_.add_option(name, values, help)->allow_extra_args(false)->option_text(value_name);
}

void Command::set_notes(const std::string& notes) { app_.footer(notes.substr(notes[0] == '\n')); }

int run_command_line(std::span<const CommandDefinition> definitions, int argc,
                     const char* const* argv) {
  CLI::App app("Exact collision queries on raw triangle meshes.", "graze");
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  keep_notes_as_written(*app.get_formatter());
  app.group("Commands");
  app.require_subcommand(0, 1);
  app.set_version_flag("--version", fmt::format("graze {} ({})", version(), vector_target()),
                       "Print the version and the vector instructions in use");

  std::uint64_t threads = tbb::info::default_concurrency();
  Command program(app);
  add_threads_option(program, threads);
  program.set_notes(program_notes);

  std::map<const CLI::App*, Command> commands;
  for (const CommandDefinition& definition : definitions) {
    CLI::App* parent = definition.parent != nullptr ? app.get_subcommand(definition.parent) : &app;
    CLI::App* subcommand = parent->add_subcommand(definition.name, definition.summary);
    Command& command = commands.emplace(subcommand, *subcommand).first->second;
    definition.define(command);
    add_threads_option(command, threads);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    const auto [chosen, words] = chosen_command(app);
    print(chosen->help(chosen == &app ? "" : words.substr(0, words.rfind(' '))));
    return 0;
  } catch (const CLI::CallForVersion& request) {
    print_line("{}", request.what());
    return 0;
  } catch (const CLI::ExtrasError&) {
    const char* kind = has_commands(*chosen_command(app).first) ? "command or option" : "argument";
    throw_usage_error(app, fmt::format("unknown {} '{}'", kind, app.remaining(true).front()));
  } catch (const CLI::ParseError& error) {
    throw_usage_error(app, error.what());
  }
  const CLI::App* chosen = chosen_command(app).first;
  if (has_commands(*chosen)) throw_usage_error(app, "a command is required");

  const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism, threads);
  start_scheduler();
  return commands.at(chosen).run();
}

}  // namespace graze::cli
