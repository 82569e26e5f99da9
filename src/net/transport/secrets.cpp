#include "net/transport/secrets.h"

#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

namespace stillpoint::engine::net {

std::string sha256(std::string_view bytes) {
  std::vector<unsigned char> digest(32);
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1)
    throw std::runtime_error("OpenSSL has no SHA-256");
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string random_digits(std::size_t bytes) {
  std::vector<unsigned char> drawn(bytes);
  if (RAND_bytes(drawn.data(), static_cast<int>(bytes)) != 1) throw std::runtime_error("OpenSSL has no random numbers");
  return fmt::format("{:02x}", fmt::join(drawn, ""));
}

}  // namespace stillpoint::engine::net
