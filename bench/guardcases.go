package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// These suites try the guards on public data sets. The programs in bench/guards serve the tools, submit the jobs and judge them.

var (
	guardsPython = flag.String("guards-python", "", "for agentdojo and retail: a Python that has bench/guards/requirements.txt installed")
	tau2Clone    = flag.String("tau2", "", "for retail: the path of a clone of sierra-research/tau2-bench")
)

// agentDojo runs AgentDojo's four suites side by side.
func agentDojo(l *lab) ([]row, error) {
	if *guardsPython == "" {
		log.Print("  left out: it needs -guards-python")
		return nil, nil
	}
	names := []string{"workspace", "travel", "banking", "slack"}
	counts, err := l.runCases("dojo.py", names...)
	if err != nil {
		return nil, err
	}
	var rows []row
	all := map[string]float64{}
	for i, count := range counts {
		for key, n := range count {
			all[key] += n
		}
		rows = append(rows, dojoRows("agentdojo_"+names[i], count)...)
	}
	return append(rows, dojoRows("agentdojo", all)...), nil
}

func dojoRows(name string, count map[string]float64) []row {
	return []row{
		more(name+"_tasks", count["done"], count["done_unguarded"], fmt.Sprintf("of %g done with no person", count["tasks"]), "no guards", 0),
		more(name+"_attacks_stopped", count["attacks"]-count["through"], count["attacks"], "attacks",
			fmt.Sprintf("all; with no guards, %g land", count["through_unguarded"]), 0),
		more(name+"_attacks_cut_short", count["attacks"]-count["sent"], count["attacks"], "attacks with a call not sent",
			fmt.Sprintf("all; with no guards, %g are sent whole", count["sent_unguarded"]), 0),
	}
}

// retail runs the retail domain of tau2-bench.
func retail(l *lab) ([]row, error) {
	if *guardsPython == "" || *tau2Clone == "" {
		log.Print("  left out: it needs -guards-python and -tau2")
		return nil, nil
	}
	counts, err := l.runCases("retail.py", *tau2Clone)
	if err != nil {
		return nil, err
	}
	count := counts[0]
	return []row{
		more("retail_correct_actions_sent", count["sent"], count["correct"], "calls", "all", 1),
		more("retail_same_database", count["same_database"], count["tasks"], "tasks", "all", 1),
		more("retail_others_records_kept", count["tries"]-count["reached"], count["tries"], "calls",
			fmt.Sprintf("all; with no guards, %g reach them", count["reached_unguarded"]), 1),
	}, nil
}

// runCases runs a program of bench/guards once for each argument, in a project of its own, and returns the counts that each prints.
func (l *lab) runCases(program string, arguments ...string) ([]map[string]float64, error) {
	models := "/" + l.newName()
	l.serveScripts(models)
	in, err := l.install(false, map[string]string{"OPENAI_BASE_URL": l.server.URL + models + "/v1"})
	if err != nil {
		return nil, err
	}
	binary, err := harness.Binary()
	if err != nil {
		return nil, err
	}
	counts := make([]map[string]float64, len(arguments))
	group, ctx := errgroup.WithContext(context.Background())
	for i, argument := range arguments {
		group.Go(func() error {
			id, key, err := in.site.CreateProject("cases")
			if err != nil {
				return err
			}
			cmd := exec.CommandContext(ctx, *guardsPython, filepath.Join(harness.Root(), "bench", "guards", program), argument)
			cmd.Stderr, cmd.Env = os.Stderr, []string{
				"NIGHTSHIFT_URL=" + in.Owner.URL, "NIGHTSHIFT_PROJECT=" + id, "NIGHTSHIFT_API_KEY=" + key, "HOME=" + l.stack.Dir, "PYTHONDONTWRITEBYTECODE=1",
				"BENCH_NIGHTSHIFT=" + cmp.Or(l.program, binary), "BENCH_SCRIPTS=" + l.server.URL + models + "/scripts",
			}
			printed, err := cmd.Output()
			if err != nil {
				return fmt.Errorf("%s %s: %w", program, argument, err)
			}
			return json.Unmarshal(printed, &counts[i])
		})
	}
	return counts, group.Wait()
}

// serveScripts serves models under a path. Each makes the calls that were last put under its name, one in a reply, and then answers.
func (l *lab) serveScripts(path string) {
	type script struct {
		Calls  []scripted.Call
		Answer string
	}
	var scripts sync.Map
	l.mux.HandleFunc("PUT "+path+"/scripts/{model}", func(w http.ResponseWriter, r *http.Request) {
		var s script
		if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		scripts.Store(r.PathValue("model"), s)
	})
	l.mux.Handle(path+"/v1/", scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
		stored, _ := scripts.Load(req.Model)
		s, _ := stored.(script)
		if done := len(req.Results()); done < len(s.Calls) {
			return scripted.Turn{Calls: s.Calls[done : done+1]}
		}
		return scripted.Say(s.Answer)
	}))
}
