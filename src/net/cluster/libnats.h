#pragma once

#include <memory>
#include <string>

#include <nats/nats.h>

// Helpers for bus.cpp and streams.cpp, which are the only files that call libnats.
namespace stillpoint::engine::cluster {

template <class Type, void (*Destroy)(Type*)>
struct Destroyer {
  void operator()(Type* own) const { Destroy(own); }
};
template <class Type, void (*Destroy)(Type*)>
using Owned = std::unique_ptr<Type, Destroyer<Type, Destroy>>;
using OwnedMessage = Owned<natsMsg, natsMsg_Destroy>;

inline std::string bytes_of(const natsMsg* message) {
  const int size = natsMsg_GetDataLength(message);
  return size > 0 ? std::string(natsMsg_GetData(message), size) : std::string();
}

/// Returns the error text of this thread's last call, without the location in the library's source.
inline std::string reason_for(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* const text = nats_GetLastError(&last);
  std::string reason = text != nullptr && last == status ? text : natsStatus_GetText(status);
  if (const std::size_t end = reason.find("): "); reason.starts_with('(') && end != std::string::npos)
    reason.erase(0, end + 3);
  return reason;
}

}  // namespace stillpoint::engine::cluster
