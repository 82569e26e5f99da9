#pragma once

#include <memory>
#include <mutex>

namespace stillpoint::engine {

/// A value that is derived from its owner on first use, by whichever thread asks first. A copy starts empty, because
/// the value may point into the owner that it was derived from.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy& /*other*/) {}
  Lazy& operator=(const Lazy&) = delete;
  ~Lazy() = default;

  /// `make()` returns a shared pointer to the value.
  template <class Make>
  const T& get(const Make& make) const {
    std::call_once(once_, [&] { value_ = make(); });
    return *value_;
  }

 private:
  mutable std::once_flag once_;
  mutable std::shared_ptr<const T> value_;
};

}  // namespace stillpoint::engine
