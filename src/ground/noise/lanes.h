#pragma once

#include <array>
#include <cmath>

#include "ground/noise/simd.h"

// Runs plain loops as vector code, compiled once for each instruction set. Every lane does the operations of the source
// in their order, so the vector code gives the same bits as the scalar code.

#if defined(__clang__)
#define STILLPOINT_INLINE [[gnu::always_inline]] inline
#ifdef __wasm__
// Left to itself, clang gives a loop of floats only two lanes if it reads any double.
#define STILLPOINT_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) vectorize_width(4)")
#else
#define STILLPOINT_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#endif
#pragma clang diagnostic ignored "-Wpass-failed"
#elif defined(__GNUC__)
#define STILLPOINT_INLINE [[gnu::always_inline]] inline
#define STILLPOINT_INDEPENDENT _Pragma("GCC ivdep")
#else
#define STILLPOINT_INLINE inline
#define STILLPOINT_INDEPENDENT
#endif

// A loop becomes vector code only if all of its body is inlined. GCC's `flatten` does that, but clang's reaches only
// one call deep, so this goes before each statement that calls a large lambda.
#if defined(__clang__) && __clang_major__ >= 15
#define STILLPOINT_INLINE_CALLS [[clang::always_inline]]
#else
#define STILLPOINT_INLINE_CALLS
#endif

namespace stillpoint::engine::noise {

/// Points are evaluated in blocks of this size, which holds two rows of a patch's samples and keeps a layer's planes in
/// the first-level cache.
inline constexpr int block_size = 208;
/// A block has one lane, or a multiple of this, which is the most lanes that any instruction set has.
inline constexpr int lane_multiple = 16;

/// Rounds a count up to a multiple of `lane_multiple`.
constexpr int whole_lanes(int count) { return (count + lane_multiple - 1) & -lane_multiple; }

/// Rounds a count up to whole vectors, because a loop's last few iterations would otherwise run one at a time.
constexpr int whole_vectors(int count) { return (count + 7) & -8; }

/// One number for each point of a block.
template <class T>
struct alignas(64) Plane : std::array<T, block_size> {};
template <class T>
using Planes3 = std::array<Plane<T>, 3>;

namespace detail {

template <class Body>
STILLPOINT_INLINE void loop(int count, const Body& body) {
  STILLPOINT_INDEPENDENT
  for (int i = 0; i < count; ++i) STILLPOINT_INLINE_CALLS body(i);
}

#if defined(__GNUC__) && defined(__x86_64__)
#define STILLPOINT_X86_LOOPS
template <class Body>
[[gnu::target("sse4.2"), gnu::flatten]] void loop_sse4(int count, const Body& body) {
  loop(count, Body(body));
}
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void loop_avx2(int count, const Body& body) {
  loop(count, Body(body));
}
template <class Body>
[[gnu::target("avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] void loop_avx512(int count, const Body& body) {
  loop(count, Body(body));
}
#endif

}  // namespace detail

/// Calls `body(i)` for each i below `count`, many at a time. No call may read what another call writes. Capture numbers
/// by value, because a number that is captured by reference is loaded again after every store.
template <class Body>
void for_lanes([[maybe_unused]] Simd simd, int count, const Body& body) {
  if (count == 1) return body(0);
#ifdef STILLPOINT_X86_LOOPS
  if (simd == Simd::avx512) return detail::loop_avx512(count, body);
  if (simd == Simd::avx2) return detail::loop_avx2(count, body);
  if (simd == Simd::sse4) return detail::loop_sse4(count, body);
#endif
  detail::loop(count, body);
}

/// The lanes of a block that are in use, and the instruction set that runs the loops over them.
struct ActiveLanes {
  Simd simd = Simd::scalar;
  int count = 0;

  /// Calls `body(i)` for each lane, as vector code. `for_lanes` gives the rules for the body.
  template <class Body>
  void each(const Body& body) const {
    for_lanes(simd, count, body);
  }

  template <class T>
  void fill(Plane<T>& plane, T value) const {
    each([&plane, value](int i) { plane[i] = value; });
  }
};

// Unlike `std::min` and `std::max`, these work on values instead of references, so they become single instructions.
template <class T>
STILLPOINT_INLINE T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
STILLPOINT_INLINE T greater(T a, T b) {
  return a > b ? a : b;
}
template <class T>
STILLPOINT_INLINE T saturate(T x) {
  return lesser(greater(x, T(0)), T(1));
}
/// Rises from 0 to 1 as `x` goes from 0 to 1, and is level at both ends. Its slope is at most 1.5.
template <class T>
STILLPOINT_INLINE T smooth_step(T x) {
  const T t = saturate(x);
  return t * t * (T(3) - T(2) * t);
}
/// Returns the nearest whole number, for |x| below 2^22.
template <class T>
STILLPOINT_INLINE T nearest_whole(T x) {
  constexpr T shifter = sizeof(T) == 4 ? T(0x1.8p23) : T(0x1.8p52);
  return (x + shifter) - shifter;
}

}  // namespace stillpoint::engine::noise
