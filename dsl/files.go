package dsl

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/tagged"
)

// flowFiles is one flow's folder, parsed.
type flowFiles struct {
	name, dir string
	body      *hclsyntax.Body
	// profiles holds the path of each profile's file, by the profile's name.
	profiles map[string]string
	unread   tagged.Unread
}

func hclFiles(dir string) []string {
	paths, _ := source.HCLFiles(dir) // What cannot be listed holds none, which each caller handles.
	return paths
}

func profilesIn(flowDir string) map[string]string {
	profiles := map[string]string{}
	for _, path := range hclFiles(filepath.Join(flowDir, "profiles")) {
		profiles[strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))] = path
	}
	return profiles
}

func fileError(path, summary, format string, args ...any) *hcl.Diagnostic {
	return source.Errorf(hcl.Range{Filename: path}, summary, format, args...)
}
