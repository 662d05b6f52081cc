package document_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/waybill/dsl/document"
)

func TestTooManyNamesAreRefused(t *testing.T) {
	input := []byte("<r>")
	for i := range document.MaxNames + 1 {
		input = fmt.Appendf(input, "<a%x/>", i)
	}
	if _, err := document.ParseXML(input); err == nil || !strings.Contains(err.Error(), "limit of 1000000 different names") {
		t.Errorf("got %v", err)
	}
}

func TestAnInputPastTheSizeLimitIsRefused(t *testing.T) {
	input := make([]byte, document.MaxSize+1) // never touched, so it takes no memory
	if err := document.CheckSize(input); err == nil || !strings.Contains(err.Error(), "the limit is 1024 MiB") {
		t.Errorf("got %v", err)
	}
	if err := document.CheckSize(input[1:]); err != nil {
		t.Error(err)
	}
}

func TestTheOutlineOfADeepDocumentStaysSmall(t *testing.T) {
	tree, err := document.ParseXML([]byte(strings.Repeat("<level>", 5000) + "<leaf/>" + strings.Repeat("</level>", 5000)))
	if err != nil {
		t.Fatal(err)
	}
	if path := tree.Outline()[5000].Path; len(path) > 1100 || !strings.HasPrefix(path, "...") || !strings.HasSuffix(path, "/level/leaf") {
		t.Errorf("got %d bytes: %.80s", len(path), path)
	}
}
