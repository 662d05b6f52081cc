package decimal

import (
	"cmp"

	"github.com/cockroachdb/apd/v3"
)

// Rounding says which way Round goes.
type Rounding uint8

// The rounding modes. HalfCeiling is XPath's round().
const (
	HalfAwayFromZero Rounding = iota
	HalfEven
	HalfTowardZero
	HalfCeiling
	AwayFromZero
	TowardZero
	Ceiling
	Floor
)

// grows reports whether a magnitude that loses a non-zero remainder goes up. half compares that remainder with one half.
func (mode Rounding) grows(negative, odd bool, half int) bool {
	switch mode {
	case AwayFromZero, TowardZero:
		return mode == AwayFromZero
	case Ceiling, Floor:
		return negative == (mode == Floor)
	}
	if half != 0 {
		return half > 0
	}
	return mode == HalfAwayFromZero || mode == HalfEven && odd || mode == HalfCeiling && !negative
}

// Round returns d with exactly that many places, adding zeros if it has fewer. Negative places round to tens, hundreds and so on.
func (d Decimal) Round(places int, mode Rounding) Decimal {
	dropped := int(d.places) - places
	switch {
	case dropped == 0:
		return d
	case dropped < 0:
		return d.Add(Decimal{}.Shift(-places))
	case d.large != nil || dropped > smallDigits:
		return d.roundLarge(dropped, mode).Shift(-places)
	}
	unit := powers[dropped]
	units, rest := d.units/unit, magnitude(d.units%unit)
	if rest != 0 && mode.grows(d.units < 0, units%2 != 0, cmp.Compare(2*rest, uint64(unit))) {
		units += int64(d.Sign())
	}
	return Decimal{units: units}.Shift(-places)
}

func (d Decimal) roundLarge(dropped int, mode Rounding) Decimal {
	large, unit := d.asLarge(), powerOfTen(dropped)
	result, rest := &apd.Decimal{Negative: large.Negative}, new(apd.BigInt)
	result.Coeff.QuoRem(&large.Coeff, unit, rest)
	if rest.Sign() != 0 && mode.grows(large.Negative, result.Coeff.Bit(0) == 1, rest.Add(rest, rest).Cmp(unit)) {
		result.Coeff.Add(&result.Coeff, apd.NewBigInt(1))
	}
	return fromLarge(result)
}
