// Makes half of libFuzzer's mutations those of `set_extreme_number`.

#include "extreme_numbers.h"
#include "target.h"

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  using namespace stillpoint::engine;
  Random random(seed);
  if (random.bits() % 2 == 0) return LLVMFuzzerMutate(data, size, capacity);
  std::string input = fuzz::text_in(data, size);
  fuzz::set_extreme_number(input, random);
  return input.copy(reinterpret_cast<char*>(data), capacity);
}
// NOLINTEND(readability-identifier-naming)
