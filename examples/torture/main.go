//go:build linux

// Torture runs the engine against a strict partner while it kills the engine, cuts and stalls its connections and
// fills its disk. It fails if an invoice is lost or sent twice, a number repeats, or a partial file appears.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"
)

func main() {
	faults := flag.Int("faults", 2000, "how many faults to inject into one engine, over both invoice flows")
	awkward := flag.Int("awkward", 200, "how many more against a server that refuses stat and whose rename overwrites")
	cluster := flag.Int("cluster", 100, "how many more against three nodes on PostgreSQL")
	seed := flag.Uint64("seed", 1, "the seed of the random choices")
	realDisk := flag.Bool("real-disk", false, "keep the state on a small tmpfs and fill it, in place of a file size limit; needs root")
	flag.Parse()
	if err := torture(*seed, *faults, *awkward, *cluster, *realDisk); err != nil {
		fmt.Fprintln(os.Stderr, "torture:", err)
		os.Exit(1)
	}
}

func torture(seed uint64, faults, awkward, cluster int, realDisk bool) error {
	dir, err := os.MkdirTemp("", "torture")
	if err != nil {
		return err
	}
	built, err := build(".", dir)
	if err != nil {
		return err
	}
	for _, campaign := range []struct {
		name   string
		setup  setup
		faults int
		run    func(*world, int) error
	}{
		{"acmeedi", setup{flows: []string{"acmeedi"}, realDisk: realDisk}, faults - faults/4, (*world).tortureOneEngine},
		{"batchedi", setup{flows: []string{"batchedi"}, realDisk: realDisk}, faults / 4, (*world).tortureOneEngine},
		{"acmeedi, awkward server", setup{flows: []string{"acmeedi"}, awkward: true}, awkward, (*world).tortureOneEngine},
		{"both flows, three nodes", setup{flows: []string{"acmeedi", "batchedi"}}, cluster, (*world).tortureCluster},
	} {
		if campaign.faults == 0 {
			continue
		}
		began := time.Now()
		campaign.setup.binaries, campaign.setup.seed, campaign.setup.parent = built, seed, dir
		result, err := campaign.setup.run(func(w *world) error { return campaign.run(w, campaign.faults) })
		fmt.Printf("%s (%s)\n%s\n", campaign.name, time.Since(began).Round(time.Second), result)
		if err == nil {
			err = result.verdict(campaign.setup.awkward)
		}
		if err != nil {
			return fmt.Errorf("%w\nthe files and the engine's log are in %s", err, dir)
		}
	}
	return os.RemoveAll(dir)
}
