// Command bench measures Nightshift beside the usual way of putting an agent on Temporal. See docs/performance.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

type suite struct {
	name    string
	measure func(*lab) ([]row, error)
}

var suites = []suite{
	{"latency", latency}, {"throughput", throughput}, {"history", history}, {"trigger", trigger},
	{"apart", apart}, {"crowd", crowd}, {"hanging", hanging}, {"batch", batch}, {"storm", storm},
	{"streams", streams}, {"rows", millionRows}, {"aegra", aegra},
}

const defaultSuites = "latency,throughput,history,trigger"

type options struct {
	rounds int
	spell  time.Duration
	scale  float64
	python string
}

func main() {
	log.SetFlags(log.Ltime)
	becomeBaselineIfAsked()
	var opts options
	asJSON := flag.Bool("json", false, "print a list of {name, ours, baseline, ratio}; a ratio above 1 is in Nightshift's favour")
	names := flag.String("run", defaultSuites, "all, or some of "+strings.Join(suiteNames(), ","))
	flag.IntVar(&opts.rounds, "rounds", 3, "how often each contestant's rate is taken; the median counts")
	flag.DurationVar(&opts.spell, "time", 8*time.Second, "how long jobs are submitted for one rate")
	flag.Float64Var(&opts.scale, "scale", 1, "multiplies every count of jobs, streams and rows")
	flag.StringVar(&opts.python, "python", "", "for the aegra suite: a Python that has bench/aegra/requirements.txt installed")
	flag.Parse()

	chosen := strings.Split(*names, ",")
	if *names == "all" {
		chosen = slices.DeleteFunc(suiteNames(), func(name string) bool { return name == "aegra" && opts.python == "" })
	}
	rows, err := measure(opts, chosen)
	if *asJSON {
		_ = json.NewEncoder(os.Stdout).Encode(rows)
	} else if len(rows) > 0 {
		printTable(os.Stdout, rows)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

// measure returns the rows that it has, even with an error.
func measure(opts options, names []string) ([]row, error) {
	rows := []row{}
	for _, name := range names {
		if !slices.Contains(suiteNames(), name) {
			return rows, fmt.Errorf("there is no suite %q: give -run all, or some of %s", name, strings.Join(suiteNames(), ","))
		}
	}
	if opts.rounds < 1 || opts.spell <= 0 || opts.scale <= 0 {
		return rows, fmt.Errorf("-rounds, -time and -scale must be above zero")
	}
	log.Print("building nightshift, and starting PostgreSQL and Temporal")
	l, err := openLab(opts)
	if err != nil {
		return rows, err
	}
	defer l.close()
	if os.Getenv("NIGHTSHIFT_TEST_BINARY") == "" {
		if err := l.buildProduction(); err != nil {
			return rows, fmt.Errorf("building nightshift for production: %w", err)
		}
	}
	for _, name := range names {
		log.Print(name)
		measured, err := suites[slices.Index(suiteNames(), name)].measure(l)
		if rows = append(rows, measured...); err != nil {
			return rows, fmt.Errorf("%s: %w", name, err)
		}
		l.clear()
	}
	return rows, nil
}
