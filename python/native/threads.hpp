#pragma once

// Running the engine without the interpreter's lock, while Python's threads, signals and callbacks
// go on around it.

#include <any>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "values.hpp"

namespace graze::python {

/// An object of the engine. A Python object keeps it in its attribute `_native`.
struct Native {
  std::any value;
  int users = 0;  // The calls that are reading it, or -1 while one edits it.
};

/// The objects that one call uses, which it keeps alive. Many calls may read one object, but a call
/// that edits it waits until it is alone. The interpreter's lock guards the counts.
class Call {
 public:
  /// Null if the value is not one of the engine's objects.
  Native* use(nb::handle value, bool edits);

  /// Runs `work` without the interpreter's lock.
  template <class Work>
  void run(Work work) {
    run([](void* context) { (*static_cast<Work*>(context))(); }, &work);
  }

 private:
  struct Use {
    nb::object owner;
    Native* native;
    bool edits;
  };

  void run(void (*work)(void*), void* context);
  bool try_to_claim();
  void release(std::size_t count);

  std::vector<Use> uses_;
};

/// The `Native` that a value is or holds, or else an invalid object.
nb::object native_of(nb::handle value);

/// Takes the interpreter's lock, from any thread, to run Python code in the middle of a call.
void call_back(const std::function<void()>& work);
/// A reference that any thread may copy and drop.
std::shared_ptr<PyObject> share(nb::handle object);

/// Lets Ctrl-C end the call in which it was made.
class Interrupts {
 public:
  Interrupts();
  /// Throws what a signal's handler raises. It is cheap, and does nothing on other threads.
  void check();

 private:
  const void* thread_;
  double next_;
};

/// Calls `body(i)` for each i below `count`, on TBB's threads, until Ctrl-C is pressed.
void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

/// 0 lifts the limit.
void set_threads(std::size_t count);
std::size_t threads();
/// Ends TBB's idle threads, whose locks a forked child would otherwise inherit.
void end_threads();

}  // namespace graze::python
