#include "io/robot/urdf_model.hpp"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <mutex>
#include <thread>

#include "io/faults.hpp"

namespace graze::detail {
namespace {

/// Keeps this thread's errors while it is installed. The handler belongs to the whole program, so
/// what other threads log is passed on. It lives for ever, since the log remembers its last one.
class UrdfLog final : public console_bridge::OutputHandler {
 public:
  void install() {
    errors.clear();
    thread_ = std::this_thread::get_id();
    usual_ = console_bridge::getOutputHandler();
    usual_level_ = console_bridge::getLogLevel();
    console_bridge::useOutputHandler(this);
    console_bridge::setLogLevel(std::min(usual_level_, console_bridge::CONSOLE_BRIDGE_LOG_ERROR));
  }

  void uninstall() {
    console_bridge::setLogLevel(usual_level_);
    console_bridge::useOutputHandler(usual_);
    thread_ = {};
  }

  void log(const std::string& text, console_bridge::LogLevel level, const char* file,
           int line) override {
    if (std::this_thread::get_id() != thread_) {
      if (usual_ != nullptr && usual_ != this && level >= usual_level_)
        usual_->log(text, level, file, line);
    } else if (level >= console_bridge::CONSOLE_BRIDGE_LOG_ERROR && errors.size() < longest) {
      errors += (errors.empty() ? "" : "; ") + text;
    }
  }

  std::string errors;

 private:
  static constexpr std::size_t longest = 200;

  std::thread::id thread_;
  console_bridge::OutputHandler* usual_ = nullptr;
  console_bridge::LogLevel usual_level_ = console_bridge::CONSOLE_BRIDGE_LOG_WARN;
};

}  // namespace

std::shared_ptr<urdf::ModelInterface> urdf_model_of(const std::string& text) {
  static std::mutex mutex;
  static UrdfLog log;
  const std::lock_guard lock(mutex);
  log.install();
  const std::unique_ptr<UrdfLog, void (*)(UrdfLog*)> installed(
      &log, [](UrdfLog* own) { own->uninstall(); });
  std::shared_ptr<urdf::ModelInterface> model;
  try {
    model = urdf::parseURDF(text);
  } catch (const std::runtime_error& fault) {
    refuse(fault.what());
  }
  // Links own their children, which would leak if the joints make a loop.
  if (model) {
    for (const auto& [name, link] : model->links_) link->child_links.clear();
  }
  if (!log.errors.empty()) refuse(log.errors);
  if (!model) refuse("it is not a URDF");
  return model;
}

}  // namespace graze::detail
