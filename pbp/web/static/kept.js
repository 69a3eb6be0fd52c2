// Text that the server does not have yet. The browser's storage may be off or full, and then nothing is kept.

const desk = document.querySelector("meta[name=csrf]").content.slice(0, 8);

export function kept(key) {
  try {
    return localStorage.getItem(`${desk} ${key}`);
  } catch {
    return null;
  }
}

export function keep(key, text) {
  try {
    if (text === null) localStorage.removeItem(`${desk} ${key}`);
    else localStorage.setItem(`${desk} ${key}`, text);
  } catch {
    // The field still holds it.
  }
}
