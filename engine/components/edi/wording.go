package edi

import (
	"fmt"
	"strings"

	"example.com/waybill/engine"
)

var nouns = map[string]string{
	"810": "invoice", "850": "order", "855": "order acknowledgement", "856": "ship notice",
	"997": "acknowledgement", "999": "acknowledgement",
}

// noun is what people call a transaction set.
func noun(kind string) string {
	if name := nouns[kind]; name != "" {
		return name
	}
	return kind + " set"
}

// label names a document for a person: "invoice INV-20456".
func label(document engine.Document) string {
	key := document.Key
	if strings.ContainsAny(key, "\r\n") {
		key = fmt.Sprintf("%q", key)
	}
	return strings.TrimSpace(noun(document.Kind) + " " + key)
}

func counted(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
