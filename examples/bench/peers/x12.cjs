// node x12.cjs read|write OUTPUT: does the job on the file named by each line of input, and prints the nanoseconds.
const fs = require('node:fs');
const readline = require('node:readline');
const { createRequire } = require('node:module');
const { Readable } = require('node:stream');

const peer = createRequire(process.env.WAYBILL_TEST_NODE_MODULES + '/');
const options = { elementDelimiter: '*', segmentTerminator: '~', subElementDelimiter: '>', endOfLine: '\n', format: true };
const blank = ' '.repeat(10);
const isa = ['00', blank, '00', blank, 'ZZ', 'YOURCO'.padEnd(15), 'ZZ', 'RETAILCO'.padEnd(15), '260605', '2105', 'U', '00401', '000000001', '0', 'P', '>'];
const gs = ['IN', 'YOURCO', 'RETAILCO', '20260605', '2105', '1', 'X', '004010'];

async function jobs() {
  const { X12parser } = await import(peer.resolve('x12-parser'));
  const { X12Interchange } = peer('node-x12');
  return {
    read: (input) => new Promise((resolve, reject) => {
      const chunks = [];
      for (let i = 0; i < input.length; i += 65536) chunks.push(input.subarray(i, i + 65536));
      let segments = 0, cents = 0;
      Readable.from(chunks).pipe(new X12parser())
        .on('data', (segment) => {
          if (segment.name) segments++;
          if (segment.name === 'TDS') cents += Number(segment['1']);
        })
        .on('end', () => resolve(`${segments} segments, ${cents} cents`))
        .on('error', reject);
    }),
    // The object model alone: X12Generator would parse its own output again.
    write: (input) => {
      const interchange = new X12Interchange(options);
      interchange.setHeader(isa);
      const group = interchange.addFunctionalGroup();
      group.setHeader(gs);
      JSON.parse(input.toString()).invoices.forEach((invoice, i) => {
        const set = group.addTransaction();
        set.setHeader(['810', String(i + 1).padStart(4, '0')]);
        set.addSegment('BIG', ['20260605', invoice.invoiceNumber, '', invoice.poNumber]);
        invoice.lines.forEach((line, n) => set.addSegment('IT1', [String(n + 1), String(line.qty), 'EA', line.unitPrice.toFixed(2), '', 'VN', line.sku]));
        set.addSegment('TDS', [String(Math.round(invoice.total * 100))]);
        set.addSegment('CTT', [String(invoice.lines.length)]);
      });
      return interchange.toString(options);
    },
  };
}

jobs().then(async ({ [process.argv[2]]: job }) => {
  for await (const file of readline.createInterface({ input: process.stdin })) {
    const input = fs.readFileSync(file);
    const began = process.hrtime.bigint();
    const output = Buffer.from(await job(input));
    const took = process.hrtime.bigint() - began;
    fs.writeFileSync(process.argv[3], output);
    console.log(String(took));
  }
});
