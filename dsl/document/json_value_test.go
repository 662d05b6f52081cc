package document_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/waybill/dsl/document"
)

func TestJSONValuesAreSpelledAsWritten(t *testing.T) {
	for _, text := range []string{
		` { "a" : [ 1.50 , "[\"\\" , null ] , "b" : [ ] , "" : "" , "c" : [ [ ] , [ [ true ] , { } ] ] , "d\u0065" : { "a" : [ "\n" ] } } `,
		`{"a":["["],"b":[{"b":[]}],"c":[],"d":[],"e":"}"}`,
		` [ [ 1 ] , { "item" : [ 2 , 3 ] } , [ ] ] `, `[]`, `{}`, ` "a\tb" `, ` -1e3 `, `null`,
	} {
		tree, err := document.ParseJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		checkSpellings(t, tree.JSONValue(), strings.TrimSpace(text))
	}
}

func checkSpellings(t *testing.T, value document.JSONValue, want string) {
	t.Helper()
	if got := value.Spelling(); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	var wantFields map[string]json.RawMessage
	var wantItems []json.RawMessage
	_, _ = json.Unmarshal([]byte(want), &wantFields), json.Unmarshal([]byte(want), &wantItems) // other types have none
	fields, items := maps.Collect(value.Fields()), slices.Collect(value.Items())
	if len(fields) != len(wantFields) || len(items) != len(wantItems) {
		t.Fatalf("%s has %d fields and %d items", want, len(fields), len(items))
	}
	for name, field := range wantFields {
		checkSpellings(t, fields[name], string(field))
	}
	for i, item := range wantItems {
		checkSpellings(t, items[i], string(item))
	}
}
