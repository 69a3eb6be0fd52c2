// Moving a token: drag it, or tap it and then a cell. Either fills in the form under the map.

const board = document.getElementById("board"); // it stays, while the map in it is redrawn
const form = document.getElementById("place");

if (board && form) {
  const aim = () => board.querySelector(".aim");
  let held = null;

  const aimAt = (event) => {
    const map = document.getElementById("map");
    const columns = [...map.querySelectorAll(".column")].map((label) => label.textContent);
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
    if (!columns[x] || y < 0 || y >= map.dataset.rows) return;
    for (const [name, value] of Object.entries({ x, y, visibility: "visible" })) aim().setAttribute(name, value);
    form.elements.at.value = `${columns[x]}${y + 1}`;
  };

  board.addEventListener("pointerdown", (event) => {
    held = event.target.closest("[data-who]");
    if (!held) return;
    board.querySelector(".chosen")?.classList.remove("chosen");
    held.classList.add("chosen");
    aim().setAttribute("visibility", "hidden");
    form.elements.who.value = held.dataset.who;
    form.elements.at.value = "";
    board.setPointerCapture(event.pointerId);
  });
  board.addEventListener("pointermove", (event) => held && aimAt(event));
  board.addEventListener("pointercancel", () => (held = null));
  board.addEventListener("pointerup", (event) => {
    if (!held && board.querySelector(".chosen")) aimAt(event);
    held = null;
    if (form.elements.at.value) form.querySelector("button").classList.add("primary");
  });
  // Or a finger on a token would scroll the page.
  board.addEventListener("touchstart", (event) => event.target.closest("[data-who]") && event.preventDefault(), {
    passive: false,
  });
}
