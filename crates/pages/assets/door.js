// Taking a seat.

import { on, post } from "./common.js";
import { call, goTo, kept, pageAddress, token } from "./link.js";

on("click", "[data-take]", async (button) => {
  const seat = await post("seats", { do: "take", name: button.dataset.take });
  kept.set(token, seat.token);
  goTo(pageAddress("", seat.token));
});

// Whoever scans the invitation a second time goes back to their own seat, if it is still theirs.
const own = kept.get(token);
if (own) {
  call("/api/state", { headers: { authorization: `Bearer ${own}` } }).then(
    ({ ok }) => ok && goTo(pageAddress("", own)),
  );
}
