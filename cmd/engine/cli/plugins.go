package cli

import (
	"example.com/waybill/engine"
)

// plugins registers the built-in adapters, components and kinds of authentication.
var plugins = []func(*engine.Registry){
	// One line each, in alphabetical order.
}
