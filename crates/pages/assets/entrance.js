// Fetches the page of the seat whose link follows the `#`, and becomes it.

import { become } from "./become.js";
import { call } from "./link.js";

async function enter() {
  const response = await call(`/table${location.search}`).catch(() => null);
  if (!response || response.status > 500 || response.status === 429) return void setTimeout(enter, 1000);
  await become(await response.text());
}

enter();
