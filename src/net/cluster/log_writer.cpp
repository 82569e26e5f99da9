#include "net/cluster/log_writer.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace stillpoint::engine::cluster {

LogWriter::LogWriter(const Streams& streams, net::Loop& loop, const std::string& node,
                     std::function<std::uint64_t()> applied)
    : streams_(streams),
      applied_(std::move(applied)),
      ack_prefix_(streams.bus().subject("acks." + node + ".")),
      acks_(streams.bus(), ack_prefix_ + ">"),
      ack_reader_([this, &loop](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          if (std::optional<Message> message = acks_.take(std::chrono::milliseconds(100)))
            loop.post([this, ack = std::move(*message)] { acknowledge(ack); });
        }
      }) {}

bool LogWriter::is_open(const Area& region) const {
  const auto found = terms_.find(region);
  return found != terms_.end() && found->second.open && found->second.loaded;
}

bool LogWriter::is_idle() const {
  return std::ranges::all_of(terms_, [](const auto& own) { return own.second.entries.empty(); });
}

void LogWriter::begin(const Area& region, const std::string& name, std::uint64_t sequence, std::uint64_t fence) {
  terms_[region] = {name, sequence, fence};
}

void LogWriter::close(const Area& region, std::optional<std::string> successor) {
  Term& term = terms_.at(region);
  term.open = false;
  term.successor = std::move(successor);
}

std::vector<ObjectId> LogWriter::end(const Area& region) {
  waiting_.erase(region);
  std::vector<ObjectId> objects;
  for (auto entries = std::move(terms_.extract(region).mapped().entries); !entries.empty(); entries.pop_back()) {
    const Entry& entry = entries.back();
    for (const auto& roll_back : entry.rollbacks) roll_back();
    objects.insert(objects.end(), entry.objects.begin(), entry.objects.end());
  }
  return objects;
}

void LogWriter::write(const Area& region, Entry entry) {
  entry.is_public |= std::ranges::any_of(entry.record.rows(),
                                         [](const wire::Row& row) { return table_of(row) != store::Table::objects; });
  terms_.at(region).entries.push_back(std::move(entry));
  waiting_.insert(region);
}

void LogWriter::send() {
  for (const Area& region : std::exchange(waiting_, {})) {
    Term& term = terms_.at(region);
    if (term.in_flight > 0 || term.entries.empty()) continue;
    wire::Record head;
    head.set_region(region.name());
    head.set_term(term.name);
    const bool is_public = term.entries.front().is_public;
    if (!is_public) {
      head.set_after(applied_());
      head.set_previous(term.last_change);
    }
    // Concatenated protobuf messages parse as one merged message.
    std::string bytes = head.SerializeAsString();
    const std::size_t most = streams_.bus().max_bytes();
    for (const Entry& entry : term.entries) {
      if (term.in_flight > 0 && (entry.is_public != is_public || bytes.size() + entry.record.ByteSizeLong() > most))
        break;
      entry.record.AppendToString(&bytes);
      ++term.in_flight;
    }
    term.sent = net::Clock::now();
    const std::string topic = "region." + head.region();
    is_public ? streams_.bus().publish_after(streams_.log_subject(topic), bytes, term.last)
              : streams_.bus().publish_after(streams_.log_subject(topic, Streams::Stream::changes), bytes,
                                             term.last_change, ack_prefix_ + head.region() + "." + term.name);
  }
}

void LogWriter::finish_flight(const Area& region, Term& term) {
  for (; term.in_flight > 0; --term.in_flight, ++term.written, term.entries.pop_front()) {
    if (term.entries.front().on_written) term.entries.front().on_written();
  }
  waiting_.insert(region);
}

bool LogWriter::confirm(const wire::Record& record, std::uint64_t sequence) {
  if (record.region().empty()) return false;
  const auto found = terms_.find(Area::named(record.region()).value_or(Area()));
  if (found == terms_.end() || found->second.name != record.term()) return false;
  found->second.last = sequence;
  finish_flight(found->first, found->second);
  return true;
}

void LogWriter::acknowledge(const Message& message) {
  const std::size_t dot = message.subject.rfind('.');
  if (!message.subject.starts_with(ack_prefix_) || dot < ack_prefix_.size()) return;
  const auto found =
      terms_.find(Area::named(message.subject.substr(ack_prefix_.size(), dot - ack_prefix_.size())).value_or(Area()));
  if (found == terms_.end() || found->second.name != message.subject.substr(dot + 1)) return;
  // A refusal is left to the timeout, which ends the term.
  const auto answer = nlohmann::json::parse(message.bytes, nullptr, false);
  if (!answer.is_object() || answer.contains("error") || !answer.contains("seq") || !answer["seq"].is_number_unsigned())
    return;
  found->second.last_change = answer["seq"].get<std::uint64_t>();
  finish_flight(found->first, found->second);
  send();
}

}  // namespace stillpoint::engine::cluster
