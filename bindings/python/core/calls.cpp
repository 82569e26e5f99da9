#include "core/calls.h"

#include <thread>

namespace stillpoint::python {
namespace {

using std::chrono::milliseconds;

// The GIL guards these.
int running_calls = 0;
int pending_forks = 0;
unsigned long main_thread = 0;
/// Whether the main thread is running signal handlers in the middle of a call.
bool in_signal_handler = false;

/// Once the interpreter is shutting down, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding
/// its stack, which would abort the process. This leaves such a thread asleep instead.
void take_gil(PyThreadState* thread) {
  struct Sleeper {
    bool returned = false;
    ~Sleeper() {
      while (!returned) std::this_thread::sleep_for(std::chrono::hours(1));  // NOLINT(bugprone-infinite-loop)
    }
  } sleeper;
  PyEval_RestoreThread(thread);
  sleeper.returned = true;
}

void let_other_threads_run() {
  PyThreadState* const thread = PyEval_SaveThread();
  std::this_thread::sleep_for(milliseconds(1));
  take_gil(thread);
}

bool on_main_thread() { return PyThread_get_thread_ident() == main_thread; }

}  // namespace

void LibraryCall::initialize() {
  main_thread = nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  const nb::module_ os = nb::module_::import_("os");
  if (!nb::hasattr(os, "register_at_fork")) return;
  const auto before = [] {
    ++pending_forks;
    while (running_calls > (in_signal_handler && on_main_thread() ? 1 : 0)) let_other_threads_run();
  };
  const auto in_child = [] {
    pending_forks = 0;
    main_thread = PyThread_get_thread_ident();
  };
  os.attr("register_at_fork")(nb::arg("before") = nb::cpp_function(before),
                              nb::arg("after_in_parent") = nb::cpp_function([] { --pending_forks; }),
                              nb::arg("after_in_child") = nb::cpp_function(in_child));
}

LibraryCall::LibraryCall() {
  if (in_signal_handler && on_main_thread()) {
    PyErr_SetString(PyExc_RuntimeError,
                    "a signal handler cannot call Stillpoint while it interrupts another call: set a flag or raise an "
                    "exception instead");
    nb::raise_python_error();
  }
  while (pending_forks > 0) let_other_threads_run();
  if (on_main_thread()) interrupts_.emplace([this] { check_signals(); });
  ++running_calls;
  thread_ = PyEval_SaveThread();
}

LibraryCall::~LibraryCall() {
  take_gil(thread_);
  --running_calls;
}

void LibraryCall::call_back(const std::function<void()>& function) {
  struct Pause {
    Pause() {
      take_gil(PyGILState_GetThisThreadState());
      --running_calls;
    }
    ~Pause() {
      while (pending_forks > 0) let_other_threads_run();
      ++running_calls;
      PyEval_SaveThread();
    }
  } const pause;
  function();
}

void LibraryCall::check_signals() {
  const auto now = std::chrono::steady_clock::now();
  if (last_check_.time_since_epoch().count() == 0) last_check_ = now;
  if (now - last_check_ < milliseconds(100)) return;
  last_check_ = now;
  const nb::gil_scoped_acquire gil;
  in_signal_handler = true;
  const int status = PyErr_CheckSignals();
  in_signal_handler = false;
  if (status != 0) nb::raise_python_error();
}

}  // namespace stillpoint::python
