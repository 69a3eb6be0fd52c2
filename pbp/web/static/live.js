// Asking the desk what is new, every few seconds and on coming back to the tab.

const EVERY_MS = 4000;
const IN_BACKGROUND_MS = 60000;

export async function ask(address) {
  const response = await fetch(address, { headers: { "X-Live": "1" } }).catch(() => null);
  document.getElementById("offline").hidden = response !== null;
  return response?.ok ? response : null;
}

export function watch(look) {
  let timer;
  async function again() {
    clearTimeout(timer);
    try {
      await look();
    } finally {
      clearTimeout(timer);
      timer = setTimeout(again, document.hidden ? IN_BACKGROUND_MS : EVERY_MS);
    }
  }
  timer = setTimeout(again, EVERY_MS);
  document.addEventListener("visibilitychange", () => document.hidden || again());
}
