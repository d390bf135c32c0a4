#pragma once

// The command line. CLI11 stays behind this header, because it takes longer to compile than all
// the commands together.

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace graze::cli {

/// What one command accepts and does. The variables that it is given must outlive the parsing, so
/// a command keeps them in a shared object that its `on_run` function holds.
class Command {
 public:
  /// Takes an option's text, and throws `Error` with the cause if it is bad.
  using Reader = std::function<void(const std::string&)>;

  explicit Command(CLI::App& app) : app_(app) {}

  void add_argument(const std::string& name, std::string& value, const std::string& help);
  /// Takes one or more.
  void add_arguments(const std::string& name, std::vector<std::string>& values,
                     const std::string& help);
  void add_flag(const std::string& name, bool& value, const std::string& help);
  void add_option(const std::string& name, const std::string& value_name, const std::string& help,
                  const Reader& read);
  /// Takes one or more, and may be repeated.
  void add_list_option(const std::string& name, const std::string& value_name,
                       std::vector<std::string>& values, const std::string& help);
  /// Takes one value, and may be repeated.
  void add_repeated_option(const std::string& name, const std::string& value_name,
                           std::vector<std::string>& values, const std::string& help);

  /// Sets the end of the help: what the results mean, and examples.
  void set_notes(const std::string& notes);

  /// `run` returns the exit status.
  void on_run(std::function<int()> run) { run_ = std::move(run); }
  int run() const { return run_(); }

 private:
  CLI::App& app_;
  std::function<int()> run_;
};

struct CommandDefinition {
  const char* name;
  const char* summary;
  void (*define)(Command&);
  const char* parent = nullptr;  // The name of an earlier command that this one is part of.
};

/// Runs the command that the arguments name, or prints the help or the version. Returns the exit
/// status, and throws `Error` for bad arguments.
int run_command_line(std::span<const CommandDefinition> definitions, int argc,
                     const char* const* argv);

}  // namespace graze::cli
