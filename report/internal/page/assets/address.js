
// The part of the address after # names the case that is open.

function addressedName() {
  const text = location.hash.slice(1);
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // it has a % that was typed as it stands
  }
}

// People also type a file's name, and their system may spell an accent another way.
function findNamed(entries, name) {
  const isLike = (entry) => [entry.name, entry.name + ".png"].some((own) => own.normalize() === name.normalize());
  return entries.find((entry) => entry.name === name) ?? entries.find(isLike);
}

// A step is one that Back undoes.
function setAddress(name, isStep) {
  if (addressedName() === name) return;
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", "#" + encodeURIComponent(name));
  } catch {
    // A sandboxed frame has no history, and browsers refuse a flood of changes.
  }
}
