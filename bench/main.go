// Command bench measures Nightshift beside the usual way of putting an agent on Temporal, and beside other engines.
// See docs/performance.md.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"
)

type options struct {
	rounds int
	turn   time.Duration
	scale  float64
	python string
	// beside is another build of Nightshift, which takes its turns with the rest.
	beside string
}

func main() {
	log.SetFlags(log.Ltime)
	var opts options
	asJSON := flag.Bool("json", false, "print a list of {name, ours, baseline, ratio}; a ratio above 1 is in Nightshift's favour")
	names := flag.String("run", "default", "all, or some of these groups and suites, joined by commas:"+suiteList()+"\n")
	flag.IntVar(&opts.rounds, "rounds", 3, "how many turns each contestant has; the median rate counts")
	flag.DurationVar(&opts.turn, "time", 6*time.Second, "how long jobs are submitted in one turn")
	flag.Float64Var(&opts.scale, "scale", 1, "multiplies every count of jobs, streams and rows")
	flag.StringVar(&opts.python, "python", "", "for the aegra group: a Python that has bench/aegra/requirements.txt installed")
	flag.StringVar(&opts.beside, "beside", "", "the path of another build of nightshift, to measure in the same turns as this one")
	flag.Parse()

	rows, err := measure(opts, strings.Split(*names, ","))
	if *asJSON {
		_ = json.NewEncoder(os.Stdout).Encode(rows)
	} else if len(rows) > 0 {
		printTable(os.Stdout, rows)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// measure returns the rows that it has, even with an error.
func measure(opts options, names []string) ([]row, error) {
	rows := []row{}
	chosen, err := choose(names, opts.python != "")
	if err != nil {
		return rows, err
	}
	if opts.rounds < 1 || opts.turn <= 0 || opts.scale <= 0 {
		return rows, errors.New("-rounds, -time and -scale must be above zero")
	}
	log.Print("building nightshift, and starting PostgreSQL and Temporal")
	l, err := openLab(opts)
	if err != nil {
		return rows, err
	}
	defer l.close()
	if os.Getenv("NIGHTSHIFT_TEST_BINARY") == "" {
		if l.program, err = l.build("cmd/nightshift"); err != nil {
			return rows, err
		}
	}
	for _, s := range chosen {
		log.Print(s.name)
		measured, err := s.measure(l)
		if rows = append(rows, measured...); err != nil {
			return rows, fmt.Errorf("%s: %w", s.name, err)
		}
		l.clear()
	}
	return rows, nil
}
