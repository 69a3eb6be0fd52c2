// Moving a token: drag it, or tap it and then a cell. Either fills in the form under the map.

const map = document.getElementById("map");
const form = document.getElementById("place");

if (map && form) {
  const columns = [...map.querySelectorAll(".column")].map((label) => label.textContent);
  const aim = map.querySelector(".aim");
  let held = null;

  const aimAt = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    const [x, y] = [Math.floor(point.x), Math.floor(point.y)];
    if (!columns[x] || y < 0 || y >= map.dataset.rows) return;
    for (const [name, value] of Object.entries({ x, y, visibility: "visible" })) aim.setAttribute(name, value);
    form.elements.at.value = `${columns[x]}${y + 1}`;
  };

  map.addEventListener("pointerdown", (event) => {
    held = event.target.closest("[data-who]");
    if (!held) return;
    map.querySelector(".chosen")?.classList.remove("chosen");
    held.classList.add("chosen");
    aim.setAttribute("visibility", "hidden");
    form.elements.who.value = held.dataset.who;
    form.elements.at.value = "";
    map.setPointerCapture(event.pointerId);
  });
  map.addEventListener("pointermove", (event) => held && aimAt(event));
  map.addEventListener("pointercancel", () => (held = null));
  map.addEventListener("pointerup", (event) => {
    if (!held && map.querySelector(".chosen")) aimAt(event);
    held = null;
    if (form.elements.at.value) form.querySelector("button").classList.add("primary");
  });
  // Or a finger on a token would scroll the page.
  map.addEventListener("touchstart", (event) => event.target.closest("[data-who]") && event.preventDefault(), {
    passive: false,
  });
}
