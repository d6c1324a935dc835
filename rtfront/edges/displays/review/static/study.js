// Every token of the table, and the queue of those that the filters let through.

export class Study {
  version = 0; // counts the changes that the chart's background shows

  constructor(message) {
    Object.assign(this, message);
    this.size = this.doubt.length;
    this.verdicts = new Array(this.size).fill("");
    this.reviewed = 0;
    message.decided.forEach((outcome) => this.take(outcome));
    // Those whose decision no longer holds come first.
    const urgency = [...this.doubt];
    for (const { token, verdict } of message.decided) if (!verdict) urgency[token] = 2;
    this.order = urgency.map((_, token) => token).sort((a, b) => urgency[b] - urgency[a]);
    this.filter(null, null);
  }

  take({ token, verdict, f1, f2 }) {
    this.reviewed += Boolean(verdict) - Boolean(this.verdicts[token]);
    [this.verdicts[token], this.f1[token], this.f2[token]] = [verdict, f1, f2];
    this.version++;
  }

  filter(speaker, vowel) {
    const passes = (column, wanted, token) => wanted === null || column.codes[token] === wanted;
    this.queue = this.order.filter((token) => passes(this.speaker, speaker, token) && passes(this.vowel, vowel, token));
    this.version++;
  }

  text(column, token) {
    return this[column].names[this[column].codes[token]];
  }

  // The next `count` tokens to check after this one, going round at the queue's end.
  upcoming(token, count) {
    const { queue } = this;
    const [at, found] = [queue.indexOf(token), []];
    for (let step = 1; step <= queue.length && found.length < count; step++) {
      const other = queue[(at + step) % queue.length];
      if (!this.verdicts[other] && other !== token) found.push(other);
    }
    return found;
  }

  isPlaced(token) {
    return this.f1[token] && this.f2[token] && this.verdicts[token] !== "rejected";
  }
}
