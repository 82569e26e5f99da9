#pragma once

#include <chrono>

#include "core/convert.h"
#include "stillpoint/interrupt.h"

// Every call into the library goes through `define`, and so through a `LibraryCall`.
namespace stillpoint::python {

/// Releases the GIL for as long as it lives. Even a short call must do that: it may wait for the lock of a world whose
/// holder needs the GIL to check for signals.
///
/// On the main thread, a long call runs Python's signal handlers ten times a second, and ends with any exception that
/// they raise. `os.fork` waits for the calls of other threads to end, so that the child inherits no lock that is held.
class LibraryCall {
 public:
  LibraryCall();
  ~LibraryCall();
  LibraryCall(const LibraryCall&) = delete;
  LibraryCall& operator=(const LibraryCall&) = delete;

  /// Runs a callback of the library with the GIL. Meanwhile the call does not count as running, so the callback can
  /// make calls of its own, and can fork.
  static void call_back(const std::function<void()>& function);

  /// Installs the handlers for `os.fork`.
  static void initialize();

 private:
  void check_signals();

  PyThreadState* thread_ = nullptr;
  std::chrono::steady_clock::time_point last_check_{};
  std::optional<InterruptScope> interrupts_;
};

/// An argument, converted from Python. It owns whatever the library's parameter refers to.
template <class T>
struct Argument {
  Argument(nb::handle given, const char* name) { read(given, name, value); }
  T value{};
};
template <>
struct Argument<std::string_view> : Argument<std::string> {
  using Argument<std::string>::Argument;
};
template <class T>
struct Argument<std::span<const T>> {
  Argument(nb::handle given, const char* name)
      : array(read_doubles(given, name, Numbers<T>::width, true)), value(span_of<T>(array)) {}
  DoubleArray array;
  std::span<const T> value;
};

/// Converts the arguments, calls `function` without the GIL, and converts its result.
template <class Result, class... Parameters, class Function, std::size_t... Index>
nb::object invoke(const Function& function, const nb::args& given,
                  [[maybe_unused]] const std::array<const char*, sizeof...(Index)>& names,
                  std::index_sequence<Index...> /*indices*/) {
  if (given.size() != sizeof...(Index)) throw nb::type_error("the number of arguments is wrong");
  // The braces convert the arguments in order.
  const std::tuple<Argument<std::remove_cvref_t<Parameters>>...> arguments{
      Argument<std::remove_cvref_t<Parameters>>(given[Index], names[Index])...};
  const auto call = [&] {
    const LibraryCall released;
    return function(std::get<Index>(arguments).value...);
  };
  if constexpr (std::is_void_v<Result>) {
    call();
    return nb::none();
  } else {
    return to_python(call());
  }
}

template <class Self, class Result, class... Parameters, class Method, class... Names>
void define_method(nb::class_<Self>& owner, const char* name, Method method, Names... names) {
  static_assert(sizeof...(Names) == sizeof...(Parameters), "name each parameter");
  owner.def(name, [=](Self& self, const nb::args& given) {
    const auto call = [&](const auto&... values) { return std::invoke(method, self, values...); };
    return invoke<Result, Parameters...>(call, given, {names...}, std::index_sequence_for<Parameters...>());
  });
}

/// These define a method from a member function, or from a function whose first parameter is the object. The names of
/// the parameters are for error messages.
template <class Self, class Result, class... Parameters, class... Names>
void define(nb::class_<Self>& owner, const char* name, Result (Self::*method)(Parameters...), Names... names) {
  define_method<Self, Result, Parameters...>(owner, name, method, names...);
}
template <class Self, class Result, class... Parameters, class... Names>
void define(nb::class_<Self>& owner, const char* name, Result (Self::*method)(Parameters...) const, Names... names) {
  define_method<Self, Result, Parameters...>(owner, name, method, names...);
}
template <class Self, class Result, class First, class... Parameters, class... Names>
void define(nb::class_<Self>& owner, const char* name, Result (*method)(First, Parameters...), Names... names) {
  define_method<Self, Result, Parameters...>(owner, name, method, names...);
}

/// Defines a function of the module.
template <class Result, class... Parameters, class... Names>
void define(nb::module_& module, const char* name, Result (*function)(Parameters...), Names... names) {
  static_assert(sizeof...(Names) == sizeof...(Parameters), "name each parameter");
  module.def(name, [=](const nb::args& given) {
    return invoke<Result, Parameters...>(function, given, {names...}, std::index_sequence_for<Parameters...>());
  });
}

void define_world(nb::module_& module);
void define_site(nb::module_& module, nb::class_<World>& world);
void define_client(nb::module_& module);
void define_server(nb::module_& module);

/// Becomes a `ConnectionRefusedError`.
class ConnectionRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stillpoint::python
