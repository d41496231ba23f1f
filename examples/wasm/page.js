// The game is the list of its stones. The library has the rules, and the worker searches.
// The address holds the game, the level and the colour, as in #game=j10+k11+l10&level=easy&colour=black.

import init, { position } from "./pkg/gridplay_wasm.js";

const SIZE = 19;
const MILLIS = 1000;
const FULL_LEVEL = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const element = (id) => document.getElementById(id);
const columnName = (x) => String.fromCharCode(97 + x);
const nameOf = (x, y) => columnName(x) + (y + 1);
const worker = new Worker("worker.js", { type: "module" });
const points = new Map();

let stones, person, seed;
let hinted = [];
// The search whose answer is awaited. An answer to any other comes too late, and is dropped.
let pending = null;
let searches = 0;

function read(game) {
  const state = position(game.join(" "));
  const { stones, colours, to_move, stones_due, last_turn, winner, six } = state;
  state.free();
  return { stones, colours, toMove: to_move, due: stones_due, lastTurn: last_turn, winner, six };
}

function search(level, then) {
  pending = { id: ++searches, then };
  worker.postMessage({ id: searches, game: stones.join(" "), level, millis: MILLIS, seed });
}

worker.onmessage = ({ data }) => {
  if (data.id !== pending?.id) return;
  const { then } = pending;
  pending = null;
  if (data.error) element("status").textContent = data.error;
  else then(data.stones);
};

// Moves on to `game`, and lets the engine play if it is to move.
function goTo(game) {
  stones = game;
  hinted = [];
  pending = null;
  writeAddress();
  const { toMove } = read(stones);
  if (toMove && toMove !== person) {
    search(element("level").selectedIndex, (turn) => goTo([...stones, ...turn]));
  }
  draw();
}

// Replacing the entry keeps the stones out of the browser's history, so Back leaves the page.
function writeAddress() {
  const fields = new URLSearchParams({ game: stones.join(" "), level: element("level").value, colour: person });
  history.replaceState(null, "", `#${fields}`);
}

// Plays on from the address, or starts a new game and says why.
function openAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const faults = [];
  for (const id of ["level", "colour"].filter((id) => fields.has(id))) {
    const option = [...element(id).options].find(({ value }) => value === fields.get(id));
    if (option) option.selected = true;
    else faults.push(`The address names an unknown ${id}.`);
  }
  let game = [];
  try {
    if (!fields.has("game") && fields.size > fields.has("level") + fields.has("colour")) {
      throw new Error("it has no game=");
    }
    game = read([fields.get("game") ?? ""]).stones;
  } catch (error) {
    faults.push(`The address holds no legal game: ${error.message}. This is a new one.`);
  }
  start(game);
  // Anyone can write a link, so what it holds is shown only as text.
  element("notice").textContent = faults.join(" ");
}

function statusText({ toMove, due, winner }) {
  if (!toMove) return winner ? (winner === person ? "You win." : "The engine wins.") : "Drawn.";
  if (pending) return "The engine is thinking…";
  if (hinted.length) return `Try ${hinted.join(" and ")}, marked in blue.`;
  return due === 1 ? "Place one stone." : "Place two stones.";
}

function draw() {
  const state = read(stones);
  for (const [name, button] of points) {
    const colour = state.colours[stones.indexOf(name)];
    button.className = colour ?? "empty";
    button.classList.toggle("last", state.lastTurn.includes(name));
    button.classList.toggle("six", state.six.includes(name));
    button.classList.toggle("hint", hinted.includes(name));
    button.ariaLabel = `${name}, ${colour ?? "empty"}`;
  }
  element("board").dataset.plays = state.toMove === person ? person : "";
  element("status").textContent = statusText(state);
  element("hint").disabled = state.toMove !== person || pending !== null;
  element("undo").disabled = !state.colours.includes(person);
}

function place(name) {
  if (read(stones).toMove !== person || stones.includes(name)) return;
  const rest = hinted.includes(name) ? hinted.filter((stone) => stone !== name) : [];
  goTo([...stones, name]);
  hinted = rest;
  draw();
}

function undo() {
  const { colours } = read(stones);
  let kept = colours.lastIndexOf(person);
  if (colours[kept - 1] === person) kept -= 1;
  goTo(stones.slice(0, kept));
}

function hint() {
  search(FULL_LEVEL, (turn) => {
    hinted = turn;
    draw();
  });
  draw();
}

function start(game) {
  person = element("colour").value;
  seed = 1 + Math.floor(Math.random() * 2 ** 31);
  element("notice").textContent = "";
  goTo(game);
}

function addLabels(line) {
  element("columns").appendChild(document.createElement("span")).textContent = columnName(line);
  element("rows").appendChild(document.createElement("span")).textContent = line + 1;
}

function addPoint(x, y) {
  const button = element("board").appendChild(document.createElement("button"));
  button.title = nameOf(x, y);
  // Tab stops once on the board, at the centre, and the arrow keys go on from there.
  button.tabIndex = 2 * x + 1 === SIZE && x === y ? 0 : -1;
  button.onclick = () => place(nameOf(x, y));
  button.onkeydown = (event) => {
    const step = ARROWS[event.key];
    if (!step) return;
    event.preventDefault();
    points.get(nameOf(x + step[0], y + step[1]))?.focus();
  };
  points.set(nameOf(x, y), button);
}

await init();
for (let y = 0; y < SIZE; y++) for (let x = 0; x < SIZE; x++) addPoint(x, y);
for (let line = 0; line < SIZE; line++) addLabels(line);
element("new").onclick = () => start([]);
element("undo").onclick = undo;
element("hint").onclick = hint;
// Before the person's first stone, a change of colour costs no game.
element("colour").onchange = () => element("undo").disabled && start([]);
element("level").onchange = writeAddress;
onhashchange = openAddress;
openAddress();
