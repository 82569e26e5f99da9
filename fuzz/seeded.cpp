// Stands in for libFuzzer, with any compiler: it runs a target on its seeds, and on seeded changes of them. Given a
// folder, it writes the seeds there instead.

#include <filesystem>
#include <fstream>

#include "extreme_numbers.h"
#include "target.h"

int main(int count, char** words) try {
  const std::vector<std::string> seeds = stillpoint::engine::fuzz::seeds();
  stillpoint::engine::Random random(1);
  for (std::size_t round = 0; round < (count > 1 ? seeds.size() : 1500); ++round) {
    std::string input = seeds[round % seeds.size()];
    const bool changes_numbers = random.bits() % 2 == 0;
    for (std::uint64_t changes = round < seeds.size() ? 0 : 1 + random.bits() % 3; changes > 0; --changes) {
      if (changes_numbers) {
        stillpoint::engine::fuzz::set_extreme_number(input, random);
        continue;
      }
      const char byte = random.bits() % 2 == 0 ? static_cast<char>(random.bits()) : input[random.bits() % input.size()];
      input[random.bits() % input.size()] = byte;
    }
    if (count > 1) {
      std::ofstream(std::filesystem::path(words[1]) / std::to_string(round), std::ios::binary) << input;
    } else {
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    }
    if (round < seeds.size() && !stillpoint::engine::fuzz::refusal.empty())
      throw std::runtime_error("a seed was refused: " + stillpoint::engine::fuzz::refusal);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
