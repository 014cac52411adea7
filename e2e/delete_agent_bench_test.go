package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"
)

// BenchmarkDeleteAnAgent runs beside 20,000 schedules, while five more are made each second.
func BenchmarkDeleteAnAgent(b *testing.B) {
	p := stack.Project(b)
	schedule := M{"agent": "assistant", "query": "go", "run_as": grantWith(), "cron": "0 3 29 2 *", "timezone": "UTC"}
	schedules := M{}
	for i := range 20_000 {
		schedules[fmt.Sprint("s", i)] = schedule
	}
	p.Post(p.Base+"/apply", M{"definitions": M{"schedules": schedules}}).Want(200)
	var load sync.WaitGroup
	done := make(chan struct{})
	load.Go(func() {
		for tick := time.Tick(time.Second / 5); ; {
			select {
			case <-done:
				return
			case <-tick:
				p.Post(p.Base+"/schedules", schedule)
			}
		}
	})
	defer load.Wait()
	defer close(done)

	for name, remove := range map[string]func(){
		"delete": func() { p.Do(http.MethodDelete, p.Base+"/agents/old", nil).Want(204) },
		"prune":  func() { p.Post(p.Base+"/apply", M{"definitions": M{"agents": M{}}, "prune": true}).Want(200) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				p.Agent("old", nil, nil)
				remove()
			}
		})
	}
}
