// Asks for a redraw when a colleague has acted, the studio has restarted or a batch was lost.
import { outbox } from "./outbox.js";
import { ask } from "./studio.js";
import { showUnsaved } from "./unsaved.js";

const INTERVAL_MS = 500;
const PATIENCE_MS = 10_000;
// Without a rest, ten pages that follow each other's typing leave no time for the typing itself.
const REST = 12; // times as long as the studio took over the last drawing
const LONGEST_REST_MS = 8000;

let drawn = null;

export function follow(drawing) {
  const isFirst = !drawn;
  drawn = drawing;
  if (isFirst) setTimeout(look, INTERVAL_MS);
}

async function look() {
  const before = drawn;
  const activity = await ask("activity", {}, PATIENCE_MS).catch(() => undefined);
  const { testConnectionState, testScriptState } = document.querySelector(".stApp").dataset;
  const isCutOff = activity === undefined || testConnectionState !== "CONNECTED";
  showUnsaved({ isCutOff });
  const hasNews = drawn === before && String(activity) !== String(drawn.activity);
  const isDue = outbox.isAwaiting ? outbox.isOverdue : hasNews;
  if (!isDue || isCutOff || testScriptState === "running") return setTimeout(look, INTERVAL_MS);
  outbox.send();
  const rest = Math.min(REST * 1000 * drawn.seconds, LONGEST_REST_MS);
  setTimeout(look, Math.max(INTERVAL_MS, rest));
}
