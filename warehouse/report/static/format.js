// Figures as text. A missing one is a dash, never a zero.

const MISSING = "–";
const DAY_MS = 86_400_000;
const UNITS = [["s", 1e9], ["ms", 1e6], ["µs", 1e3], ["ns", 1]];

const orMissing = (format) => (value) => (value == null ? MISSING : format(value));
const unitFor = (ns) => UNITS.find(([, size]) => ns >= size) ?? UNITS.at(-1);

// Not rounded, since people quote these figures.
const duration = orMissing((ns) => {
  const [unit, size] = unitFor(ns);
  return `${ns / size} ${unit}`;
});
const count = orMissing((number) => number.toLocaleString("en-US"));
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const score = orMissing((value) => value.toFixed(4));
const times = orMissing((ratio) => `${ratio < 0.1 ? ratio.toPrecision(2) : ratio.toFixed(2)}×`);
const percent = orMissing((share) => `${(100 * share).toFixed(1)}%`);
const day = orMissing((at) => new Date(at).toISOString().slice(0, 10));
const minute = orMissing((at) => `${day(at)} ${new Date(at).toISOString().slice(11, 16)} UTC`);
const words = (identifier) => identifier.replaceAll("_", " ");

function ago(at) {
  const days = (Date.parse(at) - Date.now()) / DAY_MS;
  const relative = new Intl.RelativeTimeFormat("en");
  if (days < -2) return relative.format(Math.trunc(days), "day");
  return days < -1 / 24 ? relative.format(Math.trunc(24 * days), "hour") : "within the hour";
}

// Control and direction characters, spelled out so that one name cannot pass for another.
const visible = (text) =>
  text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
