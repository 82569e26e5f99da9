#include "ground/noise/simd.h"

#include <array>
#include <string>

#include <fmt/format.h>

#include "base/errors.h"
#include "ground/noise/gradient.h"

namespace stillpoint::engine {

std::vector<Simd> available_simd() {
  std::vector<Simd> available{Simd::scalar};
  for (const Simd simd : {Simd::sse4, Simd::avx2, Simd::avx512, Simd::neon, Simd::wasm}) {
    if (noise::vector_kernels(simd) != nullptr) available.push_back(simd);
  }
  return available;
}

std::string_view name_of(Simd simd) {
  constexpr std::array<std::string_view, 6> names{"scalar", "sse4", "avx2", "avx512", "neon", "wasm"};
  return names.at(static_cast<std::size_t>(simd));
}

Simd simd_named(std::string_view name) {
  const std::vector<Simd> available = available_simd();
  if (name == "auto") return available.back();
  std::string choices = "auto";
  for (const Simd simd : available) {
    if (name_of(simd) == name) return simd;
    choices += fmt::format(", {}", name_of(simd));
  }
  throw_error("this processor has no instruction set '{}': choose from {}", name, choices);
}

}  // namespace stillpoint::engine
