#include "ground/elevation/geoid.h"

namespace stillpoint::engine::elevation {

Geoid::Geoid(const std::array<std::vector<double>, 6>& faces) {
  for (int face = 0; face < 6; ++face) {
    for (const double height : faces[face])
      faces_[face].push_back(static_cast<std::int32_t>(std::lround(height / unit)));
  }
  measure();
}

Geoid::Geoid(ByteReader& fields, const Decompress& decompress) {
  constexpr auto limit = static_cast<std::int32_t>(4000.0 / unit);
  for (auto& face : faces_) face = unpack(fields, side, 2, -limit, limit, decompress);
  measure();
}

void Geoid::encode(const Compress& compress, std::string& bytes) const {
  for (const auto& face : faces_) pack(face, side, 2, compress, bytes);
}

void Geoid::measure() {
  std::int32_t farthest = 0;
  std::int32_t rise = 0;
  for (const auto& face : faces_) {
    for (int j = 0; j + 1 < side; ++j) {
      for (int k = j * side; k + 1 < (j + 1) * side; ++k) {
        farthest = std::max(farthest, std::abs(face[k]));
        rise = std::max({rise, std::abs(face[k + 1] - face[k]), std::abs(face[k + side] - face[k])});
      }
    }
  }
  max_undulation_ = unit * (farthest + rise);
  steepest_ = unit * rise * cubic_steepening * face_per_radian * steps / 2;
}

}  // namespace stillpoint::engine::elevation
