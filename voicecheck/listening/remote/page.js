"use strict";
const byId = (id) => document.getElementById(id);
const test = JSON.parse(byId("data").textContent);
const players = [...byId("players").children];
const choices = [...byId("choices").children];
const storageKey = `${test.prefix}-${test.id}`;
const BETWEEN_CLIPS_MS = 300;

// The sitting is {run, name, order, answers, finished}, with answers in the order asked.
let sitting = restore();
let context = null;
let playing = null;
let sounds = [];
let secondsHeard = [];
let wish = 0; // Counts requests to play, so that only the latest one sounds.

function restore() {
  try {
    return JSON.parse(localStorage.getItem(storageKey));
  } catch {
    return null;
  }
}

function keep() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(sitting));
  } catch {
    byId("problem").textContent = "This browser cannot keep your progress, so do not reload.";
  }
}

function hex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

function code() {
  const answers = test.trials.map((_, trial) => sitting.answers[sitting.order.indexOf(trial)]);
  const name = hex(new TextEncoder().encode(sitting.name));
  const body = [test.prefix, test.id, sitting.run, name, answers.join("")].join("-");
  return `${body}-${crc32(body)}`;
}

function shuffledTrials() {
  const places = test.trials.map(Math.random);
  return [...places.keys()].sort((a, b) => places[a] - places[b]);
}

// A clip, and where its sound ends. The silence that pads it is never played.
async function decode(number) {
  const bytes = Uint8Array.from(atob(test.clips[number]), (letter) => letter.charCodeAt(0));
  const buffer = await new OfflineAudioContext(1, 1, 48000).decodeAudioData(bytes.buffer);
  const samples = buffer.getChannelData(0);
  let end = samples.length;
  while (end > 1 && Math.abs(samples[end - 1]) < 1e-4) end--;
  return { buffer, seconds: end / buffer.sampleRate };
}

// Browsers start sound only in answer to a tap or a key.
function wake() {
  if (navigator.audioSession) navigator.audioSession.type = "playback"; // Past the mute switch.
  context = context || new AudioContext();
  context.resume();
}

function stop() {
  wish++;
  if (playing) {
    playing.volume.gain.setTargetAtTime(0, context.currentTime, 0.003); // A cut would click.
    playing.node.stop(context.currentTime + 0.03);
  }
  playing = null;
}

async function play(numbers) {
  stop();
  wake();
  const mine = wish;
  for (const number of numbers) {
    const sound = await sounds[number].catch(() => null);
    if (!sound) byId("problem").textContent = "This browser cannot play the clips. Try another.";
    if (mine !== wish || !sound) return;
    const node = new AudioBufferSourceNode(context, { buffer: sound.buffer });
    const volume = new GainNode(context);
    node.connect(volume).connect(context.destination);
    node.start(0, 0, sound.seconds);
    playing = { number, node, volume, seconds: sound.seconds, countedTo: context.currentTime };
    await new Promise((resolve) => (node.onended = resolve));
    if (mine !== wish) return;
    showHearing();
    playing = null;
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_CLIPS_MS));
  }
}

function showHearing() {
  if (playing) {
    const { number, seconds, countedTo } = playing;
    secondsHeard[number] += context.currentTime - countedTo;
    playing.countedTo = context.currentTime;
    if (secondsHeard[number] >= Math.min(test.heardSeconds, 0.9 * seconds)) {
      players[number].classList.add("heard");
    }
  }
  players.forEach((player, n) => player.setAttribute("aria-pressed", playing?.number === n));
  const ready = players.slice(0, test.mustHear).every((p) => p.classList.contains("heard"));
  choices.forEach((choice) => (choice.disabled = !ready));
  const hint = ready ? "Now choose your answer." : "Listen first. Press a clip to play it.";
  if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
}

function step() {
  if (!sitting) return "welcome";
  if (sitting.finished) return "done";
  return sitting.answers.length < test.trials.length ? "trial" : "last";
}

function show() {
  stop();
  for (const id of ["preview", "welcome", "trial", "last", "done"]) byId(id).hidden = id !== step();
  if (step() === "done") byId("code").value = code();
  if (step() === "trial") {
    const done = sitting.answers.length;
    const trial = test.trials[sitting.order[done]];
    byId("count").textContent = `${done + 1} of ${test.trials.length}`;
    byId("progress").value = done;
    byId("text").textContent = trial.text;
    byId("trial").querySelector(".back").disabled = !done;
    sounds = trial.clips.map(decode);
    secondsHeard = trial.clips.map(() => 0);
    players.forEach((player) => player.classList.remove("heard"));
    showHearing();
  }
  byId(step()).querySelector("[tabindex], input").focus({ preventScroll: true });
}

function change(how) {
  how();
  keep();
  show();
  if (step() === "trial") play(players.keys());
}

byId("welcome").onsubmit = (event) => {
  event.preventDefault();
  const run = hex(crypto.getRandomValues(new Uint8Array(4)));
  const name = byId("name").value.trim();
  change(() => (sitting = { run, name, order: shuffledTrials(), answers: [], finished: false }));
};
players.forEach((player, number) => (player.onclick = () => play([number])));
for (const choice of choices) choice.onclick = () => change(() => sitting.answers.push(choice.value));
for (const back of document.querySelectorAll(".back")) {
  back.onclick = () => change(() => sitting.answers.pop());
}
byId("finish").onclick = () => change(() => (sitting.finished = true));
byId("copy").onclick = async () => {
  byId("code").select();
  try {
    await navigator.clipboard.writeText(code());
    byId("copied").textContent = "Copied. Paste it into a message.";
  } catch {
    byId("copied").textContent = "The code is selected. Copy it, and paste it into a message.";
  }
};
byId("save").onclick = () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${code()}\n`], { type: "text/plain" }));
  link.download = `answers-${sitting.run}.txt`;
  link.click();
};
byId("again").onclick = () => {
  if (!confirm("This clears your code. Have you sent it?")) return;
  byId("name").value = byId("copied").textContent = "";
  change(() => (sitting = null));
};
document.onkeydown = (event) => {
  if (step() !== "trial" || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key.toLowerCase() === "r") play(players.keys());
  choices[Number(event.key) - 1]?.click();
};
// Two tabs share one sitting, so that neither writes over the other's answers.
window.onstorage = (event) => {
  if (event.key !== storageKey) return;
  sitting = restore();
  show();
};
setInterval(showHearing, 50);
show();
