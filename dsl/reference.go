package dsl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const referenceIntroduction = `# Reference

Every block, adapter, component and kind of authentication. [Flows](flows.md) explains the attributes'
types and how the blocks fit together.

This page is generated from the declarations that the engine decodes. To renew it, run
` + "`go test ./cmd/engine/cli -run TestReference -update`" + `.
`

// Reference returns the Markdown reference of the built-in blocks and the catalog's plug-ins.
func (c *Catalog) Reference() string {
	var page strings.Builder
	page.WriteString(referenceIntroduction + "\n## Blocks\n")
	writeEntry(&page, "A flow's files", "", nil, flowBlocks)
	writeEntry(&page, "A profile", "", new(profileAttributes), profileBlocks)
	for _, name := range slices.Sorted(maps.Keys(blockKinds)) {
		kind := blockKinds[name]
		var settings Settings
		if kind.settings != nil {
			settings = kind.settings()
		}
		writeEntry(&page, "`"+strings.TrimSuffix(kind.example(name), " { ... }")+"`", kind.doc, settings, kind.nested)
	}
	for _, section := range []struct {
		heading, header string
		plugins         []Plugin
	}{
		{"Receive adapters", "`adapter %q` in a receive port", c.Receivers},
		{"Send adapters", "`adapter %q` in a send port", c.Senders},
		{"Components", "`component %q`", c.Components},
		{"Kinds of authentication", "`authentication \"NAME\" %q`", c.Authentications},
	} {
		fmt.Fprintf(&page, "\n## %s\n", section.heading)
		for _, plugin := range slices.SortedFunc(slices.Values(section.plugins), func(a, b Plugin) int { return cmp.Compare(a.Name, b.Name) }) {
			writeEntry(&page, fmt.Sprintf(section.header, plugin.Name), plugin.Doc+traitsOf(plugin.New()).sentences(), plugin.New(), nil)
		}
	}
	return page.String()
}

func (t Traits) sentences() (text string) {
	if t.TwoWay {
		text += " It can be two-way."
	}
	if t.ResponseType != "" {
		text += " Its messages have the type `" + t.ResponseType + "` unless the port names another."
	}
	if names := t.names(); names != nil {
		text += " It sets " + codeList(names) + "."
	}
	return text
}

func writeEntry(page *strings.Builder, heading, doc string, settings Settings, nested []string) {
	fmt.Fprintf(page, "\n### %s\n", heading)
	if nested != nil {
		doc = strings.TrimSpace(doc + " Blocks within: " + codeList(nested) + ".")
	}
	fmt.Fprintf(page, "\n%s\n", doc)
	if settings == nil || fieldsOf(settings) == nil {
		return
	}
	page.WriteString("\n| Attribute | Type | Default | Meaning |\n| --- | --- | --- | --- |\n")
	escape := strings.NewReplacer("|", `\|`, "<", "&lt;")
	for _, f := range fieldsOf(settings) {
		standard := codeList(slices.DeleteFunc([]string{f.Tag.Get("default")}, func(text string) bool { return text == "" }))
		if f.required {
			standard = "required"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", f.name, f.typeInWords(), standard, escape.Replace(f.Tag.Get("doc")))
	}
}

func (f field) typeInWords() string {
	words := nounOf(f.Type)
	if choices := slices.Concat(f.words("oneof"), f.words("kinds")); len(choices) > 0 {
		words += ": " + codeList(choices)
	}
	unit := ""
	if words == "text" || words == "template" {
		unit = " characters"
	}
	switch least, most := f.Tag.Get("min"), f.Tag.Get("max"); {
	case least != "" && least == most:
		words += ", " + least + unit
	case least != "" && most != "":
		words += ", " + least + " to " + most + unit
	case least != "":
		words += ", at least " + least + unit
	case most != "":
		words += ", at most " + most + unit
	}
	return words
}

func codeList(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
