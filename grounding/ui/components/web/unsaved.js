// What has been typed, marked or sent on Review and is not yet in the store. All of it outlasts a reload.

// A storage that is full or forbidden leaves the value to this page alone.
class Kept {
  constructor(storage, name) {
    Object.assign(this, { storage, name: `grounding-${name}`, isStored: true });
  }

  get value() {
    try {
      return this.isStored ? JSON.parse(window[this.storage].getItem(this.name)) : this.last;
    } catch {
      return this.last;
    }
  }

  set value(value) {
    this.last = value;
    try {
      window[this.storage].setItem(this.name, JSON.stringify(value));
    } catch {
      this.isStored = false;
    }
  }
}

// Each claim's note and marked words, where they are not those of its verdict. All tabs share them.
class Drafts {
  kept = new Kept("localStorage", "notes");
  given = new Map(); // those that went into a verdict, which are back if it is undone

  static key(answer, claim) {
    return `${answer.split("-")[1]} ${claim.range}`; // without the row, which another order would change
  }

  static text({ note = "", words = [] }) {
    return JSON.stringify({ note: note.trim(), words });
  }

  of(answer, claim, kept = this.kept.value) {
    const key = Drafts.key(answer, claim);
    const { note = "", words = [] } = kept?.[key] ?? claim.own ?? {};
    return { note, words };
  }

  // A claim's unsaved note and words as a sentence, or nothing if its verdict has them all.
  unsaved(answer, claims) {
    const kept = this.kept.value;
    return claims.map((claim) => {
      const [{ note, words }, own] = [this.of(answer, claim, kept), claim.own ?? { note: "", words: [] }];
      const parts = [note.trim() !== own.note && "note", String(words) !== String(own.words) && "marked words"];
      return parts.filter(Boolean).join(" and ");
    });
  }

  keep(answer, claim, changes) {
    const [key, draft] = [Drafts.key(answer, claim), { ...this.of(answer, claim), ...changes }];
    this.given.delete(key);
    this.kept.value = { ...this.kept.value, [key]: Drafts.text(draft) === Drafts.text(claim.own ?? {}) ? undefined : draft };
  }

  // Brings back what went into the verdicts on these claims that have just been undone.
  restore(answer, claims) {
    for (const claim of claims.filter(({ own }) => !own)) {
      const { note, words } = this.given.get(Drafts.key(answer, claim)) ?? {};
      if (words && !this.kept.value?.[Drafts.key(answer, claim)]) this.keep(answer, claim, { note, words });
    }
  }

  // Drops a draft once it is saved, unless more has been typed since.
  saved(answer, sent) {
    const [key, kept] = [Drafts.key(answer, sent), this.kept.value];
    this.given.set(key, sent);
    if (kept?.[key] && Drafts.text(kept[key]) === Drafts.text(sent)) this.kept.value = { ...kept, [key]: undefined };
  }
}
