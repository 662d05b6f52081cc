package decimal

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
)

func must(t *testing.T, text string) Decimal {
	t.Helper()
	d, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"61.20": "61.20", " +007.50\n": "7.50", "-.5": "-0.5", "5.": "5", "1.5E+3": "1500", "1e-3": "0.001", "-0.00": "0.00",
		"12345678901234567890123456789012345.670": "12345678901234567890123456789012345.670",
	} {
		if got := must(t, text).String(); got != want {
			t.Errorf("%q is spelled %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "-", ".", "1,5", "1.2.3", "NaN", "Infinity", "1e", "0x10", "1e99999", "--1", "1 2", strings.Repeat("9", 1001)} {
		if d, err := Parse(text); err == nil {
			t.Errorf("%q was read as %s", text, d)
		}
	}
}

func TestDivisionKeepsPlaces(t *testing.T) {
	for _, c := range [][3]string{{"61.20", "2", "30.60"}, {"1", "8", "0.125"}, {"100", "0.5", "200"}, {"2", "3", "0." + strings.Repeat("6", 33) + "7"}} {
		if got, _ := must(t, c[0]).Div(must(t, c[1])); got.String() != c[2] {
			t.Errorf("%s / %s = %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if _, ok := FromInt(1).Div(must(t, "0.0")); ok {
		t.Error("divided by zero")
	}
}

func randomNumber(random *rand.Rand) string {
	digits := func(n int) (text string) {
		for range n {
			text += string("0123456789059"[random.IntN(13)])
		}
		return text
	}
	size := []int{3, 10, 22}[random.IntN(3)]
	return []string{"", "-"}[random.IntN(2)] + digits(1+random.IntN(size)) + "." + digits(random.IntN(size))
}

func TestArithmeticAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	exact := func(text string) *big.Rat { r, _ := new(big.Rat).SetString(text); return r }
	for range 10000 {
		left, right := randomNumber(random), randomNumber(random)
		a, b, x, y := must(t, left), must(t, right), exact(left), exact(right)
		check := func(operator string, got Decimal, want *big.Rat) {
			if exact(got.String()).Cmp(want) != 0 {
				t.Fatalf("%s %s %s = %s, want %s", left, operator, right, got, want.FloatString(50))
			}
		}
		check("+", a.Add(b), new(big.Rat).Add(x, y))
		check("-", a.Sub(b), new(big.Rat).Sub(x, y))
		check("*", a.Mul(b), new(big.Rat).Mul(x, y))
		check("shifted and trimmed, not", a.Shift(3).Trim(), new(big.Rat).Mul(x, big.NewRat(1000, 1)))
		if a.Cmp(b) != x.Cmp(y) {
			t.Fatalf("%s against %s is %d", left, right, a.Cmp(b))
		}
		if back, ok := a.Mul(b).Div(b); ok {
			check("times and over", back, x)
			ratio := new(big.Rat).Quo(x, y)
			whole := new(big.Rat).SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
			rest, _ := a.Mod(b)
			check("mod", rest, whole.Sub(x, whole.Mul(whole, y)))
		}
	}
}

func TestRoundingAgreesWithApd(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	modes := map[Rounding]apd.Rounder{HalfAwayFromZero: apd.RoundHalfUp, HalfEven: apd.RoundHalfEven, HalfTowardZero: apd.RoundHalfDown,
		AwayFromZero: apd.RoundUp, TowardZero: apd.RoundDown, Ceiling: apd.RoundCeiling, Floor: apd.RoundFloor}
	for range 3000 {
		d, places := must(t, randomNumber(random)), random.IntN(22)
		if d.Abs().Cmp(FromInt(1)) < 0 {
			continue // apd turns a value far below the last place into zero whatever the mode
		}
		for mode, rounder := range modes {
			context, want := apd.BaseContext.WithPrecision(100), new(apd.Decimal)
			context.Rounding = rounder
			if _, err := context.Quantize(want, d.asLarge(), int32(-places)); err != nil {
				t.Fatal(err)
			}
			if got := d.Round(places, mode).String(); got != want.Text('f') {
				t.Fatalf("%s to %d places %s is %s, want %s", d, places, rounder, got, want.Text('f'))
			}
		}
	}
	if got := must(t, "1250").Round(-2, HalfEven).String() + must(t, "-2.5").Round(0, HalfCeiling).String() + " " + must(t, "0.0001").Round(2, Ceiling).String(); got != "1200-2 0.01" {
		t.Error(got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"61.20", "-0", "00.1", "1e5", "0", "-0.01", "1.", "0.0000000000000000000000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if same := err == nil && d.String() == text; IsPlain(text) != same && len(text) <= MaxDigits {
			t.Fatalf("IsPlain(%q) is %v, but it reads as %s, %v", text, !same, d, err)
		}
		if err == nil && must(t, d.String()).String() != d.String() {
			t.Fatalf("%s does not read back", d)
		}
	})
}
