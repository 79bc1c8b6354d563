// Each claim's note and marked words by its id, where they are not those of its verdict. All tabs share them.
class Notes {
  kept = new Kept("localStorage", "notes");
  given = new Map(); // those that went into a verdict, which are back if it is undone

  static text({ note = "", words = [] }) {
    return JSON.stringify({ note: note.trim(), words });
  }

  of(claim, kept = this.kept.value) {
    const { note = "", words = [] } = kept?.[claim?.id] ?? claim?.own ?? {};
    return { note, words };
  }

  // For each claim, its unsaved note and words as a phrase, or nothing if its verdict has them all.
  unsaved(claims) {
    const kept = this.kept.value;
    return claims.map((claim) => {
      const [{ note, words }, own] = [this.of(claim, kept), claim.own ?? { note: "", words: [] }];
      return [note.trim() !== own.note && "note", String(words) !== String(own.words) && "marked words"].filter(Boolean).join(" and ");
    });
  }

  keep(claim, changes) {
    const draft = { ...this.of(claim), ...changes };
    this.given.delete(claim.id);
    this.kept.value = { ...this.kept.value, [claim.id]: Notes.text(draft) === Notes.text(claim.own ?? {}) ? undefined : draft };
  }

  // Brings back what went into the verdicts on these claims that have just been undone.
  restore(claims) {
    for (const claim of claims.filter(({ id, own }) => !own && this.given.has(id) && !this.kept.value?.[id])) {
      this.keep(claim, this.given.get(claim.id));
    }
  }

  // Drops a draft once it is saved, unless more has been typed since.
  saved({ id, ...sent }) {
    const kept = this.kept.value;
    this.given.set(id, sent);
    if (kept?.[id] && Notes.text(kept[id]) === Notes.text(sent)) this.kept.value = { ...kept, [id]: undefined };
  }
}
