// Searches off the page's thread, so that the page stays responsive.

import init, { choose } from "./pkg/gridplay_wasm.js";

const ready = init();

onmessage = async ({ data: { id, game, level, millis, seed } }) => {
  try {
    await ready;
    postMessage({ id, stones: choose(game, level, millis, seed) });
  } catch (error) {
    postMessage({ id, error: String(error) });
  }
};
