// Solves each game under Node, and shows that time limits end searches that would run on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as gridplay from "./pkg/gridplay_wasm.js";

gridplay.initSync({ module: readFileSync(new URL("pkg/gridplay_wasm_bg.wasm", import.meta.url)) });

function timed(name, work) {
  const start = performance.now();
  const answer = work();
  console.log(`${name}, ${Math.round(performance.now() - start)} ms: ${answer.slice(0, 40)}`);
  return answer;
}

const reply = (game, millis) => gridplay.choose(game, 4, millis, 0).join(" ");
const allOn = (side) => Array(side).fill("1".repeat(side)).join("/");

assert.equal(timed("flip", () => gridplay.presses("bwwb/bbwb/bwwb/bwww", 1000)), "4");
assert.equal(timed("flip 19x19", () => gridplay.presses(allOn(19), 1000)), "141");
assert.match(timed("jigsaw", () => gridplay.assemble(gridplay.cut(6, 12, 1), 1000)), /<svg/);
const fourInRow10 = "j10 a1 s1 k10 l10 a19 s19 m10 c7 a10 s10";
assert.match(timed("connect6", () => reply(fourInRow10, 1000)), /^.10 .10$/);
assert.throws(() => gridplay.presses("01/2x", 1000), /line 1/);
assert.deepEqual(gridplay.position("J10 k11").stones, ["j10", "k11"]);
assert.throws(() => gridplay.position("j10 j10"), /j10 is taken/);
assert.throws(() => gridplay.position("size 9 e5"), /not a point/);

timed("flip, 100 ms allowed", () => gridplay.presses(allOn(119), 100));
assert.match(timed("jigsaw, 100 ms allowed", () => gridplay.assemble(gridplay.cut(16, 17, 1), 100)), /time/);
timed("connect6, 100 ms allowed", () => reply("j10", 100));
