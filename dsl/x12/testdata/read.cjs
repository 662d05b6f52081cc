// Reads a JSON list of interchanges from standard input with node-x12 in strict mode,
// and prints, for each, its sets as lists of segments, or the error.
const { X12Parser } = require('node-x12');

const read = (text) => {
  try {
    const sets = new X12Parser(true).parse(text).functionalGroups.flatMap((group) => group.transactions);
    return { sets: sets.map((set) => set.segments.map((s) => [s.tag, ...s.elements.map((e) => e.value)])) };
  } catch (error) {
    return { error: error.message };
  }
};
console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0, 'utf8')).map(read)));
