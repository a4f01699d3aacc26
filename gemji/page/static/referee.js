// Talking to the referee.

import { shared, useEffect, useState } from "./elements.js";
import { clearToast, toast } from "./toast.js";

const RETRY_MS = 1500;
const SILENCE_MS = 25_000; // The referee sends a beat every ten seconds.
const RECEIPT_MS = 5000;
const PATIENCE_MS = 60_000;
const unanswered = new Set();

/** The latest that the referee has sent; null until then. */
export const table = shared(null);
export const isOffline = shared(false);

/** Posts the `body`, if there is one. Throws an error whose message is for the player. */
export async function ask(path, body) {
  const posting = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const signal = AbortSignal.timeout?.(PATIENCE_MS);
  const response = await fetch(path, { signal, ...posting }).catch(() => {
    throw new Error("No answer from the referee.");
  });
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.error ?? "The referee could not do that.");
  return answer;
}

/** Gives nothing if it fails, and tells the player why. What is on its way is not sent again. */
export async function attempt(path, body) {
  const request = JSON.stringify([path, body]);
  if (unanswered.has(request)) return;
  unanswered.add(request);
  if (body) clearToast();
  try {
    return await ask(path, body);
  } catch (error) {
    toast(error.message);
  } finally {
    unanswered.delete(request);
  }
}

/** `{ answer, error, again }`. It asks anew when `path` or `version` changes. */
export function useAnswer(path, version) {
  const [got, setGot] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let isWanted = true;
    const keep = (outcome) => isWanted && setGot({ path, ...outcome });
    ask(path).then(
      (answer) => keep({ answer }),
      (error) => keep({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [path, version, round]);
  return { ...(got.path === path && got), again: () => setRound((count) => count + 1) };
}

/** Asks again and again, but only while the element in `holder` is on the screen. */
export function usePolled(path, pauseMs, holder) {
  const [answer, setAnswer] = useState(null);
  useEffect(() => {
    let timer;
    let isWanted = true;
    async function again() {
      const { top, bottom } = holder.current.getBoundingClientRect();
      if (!document.hidden && bottom > 0 && top < innerHeight) {
        await ask(path).then(setAnswer, () => {});
      }
      if (isWanted) timer = setTimeout(again, pauseMs);
    }
    again();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path]);
  return answer;
}

/** Each update is the whole state, so nothing is lost with a connection. */
export function listen(path = "/events") {
  const viewer = crypto.getRandomValues(new Uint32Array(2)).join("-");
  let source;
  let timer;
  let receiptAt = 0;
  const within = (ms, act) => {
    clearTimeout(timer);
    timer = setTimeout(act, ms);
  };
  function heard() {
    within(SILENCE_MS, lost);
    if (performance.now() - receiptAt < RECEIPT_MS) return;
    receiptAt = performance.now();
    ask(`${path}/receipt`, { viewer }).catch(() => {});
  }
  function lost() {
    source.close();
    isOffline.set(true);
    ask("/rules").catch(() => {}); // Finds out if the code has changed.
    within(RETRY_MS, connect);
  }
  function connect() {
    source?.close();
    source = new EventSource(`${path}?viewer=${viewer}`);
    source.onerror = lost;
    source.addEventListener("beat", heard);
    source.onmessage = (event) => {
      heard();
      isOffline.set(false);
      table.set(JSON.parse(event.data));
    };
    within(SILENCE_MS, lost);
  }
  // A phone that has slept does not know that its connection is dead.
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}
