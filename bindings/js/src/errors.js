/** Reports invalid input. The message gives the cause, says where it is, and says how to fix it. */
export class StillpointError extends Error {
  /** @param {string} message */
  constructor(message) {
    super(message);
    this.name = "StillpointError";
    /**
     * For a mistake in a world file, this is its line, counting from 1.
     * @type {number | undefined}
     */
    this.line = undefined;
  }
}

/** Reports an id or a name that does not exist, or no longer does. */
export class NotFoundError extends StillpointError {
  /** @param {string} message */
  constructor(message) {
    super(message);
    this.name = "NotFoundError";
  }
}
