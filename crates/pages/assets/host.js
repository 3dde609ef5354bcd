// How a page reaches the program that serves it. The static site has a file of its own in this one's place.

/** Where a seat's page stands, from the pages' base. */
export const SEAT_PAGE = "table";

/** Whether a seat is known by a link's secret. */
export const HAS_LINKS = true;

/** @type {(address: URL, options: RequestInit) => Promise<Response>} */
export const send = (address, options) => fetch(address, options);
