// The calls to the gateway. Addresses are relative, so the console also works under a proxy's prefix.

const KEY = "hopscout.key";

export const key = {
  get: () => sessionStorage.getItem(KEY),
  set: (value) => (value ? sessionStorage.setItem(KEY, value) : sessionStorage.removeItem(KEY)),
};

/** `status` is 0 when no reply came. */
class ApiError extends Error {
  constructor(message, status = 0, retryAfterS = null) {
    super(message);
    Object.assign(this, { status, retryAfterS });
  }
}

async function send(path, { headers = {}, credential = key.get(), ...options } = {}) {
  if (credential) headers.Authorization = `Bearer ${credential}`;
  const reply = await fetch(path, { cache: "no-store", headers, ...options }).catch(() => {
    throw new ApiError("The service cannot be reached. Is it still running?");
  });
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => null); // a proxy's refusal is not JSON
  const message = body?.error?.message ?? `The service answered with status ${reply.status}.`;
  throw new ApiError(message, reply.status, Number(reply.headers.get("Retry-After")) || null);
}

const json = async (path, options) => (await send(path, options)).json();
const within = (collection) => `v1/collections/${encodeURIComponent(collection)}`;

export const about = () => json("console/about.json");
export const sample = async () => (await send("console/sample.jsonl")).blob();
export const usage = (credential) => json("v1/usage", { credential });
export const collections = async () => (await json("v1/collections")).collections;
export const read = (collection, id, signal) =>
  json(`${within(collection)}/documents/${encodeURIComponent(id)}`, { signal });
export const documents = (collection, cursor) =>
  json(`${within(collection)}/documents?${new URLSearchParams({ limit: 50, ...(cursor && { cursor }) })}`);

export async function upload(collection, id, file, signal) {
  const body = new FormData();
  body.append("files", file, id);
  return (await json(`${within(collection)}/files`, { method: "POST", body, signal })).files[0];
}

/** Yields a search's events up to its result, and throws if it ends in any other way. */
export async function* search(collection, request, signal) {
  const reply = await send(`${within(collection)}/search`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...request, stream: true, trajectory: true }),
    signal,
  });
  for await (const line of lines(reply.body)) {
    if (!line.startsWith("data:")) continue;
    const event = JSON.parse(line.slice("data:".length));
    if (event.event === "error") throw new ApiError(event.error.message, reply.status);
    yield event;
    if (event.event === "result") return;
  }
  throw new ApiError("The connection closed before the search had a result.");
}

async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (true) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const pieces = (unfinished + value).split("\n");
    unfinished = pieces.pop();
    yield* pieces;
  }
}
