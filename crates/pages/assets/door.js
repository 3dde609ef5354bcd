// Starting a campaign, and taking a seat.

import { base, on, post } from "./common.js";

on("click", "[data-start]", async (button) => {
  await post("start", JSON.parse(button.dataset.start ?? ""));
  location.assign(base);
});

on("click", "[data-take]", async (button) => {
  const { token } = await post("seats", { do: "take", name: button.dataset.take });
  localStorage.setItem(base, token);
  location.replace(`/t/${token}`);
});

// Whoever scans the invitation a second time goes back to their own seat, if it is still theirs.
const kept = localStorage.getItem(base);
if (kept && (await fetch(`/t/${kept}/api/state`)).ok) location.replace(`/t/${kept}`);
