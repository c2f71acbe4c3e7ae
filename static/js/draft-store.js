// The drafts on this device. Tablets are shared, so each is encrypted with a key that only its
// user's signed-in pages are given. Its time is in the clear, so that anyone's old ones can go.

const PREFIX = "draft ";
const KEPT_FOR = 24 * 3_600_000;
const { key: secret } = document.querySelector('meta[name="drafts"]').dataset;
export const address = location.pathname + location.search;

export const newName = () => PREFIX + crypto.randomUUID();
const names = () => Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const base64 = (data) => btoa(Array.from(new Uint8Array(data), (byte) => String.fromCharCode(byte)).join(""));
// Binding the address in means that a draft cannot be opened on another patient's page.
const cipher = (iv) => ({ name: "AES-GCM", iv, additionalData: new TextEncoder().encode(address) });
let key;

async function open(name) {
  try {
    const [time, iv, data] = localStorage.getItem(name).split(" ");
    const text = new TextDecoder().decode(await crypto.subtle.decrypt(cipher(bytes(iv)), key, bytes(data)));
    return { name, time: Number(time), values: JSON.parse(text) };
  } catch {
    return null; // another user's, or another page's
  }
}

/** This user's drafts for this address, the latest first. */
export async function drafts() {
  const raw = Uint8Array.from(secret.match(/../g), (pair) => parseInt(pair, 16));
  key = await crypto.subtle.importKey("raw", raw, "AES-GCM", false, ["encrypt", "decrypt"]);
  return (await Promise.all(names().map(open))).filter(Boolean).sort((a, b) => b.time - a.time);
}

/** What to store for these values. */
export async function sealed(values) {
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const data = await crypto.subtle.encrypt(cipher(iv), key, new TextEncoder().encode(JSON.stringify(values)));
  return `${Date.now()} ${base64(iv)} ${base64(data)}`;
}

for (const name of names()) {
  if (Date.now() - parseInt(localStorage.getItem(name)) > KEPT_FOR) localStorage.removeItem(name);
}
