// Ranks the issues for typed words or a pasted error. SEARCH comes from search-data.js.
"use strict";

const MOST_WORDS_OF_A_GUESS = 5;
const REACH = new Map(Object.keys(SEARCH.issues).map((slug, at) => [slug, at]));

// Patterns are written for Python. One that JavaScript cannot read leaves the search by words.
function found([source, flags], text) {
  try {
    return new RegExp(source, flags).test(text);
  } catch {
    return false;
  }
}

// Each exception in a paste, with the text that leads up to it. Any paste is also one without a type.
function failures(text) {
  const heads = [...text.matchAll(new RegExp(SEARCH.head, "g"))].slice(-50);
  const starts = [["", 0, 0], ...heads.map((head) => [head[1], head.index, head.index + head[0].length])];
  return starts.map(([type, position, start]) => {
    const rest = type ? text.slice(start, start + SEARCH.longest) : text.slice(-SEARCH.longest);
    const message = rest.split(/During handling of the above|The above exception was the direct/)[0];
    const frames = text.slice(0, position).split("Traceback (most recent call last)").pop() + message;
    const letters = message.toLowerCase().replace(/[^a-z0-9]/g, "");
    return { type, message, letters, frames: found([SEARCH.frame], frames) ? frames : "", end: start + message.length };
  });
}

// As Symptom.fit, with the order of `tfrepro explain`: lower is better. The tests hold them equal.
function rank(symptom, failure) {
  const present = symptom.wordings.filter((pieces) => pieces.every((piece) => failure.letters.includes(piece)));
  if (!present.length || !found(symptom.pattern, failure.message)) return [];
  const placed = found(symptom.within, failure.frames || failure.message);
  if (!placed && failure.frames) return [];
  const typed = !symptom.types.length || symptom.types.includes(failure.type);
  if (!typed && !failure.message.trim()) return [];
  return [[typed ? +!placed : 2, -failure.end, -Math.max(...present.map((pieces) => pieces.join("").length))]];
}

function cleaned(typed) {
  const plain = typed.replace(new RegExp(SEARCH.colour, "g"), "");
  const mended = Object.entries(SEARCH.replacements).reduce((text, pair) => text.replaceAll(...pair), plain);
  return mended.replace(/\s+/g, " ").trim();
}

// A dotted name is written in many ways, as `model.fit()` and `tf.keras.Model.fit`, so its last word decides.
const lastWord = (word) => word.match(/^(?:[a-z_]\w*(?:\(\))?\.)*([a-z_]\w*)(?:\(\)?)?$/)?.[1];
const hasWord = (issue, word) => issue.words.includes(word) || issue.names.includes(lastWord(word));

// The rank of each row that matches, lowest first. With `isGuess`, none has all the words.
function search(q, rows) {
  const words = q.toLowerCase().replaceAll("`", " ").split(" ").filter(Boolean);
  const pasted = q ? failures(q) : [];
  // Text with no type is looked at only if no exception's name is in the paste.
  const errors = pasted.length > 1 ? pasted.slice(1) : pasted;
  const inTitle = (row, some) => some.filter((word) => row.title.includes(lastWord(word) ?? word)).length;
  const ranks = new Map();
  for (const row of rows) {
    const fits = row.symptoms.flatMap((symptom) => (symptom.types.length ? errors : pasted.slice(0, 1)).flatMap((each) => rank(symptom, each)));
    if (fits.length) ranks.set(row, [...fits.sort(compare)[0], REACH.get(row.slug)]);
    else if (words.every((word) => hasWord(row, word))) ranks.set(row, [3, -inTitle(row, words), 0, 0]);
  }
  const isGuess = !ranks.size && pasted.length === 1 && words.length <= MOST_WORDS_OF_A_GUESS;
  if (isGuess) {
    // A word that few issues have says the most.
    const having = words.filter((word) => word.length > 2).map((word) => [word, rows.filter((row) => hasWord(row, word))]);
    for (const [word, some] of having) {
      for (const row of some) ranks.set(row, [3, (ranks.get(row)?.[1] ?? 0) - (1 + inTitle(row, [word])) / some.length, 0, 0]);
    }
  }
  return { ranks, isGuess };
}
