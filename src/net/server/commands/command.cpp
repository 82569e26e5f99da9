#include "net/server/commands/command.h"

namespace stillpoint::engine::server {
namespace {

void encode_effect(const Effect& effect, wire::Answer& answer) {
  if (effect.object) answer.set_object(text_of(effect.object));
  answer.set_edit(effect.stroke.edit);
  if (!effect.stroke.added.empty()) protocol::encode(effect.stroke, *answer.mutable_volumes());
}

}  // namespace

void encode(const Outcome& outcome, bool is_batch, wire::Answer& answer) {
  answer.set_status(outcome.status);
  answer.set_error(protocol::valid_text(outcome.failure));
  for (const Effect& effect : outcome.effects) encode_effect(effect, is_batch ? *answer.add_changes() : answer);
}

Effect effect_of(const wire::Answer& answer) {
  Effect effect{answer.object().empty() ? ObjectId() : protocol::decode_id(answer.object()),
                protocol::decode(answer.volumes())};
  effect.stroke.edit = answer.edit();
  return effect;
}

}  // namespace stillpoint::engine::server
