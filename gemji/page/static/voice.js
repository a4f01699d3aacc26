// The phone as the speaker. Newer words replace stale ones, but never vital ones.
// Patient words replace nothing.

import { html, Icon, useLayoutEffect, useState } from "./elements.js";
import { toast } from "./toast.js";

let audio;
let playing;
let waiting = [];
let heard = {};

function stop() {
  if (playing) playing.stale = true;
  playing?.source?.stop();
}

async function playNext() {
  if (playing || !waiting.length) return;
  const speech = waiting.shift();
  playing = speech;
  try {
    const response = await fetch(`/voice/${speech.serial}`);
    const buffer = await audio.decodeAudioData(await response.arrayBuffer());
    if (!speech.stale) {
      speech.source = new AudioBufferSourceNode(audio, { buffer });
      speech.source.connect(audio.destination);
      speech.source.start();
      await new Promise((ended) => speech.source.addEventListener("ended", ended));
    }
  } catch {
    // It was silent, or is gone: the words are on the page.
  }
  playing = null;
  playNext();
}

function speak(speeches) {
  for (const speech of speeches) {
    waiting = [...waiting.filter((each) => each.vital || speech.patient), speech];
    if (!speech.patient && !playing?.vital) stop();
  }
  audio.resume();
  playNext();
}

export function SpeakHere({ state }) {
  const [isOn, setOn] = useState(false);
  useLayoutEffect(() => {
    if (isOn && state?.run === heard.run) {
      speak(state.speeches.filter(({ serial }) => serial > heard.serial));
    }
    heard = state ?? {};
  }, [state]);

  // A browser makes sound only after a tap.
  function toggle() {
    setOn(!isOn);
    if (!isOn) toast("This phone speaks for as long as its screen stays on.");
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    audio ??= new AudioContext();
    audio.resume();
    waiting = [];
    stop();
  }
  return html`
    <button class="pill" aria-label="Speak here" aria-pressed=${`${isOn}`} onClick=${toggle}>
      <${Icon} name=${isOn ? "sound" : "mute"} /><span class="roomy">Speak here</span>
    </button>`;
}
