#include "noise/gradient.h"

#include <memory>

#include "noise/random.h"
#include "noise/stripes.h"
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
    // Scattered; near enough to share the cells of long octaves; and the same but for one in the middle.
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

TEST(GradientNoise, EveryInstructionSetGivesThePlainTwinsBits) {
  ASSERT_GT(available_simd().size(), 1) << "no vector kernel runs here";
  expect_twins<float>();
  expect_twins<double>();
}

TEST(GradientNoise, FloatsAndDoublesAreOneNoise) {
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
