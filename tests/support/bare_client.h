#pragma once

#include <set>

#include <gtest/gtest.h>

#include "net/client/replica.h"
#include "support/served.h"

namespace stillpoint::engine::test {

inline std::string hello(const std::string& name, std::uint32_t version = protocol::version,
                         const std::string& token = "") {
  wire::ClientMessage message;
  message.mutable_hello()->set_version(version);
  message.mutable_hello()->set_name(name);
  message.mutable_hello()->set_token(token);
  return message.SerializeAsString();
}

inline std::string move(std::uint32_t sequence, const protocol::Pose& pose, std::uint32_t epoch = 1) {
  wire::ClientMessage message;
  message.mutable_move()->set_sequence(sequence);
  message.mutable_move()->set_epoch(epoch);
  protocol::encode(pose, *message.mutable_move()->mutable_pose());
  return message.SerializeAsString();
}

/// A minimal client that sends whatever it is given, and records what it receives.
struct Bare : net::Peer::Observer {
  explicit Bare(const std::string& url) : peer(net::connect_websocket(loop, net::Address::parse("", url), "")) {
    peer->observer = this;
  }
  Bare(const std::string& url, const std::string& name, const std::string& token = "") : Bare(url) {
    peer->send(hello(name, protocol::version, token));
    EXPECT_TRUE(until([&] { return !updates.empty(); }));
  }

  void on_message(std::string_view bytes) override {
    wire::ServerMessage message;
    protocol::parse(bytes, message);
    if (message.has_closing()) reason = message.closing().reason();
    if (message.has_welcome()) welcome = message.welcome();
    if (message.has_answer() || message.has_part()) response = message;
    if (!message.has_update()) return;
    updates.push_back(message.update());
    replica.apply(message.update(), net::Clock::now());
    if (message.update().has_centered()) centered = message.update().centered();
  }
  void on_close(const std::string& /*cause*/, bool /*permanent*/) override { ended = true; }
  bool until(const std::function<bool()>& holds) {
    return eventually([&] { return loop.poll(), holds(); });
  }
  bool ticks(std::size_t count) {
    return until([&, enough = updates.size() + count] { return updates.size() >= enough; });
  }
  /// Sends a request or a fetch, and waits for what answers it.
  wire::ServerMessage exchange(const wire::ClientMessage& message) {
    response.Clear();
    peer->send(message.SerializeAsString());
    EXPECT_TRUE(until([&] { return ended || response.has_answer() || response.has_part(); }));
    return response;
  }
  wire::Part first_part(const std::string& hash) {
    wire::ClientMessage message;
    message.mutable_fetch()->set_hash(hash);
    return exchange(message).part();
  }
  [[nodiscard]] std::set<std::string> names() const {
    std::set<std::string> all;
    for (const auto& [handle, remote] : replica.objects()) all.insert(remote.object.name);
    return all;
  }

  net::Loop loop;
  std::shared_ptr<net::Peer> peer;
  std::vector<wire::Update> updates;
  client::Replica replica;
  wire::Welcome welcome;
  wire::ServerMessage response;
  wire::Centered centered;
  std::string reason;
  bool ended = false;
};

}  // namespace stillpoint::engine::test
