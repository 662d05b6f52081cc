package source

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Errorf returns the diagnostic for a mistake at a place.
func Errorf(at hcl.Range, summary, format string, args ...any) *hcl.Diagnostic {
	return &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(format, args...), Subject: &at}
}

// Place gives the file and the line at which a range begins.
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }
