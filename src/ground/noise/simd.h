#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stillpoint::engine {

/// An instruction set. The choice changes speed alone, never a bit of the ground.
enum class Simd : std::uint8_t { scalar, sse4, avx2, avx512, neon };

/// Those that this build and this processor can run, slowest first.
std::vector<Simd> available_simd();

std::string_view name_of(Simd simd);

/// "auto" is the fastest. Throws for a name that is unknown or cannot run here.
Simd simd_named(std::string_view name);

}  // namespace stillpoint::engine
