#pragma once

#include <list>

#include <fmt/format.h>

#include "support/served.h"

namespace stillpoint::engine::test {

/// Real NATS servers on loopback, and the real program's nodes on them.
struct Clustered {
  /// `config` is the configuration file of every NATS server.
  explicit Clustered(int count, const std::string& config = "") : one_replica(count == 1), servers(count) {
    folder.write("nats.conf", config);
    // All the ports are held at once, so that they differ.
    const std::list<Wire> wires(std::size_t{2} * count);
    for (const Wire& wire : wires) ports.push_back(wire.open());
    for (int k = 0; k < count; ++k) nats += fmt::format("{}nats://127.0.0.1:{}", k == 0 ? "" : ",", ports[k]);
  }

  void start_server(int k) {
    const int count = static_cast<int>(servers.size());
    std::string command = fmt::format(
        "env PATH=\"$PATH:/usr/sbin\" nats-server -c nats.conf -js -sd nats{0} -n nats{0} -a 127.0.0.1 -p {1}", k,
        ports[k]);
    if (count > 1)
      command += fmt::format(" --cluster_name test --cluster nats://127.0.0.1:{} --routes ", ports[count + k]);
    for (int other = 0; count > 1 && other < count; ++other)
      command += fmt::format("{}nats://127.0.0.1:{}", other == 0 ? "" : ",", ports[count + other]);
    servers[k] = std::make_unique<Process>(folder, command);
    eventually(
        [&] { return servers[k]->has_ended() || servers[k]->err().find("Server is ready") != std::string::npos; });
    if (servers[k]->has_ended()) throw std::runtime_error("NATS did not start: " + servers[k]->err());
  }
  void start_servers() {
    for (int k = 0; k < std::ssize(servers); ++k) start_server(k);
  }

  [[nodiscard]] std::string nats_flags() const { return "--nats " + nats + (one_replica ? " --replicas 1" : ""); }

  /// Starts a node, and returns its URL.
  std::string add_node(const std::string& flags = "", const std::string& world = "w.toml") {
    nodes.push_back(std::make_unique<Process>(folder, fmt::format("'{}' serve {} --listen 127.0.0.1:0 {} {}",
                                                                  STILLPOINT_PROGRAM, world, nats_flags(), flags)));
    return urls.emplace_back(nodes.back()->url());
  }
  /// Runs another command of the program, and returns its exit status and its output.
  [[nodiscard]] std::pair<int, std::string> run(const std::string& arguments) const {
    Process other(folder, fmt::format("'{}' {} {}", STILLPOINT_PROGRAM, arguments, nats_flags()));
    const int status = other.end(0);
    return {status, other.out() + other.err()};
  }

  /// Returns the sum of a metric over the nodes that are running.
  double sum(const std::string& metric) {
    double total = 0.0;
    for (std::size_t k = 0; k < nodes.size(); ++k) total += nodes[k]->has_ended() ? 0.0 : metric_of(urls[k], metric);
    return total;
  }
  /// Waits until each node holds some regions, and each region has exactly one holder.
  bool settle() {
    return eventually(
        [&] {
          double regions = 0.0;
          for (std::size_t k = 0; k < nodes.size(); ++k) {
            if (nodes[k]->has_ended()) continue;
            if (metric_of(urls[k], "regions") < 2 || metric_of(urls[k], "orphan_regions") > 0) return false;
            regions = metric_of(urls[k], "world_regions");
          }
          return sum("regions") == regions;
        },
        std::chrono::milliseconds(100));
  }

  Folder folder;
  std::vector<int> ports;  ///< The servers' client ports, followed by their route ports.
  std::string nats;
  bool one_replica;
  std::vector<std::unique_ptr<Process>> servers;
  std::vector<std::unique_ptr<Process>> nodes;
  std::vector<std::string> urls;
};

}  // namespace stillpoint::engine::test
