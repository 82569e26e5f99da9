#include "ground/noise/gradient.h"

#include <memory>

#include "base/random.h"
#include "ground/noise/fine.h"
#include "ground/noise/stripes.h"
#include "support/errors.h"

namespace stillpoint::engine::test {
namespace {

using namespace noise;

Planes3<double> random_sites(Random& random, double reach) {
  Planes3<double> sites{};
  for (auto& axis : sites) {
    for (double& value : axis) value = random.between(-reach, reach);
  }
  return sites;
}

template <class T>
Cells<T> cells_at(Simd simd, const Lattice& lattice, int octave, const Planes3<double>& sites) {
  Points points{};
  Cells<T> cells{};
  lattice.place(simd, block_size, sites, points);
  find_cells(simd, block_size, points, lattice.octave(octave), cells);
  return cells;
}

template <class T>
Noise<T> noise_at(Simd simd, const Lattice& lattice, int octave, const Planes3<double>& sites, bool with_slope = true) {
  Noise<T> result{};
  gradient_kernels(simd)(block_size, cells_at<T>(simd, lattice, octave, sites), with_slope, result);
  return result;
}

template <class T>
void expect_twins() {
  Random random(1);
  const Lattice lattice(7, 2000);
  for (int round = 0; round < 3 * 19; ++round) {
    // The points are scattered, then close enough to share the cells of long octaves, and then close but for one in the
    // middle.
    const int octave = round / 3;
    Planes3<double> sites = random_sites(random, round % 3 == 0 ? 1e8 : 1.0);
    if (round % 3 == 2) sites[octave % 3][100] = 1e5;
    const Noise<T> plain = noise_at<T>(Simd::scalar, lattice, octave, sites);
    for (const Simd simd : available_simd()) {
      ASSERT_EQ(noise_at<T>(simd, lattice, octave, sites).slope, plain.slope) << name_of(simd);
      ASSERT_EQ(noise_at<T>(simd, lattice, octave, sites).value, plain.value) << name_of(simd);
      ASSERT_EQ(noise_at<T>(simd, lattice, octave, sites, false).value, plain.value) << name_of(simd);
    }
  }
}

TEST(GradientNoise, EveryInstructionSetGivesTheBitsOfThePlainKernels) {
  ASSERT_GT(available_simd().size(), 1) << "no vector kernel runs here";
  expect_twins<float>();
  expect_twins<double>();
}

TEST(GradientNoise, FloatsAndDoublesGiveTheSameNoise) {
  Random random(2);
  const Lattice lattice(8, 1500);
  for (int octave = 0; octave < 19; ++octave) {
    const Planes3<double> sites = random_sites(random, 1e8);
    const auto floats = noise_at<float>(Simd::scalar, lattice, octave, sites);
    const auto doubles = noise_at<double>(Simd::scalar, lattice, octave, sites);
    for (int i = 0; i < block_size; ++i) ASSERT_NEAR(floats.value[i], doubles.value[i], 5e-6);
  }
}

TEST(GradientNoise, SlopeIsTheDerivative) {
  Random random(3);
  constexpr double wavelength = 1e5;
  const Lattice lattice(9, wavelength);
  Planes3<double> sites = random_sites(random, 6e6);
  const auto here = noise_at<double>(Simd::scalar, lattice, 0, sites);
  for (double& y : sites[1]) y += 1.0;
  const auto there = noise_at<double>(Simd::scalar, lattice, 0, sites);
  for (int i = 0; i < block_size; ++i) {
    const glm::dvec3 slope(here.slope[0][i], here.slope[1][i], here.slope[2][i]);
    ASSERT_NEAR((there.value[i] - here.value[i]) * wavelength, glm::dot(slope, lattice.lattice_from_body()[1]), 2e-4);
  }
}

TEST(GradientNoise, HasItsStatedSpreadAndOctavesAreUnrelated) {
  Random random(4);
  const Lattice lattice(10, 1000);
  constexpr int blocks = 500;
  glm::dvec3 sums(0.0);
  for (int block = 0; block < blocks; ++block) {
    const Planes3<double> sites = random_sites(random, 1e6);
    const auto first = noise_at<float>(available_simd().back(), lattice, 0, sites);
    const auto second = noise_at<float>(available_simd().back(), lattice, 1, sites);
    for (int i = 0; i < block_size; ++i)
      sums += glm::dvec3(1, first.value[i], second.value[i]) * double{first.value[i]};
  }
  sums /= blocks * block_size;
  EXPECT_NEAR(sums.x, 0.0, 0.004);
  EXPECT_NEAR(std::sqrt(sums.y), 0.28, 0.015);
  EXPECT_NEAR(sums.z, 0.0, 0.002);
}

Plane<float> fine_at(Simd simd, const FineCells& cells) {
  Plane<float> values{};
  gradient_kernels(simd).fine(block_size, cells, values);
  return values;
}

FineCells random_fine_cells(Random& random) {
  FineCells cells{};
  for (auto& axis : cells) {
    for (std::uint32_t& place : axis) place = static_cast<std::uint32_t>(random.bits());
  }
  return cells;
}

double exact_fine(const FineCells& cells, int i) {
  double sum = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    std::uint32_t key = 0;
    for (int axis = 0; axis < 3; ++axis)
      key ^= ((cells[axis][i] >> 16) + ((corner >> axis) & 1)) * fine::key_step[axis];
    double weight = 1.0;
    double value = 0.0;
    for (int axis = 0; axis < 3; ++axis) {
      const double offset = (cells[axis][i] & 0xffff) / 65536.0 - ((corner >> axis) & 1);
      weight *= 1.0 - fade(std::abs(offset));
      value += offset * static_cast<std::int16_t>(key * fine::multiplier[axis]) / 32768.0;
    }
    sum += weight * value;
  }
  return sum * gradient_scale;
}

TEST(FineNoise, IsWithinItsRoundingAndTheSameOnEveryInstructionSet) {
  Random random(5);
  for (std::uint32_t round = 0; round < 1000; ++round) {
    FineCells cells = random_fine_cells(random);
    // Every fraction comes up on every axis.
    for (int i = 0; i < block_size; ++i) cells[round % 3][i] = (cells[round % 3][i] << 16) + round / 3 * block_size + i;
    const Plane<float> plain = fine_at(Simd::scalar, cells);
    for (const Simd simd : available_simd()) ASSERT_EQ(fine_at(simd, cells), plain) << name_of(simd);
    for (int i = 0; i < block_size; ++i) ASSERT_NEAR(plain[i], exact_fine(cells, i), fine::rounding);
  }
}

TEST(FineNoise, HasTheSpreadOfGradientNoiseAndNoCorrelationBetweenCells) {
  Random random(6);
  const auto product = [&](const glm::ivec3& cells_apart) {
    constexpr int blocks = 100;
    double sum = 0.0;
    for (int block = 0; block < blocks; ++block) {
      FineCells cells = random_fine_cells(random);
      const Plane<float> here = fine_at(available_simd().back(), cells);
      for (int axis = 0; axis < 3; ++axis) {
        for (std::uint32_t& place : cells[axis]) place += static_cast<std::uint32_t>(cells_apart[axis]) << 16;
      }
      const Plane<float> there = fine_at(available_simd().back(), cells);
      for (int i = 0; i < block_size; ++i) sum += here[i] * there[i];
    }
    return sum / (blocks * block_size);
  };
  const double variance = product({0, 0, 0});
  EXPECT_NEAR(std::sqrt(variance), 0.28, 0.015);
  for (int k = 0; k < 9 * 9 * 9; ++k) {
    const glm::ivec3 apart = glm::ivec3(k % 9, k / 9 % 9, k / 81) - 4;
    // The opposite direction gives the same pairs.
    if (k < 9 * 9 * 9 / 2 && glm::length(glm::vec3(apart)) > 1.9F) {
      EXPECT_LT(std::abs(product(apart)), 0.05 * variance) << apart.x << " " << apart.y << " " << apart.z;
    }
  }
}

TEST(StripeNoise, ChangesAcrossItsDirectionAndHardlyAlongIt) {
  const Lattice lattice(11, 100);
  const auto change_along = [&](int axis) {
    Planes3<double> sites{};
    Stripes<float> stripes{};
    for (int i = 0; i < block_size; ++i) {
      sites[axis][i] = 5.0 * i;
      for (int k = 0; k < 3; ++k) stripes.across[k][i] = static_cast<float>(3 * lattice.lattice_from_body()[0][k]);
    }
    stripe_noise(Simd::scalar, block_size, cells_at<float>(Simd::scalar, lattice, 0, sites), stripes);
    double change = 0.0;
    for (int i = 1; i < block_size; ++i) change += std::abs(stripes.cos[i] - stripes.cos[i - 1]);
    return change;
  };
  EXPECT_GT(change_along(0), 5 * change_along(1));
}

TEST(Simd, ANameThatCannotRunListsTheChoices) {
  EXPECT_EQ(simd_named("scalar"), Simd::scalar);
  EXPECT_EQ(simd_named("auto"), available_simd().back());
  EXPECT_THAT(error_of([] { simd_named("mmx"); }), HasSubstr("auto, scalar"));
}

}  // namespace
}  // namespace stillpoint::engine::test
