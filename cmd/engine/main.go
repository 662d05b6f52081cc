// Command engine validates, runs and operates Waybill flows.
package main

import "example.com/waybill/cmd/engine/cli"

func main() { cli.Main() }
