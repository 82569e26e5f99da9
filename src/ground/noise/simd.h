#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stillpoint::engine {

/// An instruction set. The choice changes only the speed, and never a bit of the ground.
enum class Simd : std::uint8_t { scalar, sse4, avx2, avx512, neon, wasm };

/// Returns the instruction sets that this build and this processor can run, slowest first.
std::vector<Simd> available_simd();

std::string_view name_of(Simd simd);

/// Returns the instruction set with this name, or the fastest for "auto". Throws an `Error` if the name is unknown or
/// the set cannot run here.
Simd simd_named(std::string_view name);

}  // namespace stillpoint::engine
