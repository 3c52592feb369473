// Every sound is made here from oscillators and filtered noise.

import { browserStorage } from "./storage.js";

const quietUntil = new Map();
/** @type {AudioContext} Made by the first touch. */
let audio;

/**
 * Frequencies are in hertz, and times in seconds.
 * @typedef {{from: number, to?: number, at?: number, lasts: number, level: number,
 *   attack?: number}} Shape
 */

export const isMuted = () => browserStorage.get("muted") === true;

export function toggleMute() {
  browserStorage.set("muted", !isMuted());
  startAudio();
  playSound("turn");
}

// Browsers let a page make sound only after somebody has touched it.
function startAudio() {
  if (isMuted() || !globalThis.AudioContext) return;
  audio ??= new AudioContext();
  wakeAudio();
}

// After a call, a locked screen or another app's sound, iOS leaves it "interrupted".
function wakeAudio() {
  if (audio && audio.state !== "running" && !document.hidden) audio.resume().catch(() => {});
}
document.addEventListener("visibilitychange", wakeAudio);
addEventListener("click", startAudio, true);
addEventListener("keydown", ({ key }) => (key === "Enter" || key === " ") && startAudio(), true);

/**
 * Fade `output` in and out while `pitch` glides between two frequencies.
 * @param {AudioScheduledSourceNode} source
 * @param {AudioNode} output
 * @param {AudioParam} pitch
 * @param {Shape} shape
 */
function fade(source, output, pitch, { from, to = from, at = 0, lasts, level, attack = 0.008 }) {
  const start = audio.currentTime + at;
  const volume = new GainNode(audio, { gain: 0 });
  pitch.setValueAtTime(from, start);
  pitch.exponentialRampToValueAtTime(to, start + lasts);
  volume.gain.setValueAtTime(0, start);
  volume.gain.linearRampToValueAtTime(level, start + attack);
  volume.gain.exponentialRampToValueAtTime(0.0001, start + lasts);
  output.connect(volume).connect(audio.destination);
  source.start(start);
  source.stop(start + lasts);
}

/** @type {(type: OscillatorType, shape: Shape) => void} */
function tone(type, shape) {
  const source = new OscillatorNode(audio, { type });
  fade(source, source, source.frequency, shape);
}

/** @type {(type: BiquadFilterType, shape: Shape) => void} */
function noise(type, shape) {
  const buffer = audio.createBuffer(1, audio.sampleRate * shape.lasts, audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let at = 0; at < samples.length; at++) samples[at] = Math.random() * 2 - 1;
  const source = new AudioBufferSourceNode(audio, { buffer });
  const filter = new BiquadFilterNode(audio, { type });
  fade(source, source.connect(filter), filter.frequency, shape);
}

/** @type {(notes: number[], step: number) => void} */
function tune(notes, step) {
  for (const [index, from] of notes.entries()) {
    const lasts = index === notes.length - 1 ? 1.2 : 0.45;
    tone("triangle", { from, at: index * step, lasts, level: 0.16 });
  }
}

/** @type {Record<string, () => void>} */
const SOUNDS = {
  miss() {
    tone("sine", { from: 420, to: 130, lasts: 0.14, level: 0.16 });
    noise("bandpass", { from: 2600, to: 600, at: 0.03, lasts: 0.7, level: 0.28, attack: 0.05 });
  },
  hit() {
    tone("sine", { from: 140, to: 38, lasts: 0.5, level: 0.4 });
    noise("lowpass", { from: 2400, to: 110, lasts: 0.9, level: 0.45 });
  },
  sunk() {
    SOUNDS.hit();
    noise("lowpass", { from: 900, to: 60, at: 0.22, lasts: 1.8, level: 0.45 });
    tone("sawtooth", { from: 98, to: 44, at: 0.3, lasts: 1.5, level: 0.07, attack: 0.25 });
    for (const at of [0.8, 0.97, 1.08, 1.25]) {
      tone("sine", { from: 240 * at, to: 700 * at, at, lasts: 0.09, level: 0.06 });
    }
  },
  turn() {
    tone("sine", { from: 1175, at: 0.3, lasts: 0.8, level: 0.07 });
    tone("sine", { from: 1175, at: 0.6, lasts: 0.7, level: 0.018 });
  },
  place: () => tone("triangle", { from: 240, to: 110, lasts: 0.11, level: 0.22 }),
  tick: () => tone("square", { from: 1500, lasts: 0.04, level: 0.035 }),
  chat: () => tone("sine", { from: 660, to: 990, lasts: 0.16, level: 0.09 }),
  begin: () => tune([392, 523], 0.14),
  victory: () => tune([392, 523, 659, 784, 659, 784, 1047], 0.13),
  defeat: () => tune([392, 349, 311, 262], 0.28),
};

/** @param {string} name */
export function playSound(name) {
  if (isMuted()) return;
  if (audio?.state !== "running") return wakeAudio();
  // Bots fire hundreds of shots a second, which must not add up to one deafening bang.
  if (audio.currentTime < quietUntil.get(name)) return;
  quietUntil.set(name, audio.currentTime + 0.2);
  SOUNDS[name]();
}
