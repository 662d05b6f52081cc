package dsl_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/waybill/dsl"
)

// manyPorts has a receive port for every other subscription, and subscriptions that share types and partners.
func manyPorts(subscriptions int) string {
	var text strings.Builder
	text.WriteString("-- flows/a/a.hcl --\napplication \"A\" { exception_type = \"Failed\" }\nmessage_type \"Failed\" { format = \"json\" }\n")
	for i := range 10 {
		fmt.Fprintf(&text, "message_type \"T%d\" {\nformat = \"json\"\npromotion \"Partner\" { path = \"$.partner\" }\n}\n", i)
	}
	for i := range subscriptions {
		if i%2 == 0 {
			fmt.Fprintf(&text, "receive_port \"In%d\" {\nmessage_type = \"T%d\"\nadapter \"folder\" {}\n}\n", i, i/2%10)
		}
		fmt.Fprintf(&text, "send_port \"Out%d\" {\nsubscription = \"Message.MessageType == 'T%d' && Promoted.T%[2]d.Partner == 'P%d'\"\n"+
			"adapter \"upload\" { filename = \"{{Run.Id}}\" }\n}\n", i, i%5, i/5)
	}
	return text.String()
}

func BenchmarkLoad(b *testing.B) {
	options := dsl.LoadOptions{Dir: extract(b, manyPorts(1000)), Catalog: catalog}
	for b.Loop() {
		if _, diags := dsl.Load(options); diags.HasErrors() {
			b.Fatal(diags.Err())
		}
	}
}

func BenchmarkRoute(b *testing.B) {
	for _, subscriptions := range []int{10, 1000} {
		b.Run(fmt.Sprint(subscriptions), func(b *testing.B) {
			app := load(b, manyPorts(subscriptions)).Applications[0]
			env := &dsl.Env{MessageType: "T3", PortName: "In6", Promoted: map[string]string{"T3.Partner": "P1"}}
			for b.Loop() {
				if subscribers, _, err := app.Route(env); len(subscribers) != 1 || err != nil {
					b.Fatal(subscribers, err)
				}
			}
		})
	}
}
