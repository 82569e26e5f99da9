#include "net/cluster/messenger.h"

namespace stillpoint::engine::cluster {

void Messenger::start() {
  for (std::size_t k = 0; k < inboxes_.size(); ++k)
    threads_.at(k) = std::jthread([this, k](const std::stop_token& stop) { read(inboxes_.at(k), stop); });
}

void Messenger::read(Bus::Subscription& inbox, const std::stop_token& stop) {
  // For each sender, the fragments that have come of its present message, and their number.
  std::map<std::string, std::pair<std::string, std::uint32_t>> partial;
  while (!stop.stop_requested()) {
    const std::optional<Message> message = inbox.take(std::chrono::milliseconds(100));
    wire::Envelope envelope;
    if (!message || !envelope.ParseFromString(message->bytes)) continue;
    if (!envelope.has_fragment()) {
      deliver(std::move(envelope));
      continue;
    }
    const wire::Fragment& fragment = envelope.fragment();
    if (fragment.index() == 0) partial.erase(envelope.sender());
    auto& [bytes, count] = partial[envelope.sender()];
    if (fragment.index() != count) continue;
    ++count;
    bytes += fragment.bytes();
    if (count < fragment.count()) continue;
    if (wire::Envelope whole; whole.ParseFromString(partial.extract(envelope.sender()).mapped().first))
      deliver(std::move(whole));
  }
}

void Messenger::send(const std::string& node, wire::Envelope envelope) {
  envelope.set_sender(node_);
  if (node == node_) return deliver(std::move(envelope));
  const std::string bytes = envelope.SerializeAsString();
  const std::size_t most = bus_.max_bytes();
  if (bytes.size() <= most) return bus_.publish(subject_of(node), bytes);
  // The fragment's own fields fit in the room that is kept for headers.
  wire::Fragment& fragment = *envelope.mutable_fragment();
  fragment.set_count(static_cast<std::uint32_t>((bytes.size() + most - 1) / most));
  for (std::uint32_t index = 0; index < fragment.count(); ++index) {
    fragment.set_index(index);
    fragment.set_bytes(bytes.substr(index * most, most));
    bus_.publish(subject_of(node), envelope.SerializeAsString());
  }
}

void Messenger::deliver(wire::Envelope envelope) {
  loop_.post([this, own = std::make_shared<wire::Envelope>(std::move(envelope))] { receive_(*own); });
}

}  // namespace stillpoint::engine::cluster
