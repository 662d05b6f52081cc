package source_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/waybill/dsl/source"
)

func TestDatePatterns(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{"yyyyMMdd", "20260304", "2026-03-04T00:00:00Z"},
		{"M/d/yy h:mm tt", "3/4/26 9:05 PM", "2026-03-04T21:05:00Z"},
		{"d MMM yyyy 'at 1' H:mm", "4 Mar 2026 at 1 9:05", "2026-03-04T09:05:00Z"},
		{"yyyy-MM-ddTHH:mm:ss.SSSXXX", "2026-03-04T21:05:06.120+01:00", "2026-03-04T21:05:06.12+01:00"},
		{"yyyyMMdd", "20260230", ""},
		{"yyyyMMdd", "2026034", ""},
		{"dd.MM.yyyy", "04.03.26", ""},
		{"yyyyMd", "2026111", ""},
	} {
		layout, err := source.NewDateLayout(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		got, err := layout.Parse(c.text, time.UTC)
		if (err != nil) != (c.want == "") || err == nil && (got.Format(time.RFC3339Nano) != c.want || layout.Format(got) != c.text) {
			t.Errorf("%s as %s: got %v, written as %s, %v", c.text, c.pattern, got, layout.Format(got), err)
		}
	}
}

func TestAFilePastItsLimitIsNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.hcl")
	if err := os.WriteFile(path, make([]byte, 1<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := source.ReadFile(path, 1<<20); err == nil || !strings.Contains(err.Error(), "the limit is 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestHCLAsEditorsSaveItAndPastItsLimits(t *testing.T) {
	for _, input := range []string{"\uFEFFa = 1\r\n", "\xFF\xFEa\x00 \x00=\x00 \x001\x00\r\x00\n\x00"} {
		if file, diags := source.ParseHCL("a.hcl", []byte(input)); diags.HasErrors() || string(file.Bytes) != "a = 1\n" {
			t.Errorf("%q: got %q, %v", input, file.Bytes, diags)
		}
	}
	const pasted, meant = "a\u00A0= \"\u00A0\"\nb = <<-T \n x \nT\n", "a  = \"\u00A0\"\nb = <<-T\n x \nT\n"
	if file, diags := source.ParseHCL("a.hcl", []byte(pasted)); diags.HasErrors() || string(file.Bytes) != meant {
		t.Errorf("got %q, %v", file.Bytes, diags)
	}
	for input, want := range map[string]string{
		"a = " + strings.Repeat("[", 1000):       "Nested too deeply",
		"a = " + strings.Repeat("!", 6000):       "Nested too deeply",
		"a = \"\xE9\"":                           "0xE9 is not UTF-8",
		strings.Repeat(" ", source.MaxHCLSize+1): "File too large",
	} {
		if _, diags := source.ParseHCL("a.hcl", []byte(input)); !strings.Contains(diags.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", input, diags, want)
		}
	}
}
