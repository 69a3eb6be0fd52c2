// SHA-256 and HMAC. Phones open a saved file from an origin where crypto.subtle may be missing.
const BLOCK = 64;
const PRIMES = [];
for (let number = 2; PRIMES.length < 64; number++) {
  if (PRIMES.every((prime) => number % prime)) PRIMES.push(number);
}
const fractionBits = (number) => ((number % 1) * 2 ** 32) | 0;
const INITIAL = Int32Array.from(PRIMES.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const ROUND = Int32Array.from(PRIMES, (prime) => fractionBits(Math.cbrt(prime)));
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));
const bytesOf = (ascii) => Array.from(ascii, (char) => char.charCodeAt(0));

function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
  const view = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  view.setUint32(padded.length - 4, bytes.length * 8);
  const state = INITIAL.slice();
  for (let at = 0; at < padded.length; at += BLOCK) compress(state, view, at);
  return Array.from({ length: 32 }, (_, at) => (state[at >> 2] >>> (24 - 8 * (at % 4))) & 0xff);
}

function compress(state, view, at) {
  const words = new Int32Array(ROUND.length);
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < ROUND.length; i++) {
    if (i < 16) {
      words[i] = view.getInt32(at + 4 * i);
    } else {
      const early = words[i - 15], late = words[i - 2];
      words[i] = words[i - 16] + (turn(early, 7) ^ turn(early, 18) ^ (early >>> 3))
        + words[i - 7] + (turn(late, 17) ^ turn(late, 19) ^ (late >>> 10));
    }
    const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUND[i] + words[i];
    const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = (d + first) | 0; d = c; c = b; b = a; a = (first + second) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => { state[i] += word; });
}

const hex = (bytes) => bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");

// A key's text is exactly one block, so it is neither padded nor hashed first.
function hmac(key, message) {
  const masked = (mask) => bytesOf(key).map((byte) => byte ^ mask);
  return sha256(masked(0x5c).concat(sha256(masked(0x36).concat(bytesOf(message)))));
}
