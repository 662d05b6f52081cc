package x12

import (
	"strings"
	"testing"
	"time"
)

const sampleSet = `ST*810~
BIG*20260605*INV-20455**PO-7714~
IT1*1*40*EA*61.20**VN*TP-4501~
IT1*2*60*EA*18.75**VN*HX-0090~
TDS*357300~
CTT*2~
`

const sampleInterchange = `ISA*00*          *00*          *ZZ*YOURCO         *ZZ*RETAILCO       *260605*2105*U*00401*000001207*0*P*>~
GS*IN*YOURCO*RETAILCO*20260605*2105*1207*X*004010~
ST*810*0001~
BIG*20260605*INV-20455**PO-7714~
IT1*1*40*EA*61.20**VN*TP-4501~
IT1*2*60*EA*18.75**VN*HX-0090~
TDS*357300~
CTT*2~
SE*7*0001~
GE*1*1207~
IEA*1*000001207~
`

var builtInOnly *Structures

func sampleEnvelope() Envelope {
	return Envelope{
		Syntax: Syntax{LineEnding: "\n"},
		Sender: Party{ID: "YOURCO"}, Receiver: Party{ID: "RETAILCO"},
		Control: 1207, Time: time.Date(2026, 6, 5, 21, 5, 0, 0, time.UTC),
	}
}

func mustSets(t testing.TB, text string) []*Set {
	t.Helper()
	sets, err := ParseSets([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return sets
}

// write puts each list of sets into a group of its own.
func write(envelope Envelope, groups ...[]*Set) ([]byte, error) {
	w, err := NewWriter(envelope, 0)
	if err != nil {
		return nil, err
	}
	for i, sets := range groups {
		id := builtInOnly.FunctionalID(sets[0].ID)
		_ = w.BeginGroup(GroupHeader{FunctionalID: id, Control: envelope.Control + int64(i)})
		for _, set := range sets {
			_, _ = w.WriteSet(set)
		}
	}
	return w.Finish()
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func TestWriterGivesTheSampleByteForByte(t *testing.T) {
	got, err := write(sampleEnvelope(), mustSets(t, sampleSet))
	if err != nil || string(got) != sampleInterchange {
		t.Fatalf("got %s, %v", got, err)
	}
}
