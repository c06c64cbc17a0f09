// What the file holds beside its scripts.

export const data = JSON.parse(document.getElementById("data").textContent);

export function unpack(id) {
  const binary = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(binary.length);
  // Ten times as fast as Uint8Array.from, on megabytes.
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).text();
}
