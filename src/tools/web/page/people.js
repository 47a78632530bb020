// Who the user is, which is asked and never guessed, and whose games the openings and the coach are of.

import * as api from "./api.js";
import { byId, counted, find, html } from "./dom.js";
import { button, on, redraw } from "./library.js";
import { choices, rememberChoices } from "./memory.js";

/** A player with fewer games, or with under half of them all, is not worth a question. */
const FEWEST_TO_ASK = 2;
const chooser = find("student", HTMLSelectElement);
/** @type {string[]} */
let user = [];

/** @returns {string | null} Null is the user. */
export const student = () => choices().player || null;

/** @param {string[]} names */
async function nameUser(names) {
  await api.nameUser(names);
  rememberChoices({ player: "" });
  await redraw();
}

/** @param {People} people */
function question({ players: [[name, games] = ["", 0]] }) {
  const isNameless = ["White", "Black", "You"].includes(name);
  if (user.length > 0 || games < FEWEST_TO_ASK || isNameless || choices().stranger === name)
    return [];
  const no = () => (rememberChoices({ stranger: name }), redraw());
  return [
    html(
      "span",
      {},
      `Are you ${name}? Your games then open from your side, and make up your openings.`,
    ),
    button({ class: "primary" }, () => nameUser([name]), "Yes, that is me"),
    button({}, no, "No"),
  ];
}

export async function drawPeople() {
  const people = await api.people();
  const chosen = student();
  user = people.user;
  const labels = new Map(
    people.players.map(([name, games]) => [name, `${name} (${counted(games, "game")})`]),
  );
  if (chosen && !labels.has(chosen)) labels.set(chosen, chosen);
  const you = user.length > 0 ? `You (${user.join(", ")})` : "You (games against Caponier)";
  const options = [["", you], ...labels].map(([value, label]) => html("option", { value }, label));
  chooser.replaceChildren(...options);
  chooser.value = chosen ?? "";
  byId("claim").hidden = chosen === null;
  byId("claim").textContent = user.includes(chosen ?? "") ? "Not me" : "This is me";
  byId("names").replaceChildren(...people.players.map(([value]) => html("option", { value })));
  byId("who").replaceChildren(...question(people));
}

on("student", "change", () => (rememberChoices({ player: chooser.value }), redraw()));
on("claim", "click", () => {
  const others = user.filter((name) => name !== chooser.value);
  return nameUser(others.length < user.length ? others : [...user, chooser.value]);
});
