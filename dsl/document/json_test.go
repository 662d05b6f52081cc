package document_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/waybill/dsl/document"
)

var compactJSON = []string{
	`{"a":[],"b":[1],"c":[[],[1,[2]],{}],"d":null,"e":"","f":{"a":true,"f":{"f":false}},"":61.20}`,
	`[{"a":1,"b":{"a":2}},{"b":1,"a":-0.5E+3}]`, `[]`, `{}`, `"é\n\"\\\u0001"`, `12345678901234567890.10`, `null`,
}

func TestJSONComesBackUnchanged(t *testing.T) {
	for _, input := range compactJSON {
		tree, err := document.ParseJSON([]byte("\uFEFF " + input + "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := tree.AppendJSON(nil, document.Root); string(got) != input {
			t.Errorf("got %s, want %s", got, input)
		}
	}
}

func TestMalformedJSON(t *testing.T) {
	for input, want := range map[string]string{
		"":                               "the document is empty",
		`{"a":1,"b":{"a":1},"\u0061":2}`: `the key "a" appears twice`,
		"{\n \"a\": [1,]}":               "line 2, column 10: expected a value, found ']'",
		`{"a":"b`:                        "cut off",
		`{"a":01}`:                       "expected ',' or '}'",
		`{} {}`:                          "expected the end of the document",
		`"\ud83d"`:                       "half of a surrogate pair",
		`"C:\data"`:                      "after the backslash",
		strings.Repeat("[", 20_000):      "limit of 10000 levels",
	} {
		if _, err := document.ParseJSON([]byte(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", input, err, want)
		}
	}
}

func TestXMLAsJSON(t *testing.T) {
	tree, err := document.ParseXML([]byte("<a id='7'>\n <b>1</b>\n <c x='y'>t</c>\n <b/>\n</a>"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tree.AppendJSON(nil, document.Root), `{"a":{"@id":"7","b":["1",""],"c":{"@x":"y","#text":"t"}}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzJSON(f *testing.F) {
	for _, input := range append(compactJSON, `"\ud83d\ude00\/"`) {
		f.Add([]byte(input))
	}
	decode := func(data []byte) (value any) {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		return value
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := document.ParseJSON(data)
		switch {
		case !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\uFEFF")):
		case err != nil:
			if json.Valid(data) && !strings.Contains(err.Error(), "twice") && !strings.Contains(err.Error(), "surrogate") {
				t.Fatalf("refused %q: %v", data, err)
			}
		case !json.Valid(data):
			t.Fatalf("accepted %q", data)
		case !reflect.DeepEqual(decode(data), decode(tree.AppendJSON(nil, document.Root))):
			t.Fatalf("%q became %q", data, tree.AppendJSON(nil, document.Root))
		}
	})
}
