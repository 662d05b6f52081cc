// Package invoicegen makes up invoice files in the layout that flows/batchedi reads.
package invoicegen

import (
	"fmt"
	"math/rand/v2"
	"time"

	"example.com/waybill/dsl/decimal"
)

type product struct {
	sku, upc, description, unit string
	// price is in ten-thousandths.
	price int64
}

var products = []product{
	{"BLT-0375", "012345000017", `Hex bolt 3/8", zinc`, "EA", 1275},
	{"PMP-220", "012345000024", "Sump pump; 1/2 HP", "EA", 1895000},
	{"TAP-019", "012345000031", "Thread tape", "RL", 3350},
	{"ROP-012", "012345000048", "Jute rope, natural", "FT", 11500},
	{"PLY-048", "012345000062", "Plywood 4x8, grade B", "EA", 250000},
	{"GLV-100", "012345000079", "Work gloves, large", "PR", 64900},
	{"LMP-060", "012345000086", "LED work lamp", "EA", 219500},
}

// TaggedPipe returns a file of count invoices, a few of them credit memos. The same seed gives the same file.
// Invoice numbers follow from the seed, so files with different seeds share none.
func TaggedPipe(count int, seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 810))
	var file []byte
	var lines int
	var sum decimal.Decimal
	for i := range count {
		inv := newInvoice(random)
		file = inv.appendTo(file, seed, i+1, random)
		lines, sum = lines+inv.lineCount, sum.Add(inv.total())
	}
	return fmt.Appendf(file, "T|%d|%d|%s\n", count, lines, cents(sum))
}

type invoice struct {
	credit              bool
	lines               []byte
	lineCount           int
	goods, freight, tax decimal.Decimal
}

func newInvoice(random *rand.Rand) invoice {
	inv := invoice{credit: random.IntN(25) == 0, lineCount: 1 + random.IntN(4)}
	first := random.IntN(len(products))
	for line := range inv.lineCount {
		p := products[(first+line)%len(products)]
		quantity, price := decimal.FromInt(1+random.Int64N(60)), decimal.FromInt(p.price).Shift(-4)
		if inv.credit {
			quantity = quantity.Neg()
		}
		amount := cents(quantity.Mul(price))
		inv.goods = inv.goods.Add(amount)
		inv.lines = fmt.Appendf(inv.lines, "D|%d|%s|%s|%s|%s|%s|%s|%s\n", line+1, p.sku, p.upc, p.description, quantity, p.unit, price, amount)
	}
	if !inv.credit && random.IntN(3) == 0 {
		inv.freight = decimal.FromInt(500 + random.Int64N(4500)).Shift(-2)
	}
	if random.IntN(2) == 0 {
		inv.tax = cents(inv.goods.Mul(decimal.FromInt(785).Shift(-4)))
	}
	return inv
}

func (inv invoice) total() decimal.Decimal { return inv.goods.Add(inv.freight).Add(inv.tax) }

func (inv invoice) appendTo(file []byte, seed uint64, number int, random *rand.Rand) []byte {
	prefix, kind := "INV", "DI"
	if inv.credit {
		prefix, kind = "CM", "CR"
	}
	date := time.Date(2026, time.June, 1+random.IntN(5), 0, 0, 0, 0, time.UTC).Format("20060102")
	store := 1 + random.IntN(240)
	file = fmt.Appendf(file, "H|%s-%d%07d|%s|%s|%010d|%04d|Northmart Store %d|%s|%s|%s\n", prefix, seed, number, date, kind,
		45000000+random.IntN(1000000), store, store, cents(inv.freight), cents(inv.tax), cents(inv.total()))
	return append(file, inv.lines...)
}

func cents(amount decimal.Decimal) decimal.Decimal { return amount.Round(2, decimal.HalfAwayFromZero) }
