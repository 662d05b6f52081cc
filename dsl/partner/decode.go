package partner

import (
	"time"

	"github.com/hashicorp/hcl/v2"

	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/x12"
)

// party is one side of an agreement.
type party struct {
	x12.Party
	groupID string
}

// Decode reads an application's party, guide and agreement blocks, each with one label.
// The directory holds every agreement even if there are errors, so that no mistake is reported twice.
func Decode(blocks hcl.Blocks, ctx *hcl.EvalContext, structures *x12.Structures) (*Directory, hcl.Diagnostics) {
	d := &decoder{ctx: ctx}
	parties := decodeAll(d, blocks.OfType("party"), d.party)
	guides := decodeAll(d, blocks.OfType("guide"), d.guide)
	agreements := decodeAll(d, blocks.OfType("agreement"), func(block *hcl.Block) *Agreement {
		return d.agreement(block, parties, guides, structures)
	})
	return &Directory{Agreements: agreements}, d.diags
}

func decodeAll[T any](d *decoder, blocks hcl.Blocks, decode func(*hcl.Block) *T) map[string]*T {
	decoded, places := map[string]*T{}, map[string]hcl.Range{}
	for _, block := range blocks {
		name := block.Labels[0]
		if first, repeated := places[name]; repeated {
			d.errorf(block.DefRange, "Repeated "+block.Type, "The %s %q is already declared at %s:%d.", block.Type, name, first.Filename, first.Start.Line)
			continue
		}
		decoded[name], places[name] = decode(block), block.DefRange
	}
	return decoded
}

func (d *decoder) party(block *hcl.Block) *party {
	a := d.open(block, "x12_id! qualifier group_id")
	p := &party{Party: x12.Party{Qualifier: "ZZ"}}
	a.identifier("x12_id", 15, &p.ID)
	a.identifier("qualifier", 2, &p.Qualifier)
	a.identifier("group_id", 15, &p.groupID)
	return p
}

func (a attributes) identifier(name string, longest int, target *string) {
	var id string
	switch {
	case !a.text(name, &id):
	case longest == 2 && len(id) != 2:
		a.invalid(name, "%q must be 2 characters long, such as \"ZZ\" or \"01\".", id)
	case len(id) < 2 || len(id) > longest:
		a.invalid(name, "%q is %d characters long; X12 allows 2 to %d.", id, len(id), longest)
	default:
		*target = id
	}
}

func (d *decoder) agreement(block *hcl.Block, parties map[string]*party, guides map[string]*Guide, structures *x12.Structures) *Agreement {
	a := d.open(block, `sender! receiver! version usage line_ending characters on_bad_character time_zone
		request_ta1 acknowledge_within acknowledge_with guide`,
		hcl.BlockHeaderSchema{Type: "delimiters"}, hcl.BlockHeaderSchema{Type: "control_numbers"})
	agreement := defaults(structures)
	agreement.Name = block.Labels[0]
	envelope := &agreement.Envelope
	a.side("sender", parties, &envelope.Sender, &agreement.GroupSender)
	a.side("receiver", parties, &envelope.Receiver, &agreement.GroupReceiver)
	envelope.Test = a.choice("usage", "production", "test") == "test"
	a.flag("request_ta1", &envelope.RequestTA1)
	a.zone(&agreement.Zone)
	a.start(&agreement.Start)
	a.acknowledgements(agreement)
	a.guides(guides, agreement.Guides)
	if a.syntax(&envelope.Syntax) && envelope.Sender.ID != "" && envelope.Receiver.ID != "" {
		if err := agreement.prepare(); err != nil {
			d.errorf(block.DefRange, "Invalid agreement", "%s", source.Sentence(err))
		}
	}
	return agreement
}

func (a attributes) side(attribute string, parties map[string]*party, id *x12.Party, groupID *string) {
	var name string
	if !a.text(attribute, &name) {
		return
	}
	if p := lookUp(a, attribute, "party", name, parties); p != nil {
		*id, *groupID = p.Party, p.groupID
	}
}

// syntax reports whether interchanges can be written with what it read.
func (a attributes) syntax(syntax *x12.Syntax) bool {
	valid := true
	check := func(at hcl.Range, name string, part x12.Syntax) {
		if err := part.Validate(); err != nil {
			a.errorf(at, "Invalid "+name, "%s", source.Sentence(err))
			valid = false
		}
	}
	a.text("version", &syntax.Version)
	check(a.at("version"), "version", x12.Syntax{Version: syntax.Version})
	if block := a.single("delimiters"); block != nil {
		delimiters := a.open(block, "element component repetition segment")
		delimiters.text("element", &syntax.Delimiters.Element)
		delimiters.text("component", &syntax.Delimiters.Component)
		delimiters.text("repetition", &syntax.Delimiters.Repetition)
		delimiters.text("segment", &syntax.Delimiters.Segment)
		if valid {
			check(block.DefRange, "delimiters", x12.Syntax{Version: syntax.Version, Delimiters: syntax.Delimiters})
		}
	}
	a.text("line_ending", &syntax.LineEnding)
	check(a.at("line_ending"), "line_ending", x12.Syntax{LineEnding: syntax.LineEnding})
	syntax.Characters = x12.CharacterSet(a.choice("characters", string(x12.Extended), string(x12.Basic), string(x12.Unicode)))
	syntax.Replace = a.choice("on_bad_character", "set_aside", "replace") == "replace"
	return valid
}

func (a attributes) zone(target **time.Location) {
	var name string
	if !a.text("time_zone", &name) {
		return
	}
	zone, err := source.LoadZone(name)
	if err != nil {
		a.invalid("time_zone", "%s", source.Sentence(err))
		return
	}
	*target = zone
}

func (a attributes) start(start *Start) {
	if block := a.single("control_numbers"); block != nil {
		numbers := a.open(block, "interchange group set restart_sets")
		numbers.count("interchange", x12.MaxControlNumber, &start.Interchange)
		// Someone who migrates and names only ISA13 must not repeat old group numbers either.
		start.Group = start.Interchange
		numbers.count("group", x12.MaxControlNumber, &start.Group)
		numbers.count("set", x12.MaxControlNumber, &start.Set)
		numbers.flag("restart_sets", &start.RestartSets)
	}
}

func (a attributes) acknowledgements(agreement *Agreement) {
	if agreement.Acknowledgement = a.choice("acknowledge_with", "997", "999", "none"); agreement.Acknowledgement == "none" {
		agreement.Acknowledgement = ""
	}
	var within string
	if !a.text("acknowledge_within", &within) {
		return
	}
	var err error
	if agreement.AcknowledgeWithin, err = source.ParseDuration(within); err != nil {
		a.invalid("acknowledge_within", "%s", source.Sentence(err))
	}
}

func (a attributes) guides(known, bySet map[string]*Guide) {
	for _, name := range a.texts("guide") {
		guide := lookUp(a, "guide", "guide", name, known)
		if guide == nil {
			continue
		}
		if other := bySet[guide.TransactionSet]; other != nil {
			a.invalid("guide", "The guides %q and %q are both for the %s. Name one guide for each transaction set.", other.Name, name, guide.TransactionSet)
		}
		bySet[guide.TransactionSet] = guide
	}
}
