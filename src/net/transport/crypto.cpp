#include "net/transport/crypto.h"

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

std::string random_hex(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1)
    throw std::runtime_error("OpenSSL has no random numbers");
  return fmt::format("{:02x}", fmt::join(random, ""));
}

}  // namespace stillpoint::engine::net
