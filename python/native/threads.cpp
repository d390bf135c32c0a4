#include "threads.hpp"

#include <tbb/blocked_range.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/version.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <exception>
#include <mutex>
#include <thread>

namespace graze::python {
namespace {

constexpr double seconds_between_signal_checks = 0.05;
constexpr auto wait_for_other_user = std::chrono::microseconds(100);

/// How many callbacks this thread is in. Its address also tells threads apart.
thread_local int callback_depth = 0;

double coarse_seconds() {
  timespec now{};
#ifdef CLOCK_MONOTONIC_COARSE
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
  clock_gettime(CLOCK_MONOTONIC, &now);
#endif
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

[[noreturn]] void wait_for_exit() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// Before 3.14, Python ends a daemon thread that asks for the lock during shutdown by unwinding its
/// stack, which aborts a C++ caller. Later versions leave the thread waiting, and so does this.
template <class Lock>
auto lock_or_wait_for_exit(Lock lock) {
  try {
    return lock();
  } catch (...) {
    wait_for_exit();
  }
}

template <class Work>
std::exception_ptr fault_of(const Work& work) {
  try {
    work();
  } catch (const std::exception&) {
    return std::current_exception();
  }
  return nullptr;
}

template <class Work>
std::exception_ptr run_unlocked(const Work& work) {
  PyThreadState* state = PyEval_SaveThread();
  std::exception_ptr fault = fault_of(work);
  lock_or_wait_for_exit([state] { PyEval_RestoreThread(state); });
  return fault;
}

void raise_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

nb::object native_of(nb::handle value) {
  if (nb::isinstance<Native>(value)) return nb::borrow(value);
  static PyObject* const attribute = PyUnicode_InternFromString("_native");
  nb::object held = nb::steal(PyObject_GetAttr(value.ptr(), attribute));
  if (held.is_valid() && nb::isinstance<Native>(held)) return held;
  PyErr_Clear();
  return {};
}

Native* Call::use(nb::handle value, bool edits) {
  nb::object owner = native_of(value);
  if (!owner.is_valid()) return nullptr;
  Native* native = &nb::cast<Native&>(owner);
  uses_.push_back({std::move(owner), native, edits});
  return native;
}

void Call::release(std::size_t count) {
  for (const Use& use : std::span(uses_).first(count)) use.native->users += use.edits ? 1 : -1;
}

bool Call::try_to_claim() {
  for (std::size_t i = 0; i < uses_.size(); ++i) {
    Native* native = uses_[i].native;
    if (uses_[i].edits ? native->users == 0 : native->users >= 0) {
      native->users += uses_[i].edits ? -1 : 1;
      continue;
    }
    // All or nothing, so that two calls never wait for each other.
    release(i);
    if (std::ranges::count(std::span(uses_).first(i), native, &Use::native) > 0)
      throw Error(ErrorCode::invalid_argument, "an object that the call edits is given twice");
    return false;
  }
  return true;
}

void Call::run(void (*work)(void*), void* context) {
  while (!try_to_claim()) {
    if (callback_depth > 0) {
      throw Error(ErrorCode::invalid_argument,
                  "a callback may neither edit an object that is in use, nor use one that is being "
                  "edited");
    }
    run_unlocked([] { std::this_thread::sleep_for(wait_for_other_user); });
    raise_signals();
  }
  const std::exception_ptr fault = run_unlocked([&] { work(context); });
  release(uses_.size());
  if (fault) std::rethrow_exception(fault);
}

void call_back(const std::function<void()>& work) {
  // A daemon thread's call may outlive the interpreter, and there is then no lock to take.
  if (Py_IsInitialized() == 0 && PyGILState_GetThisThreadState() == nullptr) wait_for_exit();
  std::exception_ptr fault;
  lock_or_wait_for_exit([&] {
    const PyGILState_STATE state = PyGILState_Ensure();
    ++callback_depth;
    fault = fault_of(work);
    --callback_depth;
    PyGILState_Release(state);
  });
  if (fault) std::rethrow_exception(fault);
}

std::shared_ptr<PyObject> share(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* held) {
            if (Py_IsInitialized() != 0) call_back([held] { Py_DecRef(held); });
          }};
}

Interrupts::Interrupts()
    : thread_(&callback_depth), next_(coarse_seconds() + seconds_between_signal_checks) {}

void Interrupts::check() {
  if (thread_ != &callback_depth || coarse_seconds() < next_) return;
  call_back(raise_signals);
  next_ = coarse_seconds() + seconds_between_signal_checks;
}

void for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count <= 1) {
    if (count == 1) body(0);
    return;
  }
  using Range = tbb::blocked_range<std::size_t>;
  Interrupts interrupts;
  std::atomic<bool> has_failed = false;
  const auto run = [&](const Range& range) {
    try {
      for (std::size_t i = range.begin(); i != range.end() && !has_failed; ++i) {
        interrupts.check();
        body(i);
      }
    } catch (const std::exception&) {
      has_failed = true;
      throw;
    }
  };
  // Short ranges keep the calling thread, which alone sees signals, busy until the end.
  const std::size_t grain = std::clamp<std::size_t>(count / (64 * threads()), 1, 256);
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(Range(0, count, grain), run, tbb::simple_partitioner()); });
}

void set_threads(std::size_t count) {
  static std::mutex mutex;
  static tbb::global_control* limit = nullptr;  // It must last while any thread does.
  const std::scoped_lock lock(mutex);
  delete std::exchange(limit, nullptr);
  if (count > 0 && count < threads())
    limit = new tbb::global_control(tbb::global_control::max_allowed_parallelism, count);
}

std::size_t threads() {
  return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

void end_threads() {
#if TBB_INTERFACE_VERSION >= 12060
  tbb::task_scheduler_handle scheduler{tbb::attach()};
  tbb::finalize(scheduler, std::nothrow);
#endif
}

}  // namespace graze::python
