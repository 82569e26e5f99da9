import { call, instantiate } from "./module.js";

/**
 * Returns a worker's handler of messages. The first message says what ground to open, and each later one is a job.
 * @param {(message: unknown, transfer: ArrayBuffer[]) => void} reply
 * @returns {(message: any) => void}
 */
export function jobServer(reply) {
  /** @type {Promise<unknown> | undefined} */
  let opening;
  return (message) => {
    if (!opening) {
      opening = instantiate(message.module).then(() => call("open", message.text, message.name, message.body, false));
      // Each job reports a failure to open, so it need not be reported before there is one.
      opening.catch(() => {});
      return;
    }
    opening
      .then((terrain) => call("serveRequest", terrain, message.bytes))
      .then(
        (bytes) => reply({ id: message.id, bytes }, [bytes.buffer]),
        (error) => reply({ id: message.id, failure: String(error) }, []),
      );
  };
}
