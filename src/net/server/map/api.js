// The map's requests to the server.

/** @typedef {[number, number]} At A latitude and a longitude, or the meters east and north on a plane. */
/** @typedef {{name: string, flat: boolean, radius: number, finest_level: number}} Body */
/** @typedef {{name: string, body: number, at: At}} Place */
/** @typedef {Place & {id: string}} Player */
/** @typedef {{name: string, bodies: Body[], viewpoints: Place[]}} World */
/** @typedef {{body: number, at: At, radius: number}} Circle */
/** @typedef {{world: string, ground: string, players: Player[], changed?: Circle[] | null, trouble?: string}} News */
/** @typedef {{id: string, name?: string, owner?: string, body?: string, at?: At}} Thing */
/** @typedef {{id: string, owner?: string, body: string, at?: At, path?: At[], radius?: number, width?: number}} Pad */

/** A server that takes longer than this counts as out of reach. */
const TIMEOUT_MILLISECONDS = 4000;
const MOST_PAGES = 20;

export class Unauthorized extends Error {}

/** Gives a route's JSON. The message of any error that it throws is fit to be shown. @param {string} path @param {RequestInit} [options] */
export async function ask(path, options) {
  let response, text;
  try {
    response = await fetch(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS) });
    text = await response.text();
  } catch {
    throw new Error("The server is out of reach.");
  }
  if (response.status === 401) throw new Unauthorized("That token is unknown, or was revoked.");
  if (response.status === 204) return undefined;
  // A proxy answers with a page of its own while the server is down.
  if (!response.headers.get("Content-Type")?.startsWith("application/json"))
    throw new Error(`The server is out of reach (${response.status}).`);
  const json = JSON.parse(text);
  if (!response.ok) throw new Error(`The server says: ${json.error}.`);
  return json;
}

/**
 * Gives the first entries of a list, and whether it has more.
 * @param {"objects" | "edits"} list @param {Record<string, string>} query @param {number} most
 */
export async function askForList(list, query, most) {
  const entries = [];
  let next = "";
  for (let page = 0; page < MOST_PAGES && next !== null && entries.length < most; page++) {
    const words = new URLSearchParams({ ...query, limit: String(most - entries.length), ...(next && { after: next }) });
    const answer = await ask(`api/v1/${list}?${words}`);
    entries.push(...answer[list]);
    next = answer.next;
  }
  return { entries, hasMore: next !== null };
}
