#include "net/cluster/messenger.h"

namespace stillpoint::engine::cluster {

void Messenger::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (std::optional<Message> message = inbox_.take(std::chrono::milliseconds(100)))
        deliver(std::move(message->bytes));
    }
  });
}

void Messenger::send(const std::string& node, std::string envelope) {
  if (node != node_) return bus_.publish(subject_of(node), envelope);
  deliver(std::move(envelope));
}

void Messenger::deliver(std::string bytes) {
  loop_.post([this, bytes = std::move(bytes)] {
    if (wire::Envelope envelope; envelope.ParseFromString(bytes)) receive_(envelope);
  });
}

}  // namespace stillpoint::engine::cluster
