#pragma once

#include <gtest/gtest.h>

#include "formats/gltf/gltf.h"
#include "support/errors.h"
#include "support/models.h"

namespace stillpoint::engine::test {

/// A fixture for tests that modify the sign model and then read it.
struct SignTest : testing::Test {
  [[nodiscard]] Model load() const {
    sign.save(folder);
    return read_gltf(folder / "sign.gltf");
  }
  [[nodiscard]] std::string load_error() const {
    return error_of([&] { return load(); });
  }

  static void expect_bounds(const Model& model, const glm::vec3& low, const glm::vec3& high, float within = 1e-5F) {
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(model.low[axis], low[axis], within) << axis;
      EXPECT_NEAR(model.high[axis], high[axis], within) << axis;
    }
  }

  Folder folder;
  Sign sign;
};

}  // namespace stillpoint::engine::test
