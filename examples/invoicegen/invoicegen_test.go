package invoicegen_test

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"example.com/waybill/examples/invoicegen"
)

var update = flag.Bool("update", false, "write the sample file again")

func TestTheSampleFileIsGenerated(t *testing.T) {
	const sample = "../batchedi/invoices-329.txt"
	want := invoicegen.TaggedPipe(329, 3)
	if *update {
		if err := os.WriteFile(sample, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
		t.Errorf("%s differs from what the generator writes; run this test with -update", sample)
	}
}
