// The secret that shows the server whose page this is. It comes in the address, and then stays in
// the browser, so that a plain bookmark works.

import { choices, rememberChoices } from "./memory.js";

/** @returns {Promise<string | null>} */
async function fromAddress() {
  const query = new URLSearchParams(location.search);
  const ticket = query.get("ticket");
  if (!ticket) return query.get("token");
  const request = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(ticket),
  };
  return (await fetch("/api/ticket", request)).json();
}

const given = await fromAddress().catch(() => null);

/** Another tab may have been given a newer one. */
export const token = () => (location.search && given) || choices().token || "";

/** Once the server has taken it, so that a link with a wrong one cannot spoil the right one. */
export function keepToken() {
  if (given && location.search && rememberChoices({ token: given }) !== null)
    history.replaceState(null, "", location.pathname);
}
